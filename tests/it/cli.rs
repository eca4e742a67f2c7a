//! The command line as a user meets it: the README's example, exit statuses, and bad input.

use std::io::Write;
use std::process::{Output, Stdio};

use crate::support::{command, json, project, run};

const EXAMPLE: &str = "examples/renamed-label";
const LOGS: &str = "diff --base base.log --head head.log";

fn example(arguments: &str) -> Output {
    run(&project(EXAMPLE), arguments)
}

fn refusal(output: &Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn with_stdin(arguments: &str, input: &[u8]) -> Output {
    let mut command = command(&project(EXAMPLE));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A refusal may come before all is written.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    let readme = fs_err::read_to_string(project("README.md")).unwrap();
    let (_, from_command) = readme.split_once("cargo run --quiet -- ").unwrap();
    let (arguments, _) = from_command.split_once("\n```").unwrap();
    let arguments = arguments.replace("\\\n", " ");
    let output = run(&project(""), &arguments);
    assert_eq!(output.status.code(), Some(1));
    let printed = String::from_utf8(output.stdout).unwrap();
    let (first, last) = (printed.split("\n\n").next().unwrap(), printed.lines().last().unwrap());
    assert!(readme.contains(first) && readme.contains(last), "the README should show:\n{printed}");
}

#[test]
fn the_exit_status_follows_the_verdict() {
    for (arguments, status) in [
        (LOGS, 1),
        ("diff --base head.log --head base.log", 0),
        ("diff --base base.log --head head.log --fail-on never", 0),
        ("diff --base base.log --head change.patch", 3),
        ("diff --base base.log --head change.patch --fail-on never", 3),
        ("scan head.log", 0),
        ("scan change.patch", 3),
    ] {
        assert_eq!(example(arguments).status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn other_warnings_fail_only_when_asked_to() {
    let base = fs_err::read_to_string(project(EXAMPLE).join("base.log")).unwrap();
    let head = base.replace("build succeeded", "/docs/a.rst:3: WARNING: Title underline too short.\nbuild succeeded");
    let verdict = |fail_on: &str| {
        let arguments = format!("diff --base base.log --head - --format json --fail-on {fail_on}");
        let report = json(&with_stdin(&arguments, head.as_bytes()));
        assert_eq!(report["new"][0]["kind"], "other");
        report["verdict"].clone()
    };
    assert_eq!([verdict("new-references"), verdict("new-warnings")], ["pass", "fail"]);
}

#[test]
fn an_empty_log_is_clean_only_with_quiet_build() {
    let folder = tempfile::tempdir().unwrap();
    fs_err::write(folder.path().join("empty.log"), "").unwrap();
    fs_err::write(folder.path().join("quiet.yml"), "quiet-build: true").unwrap();
    let status =
        |options: &str| run(folder.path(), &format!("diff --base empty.log --head empty.log {options}")).status.code();
    assert_eq!([status(""), status("--config quiet.yml")], [Some(3), Some(0)]);
}

#[test]
fn bad_input_is_named_with_what_to_do() {
    for (arguments, expected) in [
        ("scan missing.log".to_owned(), "cannot read the log `missing.log`"),
        ("diff --base - --head -".to_owned(), "only one input"),
        (format!("{LOGS} --repo head.log"), "is not a folder"),
        (format!("{LOGS} --patch head.log"), "git diff -M"),
        (format!("{LOGS} --config head.log"), "cannot use the configuration `head.log`"),
    ] {
        let message = refusal(&example(&arguments));
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn a_configuration_works_however_it_was_saved() {
    let text = "\u{feff}ignore:\r\n  - target: \"*\"\r\n\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &utf16, b"# caf\xe9\nignore: [{target: '*'}]"] {
        assert_eq!(with_stdin(&format!("{LOGS} --config -"), saved).status.code(), Some(0));
    }
}

#[test]
fn a_patch_works_however_it_was_saved() {
    let patch = fs_err::read_to_string(project(EXAMPLE).join("change.patch")).unwrap();
    let report = |patch: &[u8]| json(&with_stdin(&format!("{LOGS} --repo tree --patch - --format json"), patch));
    let from_powershell = format!("\u{feff}{}", patch.replace('\n', "\r\n"));
    let utf16: Vec<_> = from_powershell.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let coloured: String = patch.lines().map(|line| format!("\x1b[1m{line}\x1b[m\n")).collect();
    for saved in [from_powershell.as_bytes(), &utf16, coloured.as_bytes()] {
        assert_eq!(report(saved), report(patch.as_bytes()));
    }
}

#[test]
fn hostile_yaml_is_refused() {
    let entry = format!("{{target: '{}'}}", "a".repeat(20));
    let multiplying = format!("ignore: [&a {entry}{}]", ",*a".repeat(20_000));
    let laughs =
        (1..40).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    for text in [format!("paths: {}", "[".repeat(5000)), laughs, multiplying, "#".repeat(100_000)] {
        assert!(refusal(&with_stdin(&format!("{LOGS} --config -"), text.as_bytes())).contains("configuration"));
    }
}

#[test]
fn a_log_with_millions_of_warnings_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs_err::write(folder.path().join("any.yml"), "patterns: [{name: any, regex: '(?<target>x)'}]").unwrap();
    fs_err::write(folder.path().join("build.log"), ("x".repeat(999) + "\n").repeat(2100)).unwrap();
    assert!(refusal(&run(folder.path(), "scan build.log --config any.yml")).contains("limit of 2 million"));
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_outside_the_checkout() {
    let folder = tempfile::tempdir().unwrap();
    let (outside, checkout) = (folder.path().join("secret.rst"), folder.path().join("checkout"));
    fs_err::write(&outside, "password :ref:`gone`\n").unwrap();
    fs_err::create_dir(&checkout).unwrap();
    std::os::unix::fs::symlink(&outside, checkout.join("link.rst")).unwrap();
    std::os::unix::fs::symlink(folder.path(), checkout.join("up")).unwrap();
    let files = [outside.to_str().unwrap(), "../secret.rst", "link.rst", "up/secret.rst"];
    let log = files.map(|file| format!("{file}:1: WARNING: undefined label: 'gone'\n")).concat();
    fs_err::write(folder.path().join("build.log"), log).unwrap();
    let printed = String::from_utf8(run(folder.path(), "scan build.log --repo checkout").stdout).unwrap();
    assert!(printed.contains("4 broken references") && !printed.contains("password"), "{printed}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&project(EXAMPLE)).args(LOGS.split(' ')).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[test]
fn help_has_examples_and_completions_name_the_commands() {
    for command in ["", "scan", "diff", "pr", "init", "completions"] {
        assert!(
            String::from_utf8_lossy(&example(&format!("{command} --help")).stdout).contains("Example"),
            "{command}"
        );
    }
    assert!(String::from_utf8_lossy(&example("completions bash").stdout).contains("--fail-on"));
}

#[test]
fn the_documented_configuration_is_valid() {
    let page = fs_err::read_to_string(project("docs/configuration.md")).unwrap();
    let yaml = page.split("```").nth(1).and_then(|block| block.strip_prefix("yaml")).unwrap();
    let log = with_stdin("scan head.log --config - --format json", yaml.as_bytes());
    assert!(json(&log)["notes"].to_string().contains("vendor-*"));
}

#[test]
fn only_the_absence_of_logs_selects_the_check_without_a_build() {
    let folder = tempfile::tempdir().unwrap();
    let patch = "diff --git a/README.md b/README.md\n--- a/README.md\n+++ b/README.md\n@@ -1 +1,2 @@\n # Kiln\n+[Go](gone.md)\n";
    fs_err::create_dir(folder.path().join("tree")).unwrap();
    for (name, text) in [("tree/README.md", "# Kiln\n[Go](gone.md)\n"), ("change.patch", patch), ("empty.log", "")] {
        fs_err::write(folder.path().join(name), text).unwrap();
    }
    let here = |arguments: &str| run(folder.path(), arguments);
    assert_eq!(json(&here("diff --patch change.patch --repo tree --format json"))["new"][0]["target"], "gone.md");
    assert_eq!(json(&here("scan --repo tree --format json"))["findings"][0]["target"], "gone.md");
    assert_eq!(here("diff --base empty.log --head empty.log --patch change.patch --repo tree").status.code(), Some(3));
    assert!(refusal(&here("diff --repo tree")).contains("both --patch and --repo"));
}
