//! The engine in a Web Worker, where it must never block. `worker.js` has the functions that it imports.

use js_sys::{Promise, Uint8Array};
use rollick_core::environment::{Inspection, Source};
use rollick_core::message::Inspected;
use rollick_core::{Error, wire};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::Job;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = askInspector)]
    async fn ask_inspector(request: Uint8Array) -> Result<Uint8Array, JsValue>;

    #[wasm_bindgen(js_name = compileNextAsynchronously)]
    fn compile_next_asynchronously(device: &JsValue) -> Promise;

    #[wasm_bindgen(js_name = answerNextWith)]
    fn answer_next_with(device: &JsValue, pipeline: JsValue);
}

/// A browser offers one adapter, of its own choosing.
pub(crate) const LISTS_ADAPTERS: bool = false;
pub(crate) const HAS_SIMULATORS: bool = false;

/// Browsers withhold an adapter's name, but most tell its vendor and architecture.
pub(crate) fn name_of(device: &wgpu::Device) -> Option<String> {
    let info = js_sys::Reflect::get(device.as_webgpu()?, &"adapterInfo".into()).ok()?;
    let field = |name: &str| js_sys::Reflect::get(&info, &name.into()).ok()?.as_string();
    let mut words: Vec<_> = ["vendor", "architecture"].into_iter().filter_map(field).collect();
    words.retain(|word| !word.is_empty());
    words.dedup();
    (!words.is_empty()).then(|| words.join(" "))
}

/// A browser runs callbacks from its event loop.
pub(crate) fn wait_for(_: &wgpu::Device, _: &Option<wgpu::SubmissionIndex>) {}

/// The inspector is large, so it is a worker of its own, which `worker.js` starts when asked.
pub(crate) async fn inspect(source: &Source) -> rollick_core::Result<Inspection> {
    let answer = ask_inspector(wire::encode(source).as_slice().into()).await;
    match answer.map(|bytes| wire::decode(&bytes.to_vec())) {
        Ok(Ok(Inspected::Done(found))) => found,
        _ => Err(Error::new("this environment could not be inspected")
            .with_help("check the connection, and reload the page")),
    }
}

/// The browser has a pool of threads, and keeps the queue itself.
pub(crate) fn compiles_at_once() -> usize {
    usize::MAX
}

/// wgpu has only the call that stalls the browser's GPU process, and every tab with it. So it is asked
/// twice: its first request is compiled asynchronously, and the result answers its second.
pub(crate) async fn compile(job: Job, source: &str) -> Result<wgpu::ComputePipeline, String> {
    let device = job.device.as_webgpu().expect("a browser's device is WebGPU's");
    let scope = job.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = job.module(wgpu::ShaderSource::Wgsl(source.into()));
    let fault = scope.pop();
    let compiled = JsFuture::from(compile_next_asynchronously(device));
    job.pipeline(&module);
    if let Some(error) = fault.await {
        return Err(error.to_string());
    }
    let pipeline = compiled.await.map_err(|cause| cause.as_string().unwrap_or_default())?;
    answer_next_with(device, pipeline);
    Ok(job.pipeline(&module))
}

/// No adapter here has subgroups of a known size, so the back ends that need them are left out of the download.
pub(crate) const MAY_HAVE_STRIPES: bool = false;
