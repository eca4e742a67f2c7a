//! Doxygen 1.9 to 1.18.
//!
//! Its progress is buffered and its warnings are not, so in a pipe a warning can come before the banner or start in
//! the middle of another line. Order therefore says little, and all that one command prints counts as one run.

mod copies;
mod messages;
mod settings;
mod setup;

use std::collections::HashSet;

use super::description::{LogFormat, Parser, Tool};
use super::diagnostic::CompilerMessage;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::Origin;
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["Doxygen version used", FIRST_STEP, "warning: ", "error: "],
        line_starts: LINE_STARTS,
        parser: || Box::<DoxygenParser>::default(),
    }),
    sources: &["h", "hpp", "hh", "hxx", "c", "cc", "cpp", "cxx", "dox", "md", "bib"],
    resolve: Some(|_, warnings, files| copies::resolve(warnings, files)),
    silencing: Some(&settings::SILENCING),
    setups: setup::SETUPS,
    ..Tool::new("doxygen")
};

const LINE_STARTS: &str = r#"(?x)
    # /w/a.h:3: warning, C:\my work\a.h(3) : error, "a.h", line 3: warning
    (?: [A-Z]:[\\/][^:]+ | [^\s:>]+ ) (?: :[0-9]+ | \([0-9]+\)\ ? | ,\ line\ [0-9]+ ) :?\ (?:warning|error)
    | Doxygen\ version\ used | Searching\ for\ (?:include\ )?files | (?:finished|Exiting)\.\.\.
    | error:\ (?:tag\ [A-Z]|Doxyfile|configuration\ file)"#;

const FIRST_STEP: &str = "Searching for include files...";
const LAST_STEP: &str = "finished...";
const ABORTING: &str = " (warning treated as error, aborting now)";
/// How many components of a path are tried, from its end, to tell it from the progress that it interrupts.
const MAX_PATH_DEPTH: usize = 64;

#[derive(Default)]
struct DoxygenParser {
    is_recognised: bool,
    version: Option<String>,
    banners: usize,
    first_steps: usize,
    last_steps: usize,
    /// How a warning or an error ended the run early.
    abort: Option<Ending>,
    is_exiting: bool,
    last_error: Option<String>,
    messages_read: Vec<DoxygenMessage>,
    /// The previous line was a message's, so an indented one continues it.
    is_in_message: bool,
    /// What is left to print of [`LAST_STEP`], if a warning interrupted it.
    rest_of_last_step: Option<&'static str>,
    /// The folders from which Doxygen says that it read sources.
    folders: HashSet<String>,
}

struct DoxygenMessage {
    /// The file, perhaps glued to the start of a line of progress.
    front: String,
    line: String,
    message: String,
}

impl Parser for DoxygenParser {
    fn line(&mut self, line: &str) {
        let continues = std::mem::take(&mut self.is_in_message) && line.starts_with("  ");
        if let Some(diagnostic) = CompilerMessage::read(line) {
            self.diagnostic(&diagnostic);
        } else if let Some(last) =
            self.messages_read.last_mut().filter(|last| continues && !messages::is_reference(&last.message))
        {
            last.message.extend([" ", line.trim()]);
            self.is_in_message = true;
        } else {
            self.progress(line.trim_end());
        }
    }

    fn held(&self) -> usize {
        self.messages_read.len()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        if !self.is_recognised {
            return Vec::new();
        }
        let classified = self.messages_read.iter().map(|DoxygenMessage { front, line, message }| {
            messages::classify(message, Origin::at(file_in(front, &self.folders), line))
        });
        let mut warnings = classified.collect();
        messages::drop_repeats(&mut warnings);
        let is_old =
            self.version.as_deref().is_some_and(|version| regex!(r"^1\.(?:[0-8]\.|9\.[0-4]\b)").is_match(version));
        let checks = if is_old { vec![(&messages::GROUPS, false)] } else { Vec::new() };
        vec![Run { ending: self.ending(), version: self.version, warnings, checks, ..Run::default() }]
    }
}

impl DoxygenParser {
    fn diagnostic(&mut self, &CompilerMessage { front, is_error, message }: &CompilerMessage<'_>) {
        let aborts = message.contains(ABORTING);
        let message = message.replace(ABORTING, "");
        let is_ours = aborts || messages::is_distinctive(&message);
        // `WARN_FORMAT` decides what stands between file and line. A compiler adds a column.
        // `/w/a.h:3: `, `/w/a.h(3) : `, `"/w/a.h", line 3: `
        let place =
            regex!(r#"^(?<file>.*[^\s"':,(0-9]|.*\.\w+)["']?(?:,? line |[:,(] ?| \()(?<line>[0-9]+)[\s):\]-]*$"#)
                .captures(front);
        let (file, line) = place.map_or(("", ""), |place| (group(&place, "file"), group(&place, "line")));
        let may_be_ours = paths::extension(file).is_some_and(|extension| extension != "java");
        self.is_recognised |= is_ours;
        if aborts {
            self.abort =
                Some(if messages::is_reference(&message) { Ending::Stopped } else { Ending::Died(message.clone()) });
        } else if is_error && file.is_empty() {
            self.error(&message);
        }
        if is_ours || may_be_ours {
            let printed = file.split('/').next().filter(|printed| !printed.is_empty());
            self.rest_of_last_step = self.rest_of_last_step.or_else(|| LAST_STEP.strip_prefix(printed?));
            if paths::is_absolute(file) {
                self.note_folder(paths::folder(file));
            }
            self.messages_read.push(DoxygenMessage { front: file.to_owned(), line: line.to_owned(), message });
            self.is_in_message = true;
        }
    }

    fn error(&mut self, message: &str) {
        // Under `QUIET`, only these errors show that Doxygen gave up.
        let fatal = regex!(
            r"^(?:tag (?:HTML_|LATEX_|MATHJAX_|OUTPUT_)\w+|Doxyfile not found|configuration file .* not found!|@INCLUDE = )"
        );
        if fatal.is_match(message) {
            self.is_recognised = true;
            self.is_exiting = true;
        }
        self.last_error = Some(message.to_owned());
    }

    fn progress(&mut self, line: &str) {
        let rest_of_last_step = self.rest_of_last_step.take();
        if let Some((_, version)) = line.split_once("Doxygen version used: ") {
            self.version = version.split_whitespace().next().map(str::to_owned);
            self.banners += 1;
            self.is_recognised = true;
        } else if line.contains(FIRST_STEP) {
            self.first_steps += 1;
            self.is_recognised = true;
        } else if self.is_recognised && line.contains(LAST_STEP) || rest_of_last_step == Some(line) {
            self.last_steps += 1;
        } else if line.ends_with("Exiting...") {
            self.is_exiting = true;
        } else if let Some((_, folder)) = line.split_once("Searching for files in directory ") {
            self.note_folder(folder);
        } else if let Some((_, file)) = line.split_once("Parsing file ").or_else(|| line.split_once("Reading ")) {
            self.note_folder(paths::folder(file));
        }
    }

    fn note_folder(&mut self, folder: &str) {
        if self.is_recognised && !folder.is_empty() && !self.folders.contains(folder) {
            self.folders.insert(folder.to_owned());
        }
    }

    fn ending(&mut self) -> Ending {
        let starts = self.banners.max(self.first_steps);
        match self.abort.take() {
            Some(ending) => ending,
            None if self.last_steps >= starts.max(1) => Ending::Complete,
            None if self.is_exiting => Ending::Died(self.last_error.take().unwrap_or_else(|| "Exiting...".to_owned())),
            None if starts > 0 => Ending::CutShort,
            None => Ending::Unknown,
        }
    }
}

/// The path at the end of `front`. The text before the path can be the start of another path, so the known folders
/// decide where to cut.
fn file_in<'a>(front: &'a str, folders: &HashSet<String>) -> &'a str {
    let front = front.trim().trim_start_matches(['"', '\'']);
    if let Some(drive) = regex!(r"[A-Za-z]:[/\\]").find_iter(front).last() {
        return front.get(drive.start()..).unwrap_or(front);
    }
    let tails = front.rmatch_indices('/').take(MAX_PATH_DEPTH).filter_map(|(slash, _)| front.get(slash..));
    let in_known_folder = tails.filter(|tail| folders.contains(paths::folder(tail))).last();
    let after_words =
        || front.find('/').and_then(|slash| front.split_at_checked(slash)).filter(|(words, _)| words.contains(' '));
    in_known_folder.or_else(|| after_words().map(|(_, path)| path)).unwrap_or(front)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{read, references};

    const MISS: &str = r"warning: unable to resolve reference to 'x' for \ref command";

    fn ending(log: &str) -> Ending {
        read(&TOOL, log).unwrap().ending
    }

    #[test]
    fn the_place_is_read_in_any_format() {
        let fronts = [
            "/w/a2.h:3: ",
            "/w/a2.h(3): ",
            "/w/a2.h(3) : ",
            "/w/a2.h:3 ",
            "\"/w/a2.h\", line 3: ",
            "[build] /w/a2.h:3: ",
            "2>  /w/a2.h(3): ",
            "Generating docs for na/w/a2.h:3: ",
        ];
        for front in fronts {
            assert_eq!(references(&TOOL, &format!("{front}{MISS}")), ["/w/a2.h:3 x"], "{front}");
        }
        assert_eq!(references(&TOOL, MISS), ["? x"]);
    }

    #[test]
    fn a_warning_in_the_middle_of_another_path_keeps_its_own() {
        let log = format!(
            "{FIRST_STEP}\nSearching for files in directory /w/src\nParsing file /w/sr/w/src/a.h:3: {MISS}\nc/b.h..."
        );
        assert_eq!(references(&TOOL, &log), ["/w/src/a.h:3 x"]);
        assert_eq!(references(&TOOL, &format!("Parsing file D:/w/sD:/w/src/a.h:3: {MISS}")), ["D:/w/src/a.h:3 x"]);
    }

    #[test]
    fn rarer_messages_are_references() {
        let log = r"/w/a.h:1: warning: included dot file g.dot is not found in any of the paths specified via DOTFILE_DIRS!
/w/a.h:2: warning: included uml file 'a b.puml' is not found in any of the paths specified via PLANTUMLFILE_DIRS!
/w/a.h:3: warning: \snippet{doc} file 'no.c' not found
/w/a.h:4: warning: block marked with [b c] for \snippet{doc} should appear twice in file /w/e.c, found it 0 times, skipping
/w/a.h:5: warning: unable to resolve reference to 'knuth' for \cite command
/w/a.h:6: warning: @copydetails or @copydoc target 'f(int)' not found
/w/doc/a.md:7: warning: unable to resolve reference to '/w/NEWS.md' for \ref command";
        let targets = [
            "a.h:1 g.dot",
            "a.h:2 a b.puml",
            "a.h:3 no.c",
            "a.h:4 b c",
            "a.h:5 knuth",
            "a.h:6 f(int)",
            "doc/a.md:7 ../NEWS.md",
        ];
        assert_eq!(references(&TOOL, log), targets.map(|target| format!("/w/{target}")));
    }

    #[test]
    fn a_compilers_warnings_are_not_taken() {
        let compiler = "/w/a.c:3:5: warning: unused variable 'x'\nMakefile:2: warning: overriding recipe\nA.java:1: warning: no comment";
        assert!(read(&TOOL, compiler).is_none());
        assert_eq!(read(&TOOL, &format!("{compiler}\n/w/a.h:1: {MISS}")).unwrap().warnings.len(), 1);
    }

    #[test]
    fn every_start_needs_its_end() {
        let banner = "Doxygen version used: 1.18.0\n";
        assert_eq!(ending(&format!("{banner}finished...\nExiting...")), Ending::Complete);
        assert_eq!(ending(&format!("{banner}fini/w/a.h:3: {MISS}\nshed...")), Ending::Complete);
        assert_eq!(ending(&format!("{banner}finished...\n{banner}")), Ending::CutShort);
        assert_eq!(ending(&format!("/w/a.h:3: {MISS}")), Ending::Unknown);
    }

    #[test]
    fn only_a_broken_reference_stops_a_run_without_killing_it() {
        assert_eq!(ending(&format!("/w/a.h:3: {MISS}{ABORTING}")), Ending::Stopped);
        assert_eq!(ending(&format!("/w/a.h:3: error: odd{ABORTING}")), Ending::Died("odd".into()));
        assert!(matches!(ending("error: configuration file Doxyfile.in not found!"), Ending::Died(_)));
    }
}
