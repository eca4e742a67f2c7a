//! The report that Sphinx prints when it crashes. The report repeats the last lines of progress, so no line in it
//! counts as progress.

use crate::analysis::text::{group, regex};
use crate::analysis::tool::python;

pub(super) struct Crash {
    /// The last exception so far. Before any exception, this is the report's heading, plus the next line if the heading
    /// ends in a colon.
    reason: String,
    /// The lines after a warning that was treated as an error, which may complete it.
    pub(super) details: String,
    is_over: bool,
}

pub(super) enum CrashCause<'a> {
    /// A warning that was treated as an error.
    Warning {
        location: &'a str,
        message: &'a str,
    },
    Exception(&'a str),
}

/// In bytes: room for a long traceback.
const MAX_DETAILS_BYTES: usize = 64 << 10;

impl Crash {
    /// From Sphinx 8.2 on, most reports have no heading of their own.
    pub(super) fn opened_by(line: &str) -> Option<Self> {
        // `Extension error (sphinx.ext.autodoc):`. An extension may give its errors a category of its own.
        let heading = regex!(
            r"(?x)^(?: (?:[\w-]+|Sphinx\ version|Sphinx\ parallel\ build|reST\ markup)
                       \ error(?:\ \([\w.]+\))? | Exception\ occurred | Interrupted ) [:!]$
            | Warning,\ treated\ as\ error[:!]$ | ^Last\ Messages$"
        );
        heading.find(line.trim()).map(|heading| Self {
            reason: heading.as_str().to_owned(),
            details: String::new(),
            is_over: false,
        })
    }

    pub(super) fn read(&mut self, line: &str) {
        let line = line.trim();
        self.is_over |= line.starts_with("The full traceback has been saved in");
        if self.is_over || line.is_empty() {
            return;
        }
        if self.reason == "Warning, treated as error:" {
            self.reason = format!("SphinxWarning: {line}");
        } else if self.reason.contains("SphinxWarning: ") {
            self.details.extend([line, "\n"]);
            self.is_over = self.details.len() > MAX_DETAILS_BYTES;
        } else if python::is_exception(line) {
            line.clone_into(&mut self.reason);
        } else if self.reason.ends_with("error:") || self.reason.ends_with("):") {
            self.reason.extend([" ", line]);
        }
    }

    pub(super) fn cause(&self) -> CrashCause<'_> {
        let Some((_, warning)) = self.reason.split_once("SphinxWarning: ") else {
            return CrashCause::Exception(self.reason.trim_end_matches([':', '!']));
        };
        // /w/a.rst:4:undefined label. Under `--exception-on-warning` a node may stand for the location: <pending_xref …>:
        let located =
            regex!(r"^(?:<\w+ .*(?:</\w+|/)>|(?<location>.*?(?:\.\w+|docstring of [^:]+|>):\d*)):(?<message>\D.*)");
        match located.captures(warning) {
            Some(found) => {
                CrashCause::Warning { location: group(&found, "location"), message: group(&found, "message") }
            }
            None => CrashCause::Warning { location: "", message: warning },
        }
    }
}
