//! Which members autodoc shows where a directive does not ask for any.

use super::settings::{FILE_NAME, SphinxSettings};
use crate::analysis::language::Members;
use crate::analysis::repo::snapshot::Files;

pub(super) fn shown_by_default(files: &dyn Files) -> Members {
    let shown = files.ending_with(FILE_NAME).into_iter().map(|path| shown(&SphinxSettings::read(path, files)));
    shown.max().unwrap_or(Members::None)
}

/// `autodoc_default_options = {"members": True}`, or the older `autodoc_default_flags = ["members"]`.
fn shown(settings: &SphinxSettings) -> Members {
    let is_on = |name: &str| {
        let mut options = settings.get("autodoc_default_options").usual().entries();
        options.any(|(key, value)| key == name && value.flag() != Some(false))
            || settings.list("autodoc_default_flags").any(|flag| flag == name)
    };
    match (is_on("members"), is_on("undoc-members")) {
        (false, _) => Members::None,
        (true, true) => Members::Public,
        (true, false) => Members::Described,
    }
}
