//! Settings are declared once, with `settings!`. Validation, forms and help read the declarations.

mod check;
mod kind;

pub(super) use self::check::{check_table, quoted, unknown_key};
pub use self::kind::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    doc: &'static str,
    /// Which values usually work, as a sentence. It is empty where any will do.
    pub healthy: &'static str,
    pub kind: Kind,
    pub effect: Effect,
    /// Whether only some learners use it.
    pub is_optional: bool,
    /// Whether it decides only what weights start as, so that the runs of one batch can differ in it.
    pub is_initial: bool,
}

/// What changing a setting does to training that is under way, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// No update changes.
    Nothing,
    /// Applies at the next update.
    Live,
    /// One compile. The policy is kept, and every lane starts a new episode.
    Compile,
    Restart,
}

/// Declares a struct and its `FIELDS`. Each line is `key: type = default, kind, effect;`, with any of
/// `[optional, initial]` before the `;`. `#[healthy = "…"]` follows its doc comment. What follows `+` has rules of its own. The settings of what
/// follows `*` are optional ones of the same table.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ $(#[healthy = $healthy:literal])? $(#[serde $serde:tt])?
              $key:ident: $type:ty = $default:expr, $kind:expr, $effect:ident $([$($mark:ident),+])?;)*
        } $(+ {
            $($(#[$part_meta:meta])* $part:ident: $part_type:ty,)*
        })? $(* {
            $($flat:ident: $flat_type:ty,)*
        })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde $serde])? pub $key: $type,)*
            $($($(#[$part_meta])* pub $part: $part_type,)*)?
            $($(#[serde(flatten)] pub $flat: $flat_type,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($key: $default,)*
                    $($($part: Default::default(),)*)?
                    $($($flat: Default::default(),)*)?
                }
            }
        }

        impl $name {
            pub const FIELDS: &[$crate::experiment::Field] = {
                use $crate::experiment::Field;
                const OWN: &[Field] = &[$(Field::new(
                    stringify!($key),
                    concat!($($doc),+),
                    $kind,
                    $crate::experiment::Effect::$effect,
                )$(.healthy($healthy))? $($(.$mark())+)?,)*];
                const COUNT: usize = OWN.len() $($(+ <$flat_type>::FIELDS.len())*)?;
                &Field::joined::<COUNT>(&[OWN, $($(<$flat_type>::FIELDS,)*)?])
            };
        }
    };
}
pub(super) use settings;

impl Field {
    pub(super) const fn new(
        key: &'static str,
        doc: &'static str,
        kind: Kind,
        effect: Effect,
    ) -> Self {
        Self { key, doc, healthy: "", kind, effect, is_optional: false, is_initial: false }
    }

    pub(super) const fn healthy(self, healthy: &'static str) -> Self {
        Self { healthy, ..self }
    }

    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn initial(self) -> Self {
        Self { is_initial: true, ..self }
    }

    /// The `N` fields of `parts`, of which those after the first part become optional.
    pub(super) const fn joined<const N: usize>(parts: &[&[Self]]) -> [Self; N] {
        let mut all = [Self::new("", "", Kind::Flag, Effect::Nothing); N];
        let (mut at, mut part, mut index) = (0, 0, 0);
        while at < N {
            while index == parts[part].len() {
                (part, index) = (part + 1, 0);
            }
            all[at] = if part == 0 { parts[part][index] } else { parts[part][index].optional() };
            (at, index) = (at + 1, index + 1);
        }
        all
    }

    pub fn doc(&self) -> &'static str {
        self.doc.trim()
    }

    /// What it is, and then which values usually work.
    pub fn help(&self) -> String {
        format!("{} {}", self.doc(), self.healthy).trim_end().into()
    }
}
