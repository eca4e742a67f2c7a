//! Small comparisons in memory: files before and after, two logs, and the report as a few lines of text.

use std::fmt::Write;

use super::build::Build;
use super::model::finding::{Finding, Report};
use super::pipeline::{self, Evidence, Mode};
use super::repo::patch::{FileChange, Patch};
use super::repo::snapshot::{Files, Snapshot};

/// Where the logs of [`sphinx`] say that the repository was checked out.
pub(crate) const CHECKOUT: &str = "/home/runner/work/kiln/kiln";

/// A repository of a few files, each a path and a text.
pub(crate) struct TextFiles<'a> {
    paths: Vec<&'a str>,
    texts: Vec<(&'a str, &'a str)>,
}

impl<'a> TextFiles<'a> {
    pub(crate) fn new(files: &[(&'a str, &'a str)]) -> Self {
        let mut paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        paths.sort_unstable();
        Self { paths, texts: files.to_vec() }
    }
}

impl Files for TextFiles<'_> {
    fn is_whole(&self) -> bool {
        true
    }

    fn ending_with(&self, tail: &str) -> Vec<&str> {
        let mut found = self.paths.clone();
        found.retain(|path| super::text::paths::ends_with(path, tail));
        found.sort_by_key(|path| path.len());
        found
    }

    fn paths(&self) -> &[&str] {
        &self.paths
    }

    fn text(&self, path: &str) -> Option<&str> {
        self.texts.iter().find(|(known, _)| *known == path).map(|(_, text)| *text)
    }
}

/// A change. Its patch and the head's sources are at hand unless it says otherwise.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    logs: [String; 2],
    files: Vec<File>,
    lacks_build: bool,
    lacks_sources: bool,
    lacks_patch: bool,
}

#[derive(Clone, Debug)]
struct File {
    /// Each a path and a text.
    before: Option<(String, String)>,
    after: Option<(String, String)>,
    is_diff_shown: bool,
}

impl Case {
    pub(crate) fn new(base_log: impl Into<String>, head_log: impl Into<String>) -> Self {
        Self { logs: [base_log.into(), head_log.into()], ..Self::default() }
    }

    /// A repository that has nothing to build.
    pub(crate) fn without_build() -> Self {
        Self { lacks_build: true, ..Self::default() }
    }

    /// A file that the change leaves alone.
    pub(crate) fn file(self, path: &str, text: &str) -> Self {
        self.edit(path, text, text)
    }

    pub(crate) fn edit(self, path: &str, before: &str, after: &str) -> Self {
        self.rename((path, before), (path, after))
    }

    pub(crate) fn rename(self, before: (&str, &str), after: (&str, &str)) -> Self {
        self.with(Some(before), Some(after))
    }

    pub(crate) fn add(self, path: &str, text: &str) -> Self {
        self.with(None, Some((path, text)))
    }

    pub(crate) fn delete(self, path: &str, text: &str) -> Self {
        self.with(Some((path, text)), None)
    }

    /// The patch names the last file as changed, and does not say how.
    pub(crate) fn without_its_diff(mut self) -> Self {
        self.files.last_mut().unwrap().is_diff_shown = false;
        self
    }

    pub(crate) fn without_sources(self) -> Self {
        Self { lacks_sources: true, ..self }
    }

    pub(crate) fn without_patch(self) -> Self {
        Self { lacks_patch: true, ..self }
    }

    fn with(mut self, before: Option<(&str, &str)>, after: Option<(&str, &str)>) -> Self {
        let [before, after] = [before, after].map(|file| file.map(|(path, text)| (path.to_owned(), text.to_owned())));
        self.files.push(File { before, after, is_diff_shown: true });
        self
    }

    pub(crate) fn evidence(&self) -> Evidence {
        let [base, head] = self.logs.each_ref().map(|log| vec![Build::read(log.as_bytes(), &[]).unwrap()]);
        let changes = self.files.iter().filter(|file| file.before != file.after).map(File::change);
        let patch = (!self.lacks_patch).then(|| Patch::new(changes.collect()));
        if self.lacks_build {
            return Evidence { mode: Mode::NoBuild, patch, ..Evidence::default() };
        }
        Evidence { base, head, patch, ..Evidence::default() }
    }

    pub(crate) fn sources(&self) -> Option<Snapshot> {
        let mut sources = Snapshot::default();
        for (path, text) in self.files.iter().filter_map(|file| file.after.as_ref()) {
            sources.add(path.clone(), text.len() as u64, text.as_bytes()).unwrap();
        }
        (!self.lacks_sources).then_some(sources)
    }

    pub(crate) fn report(&self) -> Report {
        pipeline::compare(&self.evidence(), self.sources().as_ref()).report
    }

    /// Compares the report's [`outline`].
    #[track_caller]
    pub(crate) fn check(&self, expected: &[&str]) {
        let report = self.report();
        assert_eq!(outline(&report), expected, "with the notes {:#?}", report.notes);
    }

    /// Compares the verdict, and looks for words in the notes.
    #[track_caller]
    pub(crate) fn check_note(&self, verdict: &str, words: &str) {
        let report = self.report();
        assert_eq!(report.verdict.as_str(), verdict, "with the notes {:#?}", report.notes);
        assert!(report.notes.iter().any(|note| note.contains(words)), "{:#?}", report.notes);
    }
}

impl File {
    fn change(&self) -> FileChange {
        let [old_path, new_path] = [&self.before, &self.after].map(|file| file.as_ref().map(|(path, _)| path.clone()));
        let [old, new] = [&self.before, &self.after].map(|file| file.as_ref().map_or("", |(_, text)| text));
        if !self.is_diff_shown {
            return FileChange::opaque(old_path, new_path);
        }
        let (patch, as_git_does) =
            (diffy::create_patch(old, new), diffy::PatchFormatter::new().suppress_blank_empty(false));
        FileChange::from_hunks(old_path, new_path, &as_git_does.fmt_patch(&patch).to_string())
    }
}

/// The verdict, then a line for each finding: `new docs/a.rst:3 firing, cause docs/b.rst:1, fix first-firing`.
pub(crate) fn outline(report: &Report) -> Vec<String> {
    fn describe<V>(list: &str, finding: &Finding<V>) -> String {
        let mut text = format!("{list} {}", finding.path.as_deref().unwrap_or("?"));
        finding.line.iter().for_each(|line| write!(text, ":{line}").unwrap());
        write!(text, " {}", finding.target.as_deref().unwrap_or("(other)")).unwrap();
        if let Some(cause) = &finding.cause {
            write!(text, ", cause {}", cause.path).unwrap();
            cause.line.iter().for_each(|line| write!(text, ":{line}").unwrap());
        }
        finding.suggestion.iter().for_each(|suggestion| write!(text, ", fix {}", suggestion.for_people()).unwrap());
        text
    }
    let mut lines = vec![report.verdict.as_str().to_owned()];
    lines.extend(report.new.iter().map(|finding| describe("new", finding)));
    lines.extend(report.uncertain.iter().map(|finding| describe("uncertain", finding)));
    lines.extend(report.fixed.iter().map(|finding| describe("fixed", finding)));
    lines
}

/// The log of a whole Sphinx build. Each warning is a line such as `docs/a.rst:3: WARNING: undefined label: 'x'`.
pub(crate) fn sphinx(warnings: &[&str]) -> String {
    let warnings: String = warnings.iter().map(|warning| format!("{CHECKOUT}/{warning}\n")).collect();
    format!("Running Sphinx v8.2.3\n{warnings}build succeeded.\n")
}

/// The log of a whole MkDocs build. Each warning is a message such as `Doc file 'a.md' contains a link …`.
pub(crate) fn mkdocs(warnings: &[&str]) -> String {
    let warnings: String = warnings.iter().map(|warning| format!("WARNING -  {warning}\n")).collect();
    format!(
        "INFO    -  Building documentation to directory: {CHECKOUT}/site\n{warnings}INFO    -  Documentation built in 0.10 seconds\n"
    )
}
