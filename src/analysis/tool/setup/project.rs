//! A repository's own files, as far as they tell how its docs are built.

use serde_json::Value;

use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::{paths, regex};

/// Folders whose docs configuration is not the repository's own.
const FOREIGN_FOLDERS: &[&str] = &[
    ".tox",
    ".venv",
    "3rdparty",
    "example",
    "examples",
    "exampleSite",
    "external",
    "fixtures",
    "node_modules",
    "site-packages",
    "target",
    "test",
    "testdata",
    "tests",
    "third_party",
    "vendor",
];

pub(crate) struct ProjectFiles<'a> {
    pub(super) snapshot: &'a Snapshot,
    own: Vec<ProjectFile<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct ProjectFile<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> ProjectFiles<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot) -> Self {
        // Paths end up in a workflow, where a line break or an expression would be read as more than a name.
        let is_plain = |path: &&str| !path.contains(char::is_control) && !path.contains("${{");
        let is_own = |path: &&str| !path.split('/').any(|folder| FOREIGN_FOLDERS.contains(&folder));
        let own = snapshot.paths().filter(is_plain).filter(is_own).filter_map(|path| ProjectFile::read(snapshot, path));
        Self { snapshot, own: own.collect() }
    }

    /// The repository's own text files, sorted by path.
    pub(crate) fn files(&self) -> impl Iterator<Item = ProjectFile<'a>> {
        self.own.iter().copied()
    }

    pub(crate) fn file(&self, folder: &str, name: &str) -> Option<ProjectFile<'a>> {
        let path = paths::join(folder, name);
        let index = self.own.binary_search_by_key(&path.as_str(), |file| file.path).ok()?;
        self.own.get(index).copied()
    }

    /// Whether a file or a folder exists.
    pub(crate) fn has(&self, path: &str) -> bool {
        path.is_empty()
            || self
                .files()
                .any(|file| file.path.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with('/')))
    }

    /// The file of that name in the folder, or in the nearest folder above it.
    pub(crate) fn nearest(&self, folder: &str, name: &str) -> Option<ProjectFile<'a>> {
        paths::with_folders_above(folder).find_map(|folder| self.file(folder, name))
    }
}

impl<'a> ProjectFile<'a> {
    pub(crate) fn is_workflow(self) -> bool {
        regex!(r"^\.github/workflows/[^/]+\.ya?ml$").is_match(self.path)
    }

    fn read(snapshot: &'a Snapshot, path: &'a str) -> Option<Self> {
        Some(Self { path, text: snapshot.text(path)?.trim_start_matches('\u{feff}') })
    }

    pub(crate) fn name(self) -> &'a str {
        paths::file_name(self.path)
    }

    /// The folder is empty for a file at the top.
    pub(crate) fn folder(self) -> &'a str {
        paths::folder(self.path)
    }

    /// The folder of the project that this file configures, which is above any folder that only holds settings.
    pub(crate) fn root(self) -> &'a str {
        let settings = regex!(r"(^|/)(\.\w+(/config)?|config/_default)$").find(self.folder());
        settings.and_then(|found| self.folder().get(..found.start())).unwrap_or(self.folder())
    }

    pub(crate) fn depth(self) -> usize {
        self.path.matches('/').count()
    }

    /// The text with `\n` for line endings, and without the lines that are only a comment.
    pub(crate) fn code(self) -> String {
        let is_comment = |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
        self.text.lines().filter(|line| !is_comment(line)).flat_map(|line| [line, "\n"]).collect()
    }

    /// What a TOML, YAML or JSON file holds. The value is null if the file is malformed.
    pub(crate) fn data(self) -> Value {
        let yaml = || {
            let mut value: serde_yaml::Value = serde_yaml::from_str(self.text).ok()?;
            value.apply_merge().ok()?;
            serde_json::to_value(value).ok()
        };
        let value = match paths::extension(self.path) {
            Some("toml") => toml::from_str(self.text).ok(),
            Some("yml" | "yaml") => yaml(),
            _ => serde_json::from_str(self.text).ok(),
        };
        value.unwrap_or_default()
    }
}

/// A command that runs in a folder, for a shell that starts at the top.
pub(crate) fn in_folder(folder: &str, command: &str) -> String {
    if folder.is_empty() { command.to_owned() } else { format!("cd {} && {command}", quoted(folder)) }
}

/// A path as one word for the shell.
pub(crate) fn quoted(path: &str) -> String {
    match path {
        "" => ".".to_owned(),
        _ if regex!(r"^[\w.][\w./-]*$").is_match(path) => path.to_owned(),
        _ => format!("'./{}'", path.replace('\'', r"'\''")),
    }
}
