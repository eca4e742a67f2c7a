//! What the lines between the warnings show: where a run starts and ends, its builder, and the pages that it processed.
//!
//! The process locale translates them, so they are told by their shape wherever they have one.

use crate::analysis::model::run::{Ending, Inventory, Pages, Run, Scope};
use crate::analysis::text::{group, regex};

pub(super) enum LineMeaning {
    None,
    Progress,
    /// The line opens the next run. The caller must close this run and pass the line again.
    AnotherRun,
}

#[derive(Default)]
pub(super) struct SphinxProgress {
    /// Something in this run is unmistakably Sphinx's.
    pub(super) confirmed: bool,
    /// How many warnings the log holds, and how many the closing lines count.
    pub(super) warnings: usize,
    pub(super) counted: usize,
    /// `processes` and `closed` count the banners and the closing lines so far. Under `make -j` the lines of several
    /// processes are mixed, and a warning does not show its process. So processes that overlap count as one run.
    pub(super) processes: usize,
    closed: usize,
    /// In a translated log, the number of warnings that the previous line gave, if that line looked like a closing
    /// line.
    last_tally: Option<usize>,
    is_translated: bool,
    has_catalogues_line: bool,
    has_environment_line: bool,
    reused_environment: bool,
    pages_to_read: usize,
    /// `-j` names only the first and last page of each batch.
    read_in_batches: bool,
    /// What the lines of the reading stage say before their percentage.
    reading_verb: Option<String>,
    resolves_all: bool,
    is_incremental: bool,
    read: Pages,
    resolved: Pages,
    has_written: bool,
}

impl SphinxProgress {
    pub(super) fn is_running(&self, run: &Run) -> bool {
        run.ending == Ending::CutShort
    }

    pub(super) fn has_english_banner(&self) -> bool {
        self.processes > 0 && !self.is_translated
    }

    pub(super) fn has_translated_banner(&self, run: &Run) -> bool {
        self.is_translated && run.version.is_some()
    }

    /// Directives run while the pages are read.
    pub(super) fn is_reading(&self) -> bool {
        self.reading_verb.is_some() && !self.has_written
    }

    /// Whether the line can be skipped. Most lines of a long log say which page is being written, and that matters only
    /// in an incremental build.
    pub(super) fn is_needless(&self, line: &str, run: &Run) -> bool {
        let is_known = self.has_written || !self.has_environment_line;
        is_known
            && self.is_running(run)
            && !self.is_incremental
            && self.processes < 2
            && line.starts_with("writing output... [")
    }

    pub(super) fn read(&mut self, line: &str, run: &mut Run) -> LineMeaning {
        if let Some((verb, page)) = split_step(line).filter(|(_, page)| !page.starts_with("build ")) {
            return self.step(verb, page, run);
        }
        let line = line.trim();
        if let Some(found) = regex!(r"Running Sphinx v(?<version>\d\S*)").captures(line) {
            return self.banner(group(&found, "version"), false, run);
        }
        let is_running = self.is_running(run);
        // build succeeded, 3 warnings. Another process may have left its own line open before it.
        let closing = regex!(r"build (?:succeeded|finished with problems)(?:\.|, (?<count>[0-9]+) warning| \()");
        if let Some(found) = closing.captures(line).filter(|found| is_running || found.get_match().start() == 0) {
            self.close(group(&found, "count").parse().unwrap_or(0), run);
            return LineMeaning::Progress;
        }
        // building [html]: targets for 4 source files that are out of date
        if let Some(found) = regex!(r"^[^\[/]{1,40}\[(?<builder>[a-z][a-z0-9_-]*)\] ?[:：](?<scope>.*)").captures(line)
        {
            return self.building(group(&found, "builder"), group(&found, "scope"), run);
        }
        // Sphinx v8.2.3 en cours d'exécution
        if !(is_running && self.confirmed)
            && let Some(found) = regex!(r"Sphin[xk]\w* (?:\p{L}+ )?[vs]?(?<version>\d+\.\d+\S*)").captures(line)
        {
            return self.banner(group(&found, "version"), true, run);
        }
        if is_running { self.inside_run(line, run) } else { LineMeaning::None }
    }

    /// Completes the run, and returns whether it was really Sphinx's.
    pub(super) fn finish(self, run: &mut Run) -> bool {
        run.scope = match (self.is_incremental, self.read_in_batches) {
            _ if self.processes > 1 && self.reused_environment => Scope::Unknown,
            _ if self.processes > 1 => Scope::default(),
            (true, _) => Scope::Cached { read: self.read, resolved: (!self.resolves_all).then_some(self.resolved) },
            (false, true) => Scope::default(),
            (false, false) => Scope::Fresh { read: self.read },
        };
        if self.processes > 1 {
            run.builder = None;
        }
        self.confirmed
    }

    fn banner(&mut self, version: &str, is_translated: bool, run: &mut Run) -> LineMeaning {
        let overlaps = self.is_running(run) && self.has_english_banner();
        // Warnings may precede the banner, since standard output is buffered and standard error is not.
        if run.ending != Ending::Unknown && !overlaps {
            return LineMeaning::AnotherRun;
        }
        (run.version, run.ending) = (Some(version.to_owned()), Ending::CutShort);
        self.processes += 1;
        self.is_translated = is_translated;
        self.confirmed |= !is_translated;
        LineMeaning::Progress
    }

    fn close(&mut self, counted: usize, run: &mut Run) {
        // A closing line after the end of the run is a reprint, and is ignored.
        if matches!(run.ending, Ending::CutShort | Ending::Unknown) {
            self.closed += 1;
            self.counted = self.counted.saturating_add(counted);
            self.confirmed = true;
            if self.closed >= self.processes {
                run.ending = Ending::with_count(self.counted, self.warnings);
            }
        }
    }

    fn building(&mut self, builder: &str, scope: &str, run: &mut Run) -> LineMeaning {
        if builder == "mo" {
            let overlaps = self.processes > 1 && self.is_running(run);
            if std::mem::replace(&mut self.has_catalogues_line, true) && !overlaps {
                return LineMeaning::AnotherRun;
            }
            self.is_translated |= run.version.is_none();
            (run.ending, self.confirmed) = (Ending::CutShort, true);
        } else if self.is_running(run) && (self.has_catalogues_line || !self.is_translated) {
            let is_first = run.builder.is_none();
            run.only_reads = (is_first || run.only_reads) && matches!(builder, "doctest" | "coverage" | "changes");
            run.is_print =
                (is_first || run.is_print) && ["latex", "epub", "pdf"].iter().any(|print| builder.contains(print));
            if !is_first {
                return LineMeaning::Progress;
            }
            // These builders differ from `html` only in where they put the pages.
            let is_html = matches!(builder, "dirhtml" | "readthedocs" | "readthedocsdirhtml");
            run.builder = Some(if is_html { "html" } else { builder }.to_owned());
            run.writes_folders = builder.ends_with("dirhtml");
            self.resolves_all = !scope.contains(|character: char| character.is_ascii_digit());
        }
        LineMeaning::Progress
    }

    fn step(&mut self, verb: &str, page: &str, run: &mut Run) -> LineMeaning {
        if run.ending == Ending::Unknown && (verb.starts_with("reading sources") || verb.starts_with("writing output"))
        {
            (run.ending, self.confirmed) = (Ending::CutShort, true);
        }
        if !self.has_environment_line {
            return LineMeaning::Progress;
        }
        if self.pages_to_read > 0 && self.reading_verb.get_or_insert_with(|| verb.to_owned()) == verb {
            self.read_in_batches |= page.contains(" .. ");
            self.read.extend(page.split(" .. ").map(String::from));
        } else {
            self.has_written = true;
            if self.is_incremental && (self.is_translated || verb.starts_with("writing output")) {
                self.resolved.insert(page.to_owned());
            }
        }
        LineMeaning::Progress
    }

    fn inside_run(&mut self, line: &str, run: &mut Run) -> LineMeaning {
        // loading intersphinx inventory 'python' from https://docs.python.org/3/objects.inv ...
        if let Some(found) =
            regex!(r"^loading intersphinx inventory (?:'(?<name>[^']+)' )?from (?<url>\S+?) ?\.\.\.").captures(line)
        {
            let name = found.name("name").map(|name| name.as_str().to_owned());
            run.inventories.push(Inventory { name, url: group(&found, "url").to_owned(), reachable: true });
        } else if line.contains("loading pickled environment") {
            self.reused_environment |= line.ends_with("done") || self.processes > 1;
        } else if let Some([added, changed, _]) = self.environment_counts(line, run) {
            self.has_environment_line = true;
            self.pages_to_read = added.saturating_add(changed);
            // A reason in brackets, such as `[new config]`, means that every page is read again.
            self.is_incremental = !line.contains('[') && (self.reused_environment || changed > 0 || added == 0);
        } else if let Some(counted) = self.translated_closing(line) {
            self.close(counted, run);
        } else {
            return LineMeaning::None;
        }
        LineMeaning::Progress
    }

    fn environment_counts(&self, line: &str, run: &Run) -> Option<[usize; 3]> {
        if self.has_environment_line || run.builder.is_none() || !self.is_translated && !line.contains(" added, ") {
            return None;
        }
        // updating environment: [new config] 4 added, 0 changed, 0 removed
        let (_, counts) = regex!(r"(\d+)\D+[,，،]\D*(\d+)\D+[,，،]\D*(\d+)\D*$").captures(line)?.extract::<3>();
        Some(counts.map(|count| count.parse().unwrap_or(0)))
    }

    /// The number of warnings, if the line closes a translated run. A line does so if it gives the number of warnings
    /// that were read, or if it says where the output is.
    fn translated_closing(&mut self, line: &str) -> Option<usize> {
        if !self.is_translated || line.is_empty() {
            return None;
        }
        // La compilation a réussi, 7 avertissements.
        let tally = regex!(r"^\D+[,，]\D*(?<count>\d+)\D+[.。]$").captures(line);
        let tally = tally.and_then(|found| group(&found, "count").parse().ok());
        let tally_before = std::mem::replace(&mut self.last_tally, tally);
        // Les pages HTML sont dans _build/html.
        let names_output = (self.has_written || self.resolves_all)
            && regex!(r"^[^/]{0,24}(?:HTML|LaTeX|ePub|EPUB).*[^.][.。]$").is_match(line);
        tally.filter(|count| *count == self.warnings).or(names_output.then(|| tally_before.unwrap_or(0)))
    }
}

/// `reading sources... [ 14%] page`
fn split_step(line: &str) -> Option<(&str, &str)> {
    let percent = memchr::memchr(b'%', line.as_bytes())?;
    let page = line.get(percent..)?.strip_prefix("%] ")?;
    let verb = line.get(..percent.checked_sub(3)?)?.strip_suffix('[')?;
    (!verb.is_empty()).then(|| (verb, page.trim_end()))
}
