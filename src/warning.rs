//! What a parser makes of a tool's output: warnings, and evidence of what the run covered. Nothing here names a tool.

use std::collections::HashSet;
use std::sync::Arc;

use compact_str::CompactString;

use crate::lines::{Built, Line};

/// One invocation of a docs tool.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// The output format or locale, where that decides what is checked. `None` is comparable with any.
    pub(crate) builder: Option<String>,
    /// The tool's version, or anything else that differs when its wording does.
    pub(crate) version: Option<String>,
    pub(crate) ending: Ending,
    /// It reads the pages for another purpose, such as running their examples, and resolves no reference.
    pub(crate) only_reads: bool,
    /// One for each broken place, as far as the log tells: a parser drops the repeats that it can recognise.
    pub(crate) warnings: Vec<Warning>,
    /// Optional checks that the log shows to have run (`true`) or not. A warning is proof enough of its own check.
    pub(crate) checks: Vec<(&'static Check, bool)>,
    pub(crate) pages: Pages,
    pub(crate) units: Units,
    pub(crate) inventories: Vec<Inventory>,
}

impl Run {
    /// In warnings, of which an empty run takes the room of three.
    pub(crate) fn size_of<'a>(runs: impl IntoIterator<Item = &'a Self>) -> usize {
        runs.into_iter().map(|run| 3 + run.warnings.len()).sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Warnings only, with no banner: the log cannot show how the run ended.
    #[default]
    Unknown,
    /// It started and has no closing line.
    CutShort,
    /// It ran its checks, whatever its exit status.
    Complete,
    /// Its last warning made it stop.
    Stopped,
    /// It failed for another reason, given in the tool's own words.
    Died(String),
    /// It reached a limit on the number of messages. The text says how to raise the limit.
    Capped(&'static str),
}

/// Which pages a run processed, by their path from the docs folder and without an extension.
#[derive(Debug, Default)]
pub(crate) struct Pages {
    /// The run reused a cache, so it repeats the warnings of the pages named here only.
    pub(crate) incremental: bool,
    pub(crate) read: HashSet<String>,
    /// `None` if every page was.
    pub(crate) resolved: Option<HashSet<String>>,
}

/// The parts that a run checks one after the other, such as crates.
#[derive(Debug, Default)]
pub(crate) struct Units {
    pub(crate) begun: HashSet<String>,
    /// One failed a strict check, after which the tool begins no more. Its own log cannot show whether any were left.
    pub(crate) has_halted: bool,
}

impl Units {
    /// A unit of the other run that this one halted before.
    pub(crate) fn left_out<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        self.has_halted.then(|| other.begun.difference(&self.begun).min()).flatten().map(String::as_str)
    }
}

/// Another project's list of targets, fetched during the build.
#[derive(Clone, Debug)]
pub(crate) struct Inventory {
    pub(crate) name: Option<String>,
    pub(crate) url: String,
    pub(crate) reachable: bool,
}

/// A kind of checking that some runs leave out.
#[derive(Debug)]
pub(crate) struct Check {
    /// Completes "The build did not check …".
    pub(crate) subject: &'static str,
    /// Whether it runs where neither the log nor the sources say.
    pub(crate) by_default: bool,
    /// How the paths of the files end that may switch it, such as `conf.py`.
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
    /// It arises when a page is read, so once for all builders, rather than when links are resolved.
    pub(crate) on_reading: bool,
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
    /// The qualified name of the object whose documentation holds the reference.
    pub(crate) owner: Option<Arc<str>>,
    /// `line` counts from the start of the owner's documentation, not of the file.
    pub(crate) line_in_owner: bool,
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
