//! The gate that a user's own environment passes before it becomes part of any kernel.

use rollick_core::Environment;

use crate::gpu::{Gpu, gpu_failure};
use crate::platform;
use crate::session::Refusal;

pub(crate) async fn admit(gpu: &Gpu, environment: &Environment) -> Result<(), Refusal> {
    if !environment.is_own() {
        return Ok(());
    }
    if environment.inspected.get().is_none() {
        let work = platform::inspect(&environment.source).await?;
        environment.inspected.get_or_init(|| work);
    }
    // Browsers refuse some WGSL that the inspection takes. Alone, its faults have the user's lines.
    let shader = environment.shader()?;
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let source = wgpu::ShaderSource::Wgsl(environment.standalone(&shader).into());
    let module =
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let Some(error) = scope.pop().await else { return Ok(()) };
    let messages = module.get_compilation_info().await.messages;
    let fault =
        messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error);
    let fault = fault.ok_or_else(|| gpu_failure(error))?;
    let span = fault.location.map(|at| at.offset as usize..(at.offset + at.length) as usize);
    Err(shader.blame(&fault.message, None, span.unwrap_or_default()).into())
}
