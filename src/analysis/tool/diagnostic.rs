//! Lines in a compiler's style, `place: warning: text`.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::regex;

pub(super) struct CompilerMessage<'a> {
    /// The text before the level. It may hold a place, a line of progress that the message interrupted, both or
    /// neither.
    pub(super) front: &'a str,
    pub(super) is_error: bool,
    pub(super) message: &'a str,
}

impl<'a> CompilerMessage<'a> {
    /// Javadoc 11 and older put a dash after the level.
    pub(super) fn read(line: &'a str) -> Option<Self> {
        // `warning: `, `error[E0432]: `, `warning - `
        let level = regex!(r"(?:warning|error)(?:\[E[0-9]+\])?(?::| -) ").find(line)?;
        Some(Self {
            front: line.get(..level.start())?,
            is_error: level.as_str().starts_with('e'),
            message: line.get(level.end()..)?.trim(),
        })
    }
}

/// The text of the file that a message names. `None` if only a patch's hunks of the file are available.
pub(super) fn source_of<'a>(printed: &str, files: &'a dyn Files) -> Option<&'a str> {
    let path = paths::tails(&paths::normalise(printed)).find_map(|tail| files.ending_with(tail).first().copied())?;
    files.is_whole().then(|| files.text(path)).flatten()
}
