//! Warnings whose meaning is in the lines that follow them.

use super::missing::quoted;
use crate::analysis::model::run::{Inventory, Run};
use crate::analysis::model::warning::{Kind, Reference, Warning};
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(super) enum Details {
    /// The next line names the file.
    Include(Option<String>),
    /// The next lines name the inventory's addresses.
    Outage { is_noted: bool },
    /// A traceback tells whether the object is missing, or only something that its module imports.
    Import { object: String, is_missing: bool, lacks_dependency: bool },
}

impl Details {
    pub(super) fn expected_after(text: &str, has_place: bool) -> Option<Self> {
        if text.starts_with("Problems with \"") && text.ends_with("directive path:") {
            return Some(Self::Include(None));
        }
        // Translations of the sentence all end in a colon; the lines after it stay English.
        if text.starts_with("failed to reach any of the inventories")
            || !has_place && text.ends_with([':', '：']) && !text.starts_with("auto")
        {
            return Some(Self::Outage { is_noted: false });
        }
        let rest = ["autodoc: failed to import ", "autosummary: failed to import "]
            .iter()
            .find_map(|opening| text.strip_prefix(opening))?;
        let (object, is_missing) =
            // function 'fire' from module 'kiln'; the following exception was raised:
            match regex!(r"^(?:\w+ )?'(?<name>[^']+)'(?: from module '(?<module>[^']+)')?").captures(rest) {
                Some(found) => (format!("{}.{}", group(&found, "module"), group(&found, "name")), false),
                // Autosummary names the object bare, and before Sphinx 4.4 gives no reason.
                None => (rest.to_owned(), true),
            };
        Some(Self::Import { object: object.trim_matches('.').to_owned(), is_missing, lacks_dependency: false })
    }

    pub(super) fn read(&mut self, line: &str, run: &mut Run) {
        match self {
            Self::Include(file @ None) => {
                *file =
                    line.split_once("No such file or directory: ").and_then(|(_, file)| quoted(file)).map(String::from);
                if file.is_some()
                    && let Some(warning) = run.warnings.last_mut()
                {
                    warning.message.extend([" ", line.trim()]);
                }
            }
            Self::Include(_) => {}
            Self::Outage { is_noted } => {
                // The warning says nothing about the sources, so the inventory takes its place.
                if note_outage(line, &mut run.inventories) && !std::mem::replace(is_noted, true) {
                    run.warnings.pop();
                }
            }
            Self::Import { object, is_missing, lacks_dependency } => {
                // A module's own `__getattr__` may raise a bare `AttributeError: fire`.
                let lacking = regex!(
                    r"No module named '(?<module>[^']+)'|(?:has no attribute '|^AttributeError: )(?<name>\w+)(?:'|$)"
                )
                .captures(line);
                let Some(lacking) = lacking else { return };
                let module = group(&lacking, "module");
                if module.is_empty() {
                    *is_missing |= object.split('.').any(|part| part == group(&lacking, "name"));
                } else if is_within(object, module) {
                    *is_missing = true;
                } else {
                    *lacks_dependency = true;
                }
            }
        }
    }

    pub(super) fn finish(self, warning: &mut Warning) {
        let (kind, target) = match self {
            Self::Include(Some(file)) => (Kind::File, file),
            Self::Import { object, is_missing: true, lacks_dependency: false } => (Kind::Documented, object),
            _ => return,
        };
        let identity = (kind == Kind::File).then(|| paths::normalise(&target));
        warning.reference = Some(Reference { kind, target: target.into(), identity, may_be_external: false });
        warning.on_reading = true;
    }
}

/// Autosummary names an object as it is written, and tries it below the current module too.
fn is_within(object: &str, module: &str) -> bool {
    let mut tails = std::iter::successors(Some(module), |module| Some(module.split_once('.')?.1));
    tails.any(|tail| object.strip_prefix(tail).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
}

fn note_outage(line: &str, inventories: &mut Vec<Inventory>) -> bool {
    /// Only this many of the latest inventories are searched, so that a long log stays fast. No project loads more.
    const RECENT: usize = 1000;
    // intersphinx inventory 'https://docs.python.org/3/objects.inv' not fetchable due to …
    let Some(found) = regex!(r"inventory '(?<url>[^']+)' not (?:fetchable|readable)").captures(line) else {
        return false;
    };
    let url = group(&found, "url");
    match inventories.iter_mut().rev().take(RECENT).find(|inventory| inventory.url == url) {
        Some(inventory) => inventory.reachable = false,
        None => inventories.push(Inventory { name: None, url: url.to_owned(), reachable: false }),
    }
    true
}
