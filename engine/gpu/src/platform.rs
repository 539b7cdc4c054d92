//! All that differs between a browser and a native program.

use rollick_core::Result;
use rollick_core::environment::{Source, Work};

/// A browser offers one adapter, of its own choosing.
pub(crate) const LISTS_ADAPTERS: bool = cfg!(not(target_arch = "wasm32"));

/// A native adapter has a name of its own.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn name_of(_: &wgpu::Device) -> Option<String> {
    None
}

/// Browsers withhold an adapter's name, but most tell its vendor and architecture.
#[cfg(target_arch = "wasm32")]
pub(crate) fn name_of(device: &wgpu::Device) -> Option<String> {
    let info = js_sys::Reflect::get(device.as_webgpu()?, &"adapterInfo".into()).ok()?;
    let field = |name: &str| js_sys::Reflect::get(&info, &name.into()).ok()?.as_string();
    let mut words: Vec<_> = ["vendor", "architecture"].into_iter().filter_map(field).collect();
    words.retain(|word| !word.is_empty());
    words.dedup();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Natively, callbacks run only while the device is polled. This blocks until `submission` is done.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn wait_for(device: &wgpu::Device, submission: &Option<wgpu::SubmissionIndex>) {
    let submission_index = submission.clone();
    // A failure here also fails the mapping that the caller awaits.
    let _ = device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
}

/// A browser runs callbacks from its event loop.
#[cfg(target_arch = "wasm32")]
pub(crate) fn wait_for(_: &wgpu::Device, _: &Option<wgpu::SubmissionIndex>) {}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) async fn inspect(source: &Source) -> Result<Work> {
    rollick_inspect::inspect(source)
}

/// The inspector is large, so it is a worker of its own, which `worker.js` starts when asked.
#[cfg(target_arch = "wasm32")]
pub(crate) async fn inspect(source: &Source) -> Result<Work> {
    use rollick_core::message::Inspected;
    use rollick_core::{Error, wire};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(catch, js_name = askInspector)]
        async fn ask(
            request: js_sys::Uint8Array,
        ) -> std::result::Result<js_sys::Uint8Array, JsValue>;
    }
    let answer = ask(wire::encode(source).as_slice().into()).await;
    match answer.map(|bytes| wire::decode(&bytes.to_vec())) {
        Ok(Ok(Inspected::Done(found))) => found,
        _ => Err(Error::new("this environment could not be inspected")
            .with_help("check the connection, and reload the page")),
    }
}
