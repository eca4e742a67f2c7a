//! Zensical, which builds MkDocs projects and draws each of its warnings as a box.

mod boxes;
mod checks;
mod setup;

use self::boxes::Drawing;
use self::checks::{ANCHORS, CONFIGURATIONS, LINKS};
use super::description::{LogFormat, Parser, Tool};
use super::mkdocs::settings::Settings;
use super::{miss, python};
use crate::analysis::language::Members;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["Build started", "Warning: ", "Build finished in ", "/zensical/"],
        line_starts: LINE_STARTS,
        parser: || Box::<ZensicalParser>::default(),
    }),
    sources: &["md", "toml", "yml"],
    resolve: Some(|_, warnings, files| resolve(warnings, files)),
    advised: &[&LINKS, &ANCHORS],
    entry_members: Some(|_| Members::Described),
    addressing: Some(&super::mkdocs::addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("zensical")
};

const LINE_STARTS: &str = r"(?x)
    Build\ started | Build\ finished\ in | (?:No|[0-9]+)\ issues?\ found
    # Warning: page does not exist
    | Warning:\ (?:page|anchor|image|unresolved|unused|shadowed)";

const HOW_TO_CHECK: &str = "Save standard error too, update Zensical and keep `validation` on";

#[derive(Default)]
struct ZensicalParser {
    finished: Vec<Run>,
    run: Run,
    /// Other programs say `Build started` too.
    is_recognised: bool,
    drawing: Option<Drawing>,
    /// How many boxes the log holds, and how many the run counts. It prints its count even before a crash.
    boxes: usize,
    counted: Option<usize>,
    is_in_traceback: bool,
}

impl Parser for ZensicalParser {
    fn line(&mut self, line: &str) {
        if self.drawing.as_mut().is_some_and(|drawing| drawing.take_in(line)) {
            return;
        }
        self.close_drawing();
        if let Some(message) = line.strip_prefix("Warning: ") {
            self.drawing = Some(Drawing::new(message));
        } else if let Some(found) = regex!(r"^(?<count>No|[0-9]+) issues? found$").captures(line) {
            self.is_recognised |= self.run.ending == Ending::CutShort;
            self.counted = Some(group(&found, "count").parse().unwrap_or(0));
        } else if line == "Build started" {
            if self.run.ending != Ending::Unknown {
                self.close_run();
            }
            self.run.ending = Ending::CutShort;
        } else if matches!(self.run.ending, Ending::CutShort | Ending::Unknown) {
            self.while_building(line);
        }
    }

    fn held(&self) -> usize {
        Run::size_of(self.finished.iter().chain([&self.run]))
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close_drawing();
        self.close_run();
        self.finished
    }
}

impl ZensicalParser {
    fn while_building(&mut self, line: &str) {
        let has_started = self.run.ending == Ending::CutShort;
        let is_finished = has_started && regex!(r"^Build finished in [0-9.]+m?s$").is_match(line);
        if is_finished || line.ends_with("Aborted because --strict flag is set") {
            self.is_recognised = true;
            self.run.ending = match self.counted {
                Some(counted) => Ending::with_count(counted, self.boxes),
                None if is_finished => Ending::Unchecked(HOW_TO_CHECK),
                None => Ending::Died(line.to_owned()),
            };
        } else if has_started && let Some(message) = line.strip_prefix("WARNING -  ") {
            // WARNING -  Redirect target 'a.md' does not exist!
            self.run.warnings.push(miss::classify(message, Origin::default()));
        } else if line.contains("/zensical/") && line.trim_start().starts_with("File \"") {
            self.is_in_traceback = true;
        } else if self.is_in_traceback && python::is_exception(line) {
            self.is_recognised = true;
            python::end_at(miss::classify(line, Origin::default()), &mut self.run);
        }
    }

    fn close_drawing(&mut self) {
        if let Some(warning) = self.drawing.take().and_then(Drawing::finish) {
            self.is_recognised |= warning.reference.is_some();
            self.boxes += 1;
            self.run.warnings.push(warning);
        }
    }

    fn close_run(&mut self) {
        let Self { finished, run, is_recognised, .. } = std::mem::take(self);
        self.finished = finished;
        self.finished.extend(is_recognised.then_some(run));
    }
}

/// Completes the log's paths, which start from the docs folder. If there are several configurations, the one whose docs
/// folder has the most of the logged pages is used.
fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    /// This many warnings are enough to tell the sites of one repository apart.
    const SAMPLE: usize = 100;
    if warnings.is_empty() || !files.is_whole() {
        return;
    }
    let folders = CONFIGURATIONS
        .iter()
        .flat_map(|name| files.ending_with(name))
        .map(|path| Settings::read(path, files).docs_folder());
    let page_in = |docs: &str, warning: &Warning| {
        Some(paths::join(docs, warning.origin.file.as_deref()?)).filter(|page| files.text(page).is_some())
    };
    let pages_in = |docs: &String| warnings.iter().take(SAMPLE).filter_map(|warning| page_in(docs, warning)).count();
    let Some(docs) = folders.min_by_key(|docs| std::cmp::Reverse(pages_in(docs))) else { return };
    for warning in warnings {
        warning.origin.file = page_in(&docs, warning).map(Into::into).or(warning.origin.file.take());
        if let Some(identity) = warning.reference.as_mut().and_then(|reference| reference.identity.as_mut()) {
            *identity = paths::join(&docs, identity);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{identities, read, references};

    const BOXES: &str = "Warning: anchor does not exist
   ╭─[ guide/a.md:3:22 ]
   │
 3 │ 日本    [b](../b.md#nope) and [c](c.md).
   │                     ──┬─
   │                       ╰─── anchor does not exist
───╯
Warning: page does not exist
    ╭─[ a b.md:13:6 ]
    │
 13 │ [x](<c d.md#e>)
    │      ────┬───
────╯
Warning: unresolved link reference
    ╭─[ a.md:16:8 ]
    │
 16 │ ╭─▶ lines][two
 17 │ ├─▶ words] more
    │ │
────╯
Warning: unused link definition
   ╭─[ a.md:7:2 ]
 7 │ [unused]: b.md
   │  ───┬──
";

    fn ending(parts: &[&str]) -> Ending {
        read(&TOOL, &parts.concat()).unwrap().ending
    }

    #[test]
    fn the_target_is_what_a_box_underlines() {
        assert_eq!(references(&TOOL, BOXES), ["guide/a.md:3 ../b.md#nope", "a b.md:13 c d.md#e", "a.md:16 two words"]);
        assert_eq!(identities(&read(&TOOL, BOXES).unwrap()), ["b.md#nope", "c d.md", "two words"]);
    }

    #[test]
    fn only_a_count_that_the_boxes_bear_out_completes_a_run() {
        let (start, end) = ("Build started\n", "Build finished in 1.08s\n");
        assert_eq!(ending(&[start, BOXES, "4 issues found\n", end]), Ending::Complete);
        assert_eq!(ending(&[start, BOXES, "5 issues found\n", end]), Ending::with_count(5, 4));
        assert_eq!(ending(&[start, BOXES, "4 issues found"]), Ending::CutShort);
        assert_eq!(ending(&[start, end]), Ending::Unchecked(HOW_TO_CHECK));
        assert!(read(&TOOL, "Build started\nWarning: disk is slow\nBuild succeeded").is_none());
    }

    #[test]
    fn a_crash_ends_a_run_and_strict_mode_does_not() {
        let traceback = "  File \"/v/site-packages/zensical/main.py\", line 81, in execute_build\n";
        let strict = "RuntimeError: Aborted because --strict flag is set";
        assert_eq!(ending(&["Build started\n", BOXES, "4 issues found\n", traceback, strict]), Ending::Complete);
        assert_eq!(
            ending(&["Build started\nNo issues found\n", traceback, "KeyError: 'a'"]),
            Ending::Died("KeyError: 'a'".into())
        );
    }
}
