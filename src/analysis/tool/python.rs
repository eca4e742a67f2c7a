//! Reads the traceback with which a tool written in Python crashes.

use super::miss;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, paths, regex};

pub(super) const TRACEBACK: &str = "Traceback (most recent call last)";

/// Whether the line is the last of a traceback: `KeyError: 'a'`, `plugin.navigation.NavEntryNotFound: Nav entry …`.
pub(super) fn is_exception(line: &str) -> bool {
    regex!(r"^(?:[\w.]*(?:Error|Exception|Interrupt)(?:: |$)|[a-z_][\w.]*\.[A-Z]\w+: )").is_match(line)
}

/// Classifies an exception that was raised while a page was read. A missing file is then a file that the page names,
/// not a program or a setting.
pub(super) fn classify_in_page(exception: &str, page: Origin) -> Warning {
    // FileNotFoundError: [Errno 2] No such file or directory: '/w/docs/../api.yml'
    match regex!(r"No such file or directory: '(?<file>[^']+\.\w+)'").captures(exception) {
        Some(found) => Warning::broken(Kind::File, &paths::normalise(group(&found, "file")), page, exception),
        None => miss::classify(exception, page),
    }
}

/// Ends the run at an exception, which becomes its last warning.
pub(super) fn end_at(exception: Warning, run: &mut Run) {
    run.ending = if exception.reference.is_some() { Ending::Stopped } else { Ending::Died(exception.message.clone()) };
    run.warnings.push(exception);
}
