//! Quarto's messages.

use std::collections::HashMap;

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &[".qmd", "Unable to resolve ", "document-css: ", INCLUDE_FAILED],
    line_starts: r"\[ *[0-9]+/[0-9]+\] [^ ]+\.(?:qmd|md|ipynb)|(?:WARN|WARNING \([^ ]+\)):? Unable to resolve |ERROR: (?:Include directive failed|Book chapter ')|Output created: ",
    parser: || Box::<QuartoParser>::default(),
};

const INCLUDE_FAILED: &str = "Include directive failed";

#[derive(Default)]
struct QuartoParser {
    runs: Runs,
    /// The page that is being rendered, from the project's folder.
    page: String,
    /// The pages so far, by their path without its extension.
    pages: HashMap<String, String>,
    /// Set while the lines of a failed include are read, to the file that holds the include.
    includer: Option<String>,
    /// The last error, which is the reason if the build does not finish. A page's own code may print errors too.
    error: Option<String>,
}

impl Parser for QuartoParser {
    fn line(&mut self, line: &str) {
        let line = line.trim();
        let progress = regex!(r"^\[ *(?<number>[0-9]+)/[0-9]+\] (?<page>.+\.qmd|\S+\.(?:md|ipynb|[Rr]md))$");
        if let Some(found) = progress.captures(line) {
            if group(&found, "number") == "1" || !self.runs.is_running() {
                self.start();
            }
            group(&found, "page").clone_into(&mut self.page);
            self.pages.insert(paths::without_extension(&self.page).to_owned(), self.page.clone());
        } else if line.starts_with("document-css: ") && !self.runs.is_running() {
            // A single document shows its settings in place of the progress.
            self.start();
        } else if let Some(warning) = self.unresolved(line) {
            self.runs.warn(warning);
        } else if let Some(warning) = self.fatal_miss(line) {
            self.runs.stop_at(warning);
        } else if self.runs.is_running() {
            self.other_line(line);
        }
    }

    fn held(&self) -> usize {
        self.runs.held() + self.pages.len()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close();
        self.runs.finish()
    }
}

impl QuartoParser {
    fn start(&mut self) {
        self.close();
        self.runs.start().skips_plain_links = true;
        self.page.clear();
    }

    fn close(&mut self) {
        if let Some(error) = self.error.take()
            && self.runs.is_running()
        {
            self.runs.end(Ending::Died(error));
        }
    }

    fn unresolved(&self, line: &str) -> Option<Warning> {
        // A book resolves its cross-references after the last page, and names the output that holds each.
        let message = regex!(
            r"(?x) ^WARN(?:ING)?:?\ (?:\(.*\)\ | (?<output>.+?)\.html:\ )?
            (?<message> Unable\ to\ resolve\ (?: link\ target:\ (?<link>.+) | crossref\ @(?<label>\S+) ) )$"
        );
        let found = message.captures(line)?;
        let page = match found.name("output") {
            Some(output) => self.pages.get(output.as_str()).map_or("", String::as_str),
            None => &self.page,
        };
        let (kind, target) = match found.name("link") {
            Some(link) => (Kind::Page, link.as_str()),
            None => (Kind::Label, group(&found, "label")),
        };
        Some(Warning::broken(kind, target, Origin::at(page, ""), group(&found, "message")))
    }

    fn fatal_miss(&mut self, line: &str) -> Option<Warning> {
        if let Some(found) = regex!(r"^ERROR: (?<message>Book chapter '(?<page>.+)' not found)").captures(line) {
            let origin = Origin::at("_quarto.yml", "");
            return Some(Warning::broken(Kind::Page, group(&found, "page"), origin, group(&found, "message")));
        }
        if line.starts_with("ERROR: ") && line.contains(INCLUDE_FAILED) {
            self.includer = Some(String::new());
            return None;
        }
        let includer = self.includer.take()?;
        if let Some(file) = line.strip_prefix("in file ") {
            self.includer = Some(file.trim_end_matches(',').to_owned());
            return None;
        }
        let missing = line.strip_prefix("could not find file ")?.strip_suffix('.')?;
        Some(Warning::broken(Kind::File, missing, Origin::at(&includer, ""), &format!("{INCLUDE_FAILED}: {line}")))
    }

    fn other_line(&mut self, line: &str) {
        let origin = || Origin::at(&self.page, "");
        if line.starts_with("Output created: ") {
            self.runs.end(Ending::Complete);
        } else if let Some(found) = regex!(r"Citeproc: citation (?<key>\S+) not found$").captures(line) {
            self.runs.warn(Warning::broken(Kind::Citation, group(&found, "key"), origin(), &found[0]));
        } else if let Some(text) = line.strip_prefix("WARN: ") {
            self.runs.warn(Warning::other(origin(), text));
        } else if let Some(text) = line.strip_prefix("ERROR: ") {
            self.error = Some(text.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use crate::analysis::tool::testing::{read, references};

    #[test]
    fn a_book_names_the_page_of_a_cross_reference_by_its_output() {
        let log = "[1/2] a.qmd\n[WARNING] Citeproc: citation ada not found\n[2/2] b.qmd\n\
                   WARN: a.html: Unable to resolve crossref @fig-c\nOutput created: _book/index.html";
        assert_eq!(references(&TOOL, log), ["a.qmd ada", "a.qmd fig-c"]);
    }

    #[test]
    fn r_markdown_has_the_same_closing_line_and_is_no_run() {
        assert!(read(&TOOL, "M notes.qmd\nOutput created: report.html").is_none());
    }
}
