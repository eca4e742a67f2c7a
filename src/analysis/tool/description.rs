//! What the rest of the program knows about a docs tool. Each tool's folder fills in one `Tool`.

use super::{addresses, dialect, inventory, setup};
use crate::analysis::language::Members;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Check, Warning};
use crate::analysis::repo::snapshot::Files;

#[derive(Debug)]
pub(crate) struct Tool {
    /// The tool's name, as reports show it.
    pub(crate) name: &'static str,
    /// How its messages are read. `None` for a generator whose log says nothing of links.
    pub(crate) log: Option<LogFormat>,
    /// The extensions of the files that are searched for a reference whose file the log does not give.
    pub(crate) sources: &'static [&'static str],
    /// Completes a run's warnings with the help of the sources. For example, a route or a path from the docs folder
    /// becomes a path from the top of the repository. The files are those of the run's side, and may be empty.
    pub(crate) resolve: Option<Resolve>,
    /// Removes the warnings that only repeat what another tool said in the same build.
    pub(crate) drop_echoes: Option<DropEchoes>,
    /// Checks whose absence deserves a note, since whole classes of breakage then go unseen.
    pub(crate) advised: &'static [&'static Check],
    /// Set if a setting can keep every broken reference out of the log, which then looks clean.
    pub(crate) silencing: Option<&'static Silencing>,
    /// Words in the names of the settings that decide which other projects' targets resolve.
    pub(crate) inventory_settings: &'static [&'static str],
    /// Set if the docs show only the API objects that an entry on a page names. Returns the members that an entry shows
    /// by default.
    pub(crate) entry_members: Option<fn(&dyn Files) -> Members>,
    /// Set if a link without an extension names a page by its route. Turns a page's path into that route, followed by
    /// the file's extension.
    pub(crate) route: Option<fn(path: &str) -> Option<String>>,
    /// A Markdown link may name the source file of a page, and the tool turns that into the page's address.
    pub(crate) takes_links_to_sources: bool,
    /// Rewrites a link to a file that moved, for tools whose links are not plain paths. `old` and `new` start from the
    /// top of the repository.
    pub(crate) respell_link: Option<RespellLink>,
    /// How its sources become a site, for the links that it does not check.
    pub(crate) addressing: Option<&'static addresses::Addressing>,
    /// What the tool adds to the markup of its pages. This is needed to find the broken references that the tool shows
    /// as plain text without a warning.
    pub(crate) dialects: Option<dialect::ReadDialects>,
    /// Set if the tool reports missing API objects only on request. Returns whether a run's log shows that request.
    pub(crate) reports_objects: Option<fn(&Run) -> bool>,
    /// Set if the tool's pages are not named by their paths.
    pub(crate) page_names: Option<&'static addresses::PageNames>,
    /// How its projects refer to each other by name.
    pub(crate) name_sharing: Option<&'static inventory::NameSharing>,
    /// The programs that run it, for `init` and `check`.
    pub(crate) setups: &'static [setup::Setup],
}

#[derive(Debug)]
pub(crate) struct LogFormat {
    /// Texts that start the parser. The parser gets the first line that contains a cue, and the rest of the command's
    /// output. Keep cues few and rare, because a started parser costs time on every line. A cue does not prove that the
    /// output is this tool's: the parser decides that.
    pub(crate) cues: &'static [&'static str],
    pub(crate) parser: fn() -> Box<dyn Parser>,
    /// A regular expression for the line beginnings that only this tool prints, including that of its first line. Text
    /// before a match is a prefix that another program added. In a log that has lost its line breaks, a line starts at
    /// each match.
    pub(crate) line_starts: &'static str,
}

#[derive(Debug)]
pub(crate) struct Silencing {
    pub(crate) is_configuration: fn(path: &str, text: &str) -> bool,
    /// The first setting in a configuration that keeps broken references out of the log.
    pub(crate) setting: fn(configuration: &str) -> Option<SilentSetting>,
}

pub(crate) struct SilentSetting {
    pub(crate) name: &'static str,
    /// The file that gets the warnings instead of the log.
    pub(crate) log_file: Option<String>,
    /// A sentence that says what to change, without the file's name and the full stop.
    pub(crate) remedy: String,
}

type Resolve = fn(&Run, &mut Vec<Warning>, &dyn Files);
type RespellLink = fn(link: &str, old: &str, new: &str) -> Option<String>;
type DropEchoes = fn(own: &mut Vec<Warning>, others: &[&Warning]);

/// Reads the output of one command. Lines come without colour, prefix or line ending, and may be another tool's.
pub(crate) trait Parser {
    fn line(&mut self, line: &str);

    /// Roughly how many warnings the parser holds, so that a log with too many is refused before memory runs out.
    fn held(&self) -> usize;

    /// Returns the runs that were read. An empty list means that the output was not this tool's.
    fn finish(self: Box<Self>) -> Vec<Run>;
}

impl Tool {
    /// The defaults, for `Tool { sources: …, ..Tool::new(…) }`.
    pub(crate) const fn new(name: &'static str) -> Self {
        Self {
            name,
            log: None,
            sources: &[],
            resolve: None,
            drop_echoes: None,
            advised: &[],
            silencing: None,
            inventory_settings: &[],
            entry_members: None,
            route: None,
            takes_links_to_sources: true,
            respell_link: None,
            addressing: None,
            dialects: None,
            reports_objects: None,
            page_names: None,
            name_sharing: None,
            setups: &[],
        }
    }
}
