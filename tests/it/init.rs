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
        let commit_and_build =
            "git add committed untouched; touch -t 200101010000 .git/HEAD; touch -t 200001010000 untouched/*";
        let script = format!(
            "git init -q\nif [ -d committed ]; then {commit_and_build}; fi\n{}",
            include_str!("../../src/commands/init/find-site.sh")
        );
        let mut shell = Command::new("bash");
        shell.args(["-eo", "pipefail", "-c", &script]).env("GITHUB_OUTPUT", "outputs").current_dir(top.path());
        let succeeds = shell.output().unwrap().status.success();
        succeeds.then(|| fs::read_to_string(top.path().join("outputs")).unwrap())
    };
    let site = ["web/out/index.html", "web/out/fan/index.html", "node_modules/a/index.html"];
    assert_eq!(find(&site).as_deref(), Some("folder=web/out/\n"));
    assert_eq!(find(&["out/index.html", "out-2/index.html"]), None);
    assert_eq!(find(&["app/out/index.html", "docs/out/index.html"]).as_deref(), Some("folder=docs/out/\n"));
    assert_eq!(find(&["committed/index.html", "untouched/index.html"]).as_deref(), Some("folder=committed/\n"));
    assert_eq!(find(&["out/notes.txt"]), None);
}

/// A server with a redirect, a page that no link leads to, a picture, a dead link, and a page that fails.
#[cfg(unix)]
const SERVER: &str = r#"
import http.server, os
PAGES = {"/": '<a href="/docs#dip">a</a> <a href="gone">b</a> <img srcset="/image?w=1 1x">',
         "/docs/glazes": '<h1 id="dip">Dip</h1>', "/orphan": os.environ["ORPHAN"]}
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        others = {"/docs": 307, "/image?w=1": 200, "/crash": 500}
        self.send_response(200 if self.path in PAGES else others.get(self.path, 404))
        self.send_header("Content-Type", "text/html" if self.path in PAGES else "image/png")
        if self.path == "/docs":
            self.send_header("Location", "/docs/glazes")
        self.end_headers()
        self.wfile.write(PAGES.get(self.path, "").encode())
http.server.HTTPServer(("localhost", int(os.environ["PORT"])), Handler).serve_forever()
"#;

#[cfg(unix)]
#[test]
fn a_site_that_is_saved_from_its_server_shows_exactly_its_dead_links() {
    let save = |orphan: &str| {
        let top = repository(&[("server.py", SERVER), ("public/orphan.html", "")]);
        let port = std::net::TcpListener::bind("localhost:0").unwrap().local_addr().unwrap().port();
        let mut script = Command::new("python3");
        script.args(["-c", include_str!("../../src/commands/init/save_site.py")]).current_dir(top.path());
        script.envs([("SERVER", "python3 server.py"), ("FOLDERS", "public"), ("BASE_PATH", ""), ("ORPHAN", orphan)]);
        let saved = script.env("PORT", port.to_string()).env("RUNNER_TEMP", top.path()).output().unwrap();
        saved.status.success().then_some(top)
    };
    let top = save(r#"<a href="/docs#pour">c</a>"#).unwrap();
    let mut scan = Command::new(env!("CARGO_BIN_EXE_xref-guard"));
    let output =
        scan.args(["scan", "--site", "docs-site", "--format", "json"]).current_dir(top.path()).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut targets: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| it["target"].as_str()).collect();
    targets.sort();
    assert_eq!(targets, [Some("/docs#pour"), Some("gone")]);

    assert!(save(r#"<a href="/crash">c</a>"#).is_none());
}

#[test]
fn a_malformed_action_is_refused() {
    let top = repository(&[("Doxyfile", "")]);
    assert_eq!(init(top.path(), &["--action", "kiln/gate@v0\n  run: x"]).status.code(), Some(2));
    assert!(!top.path().join(".github").exists());
}
