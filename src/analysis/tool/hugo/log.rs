//! Hugo's messages.

use std::collections::HashSet;

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;
use crate::analysis::tool::{miss, written};

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &[START, "REF_NOT_FOUND: "],
    line_starts: r"Start building sites|hugo v[0-9]|(?:ERROR|WARN ) (?:[0-9/]{10} [0-9:]{8} )?\[[a-zA-Z-]+\] REF_NOT_FOUND|ERROR error building site",
    parser: || Box::<HugoParser>::default(),
};

const START: &str = "Start building sites …";

#[derive(Default)]
struct HugoParser {
    runs: Runs,
    /// Each language and output format repeats a place, and each page repeats the references of its template.
    seen: HashSet<(Origin, String)>,
    /// The last error that a template raised. The template may have left pages or links out.
    template_error: Option<String>,
}

impl Parser for HugoParser {
    fn line(&mut self, line: &str) {
        let line = line.trim();
        if line.starts_with(START) {
            self.runs.start().skips_plain_links = true;
            self.seen.clear();
            self.template_error = None;
            return;
        }
        // Older versions print the date after the level, and `Error:` before the reason for giving up.
        let logged = regex!(r"^(?<level>WARN|ERROR|Error:) +(?:[0-9/]{10} [0-9:]{8} )?(?<text>.+)");
        if let Some(found) = logged.captures(line) {
            self.message(group(&found, "level"), group(&found, "text"));
        } else if !self.runs.is_running() {
        } else if let Some(found) = regex!(r"^hugo v(?<version>[0-9.]+)").captures(line) {
            self.runs.latest().version = Some(group(&found, "version").to_owned());
        } else if regex!(r"^Cleaned +[|│] ").is_match(line) {
            // This row ends the table of a finished build. A failed build prints `Total in` too.
            self.runs.end(Ending::Complete);
        }
    }

    fn held(&self) -> usize {
        self.runs.held()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs.finish()
    }
}

impl HugoParser {
    fn message(&mut self, level: &str, text: &str) {
        if let Some(warning) = missing_page(text) {
            self.runs.latest().skips_plain_links = true;
            let target = warning.reference.as_ref().map(|reference| reference.target.to_string());
            if self.seen.insert((warning.origin.clone(), target.unwrap_or_default())) {
                self.runs.warn(warning);
            }
            return;
        }
        if !self.runs.is_running() {
            return;
        }
        let failure = regex!(r"^[Ee]rror building site: (?<reason>.+)").captures(text);
        match failure.map(|found| group(&found, "reason")) {
            Some(reason) => self.fail(reason),
            None if level == "Error:" => self.fail(text),
            None => {
                if level == "ERROR" {
                    self.template_error = Some(text.to_owned());
                }
                self.runs.warn(miss::classify(text, Origin::default()));
            }
        }
    }

    fn fail(&mut self, reason: &str) {
        // Under `--panicOnWarning` the first miss fails its page.
        let names_a_miss = regex!(r#"REF_NOT_FOUND|failed to render shortcode "(?:rel)?ref""#).is_match(reason);
        let is_after_a_miss = self.runs.latest().warnings.last().is_some_and(|last| last.reference.is_some());
        if regex!(r"^logged [0-9]+ error").is_match(reason) {
            // Hugo renders the whole site before it counts its errors, but only its own errors leave the site whole.
            let ending = match self.template_error.take() {
                None => Ending::Complete,
                Some(_) if is_after_a_miss => Ending::Stopped,
                Some(error) => Ending::Died(error),
            };
            self.runs.end(ending);
        } else if names_a_miss && is_after_a_miss {
            self.runs.end(Ending::Stopped);
        } else {
            // Each layer of Hugo puts its own words in front, so the cause comes last.
            let cause = reason.rsplit_once("execute of template failed: ").map_or(reason, |(_, cause)| cause);
            self.runs.end(Ending::Died(cause.to_owned()));
        }
    }
}

fn missing_page(text: &str) -> Option<Warning> {
    // [en] REF_NOT_FOUND: Ref "a.md": "/w/content/b.md:7:29": page not found
    // [en] REF_NOT_FOUND: Ref "/a" from page "/b": page not found
    let message = regex!(
        r#"(?x) ^\[[a-zA-Z-]+\]\ (?<message>REF_NOT_FOUND:\ Ref\ "(?<target>[^"]*)"
        (?: :\ "(?<file>.+?):(?<line>[0-9]+):(?<column>[0-9]+)" )? .*)"#
    );
    let found = message.captures(text)?;
    let column = group(&found, "column").parse().ok();
    let origin = Origin { column, ..Origin::at(group(&found, "file"), group(&found, "line")) };
    Some(Warning::broken(Kind::Page, group(&found, "target"), origin, group(&found, "message")))
}

/// For a reference in a template, the log names only the pages that were made with the template.
pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    if !files.is_whole() {
        return;
    }
    written::assign(warnings, |warning, reference| {
        if warning.origin.file.is_some() || !warning.message.starts_with("REF_NOT_FOUND") {
            return Vec::new();
        }
        let templates = files.paths().iter().filter(|path| path.contains("layouts/"));
        let places = |path: &&str| written::literals(path, files.text(path).unwrap_or_default(), &reference.target);
        templates.flat_map(places).collect()
    });
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const MISS: &str = r#"[en] REF_NOT_FOUND: Ref "a.md": "/w/content/b.md:7:29": page not found"#;

    #[test]
    fn only_the_table_or_the_count_of_errors_shows_a_finished_build() {
        let ending = |end: &str| read(&TOOL, &format!("{START}\nWARN  {MISS}\n{end}")).unwrap().ending;
        assert_eq!(ending("  Cleaned          |  0\nTotal in 5 ms"), Ending::Complete);
        assert_eq!(ending("Error: Error building site: logged 1 error(s)"), Ending::Complete);
        assert_eq!(ending("Total in 5 ms"), Ending::CutShort);
        assert_eq!(ending(r#"ERROR error building site: failed to render shortcode "ref": failed"#), Ending::Stopped);
        assert_eq!(ending("ERROR error building site: no disk"), Ending::Died("no disk".into()));
    }

    #[test]
    fn a_build_that_fails_by_a_templates_own_error_is_not_complete() {
        let ending = |error: &str| {
            let log = format!("{START}\nERROR {error}\nERROR error building site: logged 1 error(s)");
            read(&TOOL, &log).unwrap().ending
        };
        assert_eq!(ending("set a title"), Ending::Died("set a title".into()));
        assert_eq!(ending("Section 'docs' not found"), Ending::Stopped);
        assert_eq!(ending(MISS), Ending::Complete);
    }

    #[test]
    fn languages_and_the_pages_of_one_template_do_not_multiply_a_place() {
        let in_template = |page| format!("ERROR [en] REF_NOT_FOUND: Ref \"/c\" from page \"{page}\": page not found\n");
        let other_language = MISS.replace("[en]", "[de]");
        let log = format!("ERROR {MISS}\nERROR 2023/04/05 06:07:08 {other_language}\n");
        let log = log + &in_template("/") + &in_template("/d");
        assert_eq!(references(&TOOL, &log), ["/w/content/b.md:7 a.md", "? /c"]);
    }
}
