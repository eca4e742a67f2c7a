//! `xref-guard init` on the disk. The projects in `tests/init` also feed `.ci/lint-workflows`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const WORKFLOW: &str = ".github/workflows/xref-guard.yml";

fn repository(files: &[(&str, &str)]) -> TempDir {
    let top = TempDir::new().expect("a temporary folder");
    for (path, text) in files {
        let path = top.path().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
        fs::write(path, text).expect("a new file");
    }
    top
}

fn init(top: &Path, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xref-guard"));
    command.arg("init").args(options).current_dir(top).output().expect("the binary runs")
}

#[test]
fn writes_the_workflow_once_and_names_the_missing_setting() {
    let conf = "project = 'Kiln'\nsuppress_warnings = ['toc']";
    let top = repository(&[(".readthedocs.yaml", "sphinx:\n  builder: html"), ("docs/conf.py", conf)]);
    let first = init(top.path(), &["--action", "kiln/gate@v0"]);
    assert_eq!(first.status.code(), Some(0));
    assert!(String::from_utf8_lossy(&first.stdout).contains("out of `suppress_warnings` in docs/conf.py"));
    let workflow = fs::read_to_string(top.path().join(WORKFLOW)).unwrap();
    assert!(workflow.contains("- uses: kiln/gate@v0"));

    let second = init(top.path(), &["--action", "kiln/gate@v1"]);
    assert_eq!(second.status.code(), Some(0));
    assert!(second.stdout.starts_with(b"Wrote nothing"));
    assert_eq!(fs::read_to_string(top.path().join(WORKFLOW)).unwrap(), workflow);
}

#[test]
fn overwrites_nothing() {
    let top = repository(&[("mkdocs.yml", ""), (WORKFLOW, "# mine\n")]);
    let output = init(top.path(), &[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("left as it is"));
    assert_eq!(fs::read_to_string(top.path().join(WORKFLOW)).unwrap(), "# mine\n");
}

#[test]
fn ignored_and_foreign_folders_hold_no_docs() {
    let top = repository(&[(".gitignore", "out/"), ("out/mkdocs.yml", ""), ("node_modules/x/Doxyfile", "")]);
    let output = init(top.path(), &[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("found no docs"));
    assert!(!top.path().join(".github").exists());
}

#[test]
fn a_folder_that_only_this_clone_ignores_holds_no_docs() {
    let top = repository(&[(".git/info/exclude", "out/"), ("out/mkdocs.yml", "site_name: Kiln\n")]);
    assert!(String::from_utf8_lossy(&init(top.path(), &[]).stderr).contains("found no docs"));
}

#[test]
fn a_new_build_runs_on_the_default_branch() {
    let top = repository(&[("Doxyfile", ""), (".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/2.0\n")]);
    assert!(init(top.path(), &[]).status.success());
    assert!(fs::read_to_string(top.path().join(WORKFLOW)).unwrap().contains("branches:\n      - '2.0'\n"));
}

#[test]
fn a_tracked_file_counts_although_it_is_ignored() {
    let hosting = (".readthedocs.yaml", "sphinx:\n  builder: html");
    let top = repository(&[(".gitignore", ".*"), hosting, ("docs/conf.py", "project = 'Kiln'")]);
    for arguments in [&["init", "-q"][..], &["add", "--force", "."]] {
        assert!(Command::new("git").args(arguments).current_dir(top.path()).status().unwrap().success());
    }
    assert!(String::from_utf8_lossy(&init(top.path(), &[]).stdout).contains("Read the Docs builds"));
}

#[test]
fn the_user_can_say_that_nothing_is_built() {
    let top = repository(&[("docs/Makefile", "lint:\n\tvale .\n"), ("docs/kiln.md", "# Kiln\n")]);
    assert!(init(top.path(), &["--no-build"]).status.success());
    assert!(fs::read_to_string(top.path().join(WORKFLOW)).unwrap().contains("source: none"));
}

#[cfg(unix)]
#[test]
fn the_step_that_looks_for_the_site_accepts_exactly_one() {
    let find = |pages: &[&str]| {
        let top = repository(&pages.iter().map(|path| (*path, "")).collect::<Vec<_>>());
        let script = format!("git init -q\n{}", include_str!("../../src/commands/init/find-site.sh"));
        let mut shell = Command::new("bash");
        shell.args(["-eo", "pipefail", "-c", &script]).env("GITHUB_OUTPUT", "outputs").current_dir(top.path());
        let succeeds = shell.output().unwrap().status.success();
        succeeds.then(|| fs::read_to_string(top.path().join("outputs")).unwrap())
    };
    let site = ["web/out/index.html", "web/out/fan/index.html", "node_modules/a/index.html"];
    assert_eq!(find(&site).as_deref(), Some("folder=web/out/\n"));
    assert_eq!(find(&["out/index.html", "out-2/index.html"]), None);
    assert_eq!(find(&["out/notes.txt"]), None);
}

#[test]
fn a_malformed_action_is_refused() {
    let top = repository(&[("Doxyfile", "")]);
    assert_eq!(init(top.path(), &["--action", "kiln/gate@v0\n  run: x"]).status.code(), Some(2));
    assert!(!top.path().join(".github").exists());
}
