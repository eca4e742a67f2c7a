//! How MkDocs lays out a message: a level, a dash, and text that may go on in further lines.

use crate::analysis::text::regex;
use crate::analysis::tool::python;

/// The further lines of a wrapped message are indented by at least this many spaces.
const WRAP_INDENT: usize = 11;

pub(super) struct MkDocsMessage {
    pub(super) level: LogLevel,
    /// Before 1.5, the level is padded to one more column.
    pub(super) has_old_layout: bool,
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LogLevel {
    Debug,
    Info,
    Warning,
    Error,
}

impl MkDocsMessage {
    pub(super) fn opened_by(line: &str) -> Option<Self> {
        // WARNING -  Doc file
        let opening = regex!(r"^(?:DEBUG|INFO|WARNING|ERROR|CRITICAL) *- +").find(line)?;
        let level = match line.as_bytes().first()? {
            b'D' => LogLevel::Debug,
            b'I' => LogLevel::Info,
            b'W' => LogLevel::Warning,
            _ => LogLevel::Error,
        };
        let text = line.get(opening.end()..)?.trim_end().to_owned();
        Some(Self { level, has_old_layout: opening.len() == WRAP_INDENT + 1, text })
    }

    /// Adds the line if it continues the message. The items of a list stay on lines of their own.
    pub(super) fn take_in(&mut self, line: &str) -> bool {
        let words = line.trim_start();
        let indent = line.len() - words.len();
        let is_list = self.text.starts_with("The following pages");
        // Error reading metadata of post 'a.md' in 'docs': ⏎ Couldn't find anchor
        let is_announced = || {
            self.level >= LogLevel::Warning
                && self.text.ends_with(':')
                && words.starts_with(char::is_alphabetic)
                && !words.starts_with(python::TRACEBACK)
                && !words.starts_with("Aborted with")
                && Self::opened_by(line).is_none()
        };
        let (separator, words) = match words.strip_prefix("- ") {
            Some(item) if is_list && indent > 0 => ("\n", item),
            _ if indent >= WRAP_INDENT || is_announced() => (" ", words),
            _ => return false,
        };
        self.text.extend([separator, words.trim_end()]);
        true
    }
}
