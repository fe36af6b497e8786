//! The fonts that are installed on this computer.

use crate::plan::FontSet;

/// It opens every font, so it belongs on a worker.
pub(crate) fn system_fonts() -> FontSet {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    FontSet::new(database, sys_locale::get_locale().unwrap_or_default())
}
