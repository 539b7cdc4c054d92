//! The check at start-up that catches a GPU which computes wrongly and reports no error.

use rollick_core::message::Failure;

use super::{Buffers, Gpu, Kernel, MAX_GROUP, Pass, Pipelines, Tuning, run_now};

/// This is small enough that whole numbers must be exact.
const TOLERANCE: f32 = 1e-3;

/// They are in the order of `known_answers.wgsl`.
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

pub(crate) fn pass(tuning: Tuning) -> Pass<()> {
    let mut pass = Pass::new(().into(), tuning, 0..1, 0);
    pass.dispatch(Kernel::new("runtime/known_answers").group(MAX_GROUP), 1);
    pass
}

pub(crate) async fn check(gpu: &Gpu) -> Result<(), Failure> {
    let results = gpu.buffer(16 * answers().len() as u64);
    let buffers = Buffers([("results", results.clone())].into());
    let generate = |_: &str| Some(String::new());
    let task = Pipelines::default().task(gpu, pass(gpu.tuning), &buffers, &generate).await?;
    let reads = run_now(gpu, task.reading(&results)).await?;
    let given: &[[f32; 4]] = bytemuck::cast_slice(&reads[0]);
    for ((name, known), given) in answers().into_iter().zip(given) {
        if !known.iter().zip(given).all(|(known, given)| (known - given).abs() < TOLERANCE) {
            return Err(Failure::WrongAnswer(name.into()));
        }
    }
    Ok(())
}
