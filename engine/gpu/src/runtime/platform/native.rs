//! The engine in a program of its own, where it has threads and may block.

use std::borrow::Cow;
use std::thread;

use futures::channel::oneshot;
use rollick_core::environment::{Inspection, Source};
use wgpu::naga::front::wgsl;

use super::{Job, fxc, spirv};

pub(crate) const LISTS_ADAPTERS: bool = true;
/// Whether a host can step an environment of its own for the engine.
pub(crate) const HAS_SIMULATORS: bool = true;
/// Compilers recurse on nesting, and this is what a program's main thread has on Linux.
const COMPILER_STACK_BYTES: usize = 8 << 20;

/// A native adapter has a name of its own.
pub(crate) fn name_of(_: &wgpu::Device) -> Option<String> {
    None
}

/// Callbacks run only while the device is polled. This blocks until `submission` is done.
pub(crate) fn wait_for(device: &wgpu::Device, submission: &Option<wgpu::SubmissionIndex>) {
    let submission_index = submission.clone();
    // A failure here also fails the mapping that the caller awaits.
    let _ = device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
}

pub(crate) async fn inspect(source: &Source) -> rollick_core::Result<Inspection> {
    rollick_inspect::inspect(source)
}

pub(crate) fn compiles_at_once() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) async fn compile(job: Job, source: &str) -> Result<wgpu::ComputePipeline, String> {
    let ((sender, compiled), source) = (oneshot::channel(), source.to_owned());
    let work = move || drop(sender.send(compile_here(&job, &source)));
    let thread = thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn(work);
    thread.map_err(|error| error.to_string())?;
    compiled.await.map_err(|_| "the compiler crashed")?
}

fn compile_here(job: &Job, source: &str) -> Result<wgpu::ComputePipeline, String> {
    let mut module = wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    if job.suits_fxc {
        fxc::rewrite(&mut module);
    }
    // Each thread has scopes of its own. A driver's compiler reports an internal error.
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
        .map(|filter| job.device.push_error_scope(filter));
    let shader = match job.needs_broadcasts {
        true => {
            passed_through(job, spirv::with_broadcasts(&module).map_err(|error| error.to_string())?)
        }
        false => job.module(wgpu::ShaderSource::Naga(Cow::Owned(module))),
    };
    let pipeline = job.pipeline(&shader);
    let [validation, internal] = scopes;
    let [internal, validation] =
        [internal, validation].map(|scope| pollster::block_on(scope.pop()));
    validation.or(internal).map_or(Ok(pipeline), |error| Err(error.to_string()))
}

fn passed_through(job: &Job, words: Vec<u32>) -> wgpu::ShaderModule {
    // Only Metal reads this size.
    let main = wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        label: Some(&job.label),
        entry_points: vec![main].into(),
        spirv: Some(words.into()),
        ..Default::default()
    };
    // SAFETY: naga has validated the module, and checks the bounds of its variables. The driver checks those of buffers,
    // which a prefetch may pass. The linker made both the bindings and the job's layout. Its loops end, as `Job::module` says.
    #[allow(unsafe_code)]
    unsafe {
        job.device.create_shader_module_passthrough(descriptor)
    }
}

/// Whether any adapter here can have a tuning with a stripe.
pub(crate) const MAY_HAVE_STRIPES: bool = true;
