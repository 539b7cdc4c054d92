//! Prints the catalogue of kernels as a JSON object of name to WGSL, for browsers to check.

fn main() -> rollick_core::Result<()> {
    println!("{}", serde_json::json!(rollick_engine::host::shaders()?));
    Ok(())
}
