//! The messages of Astro, Starlight and starlight-links-validator.

use std::collections::BTreeSet;

use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Check, Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::description::{LogFormat, Parser};
use crate::analysis::tool::runs::Runs;
use crate::analysis::tool::written;

pub(super) const FORMAT: LogFormat = LogFormat {
    cues: &[START],
    line_starts: r"(?:[0-9]{2}:[0-9]{2}:[0-9]{2} )?\[build\] (?:output: |Complete!)",
    parser: || Box::<AstroParser>::default(),
};

const START: &str = "[build] output: ";
const MISSING_SLUG: &str = "specified in the Starlight sidebar config does not exist";

static LINKS: Check = Check { subject: "links", by_default: false, files: &[], switch: |_| None };

#[derive(Default)]
struct AstroParser {
    runs: Runs,
    /// The page whose links the validator is listing.
    page: String,
    /// The validator's last link and its place. The problem follows on the next line.
    link: Option<(String, Origin)>,
    /// The problems that the validator has listed.
    listed: usize,
    /// The last error, which is the reason if the build does not finish.
    error: Option<String>,
}

impl Parser for AstroParser {
    fn line(&mut self, line: &str) {
        let line = regex!(r"^(?:[0-9:]{8}(?: [AP]M)? )?\s*").replace(line.trim_end(), "");
        if line.starts_with(START) {
            self.close();
            let run = self.runs.start();
            (run.skips_plain_links, run.checks) = (true, vec![(&LINKS, false)]);
            self.listed = 0;
        } else if self.runs.is_running() {
            self.message(&line);
        }
    }

    fn held(&self) -> usize {
        self.runs.held()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close();
        self.runs.finish()
    }
}

impl AstroParser {
    fn message(&mut self, line: &str) {
        if line == "[build] Complete!" {
            self.runs.end(Ending::Complete);
        } else if let Some(warning) = fatal_miss(line) {
            self.runs.stop_at(warning);
        } else if let Some(found) = regex!(r"(?:\[ERROR\]|^\[\w+Error\]) (?<text>.+)").captures(line) {
            self.error = Some(group(&found, "text").to_owned());
        } else {
            self.validator_line(line);
        }
    }

    fn validator_line(&mut self, line: &str) {
        if let Some(found) = regex!(r"^╭─ (?<page>[^ ].*)").captures(line) {
            group(&found, "page").clone_into(&mut self.page);
        } else if let Some(found) = regex!(r"^(?<line>[0-9]*) ?\| (?<link>.+)").captures(line) {
            self.link = Some((group(&found, "link").to_owned(), Origin::at(&self.page, group(&found, "line"))));
        } else if let Some(found) = regex!(r"^· +╰── (?<problem>.+?)(?: \(x(?<uses>[0-9]{1,3})\))?$").captures(line)
        {
            self.problem(group(&found, "problem"), group(&found, "uses").parse().unwrap_or(1));
        } else if line.contains("All internal links are valid") {
            self.note_validation();
        } else if let Some(found) = regex!(r"Found (?<count>[0-9]+) invalid links? in [0-9]+ file").captures(line) {
            // The validator runs after the site is written, and checks every page before it fails the build.
            self.note_validation();
            self.runs.end(Ending::with_count(group(&found, "count").parse().unwrap_or(usize::MAX), self.listed));
        }
    }

    /// `uses` counts the same link on one line.
    fn problem(&mut self, problem: &str, uses: usize) {
        let Some((link, origin)) = self.link.take() else { return };
        let message = format!("{problem}: {link}");
        let warning = match problem {
            "invalid hash" => Warning::broken(Kind::Anchor, &link, origin, &message),
            "invalid link" => Warning::broken(Kind::Page, &link, origin, &message),
            // The other problems are rules of style, or links that the validator cannot follow.
            _ => Warning::other(origin, &message),
        };
        self.listed += uses;
        for _ in 0..uses {
            self.runs.warn(Warning { check: Some(&LINKS), ..warning.clone() });
        }
    }

    fn note_validation(&mut self) {
        let run = self.runs.latest();
        (run.skips_plain_links, run.checks) = (false, vec![(&LINKS, true)]);
    }

    fn close(&mut self) {
        if let Some(error) = self.error.take()
            && self.runs.is_running()
        {
            self.runs.end(Ending::Died(error));
        }
    }
}

/// A sidebar's entry or a picture. Neither message says where that is written.
fn fatal_miss(line: &str) -> Option<Warning> {
    if let Some(found) = regex!(r#"The slug `"(?<slug>[^"]*)"` .*"#).captures(line)
        && line.contains(MISSING_SLUG)
    {
        return Some(Warning::broken(Kind::Page, group(&found, "slug"), Origin::default(), &found[0]));
    }
    let found = regex!(r"Could not find requested image `(?<path>[^`]+)`").captures(line)?;
    Some(Warning::broken(Kind::File, group(&found, "path"), Origin::default(), &found[0]))
}

/// The validator names pages from the content folder, and a sidebar is in the configuration or in a file of its own.
pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    const CONTENT: &str = "content/docs/";
    if !files.is_whole() {
        return;
    }
    let fronts: BTreeSet<_> = files.paths().iter().filter_map(|path| Some(path.split_once(CONTENT)?.0)).collect();
    let folders: Vec<_> = fronts.into_iter().map(|front| format!("{front}{CONTENT}")).collect();
    written::complete_paths(warnings, &folders, files);
    written::assign(warnings, |warning, reference| {
        if !warning.message.contains(MISSING_SLUG) {
            return Vec::new();
        }
        let may_hold_sidebar = regex!(r"(?i)^(?:astro\.config|.*(?:sidebar|nav).*)\.(?:[cm]?[jt]s|json)$");
        let holders = files.paths().iter().filter(|path| may_hold_sidebar.is_match(paths::file_name(path)));
        let places = |path: &&str| written::literals(path, files.text(path).unwrap_or_default(), &reference.target);
        holders.flat_map(places).collect()
    });
}

#[cfg(test)]
mod tests {
    use super::super::TOOL;
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const OPENING: &str = "10:11:12 [build] output: \"static\"\n";

    #[test]
    fn the_validators_rules_of_style_are_no_broken_references() {
        let log = format!(
            "{OPENING}   ╭─ a.md\n   ·\n 9 | /no/\n   ·   ╰── invalid link (x2)\n11 | ./b/\n   ·   ╰── relative link\n\
             · Found 3 invalid links in 1 file. ·"
        );
        assert_eq!(references(&TOOL, &log), ["a.md:9 /no/", "a.md:9 /no/"]);
        let run = read(&TOOL, &log).unwrap();
        assert_eq!((run.ending, run.skips_plain_links), (Ending::Complete, false));
    }

    #[test]
    fn an_error_is_fatal_only_if_the_build_does_not_finish() {
        let ending = |rest| read(&TOOL, &format!("{OPENING}10:11:13 [ERROR] [vite] no luck\n{rest}")).unwrap().ending;
        assert_eq!(ending(""), Ending::Died("[vite] no luck".into()));
        assert_eq!(ending("10:11:14 [build] Complete!"), Ending::Complete);
        assert_eq!(ending("[ImageNotFound] Could not find requested image `a.png`. Does it exist?"), Ending::Stopped);
    }
}
