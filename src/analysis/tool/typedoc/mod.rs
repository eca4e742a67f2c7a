//! TypeDoc 0.25 to 0.28. Most of its messages name the owner of a comment, and no file.

mod place;
mod settings;
mod setup;

use std::sync::LazyLock;

use regex::Regex;

use super::description::{LogFormat, Parser, Tool};
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Check, Kind, Origin, Warning};
use crate::analysis::text::{compile, group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["[warning] ", "[error] ", "[info] ", "error TS", CRASH],
        line_starts: LINE_STARTS,
        parser: || Box::<TypeDocParser>::default(),
    }),
    sources: place::SOURCE_EXTENSIONS,
    resolve: Some(|_, warnings, files| place::resolve(warnings, files)),
    silencing: Some(&settings::SILENCING),
    setups: setup::SETUPS,
    ..Tool::new("typedoc")
};

const LINE_STARTS: &str = r"(?x)
    # ./a.md:6:15 - [warning] The relative path
    (?: [A-Z]:/[^:]+ | [^\s:>]+ ):[0-9]+:[0-9]+\ -\ \[(?:warning|error)\]
    # [warning] Failed to resolve link, [info] html generated at ./docs
    | \[(?:warning|error|info)\]\ (?:Failed\ to\ (?:resolve|find)|The\ comment\ for|\w+\ generated\ at|Found\ [0-9])";

const CRASH: &str = "TypeDoc exiting with unexpected error";

static BEYOND_COMMENTS: Check =
    check("readmes, relative paths and links to what is not exported, as TypeDoc 0.25 does not");
static ANCHORS: Check = check("anchors, which TypeDoc checks from 0.28 on, while it writes its pages");

const fn check(subject: &'static str) -> Check {
    Check { subject, by_default: false, files: &[], switch: |_| None }
}

/// A link's target is printed with its label, which follows a space or a bar.
static REFERENCES: LazyLock<Vec<(Regex, Kind, Option<&Check>)>> = LazyLock::new(|| {
    let link = r#"Failed to resolve link to "(?<target>[^\s|]+?)(?:[\s|].*?)?" in"#;
    let owner = r"(?<owner>.*?)\.?(?: You may have wanted .*)?$";
    let patterns = [
        // Failed to resolve link to "Oven | the oven" in comment for Kiln.fire. You may have wanted "m!Oven"
        (format!("{link} comment for {owner}"), Kind::Object, None),
        (format!("{link} (?<readme>readme) for "), Kind::Object, Some(&BEYOND_COMMENTS)),
        (format!("{link} document {owner}"), Kind::Object, None),
        // Failed to find "Oven" to inherit the comment from in the comment for Kiln
        (format!(r#"Failed to find "(?<target>.+)" to inherit the comment from in the comment for {owner}"#), Kind::Object, None),
        // The comment for Kiln links to "Oven" which was resolved but is not included in the documentation.
        (r#"The comment for (?<owner>.+?) links to "(?<target>[^\s|]+?)(?:[\s|].*?)?" which was resolved"#.into(), Kind::Object, Some(&BEYOND_COMMENTS)),
        // The relative path ./a.png is not a file and will not be copied to the output directory
        ("The relative path (?<target>.+) is not a file and will not be copied".into(), Kind::File, Some(&BEYOND_COMMENTS)),
        // Kiln links to a.md#b, but the anchor does not exist.
        ("(?<owner>.+?) links to (?<target>.+), but the anchor does not exist".into(), Kind::Anchor, Some(&ANCHORS)),
        // @include tag in comment for Kiln specified "./a.md" to include, which was resolved to "/w/a.md" and does not exist
        (r#"@include\w* tag in comment for (?<owner>.+?) specified "(?<target>.+?)" to include, .* does not exist"#.into(), Kind::File, None),
        // @includeCode tag in Kiln specified "./a.ts#b" to include from file "/w/a.ts" the region … was not found
        (r#"@include\w* tag in (?<owner>.+?) specified "(?<target>.+?)" to include from .* was not found"#.into(), Kind::Anchor, None),
        // Failed to read file a.md when processing @document tag for comment in ./src/index.ts
        ("Failed to read file (?<target>.+) when processing (?:@document tag for comment|document children) in (?<file>.+)".into(), Kind::File, None),
    ];
    patterns.into_iter().map(|(pattern, kind, check)| (compile(&format!("^{pattern}")), kind, check)).collect()
});

#[derive(Default)]
struct TypeDocParser {
    is_recognised: bool,
    warnings: Vec<Warning>,
    /// Whether the log has the wording of TypeDoc 0.25. `None` until a line shows the wording.
    is_old: Option<bool>,
    /// How many warnings the log holds, and the highest count in a summary.
    read: usize,
    counted: usize,
    wrote_pages: bool,
    /// TypeDoc has printed a closing line since its last warning.
    is_closed: bool,
    /// The first error, other than a broken reference, since it last wrote its output.
    error: Option<String>,
    /// The first TypeScript error. It counts against the run only if TypeDoc writes no output afterwards.
    compile_error: Option<String>,
}

impl Parser for TypeDocParser {
    fn line(&mut self, line: &str) {
        if line.contains(CRASH) {
            (self.is_recognised, self.error) = (true, Some(CRASH.to_owned()));
        }
        // [warning] …, or TypeScript's own src/a.ts(1,1): error TS2322: …
        let Some(level) = regex!(r"\[(?:warning|error|info)\] |\berror TS[0-9]+: ").find(line) else { return };
        let (front, message) =
            (line.get(..level.start()).unwrap_or_default(), line.get(level.end()..).unwrap_or_default().trim());
        if level.as_str().starts_with("error TS") {
            self.compile_error.get_or_insert_with(|| line.trim().to_owned());
        } else if level.as_str() == "[info] " {
            self.information(message);
        } else if let Some(found) =
            regex!("^Found (?<errors>[0-9]+) errors and (?<warnings>[0-9]+) warnings").captures(message)
        {
            self.counted = self.counted.max(group(&found, "warnings").parse().unwrap_or(0));
            self.summary(group(&found, "errors") != "0");
        } else {
            self.read += 1;
            self.problem(front, message, level.as_str() == "[error] ");
        }
    }

    fn held(&self) -> usize {
        self.warnings.len()
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        if !self.is_recognised {
            return Vec::new();
        }
        let error = if self.is_closed { self.error } else { self.error.or(self.compile_error) };
        let ending = match error {
            Some(error) => Ending::Died(error),
            None if self.is_closed => Ending::with_count(self.counted, self.read),
            // Only the newer versions always count their warnings at the end.
            None if self.is_old == Some(false) => Ending::CutShort,
            None => Ending::Unknown,
        };
        let is_old = self.is_old == Some(true);
        let checks = vec![(&BEYOND_COMMENTS, !is_old), (&ANCHORS, !is_old && self.wrote_pages)];
        // TypeDoc never prints its version.
        let version = self.is_old.map(|is_old| if is_old { "older wording" } else { "newer wording" }.to_owned());
        vec![Run { version, ending, warnings: self.warnings, checks, ..Run::default() }]
    }
}

impl TypeDocParser {
    fn information(&mut self, message: &str) {
        // html generated at ./docs
        let Some(found) = regex!(r"^(?:(?<format>\w+) generated at|JSON written to) ").captures(message) else {
            return;
        };
        let format = group(&found, "format");
        self.is_old = Some(matches!(format, "Documentation" | ""));
        self.wrote_pages |= !matches!(format, "json" | "");
        (self.is_recognised, self.is_closed) = (true, true);
        self.compile_error = None;
    }

    fn summary(&mut self, has_errors: bool) {
        (self.is_recognised, self.is_closed, self.is_old) = (true, true, Some(false));
        let compile_error = self.compile_error.take();
        // Another program's `[error]` lines do not count.
        self.error = if has_errors { compile_error.or(self.error.take()) } else { None };
    }

    fn problem(&mut self, front: &str, message: &str, is_error: bool) {
        let warning = classify(front, message);
        let other = regex!(
            "but not included in the documentation|does not have any documentation|^Unable to find any entry points"
        );
        if warning.reference.is_some() || other.is_match(message) {
            (self.is_recognised, self.is_closed) = (true, false);
        }
        if message.starts_with("Failed to resolve link") {
            self.is_old = Some(message.ends_with('.'));
        }
        if is_error && warning.reference.is_none() {
            if !self.is_closed {
                self.error.get_or_insert_with(|| message.to_owned());
            }
        } else {
            self.warnings.push(warning);
        }
    }
}

fn classify(front: &str, message: &str) -> Warning {
    // ./a.md:6:15 -
    let place = regex!("^(?<file>.+):(?<line>[0-9]+):(?<column>[0-9]+) - $").captures(front);
    let mut origin = place.map_or_else(Origin::default, |place| Origin {
        column: group(&place, "column").parse().ok(),
        ..Origin::at(group(&place, "file"), group(&place, "line"))
    });
    let known = REFERENCES.iter().find_map(|(pattern, kind, check)| Some((pattern.captures(message)?, *kind, *check)));
    let Some((found, kind, check)) = known else { return Warning::other(origin, message) };
    origin.owner = found.name("owner").map(|owner| owner.as_str().into());
    let named_file = found.name("file").map(|file| file.as_str()).or(found.name("readme").map(|_| "README.md"));
    origin.file = origin.file.or(named_file.map(Into::into));
    let message = message.trim_end_matches(" You may have meant:");
    let target = group(&found, "target");
    // `module!` names an entry point, which may export the rest from any file.
    let in_module =
        target.split_once('!').map(|(_, name)| name).filter(|name| kind == Kind::Object && !name.is_empty());
    Warning { check, ..Warning::broken(kind, target, origin, message).identified_as(in_module.unwrap_or(target)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const MISS: &str = r#"[warning] Failed to resolve link to "X" in comment for A"#;

    fn ending(log: &str) -> Ending {
        read(&TOOL, log).unwrap().ending
    }

    #[test]
    fn labels_and_hints_are_not_part_of_target_or_owner() {
        let log = r#"[warning] Failed to resolve link to "Gone the "label"" in comment for A.f.
@a/b:docs: [warning] Failed to resolve link to "Gone|label" in comment for B
[warning] Failed to resolve link to "@a/b#C" in comment for D. You may have wanted "@a/b!C""#;
        assert_eq!(references(&TOOL, log), ["A.f Gone", "B Gone", "D @a/b#C"]);
    }

    #[test]
    fn missing_files_and_regions_are_references() {
        let log = r#"[error] @include tag in comment for z specified "./no.md" to include, which was resolved to "/w/no.md" and does not exist or is not a file.
[error] @includeCode tag in z specified "./a.ts#b" to include from file "/w/a.ts" the region labeled "b", but the region was not found in the file.
[warning] Failed to read file no.md when processing @document tag for comment in ./src/index.ts
[docs] C:/w/a.md:6:15 - [warning] The relative path ./no.png is not a file and will not be copied to the output directory
[error] Found 2 errors and 2 warnings"#;
        assert_eq!(references(&TOOL, log), ["z ./no.md", "z ./a.ts#b", "./src/index.ts no.md", "C:/w/a.md:6 ./no.png"]);
        assert_eq!(ending(log), Ending::Complete);
    }

    #[test]
    fn only_the_newer_wording_promises_a_closing_line() {
        assert_eq!(ending(MISS), Ending::CutShort);
        assert_eq!(ending(&format!("{MISS}\n[warning] Found 0 errors and 2 warnings")), Ending::with_count(2, 1));
        assert_eq!(ending(&format!("{MISS}.")), Ending::Unknown);
    }

    #[test]
    fn its_own_errors_kill_a_run_and_those_of_other_programs_do_not() {
        assert!(matches!(ending("[error] Unable to find any entry points. See previous warnings."), Ending::Died(_)));
        assert!(read(&TOOL, "[error] lint failed\na.ts(1,1): error TS2322: no").is_none());
        assert_eq!(
            ending("[info] html generated at ./docs\n[error] lint failed\na.ts(1,1): error TS2322: no"),
            Ending::Complete
        );
    }
}
