//! Numbers that Rust and GLSL must agree on. Rust is the source, and the GLSL is generated.
//!
//! [`shared!`] declares items as usual, and adds a function that writes them to an [`Include`].
//! `cargo run --example spirv --features glsl` saves those in `shaders/generated`, and a test fails
//! while they are stale. Names are the same on both sides, so one search finds every use.

mod layout;

#[cfg(feature = "scene")]
pub use layout::{BufferLayout, Format};
pub(crate) use layout::{Layout, Member, Typed};

use std::fmt::{Debug, Display, Write};

/// Declares constants, an enum or a struct, for Rust and GLSL alike.
///
/// ```text
/// shared! {
///     pub fn declare;                       // Writes the constants. `declare as RAIL` adds a prefix.
///     const CUBIC_ROWS: usize = 4;          // const uint CUBIC_ROWS = 4u;
/// }
/// shared! {
///     enum ShapeKind as SHAPE { PlainTube } // const uint SHAPE_PLAIN_TUBE = 0u;
/// }
/// shared! {
///     struct Segment { color: [f32; 4] }    // layout(location = 0) in vec4 color;
/// }
/// ```
///
/// An enum gets `ALL` and `declare`. A struct is `repr(C)`, and gets a [`Layout`].
macro_rules! shared {
    (
        $declare_vis:vis fn $declare:ident $(as $prefix:ident)?;
        $( $(#[$meta:meta])* $vis:vis const $name:ident: $type:ty = $value:expr; )*
    ) => {
        $( $(#[$meta])* $vis const $name: $type = $value; )*

        $declare_vis fn $declare(glsl: &mut $crate::geometry::interface::Include) {
            let prefix = concat!($(stringify!($prefix), "_")?);
            $( glsl.constant(&[prefix, stringify!($name)].concat(), $name); )*
        }
    };

    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident as $prefix:ident {
            $( $(#[$variant_meta:meta])* $variant:ident $(= $number:expr)? ),* $(,)?
        }
    ) => {
        $(#[$meta])*
        $vis enum $name { $( $(#[$variant_meta])* $variant $(= $number)?, )* }

        impl $name {
            pub(crate) const ALL: [Self; [$($name::$variant),*].len()] = [$(Self::$variant),*];

            pub(crate) fn declare(glsl: &mut $crate::geometry::interface::Include) {
                glsl.variants(stringify!($prefix), &Self::ALL, |variant| variant as u32);
            }
        }
    };

    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $( $(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty ),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[repr(C)]
        $vis struct $name { $( $(#[$field_meta])* $field_vis $field: $type, )* }

        impl $crate::geometry::interface::Layout for $name {
            const MEMBERS: &[$crate::geometry::interface::Member] = &[$(
                $crate::geometry::interface::Member {
                    name: stringify!($field),
                    glsl: <$type as $crate::geometry::interface::Typed>::TYPE,
                    offset: std::mem::offset_of!(Self, $field),
                }
            ),*];
        }
    };
}

pub(crate) use shared;

/// One file of `shaders/generated`, as it is being written.
pub(crate) struct Include {
    text: String,
}

impl Include {
    /// The name and text of the file `name`.glsl, with what `write` puts in it.
    pub fn file(name: &str, write: impl FnOnce(&mut Self)) -> (String, String) {
        let (mut glsl, guard) = (Self { text: String::new() }, name.to_uppercase());
        glsl.line(
            "// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.",
        );
        glsl.line(format_args!("#ifndef GENERATED_{guard}_GLSL\n#define GENERATED_{guard}_GLSL\n"));
        write(&mut glsl);
        (format!("{name}.glsl"), format!("{}\n\n#endif\n", glsl.text.trim_end()))
    }

    pub fn line(&mut self, line: impl Display) {
        _ = writeln!(self.text, "{line}");
    }

    pub fn constant(&mut self, name: &str, value: impl Literal) {
        let (type_name, literal) = value.in_glsl();
        self.line(format_args!("const {type_name} {name} = {literal};"));
    }

    /// A constant for each variant of an enum: `PREFIX_PLAIN_TUBE` for `PlainTube`.
    pub fn variants<T: Copy + Debug>(&mut self, prefix: &str, all: &[T], number: fn(T) -> u32) {
        for &variant in all {
            let mut name = prefix.to_owned();
            for letter in format!("{variant:?}").chars() {
                name.extend(letter.is_uppercase().then_some('_'));
                name.push(letter.to_ascii_uppercase());
            }
            self.constant(&name, number(variant));
        }
    }

    /// Each of these in turn, with a blank line after it.
    pub fn groups(&mut self, groups: &[fn(&mut Self)]) {
        for declare in groups {
            declare(self);
            self.line("");
        }
    }
}

/// A number that GLSL can hold.
pub(crate) trait Literal {
    /// Its type and its digits.
    fn in_glsl(self) -> (&'static str, String);
}

impl Literal for u32 {
    fn in_glsl(self) -> (&'static str, String) {
        ("uint", if self > 0xffff { format!("{self:#x}u") } else { format!("{self}u") })
    }
}

impl Literal for usize {
    fn in_glsl(self) -> (&'static str, String) {
        u32::try_from(self).expect("a shader's integers have 32 bits").in_glsl()
    }
}

impl Literal for f32 {
    fn in_glsl(self) -> (&'static str, String) {
        ("float", format!("{self:?}"))
    }
}
