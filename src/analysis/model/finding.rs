//! The result of a comparison, as every report format and the review see it.

use std::ops::Range;

use crate::analysis::model::lines::{Head, Line, MergeBase};

/// Stands in place of a tool's name for a link that no log reports.
pub(crate) const LINKS: &str = "links";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

/// What the gate counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FailOn {
    /// Broken references that the change introduces
    #[default]
    NewReferences,
    /// Any warning that the change introduces
    NewWarnings,
    /// Nothing: report only
    Never,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    /// As found: `fail-on: never`, `on-inconclusive` and the waiver do not change it.
    pub(crate) verdict: Verdict,
    /// What the verdict counted.
    pub(crate) fail_on: FailOn,
    /// Whole sentences. Text from outside stands only between backticks, put there by [`quote`].
    /// In an inconclusive report the first note gives the reason and the remedy.
    pub(crate) notes: Vec<String>,
    /// Broken references and other warnings, sorted by place.
    pub(crate) new: Vec<Finding<Head>>,
    pub(crate) fixed: Vec<Finding<MergeBase>>,
    pub(crate) uncertain: Vec<Finding<Head>>,
    /// Broken references on both sides.
    pub(crate) unchanged: usize,
    /// What was published and no longer is, sorted by address.
    pub(crate) removed: Vec<Removed>,
    /// The links to other sites that the change writes, sorted by place.
    pub(crate) added_urls: Vec<AddedUrl>,
    /// The configuration says `removed: fail`.
    pub(crate) fails_on_removed: bool,
    /// The head did not check all that the base did, so a finding that is missing from `new` may still be broken.
    pub(crate) partial: bool,
    /// The builds that were compared, where they have an address.
    pub(crate) builds: Vec<BuildLink>,
}

/// What one log holds.
#[derive(Debug)]
pub(crate) struct Scan {
    /// The log is that of a build that ran its checks. Otherwise the first note says why not.
    pub(crate) is_conclusive: bool,
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<Finding<Head>>,
}

#[derive(Clone, Debug)]
pub(crate) struct BuildLink {
    pub(crate) side: Side,
    /// The project, job or artifact.
    pub(crate) name: String,
    pub(crate) commit: String,
    pub(crate) url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Base,
    Head,
}

/// One place in version `V` of the sources that a tool warned about.
#[derive(Clone, Debug)]
pub(crate) struct Finding<V> {
    pub(crate) tool: String,
    /// What a broken reference points at; `None` for any other warning.
    pub(crate) target: Option<String>,
    /// What the target should be, in a word for people: "label", "page", "API object".
    pub(crate) noun: &'static str,
    /// Set where another repository holds the reference. `path` is then relative to that one.
    pub(crate) repository: Option<OtherRepository>,
    /// Relative to the repository, unless the tool named a file outside it.
    pub(crate) path: Option<String>,
    pub(crate) line: Option<Line<V>>,
    pub(crate) message: String,
    /// The source line, where the reference was found in it.
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) cause: Option<Cause>,
    /// The old path of the file, where a relative link broke because the change moved that file to another folder.
    pub(crate) moved_from: Option<String>,
    pub(crate) suggestion: Option<Suggestion>,
    /// Set where the reference is resolved against the published docs, and so cannot be updated before the merge.
    pub(crate) keep_alive: Option<KeepAlive>,
    /// Why the finding is uncertain; written like a note.
    pub(crate) reason: Option<String>,
    /// Hexadecimal, unique in its list, and the same from push to push while lines move.
    pub(crate) fingerprint: String,
}

#[derive(Clone, Debug)]
pub(crate) struct OtherRepository {
    /// `OWNER/NAME`, or the name of a checkout's folder.
    pub(crate) name: String,
    /// The URL below which GitHub shows the files of the commit that was read, without a final slash.
    pub(crate) files_url: Option<String>,
}

/// What the author can do in this repository so that a reference from elsewhere keeps working.
#[derive(Clone, Debug)]
pub(crate) struct KeepAlive {
    /// Written like a note.
    pub(crate) advice: String,
    /// Set where one added line is enough.
    pub(crate) edit: Option<AddedText>,
}

/// A link to another site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AddedUrl {
    pub(crate) url: String,
    pub(crate) path: String,
    pub(crate) line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    /// The whole line, without its ending. A first line keeps its byte order mark.
    pub(crate) text: String,
    /// The bytes of `text` that name the target.
    pub(crate) span: Range<usize>,
    /// `"\n"`, `"\r\n"`, or nothing on a last line without one.
    pub(crate) ending: &'static str,
    /// Up to three lines on either side, each with its ending: the context that a patch needs.
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
    pub(crate) layout: Layout,
}

/// What an edit that changes the width of a line has to respect. Columns count from 0, as a terminal shows the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Free,
    /// The next line underlines this one, and must be at least as long.
    Title {
        has_overline: bool,
    },
    /// The columns in which a cell may end with `|`. None are known where only a part of the table is at hand.
    GridTable {
        edges: Vec<usize>,
    },
    /// The columns that the text of each cell must stay within.
    SimpleTable {
        columns: Vec<Range<usize>>,
    },
}

/// The definition that the change removed or renamed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cause {
    /// The file's name before the change.
    pub(crate) path: String,
    /// `None` for a whole file.
    pub(crate) line: Option<Line<MergeBase>>,
    /// "label", "heading", "file", "function".
    pub(crate) noun: &'static str,
    pub(crate) name: String,
    /// `None` where nothing replaced it.
    pub(crate) renamed_to: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Suggestion {
    /// Spelled as the tool would name it.
    pub(crate) target: String,
    /// What to write in place of the excerpt's span. Several findings may share a line.
    pub(crate) replacement: Option<String>,
}

/// An address that the change takes off the site with no redirect, so that links from elsewhere will break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Removed {
    pub(crate) kind: RemovedKind,
    /// An address from the site's root, without `index.html`, or a name in `objects.inv`.
    pub(crate) target: String,
    pub(crate) moved_to: Option<String>,
    pub(crate) redirect: Option<Redirect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RemovedKind {
    Page,
    /// Of a page that still exists.
    Anchor,
    /// In `objects.inv`.
    Name,
}

/// What to paste so that an old address leads to the new one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Redirect {
    /// Where it goes, written like a note: "`redirect_maps` in `mkdocs.yml`".
    pub(crate) place: String,
    /// One entry, in the syntax of that place.
    pub(crate) entry: String,
    /// Set where the project already keeps redirects, so that the entry can be added for the author.
    pub(crate) edit: Option<AddedText>,
}

/// Text for the empty span of an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AddedText {
    pub(crate) path: String,
    pub(crate) line: u32,
    pub(crate) excerpt: Excerpt,
    pub(crate) text: String,
}

impl Redirect {
    pub(crate) fn new(place: String, entry: String) -> Self {
        Self { place, entry, edit: None }
    }
}

impl RemovedKind {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Page => "page",
            Self::Anchor => "anchor",
            Self::Name => "name",
        }
    }
}

impl Suggestion {
    /// As the author would write it, where that is known. A tool spells paths from folders of its own.
    pub(crate) fn for_people(&self) -> &str {
        self.replacement.as_ref().unwrap_or(&self.target)
    }
}

impl Verdict {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Inconclusive => "inconclusive",
        }
    }
}

impl FailOn {
    /// Whether such a finding makes the verdict `fail` when it is new.
    pub(crate) fn counts<V>(self, finding: &Finding<V>) -> bool {
        self == Self::NewWarnings || finding.is_reference()
    }
}

impl Report {
    /// A verdict that rests on no comparison, and the note that explains it.
    pub(crate) fn without_findings(verdict: Verdict, note: impl Into<String>) -> Self {
        Self {
            verdict,
            fail_on: FailOn::default(),
            notes: vec![note.into()],
            new: Vec::new(),
            fixed: Vec::new(),
            uncertain: Vec::new(),
            unchanged: 0,
            removed: Vec::new(),
            added_urls: Vec::new(),
            fails_on_removed: false,
            partial: false,
            builds: Vec::new(),
        }
    }

    /// Whether the change takes addresses off the site, and the gate counts that.
    pub(crate) fn removal_counts(&self) -> bool {
        self.fails_on_removed && !self.removed.is_empty()
    }

    /// The new findings that the gate counts.
    pub(crate) fn counted(&self) -> impl Iterator<Item = &Finding<Head>> {
        self.new.iter().filter(|finding| self.fail_on.counts(finding))
    }
}

impl<V> Finding<V> {
    pub(crate) fn is_reference(&self) -> bool {
        self.target.is_some()
    }

    /// The file that holds the reference, unless that is a file of another repository.
    pub(crate) fn own_path(&self) -> Option<&str> {
        if self.repository.is_some() { None } else { self.path.as_deref() }
    }

    pub(crate) fn repository_name(&self) -> Option<&str> {
        Some(&self.repository.as_ref()?.name)
    }

    /// The path as people see it. That of another repository's file starts with the repository's name.
    pub(crate) fn full_path(&self) -> Option<String> {
        match (self.repository_name(), &self.path) {
            (Some(repository), Some(path)) => Some(format!("{repository}/{path}")),
            (Some(repository), None) => Some(repository.to_owned()),
            (None, path) => path.clone(),
        }
    }

    /// Whether the build's log shows it.
    pub(crate) fn is_logged(&self) -> bool {
        self.tool != LINKS
    }
}
