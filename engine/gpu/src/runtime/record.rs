//! Records whose layouts follow from Rust's own values and structs.

use super::{Layout, Type};

/// A value that can be a field of a record. In WGSL a `bool` is a `u32`, and an `f64` is an `f32`.
pub(crate) trait Value: Copy {
    const TYPE: Type;

    fn write(self, words: &mut Vec<u32>);
}

macro_rules! scalars {
    ($($scalar:ty: $ty:ident, $bits:expr;)*) => {$(
        impl Value for $scalar {
            const TYPE: Type = Type::$ty;

            fn write(self, words: &mut Vec<u32>) {
                words.push($bits(self));
            }
        }
    )*};
}

scalars! {
    u32: U32, u32::from;
    bool: U32, u32::from;
    f32: F32, f32::to_bits;
    f64: F32, |number| (number as f32).to_bits();
}

impl<T: Value, const N: usize> Value for [T; N] {
    const TYPE: Type = T::TYPE.times(N);

    fn write(self, words: &mut Vec<u32>) {
        self.into_iter().for_each(|value| value.write(words));
    }
}

/// A record that the host writes. Each field is declared by giving it its value.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) layout: Layout,
    pub(crate) words: Vec<u32>,
}

impl Record {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { layout: Layout::new(name), words: Vec::new() }
    }

    pub(crate) fn with<T: Value>(self, name: &'static str, value: T) -> Self {
        let (layout, mut words) = (self.layout.field(name, T::TYPE), self.words);
        words.resize(layout.range(name).start, 0);
        value.write(&mut words);
        words.resize(layout.words(), 0);
        Self { layout, words }
    }
}

/// Declares a record that the host reads, as a Rust struct with a `layout`. Its fields must be in an order
/// that needs no padding in WGSL.
macro_rules! record {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $($(#[$doc])* pub(crate) $field: $ty,)*
        }

        impl $name {
            pub(crate) fn layout() -> $crate::runtime::Layout {
                let layout = $crate::runtime::Layout::new(stringify!($name))
                    $(.field(stringify!($field), <$ty as $crate::runtime::Value>::TYPE))*;
                assert_eq!(4 * layout.words(), size_of::<Self>(), "WGSL would pad this record");
                layout
            }
        }
    };
}
pub(crate) use record;
