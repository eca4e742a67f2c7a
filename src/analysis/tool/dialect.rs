//! What a tool adds to the markup of its pages. Some text is a link under one tool and plain text under another.

use std::collections::HashMap;
use std::ops::Range;

use crate::analysis::language::Members;
use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;

/// One dialect for each of the tool's projects in the repository. `runs` are the tool's own.
pub(super) type ReadDialects = fn(files: &dyn Files, runs: &[&Run]) -> Vec<MarkupDialect>;
type FindIncludes = Box<dyn Fn(&str, &str) -> Vec<Include>>;

#[derive(Default)]
pub(crate) struct MarkupDialect {
    /// The files that the tool reads as pages. The files that these include are in the same dialect.
    pub(crate) pages: Vec<String>,
    /// `[text][name]` needs no definition, since the tool looks the name up and reports a miss itself.
    pub(crate) resolves_labels: bool,
    /// The project has no plugin that could look up a name in brackets.
    pub(crate) shows_unknown_labels: bool,
    /// The roles and links of reST work in Markdown.
    pub(crate) reads_rst_in_markdown: bool,
    /// Backquotes alone in reST stand for a role that the project chose.
    pub(crate) has_default_role: bool,
    /// The parser is older than CommonMark. An address may hold spaces, and a definition may end a paragraph.
    pub(crate) is_lenient: bool,
    /// Given a page's path and text, lists the includes that the tool leaves out in silence when they are missing.
    pub(crate) includes: Option<FindIncludes>,
    /// Set where the tool shows docstrings, and turns a reference to a missing API object into plain text.
    pub(crate) objects: Option<ObjectLinks>,
}

pub(crate) struct Include {
    /// The bytes that name the file.
    pub(crate) span: Range<usize>,
    /// Where the tool looks for the file, from the top of the repository.
    pub(crate) places: Vec<String>,
    pub(crate) section: Option<Section>,
}

/// The marked part of a file that an include asks for.
pub(crate) struct Section {
    /// The bytes that name the section.
    pub(crate) span: Range<usize>,
    pub(crate) is_in: fn(name: &str, text: &str) -> bool,
}

/// How a project's API objects get into its docs.
pub(crate) struct ObjectLinks {
    /// The log reports each reference to a missing object, so the sources need not be searched for them.
    pub(crate) are_reported: bool,
    /// The members that an entry shows without being asked.
    pub(crate) default_members: Members,
    /// The packages for which an extension writes entries during the build.
    pub(crate) generated_packages: Vec<String>,
    /// An extension pulls in the documentation of C or C++ code.
    pub(crate) documents_c: bool,
    /// A role without a domain refers to C, C++ or JavaScript, and not to Python.
    pub(crate) has_other_default_language: bool,
    pub(crate) shows_inherited_members: bool,
    /// The build joins the notes on unreleased changes into the release notes.
    pub(crate) shows_news_fragments: bool,
    /// Text between backquotes refers to an object even without a role.
    pub(crate) is_default_role: bool,
    /// The project's own code or an extension may turn a name into a link that the tool alone would not.
    pub(crate) resolves_more_names: bool,
    /// For each role that finds its entry by the exact name, the directive that makes such entries.
    pub(crate) directives_by_role: HashMap<String, String>,
    /// The names that the project allows to stay unlinked.
    pub(crate) excused: regex::RegexSet,
}
