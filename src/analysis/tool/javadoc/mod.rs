//! Javadoc 11 to 21, alone or under Maven, Gradle or Ant. All that one command prints counts as one run.

mod progress;
mod setup;
mod sources;
mod target;

use std::collections::{HashMap, HashSet};

use self::progress::JavadocProgress;
use self::target::{NOT_FOUND, QuotedLine};
use super::description::{LogFormat, Parser, Tool};
use super::diagnostic::CompilerMessage;
use crate::analysis::model::run::{Ending, Run, Scope};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["avadoc", "Loading source file", "warning: ", "warning - ", "error: "],
        line_starts: LINE_STARTS,
        parser: || Box::<JavadocParser>::default(),
    }),
    sources: &["java"],
    resolve: Some(|_, warnings, files| sources::resolve(warnings, files)),
    setups: setup::SETUPS,
    ..Tool::new("javadoc")
};

const LINE_STARTS: &str = r"(?x)
    # src/A.java:3: error
    (?: [A-Z]:[\\/][^:]+ | [^\s:>]+ )\.java:[0-9]+:\ (?:warning|error)
    | Loading\ source\ file | Standard\ Doclet\ version | Building\ index\ for | Generating\ \S+\.html
    # Maven's and Gradle's own lines
    | ---\ (?:maven-)?javadoc | Failed\ to\ execute\ goal | >\ Task\ :";

#[derive(Default)]
struct JavadocParser {
    progress: JavadocProgress,
    /// The last message, while the source line and the caret may still follow.
    open: Option<JavadocMessage>,
    /// How many references DocLint has reported on each line since the last count.
    turns: HashMap<Origin, usize>,
    warnings: Vec<Warning>,
    has_denied_reference: bool,
}

struct JavadocMessage {
    origin: Origin,
    message: String,
    is_error: bool,
    next_line: Option<String>,
}

impl Parser for JavadocParser {
    fn line(&mut self, line: &str) {
        if let Some(message) = self.open.take_if(|message| message.next_line.is_some()) {
            let quote = quote(message.next_line.as_deref().unwrap_or_default(), line);
            self.close(message, &quote.unwrap_or_default());
        }
        let diagnostic = CompilerMessage::read(line);
        self.progress.messages += usize::from(diagnostic.is_some());
        let placed = diagnostic.as_ref().and_then(|diagnostic| Some((origin(diagnostic.front)?, diagnostic)));
        if let Some((origin, &CompilerMessage { is_error, message, .. })) = placed {
            self.close_without_quote();
            self.open = Some(JavadocMessage { origin, message: message.to_owned(), is_error, next_line: None });
        } else if let Some(found) = regex!(r"^\s*(?<count>[0-9][0-9,.]*) (?<what>error|warning)s?\s*$").captures(line) {
            self.close_without_quote();
            self.progress.count(group(&found, "count"), group(&found, "what") == "error");
            self.turns.clear();
        } else if let Some(message) = &mut self.open {
            message.next_line = Some(line.to_owned());
        } else if let Some(CompilerMessage { is_error, message, .. }) = diagnostic {
            self.progress.message(message, is_error, false);
        } else {
            self.progress.read(line);
        }
    }

    fn held(&self) -> usize {
        self.warnings.len()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close_without_quote();
        let Self { mut progress, mut warnings, has_denied_reference, .. } = *self;
        if !progress.is_recognised {
            return Vec::new();
        }
        drop_repeats(&mut warnings);
        let version = progress.version.take();
        let scope = if progress.reused.is_some() { Scope::Unknown } else { Scope::default() };
        let ending = progress.ending(has_denied_reference);
        if ending == Ending::Stopped {
            // The warning that stopped a run comes last.
            warnings.sort_by_key(|warning| warning.reference.is_some());
        }
        vec![Run { version, ending, warnings, scope, ..Run::default() }]
    }
}

impl JavadocParser {
    fn close_without_quote(&mut self) {
        if let Some(message) = self.open.take() {
            self.close(message, &QuotedLine::default());
        }
    }

    fn close(&mut self, JavadocMessage { origin, message, is_error, .. }: JavadocMessage, quote: &QuotedLine) {
        // These are the compiler's lints, as in `[deprecation] …`.
        if message.starts_with('[') {
            return;
        }
        let warning = self.classify(origin, &message, quote);
        // no @param for heat
        let doclint = regex!(
            r"^(?:no (?:comment|main description|description for|@\w+)|use of default constructor|unknown tag|@param )"
        );
        let is_ours = warning.reference.is_some() || doclint.is_match(&message);
        self.progress.is_recognised |= is_ours;
        self.progress.message(&message, is_error, is_ours || regex!(r"^\s*(?:\*|/\*\*|///)").is_match(&quote.source));
        self.has_denied_reference |= is_error && warning.reference.is_some();
        self.warnings.push(warning);
    }

    fn classify(&mut self, origin: Origin, message: &str, quote: &QuotedLine) -> Warning {
        // region not found: "soak"
        let snippet = regex!(
            r#"^(?:file not found on source path or snippet path: (?<file>.+)|region not found: "(?<region>.+)")"#
        );
        if let Some(found) = snippet.captures(message) {
            let (kind, name) =
                if found.name("file").is_some() { (Kind::File, "file") } else { (Kind::Anchor, "region") };
            return Warning::broken(kind, group(&found, name), origin, message);
        }
        // Tag @link: reference not found: A#f(int), which Javadoc 8 words as: Tag @link: can't find f(int) in p.A
        let broken = regex!(
            r"(?x)^(?: (?:Tag\ @\w+:\ )? reference\ not\ found (?::\ (?<printed>.+))? $ | cannot\ find\ exception\ type\ by\ name
                     | \{@value\ (?<value>.+)\}\ \(referenced\ by\ @value\ tag\)\ is\ an\ unknown\ reference
                     | Tag\ @\w+:\ can't\ find\ (?<member>.+)\ in\ \S+$ )"
        );
        let Some(found) = broken.captures(message) else { return Warning::other(origin, message) };
        let member = found.name("member").map(|member| format!("#{}", member.as_str()));
        let printed =
            found.name("printed").or(found.name("value")).map(|printed| printed.as_str()).or(member.as_deref());
        let turn = *self.turns.entry(origin.clone()).and_modify(|turn| *turn += 1).or_default();
        // A log that was filtered down to its messages still tells that something on this line is broken. The target
        // is then empty until the sources show it.
        let target = quote.target(printed, turn).unwrap_or_default();
        let warning = Warning::other(Origin { column: target.column, ..origin }, message);
        Warning { reference: Some(target::reference(&target.text)), ..warning }
    }
}

fn origin(front: &str) -> Option<Origin> {
    // Maven puts the exit code before the first message: `Exit code: 1 - /w/A.java:3: `
    let found =
        regex!(r"^(?:Exit code: [0-9]+ - )?\s*(?<file>.*\.(?:java|html)):(?<line>[0-9]+): $").captures(front)?;
    Some(Origin::at(group(&found, "file"), group(&found, "line")))
}

fn quote(source: &str, caret: &str) -> Option<QuotedLine> {
    let indent = caret.trim_end().strip_suffix('^').filter(|indent| indent.trim().is_empty())?;
    Some(QuotedLine { source: source.to_owned(), caret: Some(indent.len()).filter(|indent| *indent > 0) })
}

/// A first sentence is reported for each page that shows it, and the doclet repeats some of DocLint's errors.
fn drop_repeats(warnings: &mut Vec<Warning>) {
    let identity = |warning: &Warning| warning.reference.as_ref().map(|reference| reference.identity().to_owned());
    let from_doclint = warnings.iter().filter(|warning| warning.message == NOT_FOUND);
    let from_doclint: HashSet<_> =
        from_doclint.map(|warning| (warning.origin.file.clone(), identity(warning))).collect();
    let mut seen = HashSet::new();
    warnings.retain(|warning| {
        let is_echo =
            warning.message != NOT_FOUND && from_doclint.contains(&(warning.origin.file.clone(), identity(warning)));
        let subject =
            warning.reference.as_ref().map_or(warning.message.as_str(), |reference| reference.target.as_str());
        !is_echo && seen.insert((warning.origin.clone(), subject.to_owned()))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const MISS: &str = "A.java:2: error: reference not found\n * {@link A} {@link B}\n                    ^\n";

    fn ending(parts: &[&str]) -> Ending {
        read(&TOOL, &parts.concat()).unwrap().ending
    }

    #[test]
    fn the_caret_is_read_behind_any_prefix() {
        for prefix in ["", "[ERROR] ", "  [javadoc] ", "docs-1  | "] {
            let log: String = MISS.lines().flat_map(|line| [prefix, line, "\n"]).collect();
            assert_eq!(references(&TOOL, &log), ["A.java:2 B"], "{prefix}");
        }
    }

    #[test]
    fn what_the_doclet_repeats_of_doclint_is_dropped() {
        let log = "A.java:1: error: reference not found\n/** {@value #NO}\n            ^
A.java:2: error: reference not found\n * @throws Jam if stuck\n   ^
A.java:4: warning: {@value #NO} (referenced by @value tag) is an unknown reference.\n void f() {}\n      ^
A.java:2: warning: cannot find exception type by name\n * @throws Jam if stuck\n           ^
A.java:9: warning: {@value B#X} (referenced by @value tag) is an unknown reference.\n void g() {}\n      ^";
        assert_eq!(references(&TOOL, log), ["A.java:1 #NO", "A.java:2 Jam", "A.java:9 B#X"]);
    }

    #[test]
    fn a_glued_label_is_cut_off() {
        let log = "A.java:1: warning: Tag @link: reference not found: Gonethe label\n/** {@link Gone the label}\n    ^
C:\\w\\A.java:2: warning - Tag @see: reference not found: A#f(int, long)label
A.java:3: warning - Tag @link: reference not found: B{@code b}\n3 warnings";
        assert_eq!(references(&TOOL, log), ["A.java:1 Gone", r"C:\w\A.java:2 A#f(int, long)", "A.java:3 B"]);
        assert_eq!(ending(&[log]), Ending::Complete);
    }

    #[test]
    fn a_member_that_javadoc_8_cannot_find_is_a_reference() {
        assert_eq!(references(&TOOL, "A.java:6: warning - Tag @link: can't find f(int) in p.A"), ["A.java:6 #f(int)"]);
    }

    #[test]
    fn a_count_of_more_messages_than_the_log_holds_is_not_complete() {
        assert_eq!(ending(&["Loading source files for package p...\n2 warnings"]), Ending::with_count(2, 0));
    }

    #[test]
    fn a_parameter_list_over_two_lines_keeps_its_identity() {
        assert_eq!(target::reference("A#f(int,").identity(), target::reference("A#f(int, long)").identity());
        assert_ne!(target::reference("A#f(int)").identity(), target::reference("A#f(long)").identity());
    }

    #[test]
    fn gradle_frames_a_run_that_prints_nothing_itself() {
        let compiler = "> Task :compileJava\nA.java:1: warning: [removal] old\n old();\n ^\n100 warnings\n";
        assert!(read(&TOOL, compiler).is_none());
        assert_eq!(ending(&[compiler, "> Task :a:javadoc\n\nBUILD SUCCESSFUL in 2s"]), Ending::Complete);
        assert_eq!(ending(&["> Task :javadoc\n", MISS]), Ending::CutShort);
        assert_eq!(
            ending(&["> Task :javadoc\n", MISS, "1 error\n\n> Task :javadoc FAILED\nBUILD FAILED"]),
            Ending::Complete
        );
        assert!(matches!(ending(&["> Task :javadoc FROM-CACHE\nBUILD SUCCESSFUL"]), Ending::Died(_)));
    }

    #[test]
    fn modules_that_maven_left_out_make_a_failure_a_stop() {
        let start = "[INFO] --- javadoc:3.6.3:jar (docs) @ a ---\n[INFO] b ......... SKIPPED\n";
        let failure = "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-javadoc-plugin:3.6.3:jar\n";
        assert_eq!(ending(&[start, failure, MISS, "[ERROR] 1 error"]), Ending::Stopped);
        assert!(matches!(ending(&[start, failure]), Ending::Died(_)));
    }

    #[test]
    fn either_limit_caps_a_run_and_a_raised_one_does_not() {
        assert!(matches!(ending(&[MISS, "1 error\n100 warnings"]), Ending::Capped(_)));
        assert_eq!(ending(&[&MISS.repeat(101), "101 errors"]), Ending::Complete);
    }

    #[test]
    fn an_error_before_the_comments_are_read_kills_a_run() {
        let log = "Loading source files for package p...\nerror: No source files for package p\n1 error";
        assert_eq!(ending(&[log]), Ending::Died("No source files for package p".into()));
    }
}
