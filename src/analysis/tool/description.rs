//! What the rest of the program knows about a docs tool. Each tool's folder fills in one `Tool`.

use super::{addresses, dialect, inventory, setup};
use crate::analysis::language::Members;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Check, Warning};
use crate::analysis::repo::snapshot::Files;

#[derive(Debug)]
pub(crate) struct Tool {
    /// As it appears in reports.
    pub(crate) name: &'static str,
    /// How its messages are read. `None` for a generator whose log says nothing of links.
    pub(crate) log: Option<LogFormat>,
    /// The extensions of the files that are searched for a reference whose file the log does not give.
    pub(crate) sources: &'static [&'static str],
    /// Rewrites a run's warnings where it takes the sources and knowledge of the tool to understand them: a route or a
    /// path from a configured folder becomes a path from the top of the repository. It is given that side's files,
    /// which may be none.
    pub(crate) resolve: Option<Resolve>,
    /// Removes the warnings that only repeat what another tool said in the same build.
    pub(crate) drop_echoes: Option<DropEchoes>,
    /// Checks whose absence deserves a note, since whole classes of breakage then go unseen.
    pub(crate) advised: &'static [&'static Check],
    /// Words in the names of the settings that decide which other projects' targets resolve.
    pub(crate) inventory_settings: &'static [&'static str],
    /// Set where the docs hold only the objects that an entry on a page brings in. It says which members an entry shows
    /// without being asked.
    pub(crate) entry_members: Option<fn(&dyn Files) -> Members>,
    /// Set where a link without an extension names a page by its route. It turns a page's path into that route,
    /// followed by the file's extension.
    pub(crate) route: Option<fn(path: &str) -> Option<String>>,
    /// A Markdown link may name the source file of a page, and the tool turns that into the page's address.
    pub(crate) takes_links_to_sources: bool,
    /// Rewrites a link to a file that moved, where a path will not do. Both paths start from the top of the repository.
    pub(crate) respell_link: Option<RespellLink>,
    /// How its sources become a site, for the links that it does not check.
    pub(crate) addressing: Option<&'static addresses::Addressing>,
    /// What it adds to the markup of its pages, for the references that it turns into text without a word.
    pub(crate) dialects: Option<dialect::ReadDialects>,
    /// Set where it reports missing API objects only on request. It says whether a run's log shows that request.
    pub(crate) reports_objects: Option<fn(&Run) -> bool>,
    /// Set where its pages are not named by their paths.
    pub(crate) page_names: Option<&'static addresses::PageNames>,
    /// How its projects refer to each other by name.
    pub(crate) name_sharing: Option<&'static inventory::NameSharing>,
    /// The programs that run it, for `init` and `check`.
    pub(crate) setups: &'static [setup::Setup],
}

#[derive(Debug)]
pub(crate) struct LogFormat {
    /// Literal texts, any of which wakes the parser. It sees that line and the rest of the command's output.
    /// Keep them few and rare: a parser that is awake costs time on every line. Waking is not yet recognising.
    pub(crate) cues: &'static [&'static str],
    pub(crate) parser: fn() -> Box<dyn Parser>,
    /// A regular expression for the beginnings of its lines that no other program has, its first line among them.
    /// What stands before a match is a prefix, and in a log that has lost its line breaks a line starts there.
    pub(crate) line_starts: &'static str,
}

type Resolve = fn(&Run, &mut Vec<Warning>, &dyn Files);
type RespellLink = fn(link: &str, old: &str, new: &str) -> Option<String>;
type DropEchoes = fn(own: &mut Vec<Warning>, others: &[&Warning]);

/// Reads the output of one command. Lines come without colour, prefix or line ending, and may be another tool's.
pub(crate) trait Parser {
    fn line(&mut self, line: &str);

    /// Roughly how many warnings it is keeping, so that a log with too many is refused before memory runs out.
    fn held(&self) -> usize;

    /// No run at all means that the output was not this tool's.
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
