//! Runs the command on the fixtures.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xref-guard"));
    command.current_dir(folder).env("NO_COLOR", "1");
    command
}

/// `arguments` are split at spaces.
pub(crate) fn run(folder: &Path, arguments: &str) -> Output {
    command(folder).args(arguments.split_whitespace()).output().expect("the command starts")
}

pub(crate) fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {output:?}"))
}

/// Every `tests/fixtures/TOOL/NAME`.
pub(crate) fn fixtures() -> Vec<PathBuf> {
    let list = |folder: PathBuf| fs_err::read_dir(folder).expect("a folder").flatten().map(|entry| entry.path());
    let mut fixtures: Vec<_> = list(project("tests/fixtures")).filter(|path| path.is_dir()).flat_map(list).collect();
    fixtures.sort();
    fixtures
}

/// The arguments of `diff` for those of the usual files that a fixture has.
pub(crate) fn diff_arguments(fixture: &Path) -> String {
    let inputs = [
        ("--base", "base.log"),
        ("--base", "base.2.log"),
        ("--head", "head.log"),
        ("--head", "head.2.log"),
        ("--patch", "change.patch"),
        ("--repo", "tree"),
        ("--config", "xref-guard.yml"),
    ];
    let present = inputs.into_iter().filter(|(_, file)| fixture.join(file).exists());
    present.fold("diff --format json".to_owned(), |arguments, (flag, file)| format!("{arguments} {flag} {file}"))
}
