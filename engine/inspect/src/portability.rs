//! The least that WGSL promises a shader, and all that Safari gives it. Others allow more, so an
//! environment that needs more is refused only where it cannot run.

use naga::{Function, Module};
use rollick_core::Result;
use rollick_core::environment::shader::Shader;
use rollick_core::number::grouped;

/// Of the `var`s of one function, and of a shader's private ones.
pub const VARIABLE_BYTES: u64 = 8_192;

/// naga's own temporaries have no name.
pub fn variable_bytes(module: &Module, function: &Function) -> u64 {
    let declared = function.local_variables.iter().filter(|(_, local)| local.name.is_some());
    declared.map(|(_, local)| u64::from(module.types[local.ty].inner.size(module.to_ctx()))).sum()
}

pub(crate) fn check(shader: &Shader, module: &Module) -> Result<()> {
    for (handle, function) in module.functions.iter() {
        let bytes = variable_bytes(module, function);
        if bytes > VARIABLE_BYTES {
            let name = function.name.as_deref().unwrap_or_default();
            let [bytes, most] = [bytes, VARIABLE_BYTES].map(grouped);
            let message = format!(
                "`{name}` has {bytes} bytes of variables, and Safari allows a function {most}"
            );
            let start = module.functions.get_span(handle).to_range().unwrap_or_default().start;
            let name_at = start + shader.text[start..].find(name).unwrap_or_default();
            let help = "shorten its arrays, or move some into functions of their own";
            return Err(shader.blame(&message, Some(help), name_at..name_at + name.len()));
        }
    }
    Ok(())
}
