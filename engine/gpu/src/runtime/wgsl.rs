//! Helpers for the code that writes WGSL.

/// Appends a line to a `String`.
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {{
        $code.push_str(&format!($($format)*));
        $code.push('\n');
    }};
}
pub(crate) use emit;

/// Gives values to WGSL as constants. A name alone takes the value of the Rust constant of that name.
macro_rules! constants {
    ($($name:ident = $value:expr),+ $(,)?) => {
        [$(format!("const {} = {};\n", stringify!($name), $crate::runtime::wgsl::Literal::text($value))),+].concat()
    };
    ($($name:ident),+ $(,)?) => { $crate::runtime::wgsl::constants!($($name = $name),+) };
}
pub(crate) use constants;

pub(crate) trait Literal {
    fn text(self) -> String;
}

macro_rules! literals {
    ($($ty:ty: $text:expr;)*) => {$(
        impl Literal for $ty {
            fn text(self) -> String {
                $text(self)
            }
        }
    )*};
}

literals! {
    u32: |number| format!("{number}u");
    usize: |number| format!("{number}u");
    bool: |flag| format!("{flag}");
    f32: float;
    // It stays abstract, so that WGSL works out sums of such constants in 64 bits.
    f64: |number| format!("{number:?}");
}

/// It is printed in full, since browsers refuse a shortened literal that lies beyond the largest float.
pub(crate) fn float(number: f32) -> String {
    format!("{:e}f", f64::from(number))
}

/// An array of vec4s, padded with zeros.
pub(crate) fn packed(values: impl IntoIterator<Item = String>) -> String {
    let mut values: Vec<_> = values.into_iter().collect();
    values.resize(values.len().max(1).next_multiple_of(4), "0.0".into());
    let vectors: Vec<_> =
        values.chunks(4).map(|four| format!("vec4f({})", four.join(", "))).collect();
    format!("array({})", vectors.join(", "))
}

/// The place of a number in an array of vec4s.
pub(crate) fn unpacked(array: &str, index: usize) -> String {
    format!("{array}[{}][{}]", index / 4, index % 4)
}

/// How many vec4s hold this many numbers.
pub(crate) fn blocks(width: usize) -> u32 {
    width.div_ceil(4) as u32
}

/// Runs `body` for each `name` below `count`, in a loop that stays rolled. The test comes last, since SwiftShader
/// goes through the whole body of a turn that a test at the start has ended.
pub(crate) fn repeat(name: &str, count: u32, body: &str) -> String {
    match count {
        1 => format!("    {{\n    const {name} = 0u;\n{body}    }}\n"),
        _ => format!(
            "    {{\n    var {name} = 0u;\n    loop {{\n{body}    continuing {{ {name}++; break if {name} == rolled({count}u); }}\n    }}\n    }}\n"
        ),
    }
}
