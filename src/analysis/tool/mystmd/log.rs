//! mystmd's messages.

use std::collections::HashMap;

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &["myst-cli session", "Building MyST", "Table of contents entry"],
    line_starts: "building myst-cli session|🌎 Building |📖 Built |📚 Built ",
    parser: || Box::<Myst>::default(),
};

#[derive(Default)]
struct Myst {
    runs: Runs,
    /// The messages before the site's build is announced, such as those about the table of contents.
    early: Vec<Warning>,
    /// The stage that first reported each page's target. Later stages report the same miss in other words.
    first_stages: HashMap<(String, String), BuildStage>,
}

#[derive(Clone, Copy, PartialEq)]
enum BuildStage {
    References,
    LinkTexts,
    /// Only under `--strict`.
    LinkCheck,
    Images,
    /// Each missing image is reported again, with no line.
    Thumbnails,
}

impl Parser for Myst {
    fn line(&mut self, line: &str) {
        // ⚠️  index.md:3:37 Could not link citation with label "a".
        let logged = regex!(
            r"^(?:⚠|⛔)\x{fe0f}? +(?:(?<file>[^:]+?\.(?:md|ipynb|ya?ml|tex|bib))(?::(?<line>[0-9]+))?(?::[0-9]+)? )?(?<text>.+)"
        );
        if let Some(found) = logged.captures(line) {
            self.message(group(&found, "file"), group(&found, "line"), group(&found, "text"));
        } else if line.starts_with("🌎 Building ") {
            self.runs.start().warnings = std::mem::take(&mut self.early);
        } else if self.runs.is_running() && regex!(r"^📚 Built [0-9]+ pages? for ").is_match(line) {
            self.runs.end(Ending::Complete);
            self.first_stages.clear();
        }
    }

    fn held(&self) -> usize {
        self.runs.held() + self.early.len()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs.finish()
    }
}

impl Myst {
    fn message(&mut self, file: &str, line: &str, text: &str) {
        let origin = Origin::at(file, line);
        let warning = match broken_reference(text) {
            Some((stage, kind, target)) => {
                let stage =
                    if stage == BuildStage::Images && origin.line.is_none() { BuildStage::Thumbnails } else { stage };
                if *self.first_stages.entry((file.to_owned(), target.to_owned())).or_insert(stage) != stage {
                    return;
                }
                Warning::broken(kind, target, origin, text)
            }
            // An unresolved reference has no text, and has been reported already.
            None if regex!(r"text is empty for <(?:#.*|undefined)>").is_match(text) => return,
            None => Warning::other(origin, text),
        };
        if self.runs.is_running() {
            self.runs.warn(warning);
        } else {
            self.early.push(warning);
        }
    }
}

fn broken_reference(text: &str) -> Option<(BuildStage, Kind, &str)> {
    let wordings = [
        (regex!(r#"^No target for internal reference "(.+)" was found"#), BuildStage::References, Kind::Label),
        (regex!(r"^Cross reference target was not found: term-(.+)"), BuildStage::References, Kind::Term),
        (regex!(r"^Cross reference target was not found: (.+)"), BuildStage::References, Kind::Label),
        // `@name` may mean a label as well as a citation.
        (regex!(r#"^Could not link citation with label "(.+)""#), BuildStage::References, Kind::Label),
        (regex!(r"^Table of contents entry does not exist: (.+)"), BuildStage::References, Kind::Page),
        (regex!(r#"^Cannot find image "(.+?)" in "#), BuildStage::Images, Kind::File),
        (regex!(r#"^Include Directive: Could not find "(.+?)" relative to "#), BuildStage::References, Kind::File),
        (regex!(r#"^Could not find (?:starting|ending) line including "(.+)""#), BuildStage::References, Kind::Anchor),
        // A link to a page that exists takes the page's title as its text.
        (regex!(r"^Link text is empty for <([^:]+\.(?:md|ipynb))>"), BuildStage::LinkTexts, Kind::Page),
        (regex!(r#"^Link for "([^:]+)" did not resolve"#), BuildStage::LinkCheck, Kind::Page),
    ];
    wordings
        .into_iter()
        .find_map(|(wording, stage, kind)| Some((stage, kind, wording.captures(text)?.get(1)?.as_str())))
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use crate::analysis::tool::testing::references;

    #[test]
    fn a_miss_that_several_stages_report_counts_once_for_each_place() {
        let log = "⛔️ myst.yml Table of contents entry does not exist: gone.md\n🌎 Building MyST site\n\
                   ⚠️  a.md:3 No target for internal reference \"#b\" was found.\n\
                   ⚠️  a.md:5 No target for internal reference \"#b\" was found.\n\
                   ⚠️  a.md:3 Link text is empty for <#b>\n\
                   ⛔️ a.md:3 Link for \"#b\" did not resolve.\n\
                   ⛔️ a.md:4 Link for \"https://example.org/\" did not resolve.\n\
                   ⛔️ a.md:6 Cannot find image \"c.png\" in /w\n\
                   ⛔️ a.md Cannot find image \"c.png\" in /w\n";
        assert_eq!(references(&TOOL, log), ["myst.yml gone.md", "a.md:3 #b", "a.md:5 #b", "a.md:6 c.png"]);
    }
}
