//! `xref-guard check` in real git repositories. A shell script stands in for the docs tool.
#![cfg(unix)]

mod fixes;
mod history;
mod isolation;
mod kept;
mod projects;
mod signals;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{command, json};

/// Reports, in Sphinx's words, each `:ref:` without a label and each `:doc:` without a page.
const BUILD: &str = r#"
echo "$PWD" >>"$BUILDS"
echo 'Running Sphinx v8.2.3'
mkdir out || exit 9
find docs -name '*.rst' | sort | xargs grep -HnoE ':(ref|doc):`[a-z]+' | tr -d '`' | while IFS=: read -r file line _ role target; do
  case $role in
    ref) grep -rq "^\.\. _$target:" docs || echo "$PWD/$file:$line: WARNING: undefined label: '$target' [ref.ref]" ;;
    doc) test -e "docs/$target.rst" || echo "$PWD/$file:$line: WARNING: unknown document: '$target' [ref.doc]" ;;
  esac
done >&2
echo 'build succeeded.'
"#;
const INDEX: &str = "Kiln\n====\n\nRead :ref:`wiring` in :doc:`setup`, then :ref:`vanished`.\n";
const SETUP: &str = "Setup\n=====\n\n.. _wiring:\n\nWiring\n------\n\nUse thick wire, and a fuse of its own.\n";

/// A branch off `main`, in the folder `kiln`.
struct Project {
    scratch: TempDir,
    top: PathBuf,
}

impl Project {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let project = Self { top: scratch.path().join("kiln"), scratch };
        fs_err::create_dir(project.scratch.path().join("tmp")).unwrap();
        for (path, text) in [("build.sh", BUILD), ("docs/index.rst", INDEX), ("docs/setup.rst", SETUP)] {
            project.write(path, text);
        }
        project.write(".github/xref-guard.yml", "build: sh build.sh\n");
        project.shell("git init -b main && git add -A && git commit -m start && git switch -c topic");
        project
    }

    fn write(&self, path: &str, text: &str) {
        fs_err::create_dir_all(self.top.join(path).parent().unwrap()).unwrap();
        fs_err::write(self.top.join(path), text).unwrap();
    }

    /// Commits all that has changed to both branches.
    fn commit_to_main(&self) {
        self.shell("git add -A && git commit --allow-empty -m more && git branch -f main");
    }

    fn read(&self, path: &str) -> String {
        fs_err::read_to_string(self.top.join(path)).unwrap()
    }

    fn rename_label(&self) {
        self.write("docs/setup.rst", &SETUP.replace("_wiring", "_cabling"));
    }

    /// Apart from the user's own git settings and repository.
    fn isolated(&self, mut command: Command) -> Command {
        let scratch = self.scratch.path();
        let settings = "[user]\nname = test\nemail = test@example.invalid\n[protocol.file]\nallow = always\n";
        fs_err::write(scratch.join(".gitconfig"), settings).unwrap();
        command.env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
        let folders = [scratch.join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>());
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.env("HOME", scratch).env("BUILDS", scratch.join("builds")).env("TMPDIR", scratch.join("tmp"));
        command
    }

    fn shell(&self, script: &str) -> String {
        let output = self.isolated(Command::new("sh")).args(["-ec", script]).current_dir(&self.top).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn state(&self) -> String {
        self.shell("cksum .git/index; git --no-optional-locks status -s -uall --ignored; git worktree list; ls $TMPDIR")
    }

    fn builds(&self) -> usize {
        fs_err::read_to_string(self.scratch.path().join("builds")).unwrap_or_default().lines().count()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut check = self.isolated(command(&self.top.join("docs")));
        check.args(["check", "--format", "json"]).args(arguments);
        check
    }

    #[track_caller]
    fn check(&self, status: i32, arguments: &[&str]) -> Output {
        self.check_with(&[], status, arguments)
    }

    #[track_caller]
    fn check_with(&self, variables: &[(&str, &str)], status: i32, arguments: &[&str]) -> Output {
        let before = self.state();
        let output = self.command(arguments).envs(variables.iter().copied()).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(arguments.contains(&"--fix") || self.state() == before, "{before}\n{}", self.state());
        output
    }

    #[track_caller]
    fn refusal(&self, arguments: &[&str]) -> String {
        said(&self.check(2, arguments))
    }
}

/// Each new finding as `path:line target -> suggestion`.
fn new(output: &Output) -> Vec<String> {
    let line = |it: &Value| format!("{}:{} {} -> {}", it["path"], it["line"], it["target"], it["suggestion"]["target"]);
    json(output)["new"].as_array().unwrap().iter().map(|finding| line(finding).replace('"', "")).collect()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn notes(output: &Output) -> String {
    json(output)["notes"].to_string()
}

#[test]
fn an_uncommitted_rename_fails_and_an_old_fault_does_not() {
    let project = Project::new();
    project.rename_label();
    let output = project.check(1, &[]);
    assert_eq!(new(&output), ["docs/index.rst:4 wiring -> cabling"]);
    assert_eq!(json(&output)["unchanged"], 1);
}

#[test]
fn the_site_of_any_generator_is_checked_and_fixed() {
    let project = Project::new();
    project.write("pages/index.html", "<h1>Kiln</h1>\n<a href=\"glaze.html\">Glaze</a>\n");
    project.write("pages/glaze.html", "<h1>Glaze</h1>\n<p>Dip each pot twice, and let it dry.</p>\n");
    project.shell("git add -A && git commit -m pages && git branch -f main");
    let build = ["--site", "public", "--", "cp -R pages public"];
    project.check(0, &build);
    project.shell("mv pages/glaze.html pages/glazes.html");
    assert!(new(&project.check(1, &build))[0].starts_with("pages/index.html:2 glaze.html"));
    project.check(0, &[&["--fix"], &build[..]].concat());
}

#[test]
fn a_site_that_was_asked_for_and_not_written_is_no_pass() {
    Project::new().check(3, &["--site", "public", "--", "sh build.sh; exit 1"]);
}

#[test]
fn a_build_that_dies_shows_its_last_lines() {
    let build = "echo no chapter $MDBOOK_BUILD__CREATE_MISSING; echo 1 error; exit 1";
    let said = Project::new().check(3, &["--", build]).stderr;
    assert!(String::from_utf8_lossy(&said).contains("| no chapter false\n"));
}

#[test]
fn what_is_missing_is_named() {
    let project = Project::new();
    assert!(
        json(&project.check(3, &["--", "no-such-tool docs"]))["notes"].to_string().contains("Install that program")
    );
    assert!(project.refusal(&["--", "no-such-tool", "docs"]).contains("cannot find `no-such-tool`"));
    assert!(project.refusal(&["--against", "nowhere"]).contains("no commit `nowhere`"));
    assert!(project.refusal(&["--site", "public"]).contains("wrote no `public`"));
    assert!(project.refusal(&["--site", "../public"]).contains("inside the repository"));
    project.shell("rm -r .github && touch docs/Makefile");
    assert!(project.refusal(&[]).contains("give the build command"));
}
