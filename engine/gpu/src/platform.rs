//! All that differs between a browser and a native program.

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
