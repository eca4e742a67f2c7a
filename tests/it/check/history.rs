//! Which commits are compared, in the states that a repository can be in.

use super::{Project, SETUP, new, notes, said};

const THEIR_MISTAKE: &str = "echo 'See :ref:`theirs`.' >docs/theirs.rst && git add -A && git commit -m theirs";

#[test]
fn a_submodule_is_built_as_each_side_has_it() {
    let project = Project::new();
    project.write("../parts/bricks.rst", &SETUP.replace("_wiring", "_bricks"));
    project.write("docs/walls.rst", "See :ref:`bricks`.\n");
    project.shell("cd ../parts && git init && git add -A && git commit -m start");
    project.shell("git submodule add ../parts docs/parts && git add -A && git commit -m parts && git branch -f main");
    project.write("docs/parts/bricks.rst", &SETUP.replace("_wiring", "_blocks"));
    assert_eq!(new(&project.check(1, &[])), ["docs/walls.rst:1 bricks -> blocks"]);
    project.shell("git submodule deinit --force docs/parts");
    assert!(said(&project.check(0, &[])).contains("lack the submodule `docs/parts`"));
}

#[test]
fn a_shallow_clone_works_or_says_what_to_fetch() {
    let mut project = Project::new();
    project.shell("git commit --allow-empty -m more && git switch main");
    project.shell("git clone --depth 1 --no-single-branch \"file://$PWD\" ../shallow");
    project.top.set_file_name("shallow");
    project.rename_label();
    project.check(1, &[]);
    project.shell("git switch topic");
    assert!(project.refusal(&[]).contains("git fetch --unshallow"));
}

#[test]
fn the_pushed_commit_is_judged_and_not_the_working_tree() {
    let project = Project::new();
    project.rename_label();
    project.shell("git commit -am rename && git switch main");
    project.check(0, &[]);
    assert_eq!(new(&project.check(1, &["--commit", "topic"])), ["docs/index.rst:4 wiring -> cabling"]);
    project.check_with(&[("PRE_COMMIT_TO_REF", "topic")], 1, &[]);
    assert!(project.refusal(&["--commit", "topic", "--fix"]).contains("switch to its branch"));
}

#[test]
fn what_a_merge_in_progress_brings_is_not_the_change() {
    let project = Project::new();
    project.shell(&format!("git commit --allow-empty -m ours && git switch main && {THEIR_MISTAKE}"));
    project.shell("git switch topic && git merge --no-commit main");
    project.check(0, &[]);
    project.rename_label();
    project.check(1, &[]);
}

#[test]
fn of_two_remotes_the_one_that_is_further_on_is_the_base() {
    let project = Project::new();
    project.shell(&format!("git update-ref refs/remotes/upstream/main main && {THEIR_MISTAKE}"));
    project.shell("git update-ref refs/remotes/origin/main topic");
    assert!(said(&project.check(0, &[])).contains("`origin/main`"));
    project.shell("git switch -C main");
    assert!(project.refusal(&[]).contains("name one of the two with --against"));
}

#[test]
fn files_outside_a_sparse_checkout_are_built_too() {
    let project = Project::new();
    project.write("docs/far/away.rst", "See :ref:`wiring`.\n");
    project.commit_to_main();
    project.shell("git sparse-checkout set --no-cone '/*' '!/docs/far'");
    project.rename_label();
    let output = project.check(1, &["--fix"]);
    assert_eq!(new(&output), ["docs/far/away.rst:1 wiring -> cabling"]);
    assert!(said(&output).contains("is untouched: it is not in the working tree"));
}

#[test]
fn an_edit_that_git_is_told_to_overlook_is_part_of_the_change() {
    let project = Project::new();
    project.shell("git update-index --assume-unchanged docs/setup.rst");
    project.rename_label();
    assert_eq!(new(&project.check(1, &[])), ["docs/index.rst:4 wiring -> cabling"]);
}

#[test]
fn odd_files_are_no_obstacle() {
    let project = Project::new();
    project.write("notes/a.txt", "a\n");
    project.write("swapped", "a file\n");
    project.commit_to_main();
    project.shell("mkfifo pipe; git init empty; ln -s nowhere dangling; touch 'new\nline'; touch \"$(printf 'caf\\351')\" || true");
    project.shell("mv notes moved && ln -s moved notes && rm swapped && mkdir swapped && touch swapped/b");
    project.rename_label();
    assert_eq!(new(&project.check(1, &[])), ["docs/index.rst:4 wiring -> cabling"]);
}

#[test]
fn a_changed_pin_gets_a_note() {
    let project = Project::new();
    project.write("docs/requirements.txt", "sphinx==9.0\n");
    assert!(notes(&project.check(0, &[])).contains("edits dependencies in `docs/requirements.txt`"));
}

/// Plain Markdown with no manifest, in which only the remote names the repository.
fn cloned_from(remote: &str) -> Project {
    let project = Project::new();
    project.shell(&format!("git rm -rq docs build.sh .github && git remote add origin {remote}"));
    project.write("docs/firing.md", "# Firing\n");
    project.commit_to_main();
    project.shell("git update-ref refs/remotes/origin/main main");
    project
}

fn link_to(project: &Project, path: &str) {
    project.write("README.md", &format!("Read [this](https://github.com/acme/kiln/blob/{path}).\n"));
}

#[test]
fn the_remote_says_which_urls_are_the_repositorys_own() {
    for remote in ["git@github.com:acme/kiln.git", "https://me:secret@github.com/acme/kiln"] {
        let project = cloned_from(remote);
        link_to(&project, "main/docs/firng.md");
        assert!(!format!("{:?}", project.check(1, &[])).contains("secret"));
        project.check(0, &["--fix"]);
        assert!(project.read("README.md").contains("https://github.com/acme/kiln/blob/main/docs/firing.md"));
    }
}

#[test]
fn a_forks_manifest_names_its_parent() {
    let project = cloned_from("git@github.com:me/kiln.git");
    link_to(&project, "main/docs/firng.md");
    project.check(0, &[]);
    project.write("package.json", r#"{"repository": "github:acme/kiln"}"#);
    project.check(1, &[]);
}

#[test]
fn a_url_counts_only_if_it_leads_to_the_base_branch() {
    let project = cloned_from("git@github.com:acme/kiln.git");
    link_to(&project, "master/docs/firng.md");
    project.check(1, &[]);
    project.shell("git update-ref refs/remotes/origin/master main");
    project.check(0, &[]);
    project.check(1, &["--against", "origin/master"]);
}

#[test]
fn a_url_may_name_what_the_base_branch_has_gained_since() {
    let project = cloned_from("git@github.com:acme/kiln.git");
    project.shell("git switch main && echo '# Cones' >docs/cones.md && git add -A && git commit -m cones");
    project.shell("git update-ref refs/remotes/origin/main main && git switch topic");
    for (path, status) in [("main/docs/cones.md#cones", 0), ("main/docs/cones.md#bricks", 1), ("main/bricks.md", 1)] {
        link_to(&project, path);
        project.check(status, &[]);
    }
}
