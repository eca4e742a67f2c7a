//! Jekyll's messages.

use crate::analysis::language::templating::liquid_tags;
use crate::analysis::model::run::{Ending, Run, Scope};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;
use crate::analysis::tool::written;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &["Configuration file: ", "Liquid Exception: "],
    line_starts: "Configuration file: |Incremental build: |Liquid Exception: ",
    parser: || Box::<JekyllParser>::default(),
};

#[derive(Default)]
struct JekyllParser {
    runs: Runs,
    /// The folder from which the log names pages.
    source_folder: String,
}

impl Parser for JekyllParser {
    fn line(&mut self, line: &str) {
        let line = line.trim();
        if self.runs.is_running() && regex!(r"^done in [0-9.]+ seconds").is_match(line) {
            self.runs.end(Ending::Complete);
        }
        let Some((topic, text)) = line.split_once(": ") else { return };
        match topic {
            "Source" => text.clone_into(&mut self.source_folder),
            "Incremental build" => {
                let run = self.runs.start();
                run.skips_plain_links = true;
                if text.starts_with("enabled") {
                    run.scope = Scope::Unknown;
                }
            }
            "Liquid Exception" => match self.missing_target(text) {
                Some(warning) => self.runs.stop_at(warning),
                None => self.runs.end(Ending::Died(text.to_owned())),
            },
            _ if !self.runs.is_running() => {}
            "Conversion error" | "Dependency Error" => self.runs.end(Ending::Died(text.to_owned())),
            "Build Warning" | "Liquid Warning" | "Conflict" => self.runs.warn(Warning::other(Origin::default(), text)),
            _ => {}
        }
    }

    fn held(&self) -> usize {
        self.runs.held()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs.finish()
    }
}

impl JekyllParser {
    fn missing_target(&self, text: &str) -> Option<Warning> {
        let messages = regex!(
            r#"(?x) ^(?<message> Could\ not\ (?:
                find\ document\ '(?<document>.+?)'\ in\ tag\ 'link'
                | (?:find|parse\ name\ of)\ post\ "(?<post>.+?)"\ in\ tag\ 'post_url'
                | locate\ the\ included\ file\ '(?<include>.+?)' ) )
            (?: .*\.\ in\ (?<file>.+?) (?:/\#excerpt)? $ )?"#
        );
        let found = messages.captures(text)?;
        let (kind, target) = match found.name("include") {
            Some(include) => (Kind::File, include),
            None => (Kind::Page, found.name("document").or(found.name("post"))?),
        };
        let file = match group(&found, "file") {
            file if file.is_empty() || paths::is_absolute(file) => file.to_owned(),
            file => paths::join(&self.source_folder, file),
        };
        Some(Warning::broken(kind, target.as_str(), Origin::at(&file, ""), group(&found, "message")))
    }
}

/// The log gives no line, and for a tag in an included file it names the page that includes the file.
pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    if !files.is_whole() {
        return;
    }
    written::assign(warnings, |warning, reference| {
        let tags_in = |path: &str| {
            let text = files.text(path).unwrap_or_default();
            let tags = written::placed(path, text, liquid_tags(text).into_iter().map(|tag| tag.span).collect());
            tags.into_iter().filter(|(target, _)| *target == reference.target).map(|(_, at)| at).collect::<Vec<_>>()
        };
        let printed = warning.origin.file.as_deref().unwrap_or_default();
        let Some(page) = paths::tails(printed).find(|tail| files.has(tail)) else { return Vec::new() };
        let in_page = tags_in(page);
        if !in_page.is_empty() {
            return in_page;
        }
        files.paths().iter().filter(|path| path.contains("_includes/")).flat_map(|path| tags_in(path)).collect()
    });
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const START: &str =
        "Configuration file: none\n   Source: /w/docs\n Incremental build: disabled. Enable with --incremental\n";

    #[test]
    fn each_tag_stops_the_build_at_its_target() {
        for (message, expected) in [
            ("Could not find document 'a b.md' in tag 'link'. Make sure it exists. in faq.md", "/w/docs/faq.md a b.md"),
            (
                r#"Could not find post "2020-01-02-a" in tag 'post_url'. Make sure. in /w/b.md/#excerpt"#,
                "/w/b.md 2020-01-02-a",
            ),
            (
                r#"Could not locate the included file 'a.html' in any of ["/w"]. Ensure it. in c.md"#,
                "/w/docs/c.md a.html",
            ),
        ] {
            let log = format!("{START}  Liquid Exception: {message}");
            assert_eq!(references(&TOOL, &log), [expected]);
            assert_eq!(read(&TOOL, &log).unwrap().ending, Ending::Stopped);
        }
    }

    #[test]
    fn any_other_exception_is_a_death_and_another_programs_configuration_is_no_run() {
        let ending = read(&TOOL, &format!("{START}  Liquid Exception: Unknown tag 'a' in b.md")).unwrap().ending;
        assert_eq!(ending, Ending::Died("Unknown tag 'a' in b.md".into()));
        assert!(read(&TOOL, "Configuration file: lint.yml\ndone in 3 seconds").is_none());
    }
}
