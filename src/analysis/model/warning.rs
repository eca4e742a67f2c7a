//! What a parser makes of a tool's output: warnings. Nothing here names a tool.

use std::sync::Arc;

use compact_str::CompactString;

use crate::analysis::model::lines::{Built, Line};

/// A kind of checking that some runs leave out.
#[derive(Debug)]
pub(crate) struct Check {
    /// Completes "The build did not check …".
    pub(crate) subject: &'static str,
    /// Whether it runs where neither the log nor the sources say.
    pub(crate) by_default: bool,
    /// The ends of the paths of the files that may switch the check on or off, such as `conf.py`.
    pub(crate) files: &'static [&'static str],
    /// Whether a line of such a file switches it on or off.
    pub(crate) switch: fn(&str) -> Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Warning {
    /// `None` for a warning that is not about a broken reference.
    pub(crate) reference: Option<Reference>,
    pub(crate) origin: Origin,
    /// The tool's words, unwrapped, without level or location.
    pub(crate) message: String,
    /// The optional check that found it.
    pub(crate) check: Option<&'static Check>,
    /// The warning arises when a page is read, and not when links are resolved, so only one builder reports it.
    pub(crate) on_reading: bool,
    /// It is in a language that the parser cannot read, so it may be about a broken reference after all.
    pub(crate) is_unreadable: bool,
    /// The target that the tool itself proposes instead.
    pub(crate) hint: Option<Box<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) kind: Kind,
    /// As the tool names it, without quotes. Most are short enough to need no memory of their own.
    pub(crate) target: CompactString,
    /// A fuller or steadier spelling, such as `page#anchor` for an anchor. It is what the two sides are compared by,
    /// so it should not vary with the tool's version.
    pub(crate) identity: Option<String>,
    /// An [`Inventory`] could have resolved it.
    pub(crate) may_be_external: bool,
}

/// What a reference points at, or a definition defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// A name that holds across the project.
    Label,
    /// A name inside one page: a heading, an id, a named hyperlink, a marked region of an included file.
    Anchor,
    /// A page named by its path, with or without the extension.
    Page,
    /// An image, a download or an included file.
    File,
    /// A class, function or the like.
    Object,
    /// An object as named by a directive that pulls in its documentation.
    Documented,
    Term,
    Citation,
    Footnote,
    Equation,
    Substitution,
    /// A command-line option, environment variable or keyword.
    Setting,
    /// Markup that was meant as a link and is none. The tool names no target, so the sign at fault stands for it.
    Markup,
    /// Any of the others: a Markdown link, a role that searches everything.
    Any,
}

/// Where the tool says that a warning arose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    /// As printed: absolute, or relative to some folder of the repository.
    pub(crate) file: Option<Arc<str>>,
    /// The reference's line, or the first of its paragraph or directive.
    pub(crate) line: Option<Line<Built>>,
    /// From 1. Tells apart references on one line.
    pub(crate) column: Option<u32>,
    /// The qualified name of the object whose documentation holds the reference, or a page's route, which
    /// starts with `/`.
    pub(crate) owner: Option<Arc<str>>,
    /// `line` counts from the start of the owner's documentation, not of the file.
    pub(crate) line_in_owner: bool,
    /// The tool's `resolve` found this place in the sources, so it is no line of what was built.
    pub(crate) is_from_sources: bool,
}

impl Warning {
    pub(crate) fn broken(kind: Kind, target: &str, origin: Origin, message: &str) -> Self {
        let reference = Reference { kind, target: target.into(), identity: None, may_be_external: false };
        Self { reference: Some(reference), ..Self::other(origin, message) }
    }

    pub(crate) fn other(origin: Origin, message: &str) -> Self {
        Self { origin, message: message.to_owned(), ..Self::default() }
    }

    /// Sets [`Reference::identity`].
    pub(crate) fn identified_as(mut self, identity: impl Into<String>) -> Self {
        if let Some(reference) = &mut self.reference {
            reference.identity = Some(identity.into());
        }
        self
    }
}

impl Reference {
    pub(crate) fn identity(&self) -> &str {
        self.identity.as_deref().unwrap_or(&self.target)
    }
}

impl Origin {
    /// Takes both as the log prints them.
    pub(crate) fn at(file: &str, line: &str) -> Self {
        let line = Line::parse(line);
        Self { file: (!file.is_empty()).then(|| file.into()), line, ..Self::default() }
    }
}

impl PartialEq for Check {
    fn eq(&self, other: &Self) -> bool {
        self.subject == other.subject
    }
}

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Anchor => "anchor",
            Self::Page => "page",
            Self::File => "file",
            Self::Object | Self::Documented => "API object",
            Self::Term => "glossary term",
            Self::Citation => "citation",
            Self::Footnote => "footnote",
            Self::Equation => "equation",
            Self::Substitution => "substitution",
            Self::Setting => "option",
            Self::Markup => "link markup",
            Self::Any => "link target",
        }
    }

    /// Whether a reference of this kind can mean a thing of the other.
    pub(crate) fn admits(self, other: Self) -> bool {
        use Kind::{Anchor, Any, Citation, File, Footnote, Label, Page};
        self == other
            || matches!((self, other), (Any, _) | (_, Any) | (Page, File) | (File, Page))
            || matches!((self, other), (Label, Anchor | Citation) | (Anchor, Label | Citation | Footnote))
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self, Self::Object | Self::Documented)
    }
}
