//! One run of a docs tool: its warnings, how it ended and what it checked. Nothing here names a tool.

use std::collections::HashSet;
use std::sync::Arc;

use super::warning::{Check, Warning};

/// One invocation of a docs tool.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// The tool's name, or that of a configured pattern. A parser leaves this and `command` to its caller.
    pub(crate) tool: Arc<str>,
    pub(crate) command: Command,
    /// The output format or locale, where that decides what is checked. `None` is comparable with any.
    pub(crate) builder: Option<String>,
    /// The tool's version, or anything else that differs when its wording does.
    pub(crate) version: Option<String>,
    pub(crate) ending: Ending,
    /// The run makes a PDF or an e-book rather than web pages.
    pub(crate) is_print: bool,
    /// The run writes the page `a` as `a/index.html`, where the tool's usual builder writes `a.html`.
    pub(crate) writes_folders: bool,
    /// The run reads the pages for another purpose, such as running their examples, and resolves no reference.
    pub(crate) only_reads: bool,
    /// The run may have published plain links unchecked, so its silence does not show that they work.
    pub(crate) skips_plain_links: bool,
    /// One for each broken place, as far as the log tells: a parser drops the repeats that it can recognise.
    pub(crate) warnings: Vec<Warning>,
    /// Optional checks that the log shows to have run (`true`) or not. A warning is proof enough of its own check.
    pub(crate) checks: Vec<(&'static Check, bool)>,
    pub(crate) scope: Scope,
    pub(crate) units: Units,
    pub(crate) inventories: Vec<Inventory>,
}

/// What the log's envelope says of the command that a run was part of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    pub(crate) text: Option<Arc<str>>,
    pub(crate) failed: bool,
    /// The service cut off the front of the output.
    pub(crate) front_dropped: bool,
}

impl Run {
    /// Whether the tool made all its checks, and the log holds what it found. A log of warnings only gets the benefit
    /// of the doubt here, and loses it in `coverage::health` if its job failed.
    pub(crate) fn got_through(&self) -> bool {
        matches!(self.ending, Ending::Complete | Ending::Unknown)
    }

    /// Whether the run wrote all its pages, with or without checking them.
    pub(crate) fn wrote_its_site(&self) -> bool {
        self.got_through() || matches!(self.ending, Ending::Unchecked(_))
    }

    /// Adds a warning. A long list grows in large steps, since filling fresh memory takes much of a huge log's time,
    /// and memory that is only reserved costs none.
    pub(crate) fn add(&mut self, warning: Warning) {
        const LONG_LIST: std::ops::Range<usize> = 4096..262_144;
        let length = self.warnings.len();
        if length == self.warnings.capacity() && LONG_LIST.contains(&length) {
            self.warnings.reserve_exact(7 * length);
        }
        self.warnings.push(warning);
    }

    /// The memory that runs take, counted in warnings. An empty run takes as much as three warnings.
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
    /// It wrote its site, and its log does not show that it checked any link. The text says how to get such a log.
    Unchecked(&'static str),
    /// Its last warning made it stop.
    Stopped,
    /// It failed for another reason, given in the tool's own words.
    Died(String),
    /// Its closing line counts more warnings than the log holds, as when standard error was not saved.
    WarningsMissing { counted: usize, read: usize },
    /// It reached a limit on the number of messages. The text says how to raise the limit.
    Capped(&'static str),
}

impl Ending {
    /// For a closing line that counts the warnings. `read` includes those that the parser dropped as repeats.
    pub(crate) fn with_count(counted: usize, read: usize) -> Self {
        if read < counted { Self::WarningsMissing { counted, read } } else { Self::Complete }
    }
}

/// The pages that a run checked. Its silence proves something about these pages only.
#[derive(Debug)]
pub(crate) enum Scope {
    /// Every page. `read` is empty unless the log names them all.
    Fresh { read: Pages },
    /// The run reused a cache, and its log names the pages that it read again and those whose links it resolved again.
    /// `resolved` is `None` for a builder that always resolves every page.
    Cached { read: Pages, resolved: Option<Pages> },
    /// The run reused a cache, and its log does not say for which pages: `mkdocs --dirty`, Gradle's `FROM-CACHE`.
    Unknown,
}

/// Paths from the docs folder, without an extension: `guide/install`.
pub(crate) type Pages = HashSet<String>;

impl Scope {
    /// The pages that the log names as read.
    pub(crate) fn read(&self) -> Option<&Pages> {
        match self {
            Self::Fresh { read } | Self::Cached { read, .. } => Some(read),
            Self::Unknown => None,
        }
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::Fresh { read: Pages::new() }
    }
}

/// The parts that a run checks one after the other, such as crates.
#[derive(Debug, Default)]
pub(crate) struct Units {
    pub(crate) begun: HashSet<String>,
    /// A unit failed a strict check, so the tool began no further unit. The log cannot show whether any units were
    /// left.
    pub(crate) has_halted: bool,
}

impl Units {
    /// A unit that the other run checked, and that this run never reached because it halted.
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
