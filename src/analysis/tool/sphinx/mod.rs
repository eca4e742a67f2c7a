//! Sphinx 4 to 9, with docutils, MyST and Breathe.

mod addresses;
mod checks;
mod crash;
mod details;
mod dialect;
mod extlinks;
mod heading_ids;
mod intersphinx;
mod location;
mod members;
mod messages;
mod missing;
mod progress;
mod redirects;
mod repeats;
mod settings;
mod setup;
#[cfg(test)]
mod tests;
mod translations;

use std::collections::HashSet;
use std::sync::LazyLock;

use memchr_n::MemchrN;

use self::crash::{Crash, CrashCause};
use self::details::Details;
use self::location::LocationReader;
use self::progress::{LineMeaning, SphinxProgress};
use super::description::{LogFormat, Parser, Tool};
use super::{miss, python, reprint};
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::text::regex;

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["Sphin", "WARNING: ", "ERROR: ", "CRITICAL: ", "[mo]", "... [", "treated as error", "build succeeded"],
        line_starts: LINE_STARTS,
        parser: || Box::<SphinxParser>::default(),
    }),
    sources: &["rst", "md", "py", "ipynb", "txt", "inc"],
    inventory_settings: &["intersphinx", "nitpick_ignore"],
    advised: &[&checks::LABELS, &checks::PAGES, &checks::LINKS],
    addressing: Some(&addresses::ADDRESSING),
    entry_members: Some(members::shown_by_default),
    dialects: Some(dialect::read),
    reports_objects: Some(dialect::is_nitpicky),
    name_sharing: Some(&intersphinx::SHARING),
    setups: setup::SETUPS,
    ..Tool::new("sphinx")
};

const LINE_STARTS: &str = r"(?x)
    # /w/docs/a.rst:4: WARNING:, docs/a.rst: ERROR:, C:\w\m.py:docstring of m.f:2: WARNING:
    (?: [A-Z]:\\[^:]+ | [^\s:]* [./>] [^\s:]* ) (?: :docstring\ of\ [^\s:]+ )? (?: :[0-9]* | :<\w+> )* :\ (?:WARNING|ERROR|CRITICAL):
    | WARNING:\ | InputError: | Warning,\ treated\ as\ error | (?:Configuration|Extension|Sphinx|Theme)\ error
    # Running Sphinx v8.2.3, in any language
    | (?:[^\x00-\x40\[\]|]+\ )?Sphinx\ v[0-9]
    | (?:loading\ )?intersphinx\ inventory | building\ \[ | updating\ environment:
    | (?:reading\ sources|writing\ output|looking\ for\ now-outdated\ files|generating\ indices|resolving\ references)\.\.\.
    | (?:pickling\ environment|checking\ consistency|preparing\ documents|copying\ [a-z\ ]+|(?:done\ )?writing[a-z\ ]*)\.\.\.
    | build\ (?:succeeded|finished)";

#[derive(Default)]
struct SphinxParser {
    finished: Vec<Run>,
    run: Run,
    progress: SphinxProgress,
    locations: LocationReader,
    /// Set while the lines that follow the last warning may still belong to it.
    details: Option<Details>,
    crash: Option<Crash>,
    /// The indices in `run.warnings` of the warnings that an autosummary table raised.
    from_tables: Vec<usize>,
    /// The messages about text that every page has.
    from_every_page: HashSet<String>,
    /// The length of `run.warnings` when the run ended completely. Later warnings may be reprints of earlier ones.
    reprints_from: Option<usize>,
    totals: Totals,
}

/// The numbers of warnings in all runs of the command. Standard output and standard error are only loosely in order, so
/// a warning may appear in the wrong run.
#[derive(Default)]
struct Totals {
    counted: usize,
    read: usize,
    /// Sphinx prints a few warnings only once, and still counts each time that they arise.
    has_unprinted: bool,
}

impl Parser for SphinxParser {
    fn line(&mut self, line: &str) {
        if let Some((location, message)) = split_at_level(line) {
            return self.warning(location, message);
        }
        if let Some(crash) = &mut self.crash {
            if line.starts_with("Running Sphinx v") {
                self.close_run();
            } else if self.progress.processes < 2 && regex!("^build (?:succeeded|finished)").is_match(line) {
                // The report was printed by an example that the build ran.
                self.crash = None;
            } else {
                return crash.read(line);
            }
        }
        if self.details.is_none() && self.progress.is_needless(line, &self.run) {
            return;
        }
        match self.progress.read(line, &mut self.run) {
            LineMeaning::None => self.other_line(line),
            LineMeaning::Progress => self.close_details(),
            LineMeaning::AnotherRun => {
                self.close_run();
                self.progress.read(line, &mut self.run);
            }
        }
    }

    fn held(&self) -> usize {
        Run::size_of(self.finished.iter().chain([&self.run]))
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close_run();
        if self.totals.read >= self.totals.counted || self.totals.has_unprinted {
            let short = self.finished.iter_mut().filter(|run| matches!(run.ending, Ending::WarningsMissing { .. }));
            short.for_each(|run| run.ending = Ending::Complete);
        }
        self.finished
    }
}

impl SphinxParser {
    fn warning(&mut self, location: &str, message: &str) {
        self.close_details();
        let place = self.locations.read(location);
        let (mut warning, details) =
            messages::classify(message.trim_end(), place.origin, self.progress.has_english_banner());
        warning.is_unreadable = self.progress.has_translated_banner(&self.run) && translations::may_be_miss(&warning);
        self.totals.has_unprinted |= warning.reference.is_none() && is_printed_once(message);
        // Installers print such lines too; outside a run, only a source file or a known message marks one as Sphinx's.
        let is_ours = place.names_source || is_distinctive(&warning);
        if !is_ours && !self.progress.is_running(&self.run) {
            self.totals.read += usize::from(!regex!(r"\bpip\b|PATH").is_match(message));
            return;
        }
        self.progress.confirmed |= is_ours;
        self.progress.warnings += 1;
        self.totals.read += 1;
        if self.run.ending == Ending::Complete {
            self.reprints_from.get_or_insert(self.run.warnings.len());
        }
        if place.on_every_page && !self.from_every_page.insert(message.to_owned()) {
            return;
        }
        if place.in_table {
            self.from_tables.push(self.run.warnings.len());
        }
        self.run.add(warning);
        self.details = details;
    }

    fn other_line(&mut self, line: &str) {
        let is_open =
            self.progress.is_running(&self.run) || self.run.ending == Ending::Unknown && self.progress.confirmed;
        self.crash = if is_open || line.contains("treated as error") { Crash::opened_by(line) } else { None };
        if let (Some(details), None) = (&mut self.details, &self.crash) {
            details.read(line, &mut self.run);
        }
    }

    fn end_at(&mut self, crash: &Crash) {
        self.progress.confirmed = true;
        match crash.cause() {
            CrashCause::Exception(exception) => {
                let classify = if self.progress.is_reading() { python::classify_in_page } else { miss::classify };
                python::end_at(classify(exception, Origin::default()), &mut self.run);
            }
            CrashCause::Warning { location, message } => {
                self.run.ending = Ending::CutShort;
                self.warning(location, message);
                if let Some(details) = &mut self.details {
                    crash.details.lines().for_each(|line| details.read(line, &mut self.run));
                }
                self.close_details();
                self.run.ending = Ending::Stopped;
            }
        }
    }

    fn close_details(&mut self) {
        if let (Some(details), Some(warning)) = (self.details.take(), self.run.warnings.last_mut()) {
            details.finish(warning);
        }
    }

    fn close_run(&mut self) {
        self.close_details();
        let warnings = &mut self.run.warnings;
        let mut later =
            warnings.split_off(self.reprints_from.take().map_or(warnings.len(), |from| from.min(warnings.len())));
        reprint::drop_from(&mut later, warnings);
        repeats::drop_from_tables(warnings, &std::mem::take(&mut self.from_tables));
        repeats::drop_from_other_processes(warnings, self.progress.processes);
        warnings.extend(later);
        repeats::drop_nameless_footnotes(warnings);
        if let Some(crash) = self.crash.take() {
            self.end_at(&crash);
        }
        self.from_every_page.clear();
        self.from_tables.clear();
        self.totals.counted = self.totals.counted.saturating_add(self.progress.counted);
        let mut run = std::mem::take(&mut self.run);
        if std::mem::take(&mut self.progress).finish(&mut run) {
            self.finished.push(run);
        }
    }
}

/// Whether a warning that names no source file is Sphinx's all the same. Any program may say that a file is not found.
fn is_distinctive(warning: &Warning) -> bool {
    let message = &warning.message;
    let is_known_miss = warning.reference.is_some()
        && (warning.origin.line.is_some() || warning.check.is_some() || miss::target(message).is_none());
    is_known_miss || message.contains("failed to import") || message.contains("inventories")
}

/// Whether Sphinx, MyST or sphinx-design logs this message with `once=True`.
fn is_printed_once(message: &str) -> bool {
    regex!(r"^(?:Domain '.*resolve_any_xref|multiple files found for the doc|The config value|cannot cache unpick)|\[design\.")
        .is_match(message)
}

/// `LOCATION: WARNING: message`, or a bare `WARNING: message`.
fn split_at_level(line: &str) -> Option<(&str, &str)> {
    static COLON: LazyLock<MemchrN> = LazyLock::new(|| MemchrN::new(b":"));
    let first = COLON.find(line.as_bytes())?;
    COLON.iter(line.get(first..)?.as_bytes()).map(|colon| first + colon).find_map(|colon| {
        let (front, rest) = line.split_at_checked(colon)?;
        let message = rest.strip_prefix(": ")?;
        let location = ["WARNING", "ERROR", "CRITICAL", "SEVERE"].iter().find_map(|level| front.strip_suffix(level))?;
        Some((location.strip_suffix(": ").unwrap_or_default(), message))
    })
}
