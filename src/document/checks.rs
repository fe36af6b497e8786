//! The rules for names, texts and lists that many descriptions share.

use super::Object;
use crate::parameter::Invalid;

pub(super) fn check_count(key: &str, count: usize, most: usize) -> Result<(), Invalid> {
    if count > most {
        return Err(Invalid::new(key, format!("has {count} entries; use at most {most}")));
    }
    Ok(())
}

/// Checks each name that a key has: an optional one, or a list.
pub(super) fn check_name<'a>(
    key: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<(), Invalid> {
    const LONGEST: usize = Object::LONGEST_NAME;
    names.into_iter().try_for_each(|name| match name.chars().count() {
        1..=LONGEST => Ok(()),
        length => Err(Invalid::new(key, format!("has {length} characters; use 1 to {LONGEST}"))),
    })
}

pub(super) fn check_length(key: &str, text: &str, most: usize) -> Result<(), Invalid> {
    let length = text.chars().count();
    if length > most {
        return Err(Invalid::new(key, format!("has {length} characters; use at most {most}")));
    }
    Ok(())
}

/// Checks the values at a slider's two ends.
pub(super) fn check_range([left, right]: [f32; 2]) -> Result<(), Invalid> {
    if left == right {
        return Err(Invalid::new("range", "has no length; give two different numbers"));
    }
    Ok(())
}
