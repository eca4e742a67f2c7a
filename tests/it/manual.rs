//! Keeps the manual true: its examples, its workflows and its own links.
//!
//! An example is a `diff` block, and the `text` block after it is what xref-guard prints for that change.
//! `docs/releasing.md` describes the form. `UPDATE_MANUAL=1` rewrites the `text` blocks.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde_yaml::Value;
use tempfile::TempDir;

use crate::support::{command, json, project, run};

/// The files that an example's folder may hold, with the option that gives each to `diff`.
const EVIDENCE: [(&str, &str); 6] = [
    ("base.log", "--base"),
    ("head.log", "--head"),
    ("base-site", "--base-site"),
    ("head-site", "--head-site"),
    ("handbook", "--dependent"),
    ("tree/.github/xref-guard.yml", "--config"),
];

struct Block<'a> {
    language: &'a str,
    /// The words after the language.
    argument: &'a str,
    text: &'a str,
    span: Range<usize>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let fence = Regex::new(r"(?ms)^```(\w+) ?([^\n]*)\n(.*?)^```$").unwrap();
    let blocks = fence.captures_iter(page).map(|found| {
        let (_, [language, argument, text]) = found.extract();
        Block { language, argument, text, span: found.get(3).unwrap().range() }
    });
    blocks.collect()
}

fn pages() -> Vec<PathBuf> {
    let docs = fs_err::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([project("README.md"), project("CHANGELOG.md")]).collect()
}

fn git(folder: &Path, arguments: &str) -> Vec<u8> {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = git.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// Writes the files of one side. `left_out` marks the lines that only the other side has.
fn write_side(tree: &Path, diff: &str, left_out: char) {
    for file in format!("\n{diff}").split("\n@@ ").skip(1) {
        let (header, rows) = file.split_once(" @@\n").expect("a file starts with `@@ PATH @@`");
        let (old_path, new_path) = header.split_once(" -> ").unwrap_or((header, header));
        let path = tree.join(if left_out == '+' { old_path } else { new_path });
        let rows = rows.lines().filter(|row| !row.starts_with(left_out));
        let text: String = rows.map(|row| format!("{}\n", row.get(1..).unwrap_or_default())).collect();
        if !text.is_empty() {
            fs_err::create_dir_all(path.parent().unwrap()).unwrap();
            fs_err::write(path, text).unwrap();
        }
    }
}

/// Makes a folder with `tree` and `change.patch` from a block that shows its files whole.
fn folder_of(diff: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("tree");
    write_side(&tree, diff, '+');
    git(&tree, "init --quiet");
    git(&tree, "add --all");
    let base = String::from_utf8(git(&tree, "write-tree")).unwrap();
    git(&tree, "rm --quiet --force -r .");
    write_side(&tree, diff, '-');
    git(&tree, "add --all");
    let patch = git(&tree, &format!("diff --cached -M {}", base.trim()));
    fs_err::write(folder.path().join("change.patch"), patch).unwrap();
    folder
}

/// A block that names a folder shows only a part of the files, but it must show every line that the patch changes.
fn assert_shows_patch(diff: &str, folder: &Path) {
    let changed = |text: &str| -> Vec<String> {
        let rows = text.lines().filter(|row| row.starts_with(['+', '-']));
        rows.filter(|row| !row.starts_with("+++ ") && !row.starts_with("--- ")).map(str::to_owned).collect()
    };
    let patch = fs_err::read_to_string(folder.join("change.patch")).unwrap();
    assert_eq!(changed(diff), changed(&patch), "the block differs from the patch in {}", folder.display());
}

fn printed_in(folder: &Path) -> String {
    let mut diff = command(folder);
    diff.args(["diff", "--patch", "change.patch", "--repo", "tree"]);
    for (path, option) in EVIDENCE.into_iter().filter(|(path, _)| folder.join(path).exists()) {
        diff.args([option, path]);
    }
    let output = diff.output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn printed_for(diff: &Block<'_>) -> String {
    if diff.argument.is_empty() {
        return printed_in(folder_of(diff.text).path());
    }
    let folder = project(diff.argument);
    assert_shows_patch(diff.text, &folder);
    printed_in(&folder)
}

#[test]
fn each_example_shows_what_is_printed() {
    let mut stale = Vec::new();
    for path in pages() {
        let page = fs_err::read_to_string(&path).unwrap();
        let blocks = blocks(&page);
        let mut updated = page.clone();
        // From the end, so that a replacement moves no block that is still to come.
        for (index, diff) in blocks.iter().enumerate().rev().filter(|(_, block)| block.language == "diff") {
            let shown = blocks.get(index + 1).filter(|block| block.language == "text");
            let shown = shown.unwrap_or_else(|| panic!("{}: no `text` block follows:\n{}", path.display(), diff.text));
            let printed = printed_for(diff);
            if printed != shown.text {
                stale.push(format!("{} should show:\n{printed}", path.display()));
                updated.replace_range(shown.span.clone(), &printed);
            }
        }
        if updated != page && std::env::var_os("UPDATE_MANUAL").is_some() {
            fs_err::write(&path, updated).unwrap();
        }
    }
    assert!(stale.is_empty(), "UPDATE_MANUAL=1 rewrites these examples.\n\n{}", stale.join("\n"));
}

fn keys(mapping: &Value) -> BTreeSet<&str> {
    mapping.as_mapping().into_iter().flatten().map(|(key, _)| key.as_str().unwrap()).collect()
}

/// actionlint cannot know the action's inputs, or what they need.
#[test]
fn each_workflow_gives_the_action_known_inputs_and_the_permissions_that_they_need() {
    let action: Value = serde_yaml::from_str(include_str!("../../action.yml")).unwrap();
    let mut checked = 0;
    for path in pages() {
        let page = fs_err::read_to_string(&path).unwrap();
        for block in blocks(&page).iter().filter(|block| block.language == "yaml" && block.text.contains("\njobs:")) {
            let workflow: Value = serde_yaml::from_str(block.text).unwrap();
            for job in workflow["jobs"].as_mapping().unwrap().values() {
                let mut steps = job["steps"].as_sequence().unwrap().iter();
                let Some(step) = steps.find(|step| step["uses"] == "OWNER/xref-guard@v0") else { continue };
                let (inputs, permissions) = (keys(&step["with"]), keys(&job["permissions"]));
                let reads_actions = keys(&workflow["on"]).contains("workflow_run")
                    || ["workflow", "job", "artifact", "site-artifact"].iter().any(|input| inputs.contains(input));
                let for_build = match reads_actions {
                    true => "actions",
                    false if step["with"]["source"] == "none" => "contents",
                    false => "statuses",
                };
                let needed = BTreeSet::from(["contents", "pull-requests", for_build]);
                assert!(inputs.is_subset(&keys(&action["inputs"])), "an unknown input in:\n{}", block.text);
                assert!(needed.is_subset(&permissions), "{needed:?} are needed in:\n{}", block.text);
                checked += 1;
            }
        }
    }
    assert!(checked > 5, "the workflows were not found");
}

#[test]
fn the_manual_has_no_broken_link() {
    let copy = tempfile::tempdir().unwrap();
    fs_err::create_dir(copy.path().join("docs")).unwrap();
    for path in pages() {
        fs_err::copy(&path, copy.path().join(path.strip_prefix(project("")).unwrap())).unwrap();
    }
    // Only the pages are copied, since the examples and the fixtures are broken on purpose.
    let scan = json(&run(copy.path(), "scan --repo . --format json"));
    let is_outside_copy = |finding: &&serde_json::Value| {
        let holder = Path::new(finding["path"].as_str().unwrap());
        project("").join(holder).with_file_name(".").join(finding["target"].as_str().unwrap()).exists()
    };
    let broken: Vec<_> = scan["findings"].as_array().unwrap().iter().filter(|it| !is_outside_copy(it)).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}
