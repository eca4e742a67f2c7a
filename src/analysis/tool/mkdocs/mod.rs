//! MkDocs 1.3 to 1.6, with mkdocstrings, autorefs and snippets.

pub(super) mod addresses;
mod checks;
mod dialect;
mod heading_ids;
mod layout;
mod messages;
mod plugins;
mod project;
mod redirects;
pub(super) mod settings;
mod setup;

use std::collections::HashMap;
use std::sync::Arc;

use self::checks::ANCHORS;
use self::layout::{LogLevel, MkDocsMessage};
use self::messages::ProgressSign;
use super::description::{LogFormat, Parser, Tool};
use super::{python, reprint};
use crate::analysis::language::Members;
use crate::analysis::model::run::{Ending, Inventory, Run, Scope};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat { cues: CUES, line_starts: LINE_STARTS, parser: || Box::<MkDocsParser>::default() }),
    sources: &["md", "markdown", "py", "pyi"],
    resolve: Some(|_, warnings, files| project::resolve(warnings, files)),
    inventory_settings: &["inventories", "objects.inv"],
    advised: &[&ANCHORS],
    addressing: Some(&addresses::ADDRESSING),
    entry_members: Some(|_| Members::Described),
    dialects: Some(dialect::read),
    setups: setup::SETUPS,
    ..Tool::new("mkdocs")
};

const LINE_STARTS: &str = r"(?x)
    # WARNING -  Doc file
    (?:DEBUG|INFO|WARNING|ERROR)\ +-\  | Aborted\ with\  | Error:\ (?:MkDocs|Config\ file)";

const CUES: &[&str] = &[
    "INFO    -  ",
    "INFO     -  ",
    "WARNING -  ",
    "WARNING  -  ",
    "ERROR   -  ",
    "ERROR    -  ",
    "Cleaning site directory",
    "Doc file '",
    "Documentation file '",
    "is included in the 'nav'",
    "Error: MkDocs encountered",
    "Error: Config file '",
];

#[derive(Default)]
struct MkDocsParser {
    finished: Vec<Run>,
    run: Run,
    /// The latest message, which the next line may continue.
    pending: Option<MkDocsMessage>,
    /// The run has said that it cleans or reuses its output folder. A plugin may print lines before that.
    has_started: bool,
    /// The warnings and errors since the last closing line, which a strict build counts.
    complaints: usize,
    is_in_traceback: bool,
    /// The last error, which is the reason if the build then dies.
    error: Option<String>,
    /// The page whose reading failed.
    failed_page: String,
    /// Why mkdocstrings is about to give up on an object.
    collection_error: Option<String>,
    /// The first page that showed each docstring's warning. Other pages that render the docstring repeat the warning.
    first_pages: HashMap<(Origin, String), Arc<str>>,
}

impl Parser for MkDocsParser {
    fn line(&mut self, line: &str) {
        if self.pending.as_mut().is_some_and(|message| message.take_in(line)) {
            return;
        }
        self.flush();
        self.pending = MkDocsMessage::opened_by(line);
        if self.pending.is_none() {
            self.plain_line(line);
        }
    }

    fn held(&self) -> usize {
        Run::size_of(self.finished.iter().chain([&self.run]))
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.flush();
        self.close_run();
        self.finished
    }
}

impl MkDocsParser {
    fn flush(&mut self) {
        let Some(MkDocsMessage { level, text, has_old_layout, .. }) = self.pending.take() else { return };
        self.complaints += usize::from(level >= LogLevel::Warning);
        if let Some(sign) = messages::sign(&text) {
            self.follow(sign);
        } else if let Some((warning, page)) = messages::broken_reference(&text) {
            self.reference(warning, page);
        } else if level == LogLevel::Error {
            self.error(&text);
        } else if let Some(others) = messages::others(&text) {
            self.run.warnings.extend(others);
        } else if level >= LogLevel::Info {
            let warning = plugins::classify(&text, "");
            self.run.warnings.extend((level == LogLevel::Warning || warning.reference.is_some()).then_some(warning));
        }
        if self.run.checks.is_empty() {
            self.run.checks = messages::lacking_checks(&text, has_old_layout);
        }
    }

    fn follow(&mut self, sign: ProgressSign<'_>) {
        match sign {
            ProgressSign::Start { incremental } => {
                if self.has_started || !matches!(self.run.ending, Ending::Unknown | Ending::CutShort) {
                    self.close_run();
                }
                self.has_started = true;
                self.run.ending = Ending::CutShort;
                self.run.scope = if incremental { Scope::Unknown } else { Scope::default() };
            }
            ProgressSign::Building if self.run.ending == Ending::Unknown => self.run.ending = Ending::CutShort,
            ProgressSign::Building => {}
            ProgressSign::Locale(locale) => {
                // The plugin builds one language after another, and only the whole has a closing line.
                if self.run.builder.is_some() && self.run.ending == Ending::CutShort {
                    self.run.ending = Ending::Complete;
                }
                if !matches!(self.run.ending, Ending::Unknown | Ending::CutShort) {
                    self.close_run();
                }
                self.run.builder = Some(locale.to_owned());
                self.run.ending = Ending::CutShort;
            }
            ProgressSign::Unreachable(url) => {
                self.run.inventories.push(Inventory { name: None, url: url.to_owned(), reachable: false });
            }
            ProgressSign::Built => (self.run.ending, self.complaints) = (Ending::Complete, 0),
        }
    }

    fn reference(&mut self, warning: Warning, page: &str) {
        if self.run.ending == Ending::Complete {
            self.close_run();
        }
        if warning.origin.owner.is_some() {
            let first = self.first_pages.entry((warning.origin.clone(), warning.message.clone()));
            if **first.or_insert_with(|| page.into()) != *page {
                return;
            }
        }
        self.run.warnings.push(warning);
    }

    fn error(&mut self, text: &str) {
        // Error reading page 'a.md': Snippet at path 'b' could not be found
        let reading = regex!(r"^Error (?:reading|building) page '(?<page>.*?)':\s*(?<reason>.*)").captures(text);
        if let Some(found) = &reading {
            self.failed_page = group(found, "page").replace('\\', "/");
        }
        let reason = reading.map_or(text, |found| group(&found, "reason"));
        if text.starts_with("mkdocstrings") {
            self.collection_error = Some(text.to_owned());
        } else if let Some(object) = regex!(r"Could not collect '(?<object>.+)'").captures(reason) {
            self.could_not_collect(group(&object, "object"), reason);
        } else if let Some(warning) = messages::missing_snippet(reason, &self.failed_page) {
            self.stop(warning);
        } else if !reason.is_empty() {
            let warning = plugins::classify(text, &self.failed_page);
            if warning.reference.is_some() && self.has_started {
                self.run.ending = Ending::Stopped;
            }
            self.run.warnings.push(warning);
            self.error = Some(text.to_owned());
        }
    }

    fn could_not_collect(&mut self, object: &str, text: &str) {
        let why = self.collection_error.take().unwrap_or_default();
        let lacking = messages::lacking_module(&why);
        let is_own_module = lacking.is_some_and(|module| format!("{object}.").starts_with(&format!("{module}.")));
        let origin = Origin::at(&self.failed_page, "");
        match lacking {
            Some(module) if is_own_module => {
                let message = format!("{text}: No module named '{module}'");
                self.stop(Warning::broken(Kind::Documented, object, origin, &message));
            }
            None if !why.contains("SyntaxError") && !why.contains("Syntax error") => {
                self.stop(Warning::broken(Kind::Documented, object, origin, text));
            }
            _ => self.error = Some(why),
        }
    }

    fn stop(&mut self, warning: Warning) {
        self.run.warnings.push(warning);
        self.run.ending = Ending::Stopped;
    }

    /// The lines that end a failed build have no level.
    fn plain_line(&mut self, line: &str) {
        // Aborted with 1 errors, 2 warnings in strict mode!
        let strict = regex!(r"^Aborted with (?:[0-9]+ [a-z]+, )*[0-9]+ [a-z]+ in strict mode!");
        let abort = regex!(r"^(?:Aborted with .*!|Error: MkDocs encountered|Error: Config file '.*' does not exist)");
        if strict.is_match(line) {
            let counted = line.split(' ').filter_map(|word| word.parse().ok()).fold(0, usize::saturating_add);
            self.run.ending = Ending::with_count(counted, std::mem::take(&mut self.complaints));
        } else if abort.is_match(line) && self.run.ending != Ending::Stopped {
            if self.run.ending == Ending::Complete {
                self.close_run();
            }
            self.run.ending = Ending::Died(self.error.take().unwrap_or_else(|| line.trim_end().to_owned()));
        } else if let Some(page) = line.strip_prefix("_File_: `") {
            // The macros plugin prints a page's error as Markdown, publishes that, and goes on.
            self.failed_page = page.trim_end().trim_end_matches('`').replace('\\', "/");
        } else if self.run.ending == Ending::CutShort
            && let Some(message) = line.strip_prefix("Warning: ")
        {
            // Some Markdown extensions print rather than log.
            self.run.warnings.push(plugins::classify(message, ""));
        } else if line.starts_with(python::TRACEBACK) {
            // A traceback outside a build belongs to another program.
            self.is_in_traceback = !matches!(self.run.ending, Ending::Complete | Ending::Unknown);
            if self.run.ending == Ending::CutShort {
                self.run.ending = Ending::Died(self.error.take().unwrap_or_else(|| python::TRACEBACK.to_owned()));
            }
        } else if self.is_in_traceback && python::is_exception(line) {
            self.is_in_traceback = false;
            self.exception(line);
        }
    }

    fn exception(&mut self, line: &str) {
        let exception = plugins::classify(line, &self.failed_page);
        // The error message above the traceback may have reported the same problem.
        let is_reported = self.run.warnings.last().is_some_and(|last| last.origin.file == exception.origin.file);
        if !(self.run.ending == Ending::Stopped && is_reported) {
            python::end_at(exception, &mut self.run);
        }
    }

    fn close_run(&mut self) {
        let mut run = std::mem::take(&mut self.run);
        self.first_pages.clear();
        (self.has_started, self.is_in_traceback, self.failed_page) = (false, false, String::new());
        plugins::drop_echoes(&mut run.warnings);
        if let (Ending::Unknown, Some(earlier)) = (&run.ending, self.finished.last()) {
            reprint::drop_from(&mut run.warnings, &earlier.warnings);
        }
        // Other programs use the same layout, so it takes a banner or a known message to tell that this was MkDocs.
        if run.ending != Ending::Unknown || run.warnings.iter().any(is_distinctive) {
            self.finished.push(run);
        }
    }
}

fn is_distinctive(warning: &Warning) -> bool {
    warning.check.is_some() || warning.reference.as_ref().is_some_and(|reference| reference.may_be_external)
}

#[cfg(test)]
mod tests;
