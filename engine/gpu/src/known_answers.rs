//! The check at start-up that catches a GPU which computes wrongly and reports no error.

use rollick_core::message::Failure;

use crate::gpu::Gpu;
use crate::pump::run_now;
use crate::task::Task;
use crate::wgsl::file;

/// Small enough that whole numbers must be exact.
const TOLERANCE: f32 = 1e-3;

/// In the order of `known_answers.wgsl`.
fn answers() -> [(&'static str, [f32; 4]); 8] {
    [
        ("a sum over a workgroup", [128.0, 8_128.0, 690_880.0, 127.0]),
        ("a random number", [54.0, 241.0, 225.0, 2.0]),
        ("a matrix product", [30.0, 70.0, 110.0, 150.0]),
        ("an indexed write", [16.0, 24.0, 32.0, 40.0]),
        ("cos, sin, exp or log", [2f32.cos(), 2f32.sin(), 1f32.exp(), 3f32.ln()]),
        ("tanh", [-1e4, -0.5, 0.25, 1e4].map(f32::tanh)),
        ("a test for infinity", [1.0, 0.0, 0.0, 0.0]),
        ("a test for NaN", [0.0; 4]),
    ]
}

pub(crate) fn source() -> String {
    let files = ["records", "math", "random", "reduce", "known_answers"];
    files.map(|name| file(&format!("common/{name}"))).join("\n")
}

pub(crate) async fn check(gpu: &Gpu) -> Result<(), Failure> {
    let pipeline = gpu.compiler.compile("KnownAnswers", source()).await?;
    let bytes = 16 * answers().len() as u64;
    let buffers = [(); 8].map(|()| gpu.buffer(bytes));
    let (bindings, [.., scratch]) = (gpu.bind(buffers.each_ref()), &buffers);

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut compute = encoder.begin_compute_pass(&Default::default());
    compute.set_pipeline(&pipeline);
    compute.set_bind_group(0, &bindings.group, &[0]);
    compute.dispatch_workgroups(1, 1, 1);
    drop(compute);
    gpu.queue.submit([encoder.finish()]);

    let reads = run_now(gpu, Task::default().reading(scratch, bytes)).await?;
    let given: &[[f32; 4]] = bytemuck::cast_slice(&reads[0]);
    for ((name, known), given) in answers().into_iter().zip(given) {
        if !known.iter().zip(given).all(|(known, given)| (known - given).abs() < TOLERANCE) {
            return Err(Failure::WrongAnswer(name.into()));
        }
    }
    Ok(())
}
