//! Numbers that Rust and GLSL must agree on. Rust is the source, and the GLSL is generated.
//!
//! [`shared!`] declares items as usual, and adds a function that writes them to an [`Include`].
//! `cargo run --example spirv --features glsl` saves those in `shaders/generated`, and a test fails
//! while they are stale. Names are the same on both sides, so one search finds every use.

use std::fmt::{Debug, Display, Write};

/// Declares constants, or an enum, for Rust and GLSL alike.
///
/// ```text
/// shared! {
///     pub fn declare;
///     const CUBIC_ROWS: usize = 4;          // const uint CUBIC_ROWS = 4u;
/// }
/// shared! {
///     enum ShapeKind as SHAPE { PlainTube } // const uint SHAPE_PLAIN_TUBE = 0u;
/// }
/// ```
///
/// The first is written by the function that it names, and the second by `ShapeKind::declare`.
macro_rules! shared {
    (
        $declare_vis:vis fn $declare:ident;
        $( $(#[$meta:meta])* $vis:vis const $name:ident: $type:ty = $value:expr; )*
    ) => {
        $( $(#[$meta])* $vis const $name: $type = $value; )*

        $declare_vis fn $declare(glsl: &mut $crate::geometry::interface::Include) {
            $( glsl.constant(stringify!($name), $name); )*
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
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn declare(glsl: &mut $crate::geometry::interface::Include) {
                glsl.variants(stringify!($prefix), Self::ALL, |variant| variant as u32);
            }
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
