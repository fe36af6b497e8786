//! Import, export and saving.
