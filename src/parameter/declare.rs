//! The macros that declare a description once, for Rust, files and the network alike.

/// Declares a struct of parameters, with a chainable setter for each.
///
/// ```text
/// parameters! {
///     /// A pipe.
///     pub struct Pipe {
///         /// In metres.
///         radius: f32 = 0.02, within 0.0..=100.0, start |shape| shape.size(0.1);
///         /// In degrees.
///         bevel: f32 = 0.0, as Angle;
///         /// What closes it.
///         cap: Option<Cap> = None, start |_| Cap::Flat => "flat cap", start |_| Cap::Dome => "dome";
///     }
///     inline {
///         /// Its keys are written among the pipe's own.
///         path: Path;
///     }
///     checked by Pipe::check_rules;
///     inline in Boiler.pipe;
/// }
/// ```
///
/// After its default a field may have, in this order:
/// - `within`: its limits, which hold for each number in it;
/// - `as`: the [`Quantity`](super::Quantity) that it measures;
/// - `start`: its value when a person adds it to a shape that fills an [`Extent`](super::Extent).
///   An option may have several, which then need names.
///
/// Whatever it is `inline in` gets its setters too. `or linked by FIELD;`, before `checked by`, lets
/// it be the name of another instead, with no parts. It must then implement serde's traits itself.
/// `completed by FUNCTION;`, after that, sets the defaults that depend on which keys were read.
///
/// An empty list or absent option is not written, so the default of such a field must be empty.
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {$(
            $(#[doc = $doc:literal])* $field:ident: $type:ty = $default:expr
                $(, within $limits:expr)?
                $(, as $quantity:ident)?
                $(, start $start:expr $(=> $caption:literal)?)*;
        )*}
        $(inline {$( $(#[$inline_doc:meta])* $inline:ident: $inline_type:ty; )*})?
        $(or linked by $link:ident;)?
        $(completed by $complete:path;)?
        $(checked by $rules:path;)?
        $(inline in $($owner:ident.$place:ident),*;)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $vis struct $name {
            $($( $(#[$inline_doc])* pub $inline: $inline_type, )*)?
            $( $(#[doc = $doc])* pub $field: $type, )*
            $( pub(crate) $link: Option<std::sync::Arc<str>>, )?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($inline: Default::default(),)*)? $($field: $default,)* $($link: None,)? }
            }
        }

        // The lifetime puts off checking the bounds until the trait is used.
        impl $crate::parameter::ContentHash for $name
        where
            $($(for<'a> $inline_type: $crate::parameter::ContentHash,)*)?
            $(for<'a> $type: $crate::parameter::ContentHash,)*
        {
            #[inline(always)]
            fn hash_content(&self, state: &mut impl std::hash::Hasher) {
                $($(self.$inline.hash_content(state);)*)?
                $(self.$field.hash_content(state);)*
                $(self.$link.hash_content(state);)?
            }
        }

        $crate::parameter::parameters!(
            @setters [$name [] $($($owner [$place])*)?] {$([$($doc)*] $field: $type;)*}
        );

        const _: () = {
            use $crate::parameter::{Declaration, Extent, Invalid, Key, Limits, Parameters};
            use $crate::parameter::{Read, Table, Written};

            static DECLARED: &[Declaration] = &[$(
                Declaration::new::<$type>(stringify!($field), &[$($doc),*])
                    $(.within(*($limits).start() as f64, *($limits).end() as f64))?
                    $(.quantity($crate::parameter::Quantity::$quantity))?
                    .starts(&[$($crate::parameter::parameters!(@name $($caption)? $field)),*])
            ),*];

            impl Parameters for $name {
                fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
                    $(if self.$link.is_some() { return; })?
                    $($(self.$inline.parts(visit);)*)?
                    $crate::parameter::visit_declared(DECLARED, &[$(&self.$field),*], visit);
                }

                fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
                    $(if self.$link.is_some() { return None; })?
                    match key {
                        $(stringify!($field) => Some(&mut self.$field),)*
                        _ => None $($(.or(self.$inline.part_mut(key)))*)?,
                    }
                }

                fn declaration(&self, key: &str) -> Option<&'static Declaration> {
                    Declaration::find(DECLARED, key) $($(.or_else(|| self.$inline.declaration(key)))*)?
                }

                fn start(&mut self, _name: &str, _shape: Extent) -> bool {
                    $($(if _name == $crate::parameter::parameters!(@name $($caption)? $field) {
                        self.$field = $crate::parameter::Given::<$type>::into_setting(_shape.give($start));
                        return true;
                    })*)*
                    false $($(|| self.$inline.start(_name, _shape))*)?
                }

                fn check(&self) -> Result<(), Invalid> {
                    $($(self.$inline.check()?;)*)?
                    $($rules(self)?;)?
                    Ok(())
                }
            }

            impl Table for $name {
                fn declare(visit: &mut dyn FnMut(&'static [Declaration])) {
                    $($(<$inline_type>::declare(visit);)*)?
                    visit(DECLARED);
                }

                fn read_key<'de, A: serde::de::MapAccess<'de>>(
                    &mut self,
                    key: &str,
                    from: &mut A,
                ) -> Result<bool, A::Error> {
                    match key {
                        $(stringify!($field) => self.$field = from.next_value::<Read<_>>()?.0,)*
                        _ => return Ok(false $($(|| self.$inline.read_key(key, from)?)*)?),
                    }
                    Ok(true)
                }

                fn accept(_given: &[&str]) -> Result<(), String> {
                    $($(<$inline_type>::accept(_given)?;)*)?
                    Ok(())
                }

                $(fn complete(&mut self, given: &[&str]) {
                    $complete(self, given);
                })?

                fn write_keys<M: serde::ser::SerializeMap>(&self, to: &mut M) -> Result<(), M::Error> {
                    $($(self.$inline.write_keys(to)?;)*)?
                    $(if !self.$field.is_absent() {
                        to.serialize_entry(stringify!($field), &self.$field)?;
                    })*
                    Ok(())
                }
            }
        };

        $crate::parameter::parameters!(@serde $name $($link)?);
    };

    (@name $caption:literal $field:ident) => { $caption };
    (@name $field:ident) => { stringify!($field) };

    (@setters [$($owner:ident $place:tt)*] $fields:tt) => {
        $($crate::parameter::parameters!(@setters_of $owner $place $fields);)*
    };

    (@setters_of $owner:ident $place:tt {$([$($doc:literal)*] $field:ident: $type:ty;)*}) => {
        impl $owner {$(
            $(#[doc = $doc])*
            #[must_use]
            pub fn $field(mut self, $field: impl $crate::parameter::Given<$type>) -> Self {
                $crate::parameter::parameters!(@place self $place).$field = $field.into_setting();
                self
            }
        )*}
    };

    (@place $owner:ident [$($place:ident)?]) => { $owner$(.$place)? };

    (@serde $name:ident $link:ident) => {};
    (@serde $name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let mut table = to.serialize_map(None)?;
                $crate::parameter::Table::write_keys(self, &mut table)?;
                serde::ser::SerializeMap::end(table)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::parameter::read_erased(from)
            }
        }

        impl $crate::parameter::Written for $name {
            fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::parameter::read_table(from)
            }

            fn notation() -> $crate::parameter::Notation {
                $crate::parameter::Notation::table::<Self>()
            }
        }
    };
}

/// Declares an enum whose variant is written as a key: `Tube(Tube) = "tube"` is `tube = { ... }`.
///
/// The enum must implement `Default`. A table needs exactly one of its keys, unless the default
/// variant is declared after `or`, which is written as no key at all.
macro_rules! variants {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {$( $(#[doc = $doc:literal])* $variant:ident($type:ty) = $key:literal, )*}
        $(or $(#[$none_doc:meta])* $none:ident)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $vis enum $name {
            $( $(#[doc = $doc])* $variant($type), )*
            $( $(#[$none_doc])* #[default] $none, )?
        }

        impl $name {
            /// The key of each variant in a scene file.
            pub const KEYS: &'static [&'static str] = &[$($key),*];

            /// The key of this variant in a scene file.
            pub fn key(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $key,)*
                    $(Self::$none => "",)?
                }
            }
        }

        impl $crate::parameter::ContentHash for $name
        where
            $(for<'a> $type: $crate::parameter::ContentHash,)*
        {
            fn hash_content(&self, state: &mut impl std::hash::Hasher) {
                std::hash::Hash::hash(&std::mem::discriminant(self), state);
                match self {
                    $(Self::$variant(inner) => inner.hash_content(state),)*
                    $(Self::$none => {})?
                }
            }
        }

        const _: () = {
            use $crate::parameter::{Declaration, Key, Limits, Parameters, Read, Table};

            static DECLARED: &[Declaration] = &[$(Declaration::new::<$type>($key, &[$($doc),*]).variant()),*];

            impl Parameters for $name {
                fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
                    match self {
                        $(Self::$variant(inner) => visit(Key::Name($key), inner, None),)*
                        $(Self::$none => {})?
                    }
                }

                fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
                    match (self, key) {
                        $((Self::$variant(inner), $key) => Some(inner),)*
                        _ => None,
                    }
                }
            }

            impl Table for $name {
                fn declare(visit: &mut dyn FnMut(&'static [Declaration])) {
                    visit(DECLARED);
                }

                fn read_key<'de, A: serde::de::MapAccess<'de>>(
                    &mut self,
                    key: &str,
                    from: &mut A,
                ) -> Result<bool, A::Error> {
                    *self = match key {
                        $($key => Self::$variant(from.next_value::<Read<_>>()?.0),)*
                        _ => return Ok(false),
                    };
                    Ok(true)
                }

                fn accept(given: &[&str]) -> Result<(), String> {
                    let mut own = given.iter().filter(|key| Self::KEYS.contains(key));
                    match (own.next(), own.next()) {
                        (Some(a), Some(b)) => Err(format!("`{a}` and `{b}` cannot share a table; give each its own")),
                        (None, _) if !Self::default().key().is_empty() => {
                            Err(format!("this table needs one of `{}`", Self::KEYS.join("`, `")))
                        }
                        _ => Ok(()),
                    }
                }

                fn write_keys<M: serde::ser::SerializeMap>(&self, to: &mut M) -> Result<(), M::Error> {
                    match self {
                        $(Self::$variant(inner) => to.serialize_entry($key, inner),)*
                        $(Self::$none => Ok(()),)?
                    }
                }
            }
        };

        $crate::parameter::parameters!(@serde $name);
    };
}

/// Declares an enum that is written as a word: `Follow = "follow"`. Mark one variant `#[default]`.
macro_rules! choices {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {$( $(#[$doc:meta])* $variant:ident = $word:literal, )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
        #[non_exhaustive]
        $vis enum $name {$( $(#[$doc])* #[serde(rename = $word)] $variant, )*}

        impl $name {
            /// Every choice.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
            /// The word for each of [`Self::ALL`] in a scene file.
            pub const WORDS: &'static [&'static str] = &[$($word),*];

            /// The word for this choice in a scene file.
            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(typed: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.word().eq_ignore_ascii_case(typed));
                found.copied().ok_or_else(|| {
                    let hint = $crate::parameter::suggest(typed, Self::WORDS.iter().copied());
                    format!("unknown choice `{}`; {hint}", typed.escape_debug())
                })
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl $crate::parameter::Parameters for $name {
            fn value(&self) -> Option<$crate::parameter::Value> {
                Some($crate::parameter::Value::Choice(*self as u8))
            }

            fn assign(&mut self, value: $crate::parameter::Value) -> bool {
                let $crate::parameter::Value::Choice(index) = value else { return false };
                Self::ALL.get(usize::from(index)).map(|choice| *self = *choice).is_some()
            }

            fn kind(&self) -> $crate::parameter::Kind {
                $crate::parameter::Kind::Choice(Self::WORDS)
            }
        }

        impl $crate::parameter::ContentHash for $name {
            #[inline(always)]
            fn hash_content(&self, state: &mut impl std::hash::Hasher) {
                state.write_u8(*self as u8);
            }
        }

        $crate::parameter::written_by_serde!($name, Notation::Words(Self::WORDS));
    };
}

pub(crate) use {choices, parameters, variants};
