//! What a scanner finds in one file.

use std::ops::Range;

use crate::analysis::model::warning::Kind;

pub(super) struct Fault {
    /// The bytes that the finding shows as its target, and that a fix replaces.
    pub(super) span: Range<usize>,
    /// A whole sentence that says what is wrong.
    pub(super) message: String,
    pub(super) fix: Option<String>,
    pub(super) lack: Lack,
}

/// What a reference lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    /// A sign of its markup is wrong or missing.
    Markup,
    /// The underscore after a name whose target starts at this offset. An author may also set a name off with
    /// backquotes, so this counts only if the change wrote both the name and its target.
    Underscore(usize),
    /// The role in front of its backquotes, which a default role would make up for.
    Role,
    /// Its label has no definition.
    Definition,
    /// The same, but the brackets may as well be prose. They count only if they were a link before the change.
    FormerDefinition,
    /// The same, and only the file's other labels show that the brackets are meant as a link. An edit elsewhere can
    /// change that, so the brackets count only if the change wrote them or they were a link before.
    LikelyDefinition,
    /// The file or the section that this tool was to include.
    Included(&'static str, Kind),
}

impl Fault {
    /// `problem` completes "This is not shown as a link, because …".
    pub(super) fn in_markup(span: Range<usize>, problem: &str, fix: Option<String>) -> Self {
        Self { span, message: format!("This is not shown as a link, because {problem}."), fix, lack: Lack::Markup }
    }

    pub(super) fn noun(&self) -> &'static str {
        match self.lack {
            Lack::Markup | Lack::Underscore(_) | Lack::Role => Kind::Markup.noun(),
            Lack::Definition | Lack::FormerDefinition | Lack::LikelyDefinition => "link label",
            Lack::Included(_, Kind::File) => "included file",
            Lack::Included(..) => "included section",
        }
    }
}
