//! mdBook's messages.

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;
use crate::analysis::tool::written;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &[START, "failed to read chapter", "Chapter file not found"],
    line_starts: r#"INFO Book building has|ERROR (?:failed to read chapter|Error updating ")|\[[A-Z]+\] \(mdbook"#,
    parser: || Box::<MdBookParser>::default(),
};

const START: &str = "Book building has started";

#[derive(Default)]
struct MdBookParser {
    runs: Runs,
    /// Version 0.4 has begun to write the pages. Most of its releases print nothing more, unless that fails.
    may_still_fail: bool,
}

impl Parser for MdBookParser {
    fn line(&mut self, line: &str) {
        // Version 0.4 prints `[INFO] (mdbook::book): text` after the time, and version 0.5 `INFO text`.
        let logged = regex!(
            r"^ *(?:(?:[0-9-]{10} [0-9:]{8} )?\[(?<old>[A-Z]+)\] \(mdbook[\w:]*\):|(?<new>INFO|WARN|ERROR)) (?:Error: )?(?<text>.+)"
        );
        let Some(found) = logged.captures(line) else { return };
        let is_old = found.name("old").is_some();
        let (level, text) = (group(&found, if is_old { "old" } else { "new" }), group(&found, "text").trim());
        if text == START {
            self.start();
        } else if let Some(warning) = missing_chapter(text) {
            // The chapters are read before the start is announced.
            self.start();
            self.runs.stop_at(warning);
        } else if self.runs.is_running() || self.may_still_fail {
            self.message(level, text, is_old);
        }
    }

    fn held(&self) -> usize {
        self.runs.held()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs.finish()
    }
}

impl MdBookParser {
    fn start(&mut self) {
        self.runs.start().skips_plain_links = true;
        self.may_still_fail = false;
    }

    fn message(&mut self, level: &str, text: &str, is_old: bool) {
        if text.starts_with("HTML book written to") {
            self.runs.end(Ending::Complete);
            self.may_still_fail = false;
        } else if is_old && text.starts_with("Running the ") {
            self.may_still_fail = text == "Running the html backend";
            if self.may_still_fail {
                self.runs.end(Ending::Complete);
            }
        } else if let Some(warning) = missing_include(text) {
            self.runs.warn(warning);
        } else if level == "ERROR" && !text.starts_with("Stack depth exceeded") {
            self.runs.end(Ending::Died(text.to_owned()));
            self.may_still_fail = false;
        } else if level != "INFO" && !text.starts_with("Caused By") {
            self.runs.warn(Warning::other(Origin::default(), text));
        }
    }
}

fn missing_chapter(text: &str) -> Option<Warning> {
    let found = regex!(r"^(?:failed to read chapter `(.+)`|Chapter file not found, (.+))$").captures(text)?;
    let (_, [chapter]) = found.extract();
    Some(Warning::broken(Kind::Page, chapter, Origin::at("SUMMARY.md", ""), text))
}

fn missing_include(text: &str) -> Option<Warning> {
    // Error updating "{{#include a.rs:part}}", Could not read file for link {{#include a.rs:part}} (/w/src/a.rs)
    let found = regex!(r#"^Error updating "\{\{\s*#\w+\s+(?<file>[^\s:}]+).*", (?<message>Could not read file .+)"#)
        .captures(text)?;
    Some(Warning::broken(Kind::File, group(&found, "file"), Origin::default(), group(&found, "message")))
}

/// The log does not name the chapter that includes a file. The path that mdBook tried shows the chapter's folder.
pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    if !files.is_whole() {
        return;
    }
    written::assign(warnings, |warning, reference| {
        let tried = warning.message.strip_suffix(')').and_then(|message| message.rsplit_once("}} ("));
        let folder = tried.and_then(|(_, path)| path.strip_suffix(&*reference.target)).map(paths::normalise);
        let mut holders: Vec<&str> = match folder {
            Some(folder) => {
                let is_in_folder = |path: &&str| !path.contains('/') || paths::ends_with(&folder, paths::folder(path));
                files.paths().iter().copied().filter(|path| path.ends_with(".md")).filter(is_in_folder).collect()
            }
            None => files.ending_with("SUMMARY.md"),
        };
        // The longest folder that fits is the chapter's.
        holders.sort_by_key(|path| std::cmp::Reverse(paths::folder(path).len()));
        let places_in = |path: &str| {
            let written = written::references(path, files.text(path).unwrap_or_default()).into_iter();
            let is_missing = |target: &str| !files.has(&paths::join(paths::folder(path), target));
            let named = written.filter(|(target, _)| *target == reference.target && is_missing(target));
            named.map(|(_, origin)| origin).collect::<Vec<_>>()
        };
        holders.into_iter().flat_map(places_in).collect()
    });
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    #[test]
    fn version_0_4_is_complete_once_it_writes_pages_unless_that_fails() {
        let start = "2024-01-02 03:04:05 [INFO] (mdbook::book): Book building has started\n";
        let writes = format!("{start}2024-01-02 03:04:05 [INFO] (mdbook::book): Running the html backend\n");
        let fails = format!("{writes}2024-01-02 03:04:05 [ERROR] (mdbook::utils): Error: Rendering failed\n");
        let endings = [start, &writes, &fails].map(|log| read(&TOOL, log).unwrap().ending);
        assert_eq!(endings, [Ending::CutShort, Ending::Complete, Ending::Died("Rendering failed".into())]);
        let missing = "2024-01-02 03:04:05 [ERROR] (mdbook::utils): Error: Chapter file not found, ./a.md";
        assert_eq!(references(&TOOL, missing), ["SUMMARY.md ./a.md"]);
    }

    #[test]
    fn version_0_5_needs_its_closing_line() {
        let log = " INFO Book building has started\n INFO Running the html backend";
        assert_eq!(read(&TOOL, log).unwrap().ending, Ending::CutShort);
    }
}
