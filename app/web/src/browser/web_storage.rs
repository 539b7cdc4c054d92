//! Small values as JSON in the browser's Web Storage. Where that is blocked or full, nothing is remembered.

use js_sys::JSON;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

#[derive(Clone, Copy)]
pub(crate) enum WebStorage {
    Local,
    /// Each tab has its own, which outlasts a reload.
    Session,
}

impl WebStorage {
    pub(super) fn open(self) -> Option<Storage> {
        match self {
            Self::Local => window().local_storage().ok()?,
            Self::Session => window().session_storage().ok()?,
        }
    }

    pub(crate) fn read<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        let text = self.open()?.get_item(key).ok()??;
        serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()
    }

    pub(crate) fn remove(self, key: &str) {
        drop(self.open().map(|storage| storage.remove_item(key)));
    }

    pub(crate) fn write(self, key: &str, value: &impl Serialize) {
        let value = serde_wasm_bindgen::to_value(value).expect("it is plain data");
        if let (Some(storage), Ok(text)) = (self.open(), JSON::stringify(&value)) {
            drop(storage.set_item(key, &String::from(text)));
        }
    }
}
