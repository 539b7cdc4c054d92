//! All that differs between a browser and a native program.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod fxc;
#[cfg(not(target_arch = "wasm32"))]
mod native;

#[cfg(target_arch = "wasm32")]
pub(crate) use self::browser::{
    LISTS_ADAPTERS, compile, compiles_at_once, inspect, name_of, wait_for,
};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::native::{
    LISTS_ADAPTERS, compile, compiles_at_once, inspect, name_of, wait_for,
};
