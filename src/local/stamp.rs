//! Digests that change when something outside the repository does that a build may depend on.

use std::path::{Path, PathBuf};

use crate::analysis::text::{digest, regex};

/// For the variables, and the programs on the `PATH`.
pub(crate) fn of_environment() -> String {
    // These differ from one shell or one push to the next, and tell a build nothing.
    let passing = regex!(
        r"^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|GPG_TTY|GIT_(PREFIX|INDEX_FILE|DIR)|(PRE_COMMIT|SSH|TMUX|TERM)(_.*)?)$"
    );
    let variables = std::env::vars_os().filter(|(name, _)| !passing.is_match(&name.to_string_lossy()));
    let mut parts: Vec<_> = variables.map(|variable| format!("{variable:?}")).collect();
    parts.sort();
    parts.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).map(|folder| of_path(&folder)));
    digest(&[&parts.join("\0")])
}

/// For a file, or for the entries of a folder.
pub(super) fn of_path(path: &Path) -> String {
    let Ok(entries) = std::fs::read_dir(path) else { return of_files([path.to_owned()]) };
    let mut entries: Vec<_> = entries.flatten().map(|it| it.path()).filter(|it| !it.ends_with("__pycache__")).collect();
    entries.sort();
    of_files(entries)
}

/// A folder counts by its name alone, since its time changes whenever Python compiles a module in it.
pub(super) fn of_files(paths: impl IntoIterator<Item = PathBuf>) -> String {
    let describe = |path: PathBuf| match path.metadata() {
        Ok(file) if file.is_file() => format!("{path:?} {} {:?}\n", file.len(), file.modified().ok()),
        other => format!("{path:?} {}\n", other.is_ok()),
    };
    digest(&[&paths.into_iter().map(describe).collect::<String>()])
}
