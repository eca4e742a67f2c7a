//! One pass of TeX over a document.

use std::sync::Arc;

use crate::analysis::model::lines::Line;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, paths, regex};

/// TeX breaks every line at this column, even inside a word.
pub(super) const WIDTH: usize = 79;

pub(super) struct Pass {
    pub(super) run: Run,
    /// The first source file that the pass opened. In batch mode TeX prints no file names.
    pub(super) document: Option<Arc<str>>,
    /// The `.log` file that latexmk reads after the pass. Its name identifies the document if TeX printed no file
    /// names.
    pub(super) log_file: Option<Arc<str>>,
    /// The first of the project's `.tex` files that the document reads.
    first_input: Option<Arc<str>>,
    found_no_aux: bool,
    /// The folder in which latexmk runs the pass, relative to the folder in which latexmk was started.
    folder: String,
    /// One entry for each open parenthesis: the project's file that is being read there.
    open: Vec<Option<Arc<str>>>,
    wants_rerun: bool,
    last_error: Option<TexError>,
}

enum TexError {
    /// A file is missing, and the last warning is about that file.
    MissingFile,
    Other(String),
}

impl Pass {
    pub(super) fn new(ending: Ending, folder: &str) -> Self {
        Self {
            run: Run { ending, is_print: true, ..Run::default() },
            document: None,
            log_file: None,
            first_input: None,
            found_no_aux: false,
            folder: folder.to_owned(),
            open: Vec::new(),
            wants_rerun: false,
            last_error: None,
        }
    }

    pub(super) fn is_silent(&self) -> bool {
        self.document.is_none() && (self.log_file.is_some() || self.run.ending == Ending::CutShort)
    }

    /// Whether an earlier pass over a file of the same name was over another document, in another folder.
    pub(super) fn is_unrelated_to(&self, earlier: &Self) -> bool {
        let inputs = self.first_input.as_ref().zip(earlier.first_input.as_ref());
        self.found_no_aux || !earlier.wants_rerun && inputs.is_some_and(|(own, other)| own != other)
    }

    pub(super) fn finish(mut self) -> Run {
        let has_miss = self.run.warnings.iter().any(|warning| warning.reference.is_some());
        if self.wants_rerun && self.run.ending == Ending::Complete && has_miss {
            self.run.ending = Ending::Died("Rerun to get cross-references right".to_owned());
        }
        self.run
    }

    /// An error's line follows it, even after the run has stopped: `l.5 \input{cooling}`.
    pub(super) fn read_context(&mut self, line: &str) {
        if let (Some(TexError::MissingFile), Some(rest)) = (&self.last_error, line.strip_prefix("l."))
            && let Some(warning) = self.run.warnings.last_mut()
        {
            warning.origin.line = warning.origin.line.or(rest.split(' ').next().and_then(Line::parse));
        }
    }

    pub(super) fn read(&mut self, line: &str) {
        // ! LaTeX Error: …, or under `-file-line-error`, ./a.tex:5: LaTeX Error: …
        let error = regex!(r"^(?:! |\S+\.tex:(?<line>[0-9]+): )(?<text>.+)");
        if line.contains("Fatal error occurred") || line.contains("Emergency stop.") {
            self.run.ending = match &self.last_error {
                Some(TexError::MissingFile) => Ending::Stopped,
                Some(TexError::Other(error)) => Ending::Died(error.clone()),
                None => Ending::Died(line.trim_start_matches(['!', ' ', '=', '>']).to_owned()),
            };
        } else if line.starts_with("Output written on") || line.starts_with("No pages of output") {
            self.run.ending = Ending::Complete;
        } else if let Some(opening) = regex!(r"^(?:LaTeX|Package \w+) Warning: ").find(line) {
            self.warning(without_stray_spaces(line).get(opening.end()..).unwrap_or_default());
        } else if let Some(found) = error.captures(line) {
            let text = group(&found, "text");
            let is_miss = self.missing_file(text, group(&found, "line"));
            self.last_error = Some(if is_miss { TexError::MissingFile } else { TexError::Other(text.to_owned()) });
        } else if let Some(file) = line.strip_prefix("No file ").and_then(|rest| rest.strip_suffix('.')) {
            let stem = self.document.as_deref().map(|document| paths::without_extension(paths::file_name(document)));
            self.found_no_aux |= file.strip_suffix(".aux").is_some_and(|name| Some(name) == stem);
            // This is all that `\include` says.
            if paths::extension(file) == Some("tex") {
                self.run.warnings.push(Warning::broken(Kind::File, file, self.origin(""), line));
            }
        } else if !line.starts_with("Overfull ") && !line.starts_with("Underfull ") && !line.starts_with(['\\', '['])
            || line.contains("(.")
            || line.ends_with(')') && !line.contains('\\')
        {
            self.follow_files(line);
        }
    }

    /// The engine or its driver reports a `\hyperlink` after the last page, with no place.
    pub(super) fn read_destination(&mut self, line: &str) {
        let wordings = regex!(
            r#"(?x) name\{(.+?)\}\ has\ been\ referenced\ but\ does\ not\ exist
            | unreferenced\ destination\ with\ name\ '(.+?)' | PDF\ destination\ "(.+?)"\ not\ defined"#
        );
        let Some((message, [name])) = wordings.captures(line).map(|found| found.extract()) else { return };
        // Packages make names such as `Hfootnote.1` and `cite.knuth`, which nobody wrote.
        let is_made = regex!(r"^[A-Za-z]+\*?\.|^glo:").is_match(name);
        self.run.warnings.push(match is_made {
            true => Warning::other(Origin::default(), message),
            false => Warning::broken(Kind::Label, name, Origin::default(), message),
        });
    }

    pub(super) fn warning(&mut self, text: &str) {
        self.last_error = None;
        // Reference `sec:vent' on page 1 undefined on input line 6.
        let miss = regex!(
            r"^(?<what>Hyper reference|Reference|Citation) [`'](?<target>.*?)' ?(?:on ?page.*?)?undefined ?on ?input ?line ?(?<line>\d+)\.?"
        );
        let number = regex!(r"on input line (?<line>\d+)").captures(text).map_or("", |found| group(&found, "line"));
        if let Some(found) = miss.captures(text) {
            let kind = if group(&found, "what") == "Citation" { Kind::Citation } else { Kind::Label };
            let (message, rest) = text.split_at_checked(found.get_match().end()).unwrap_or_default();
            let origin = self.origin(group(&found, "line"));
            self.run.warnings.push(Warning::broken(kind, group(&found, "target"), origin, message));
            self.follow_files(rest);
        } else if text.contains("Rerun to get cross-references right") {
            self.wants_rerun = true;
        } else if !text.starts_with("There were ") && !self.missing_file(text, number) {
            let sentence = text.split_inclusive(". ").next().unwrap_or(text).trim_end();
            // The page moves with every edit, and would make an old warning look new.
            let message = regex!(r" on page \S+").replace(sentence, "");
            self.run.warnings.push(Warning::other(self.origin(number), &message));
        }
    }

    /// Whether the text says that one of the document's files is missing. A missing package is the installation's fault.
    fn missing_file(&mut self, text: &str, line: &str) -> bool {
        // File `door.png' not found; I can't find file `cooling'; File `a(.py)' not found
        let found = regex!(r"File `([^']+?)(?:\((\.\w+)\))?' not found|I can't find file `([^']+)'").captures(text);
        let Some(found) = found else { return false };
        let file: String = found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
        if regex!(r"\.(?:sty|cls|clo|def|cfg|fd|ldf|[bc]bx|code\.tex)$").is_match(&file) {
            return false;
        }
        // An image draws a warning and then an error.
        let is_repeat = |last: &Warning| line.is_empty() || last.origin == self.origin(line);
        let last = self.run.warnings.last().filter(|last| is_repeat(last)).and_then(|last| last.reference.as_ref());
        if last.is_none_or(|last| last.target != file) {
            self.run.warnings.push(Warning::broken(Kind::File, &file, self.origin(line), text));
        }
        true
    }

    fn origin(&self, line: &str) -> Origin {
        Origin { file: self.open.last().cloned().flatten(), ..Origin::at("", line) }
    }

    /// No warning names its file: TeX prints `(name` on opening one and `)` on closing it.
    fn follow_files(&mut self, line: &str) {
        for token in
            regex!(r#"\)|\((?:"[^"()]*"|\.{1,2}/[^()]*?\.tex\b|[^\s()]*)"#).find_iter(line).map(|token| token.as_str())
        {
            let Some(name) = token.strip_prefix('(').map(|name| name.trim_matches('"')) else {
                self.open.pop();
                continue;
            };
            let is_source = paths::extension(name)
                .is_some_and(|extension| ["tex", "ltx", "tikz", "pgf", "bbl"].contains(&extension));
            let file = if is_source {
                let name = name.trim_start_matches("./");
                Some(if self.folder.is_empty() || paths::is_absolute(name) {
                    name.into()
                } else {
                    paths::join(&self.folder, name).into()
                })
            } else {
                self.open.last().cloned().flatten()
            };
            if self.document.is_none() {
                self.document.clone_from(&file);
            } else if self.first_input.is_none() && name.ends_with(".tex") && !paths::is_absolute(name) {
                self.first_input.clone_from(&file);
            }
            self.open.push(file);
        }
    }
}

/// A log that has lost its line breaks has a space wherever TeX had broken a line.
fn without_stray_spaces(line: &str) -> String {
    let is_break = |position: usize| position % (WIDTH + 1) == WIDTH;
    line.chars()
        .enumerate()
        .filter(|&(position, character)| !(is_break(position) && character == ' '))
        .map(|(_, character)| character)
        .collect()
}
