//! A kept build saves time, and never changes the verdict.

use super::{Project, new};
use crate::support::json;

#[test]
fn the_base_is_the_merge_base_and_is_built_once_for_each_command() {
    let project = Project::new();
    project.shell("git switch main && git rm docs/index.rst && git commit -m repair && git switch topic");
    for (arguments, builds) in [(&[][..], 2), (&[], 3), (&["--rebuild"], 5), (&["--", "sh", "./build.sh"], 7)] {
        project.check(0, arguments);
        assert_eq!(project.builds(), builds);
    }
}

#[test]
fn a_build_that_fails_is_inconclusive_and_is_not_kept() {
    let project = Project::new();
    let build = ["--", "cat $HOME/package && sh build.sh"];
    let notes = json(&project.check(3, &build))["notes"].to_string();
    assert!(notes.contains("exited with 1, after `cat: ") && notes.contains("build.log"), "{notes}");
    project.shell("touch $HOME/package");
    project.check(0, &build);
}

#[test]
fn a_base_is_built_again_in_another_environment() {
    let project = Project::new();
    project.write(".gitignore", "node_modules/\n");
    project.check(0, &[]);
    project.check_with(&[("SHLVL", "7")], 0, &[]);
    assert_eq!(project.builds(), 3);
    project.check_with(&[("FLAVOUR", "plain")], 0, &[]);
    project.write("../bin/new-tool", "");
    project.check(0, &[]);
    project.write("node_modules/new/main.js", "");
    project.check(0, &[]);
    assert_eq!(project.builds(), 9);
}

#[test]
fn a_base_is_built_again_when_a_module_that_it_imported_has_changed() {
    let project = Project::new();
    project.write("../site/clay/__init__.py", "");
    let site = project.shell("printf %s $HOME/site");
    let check = || project.check_with(&[("PYTHONPATH", &site)], 0, &["--", "python3 -c 'import clay'; sh build.sh"]);
    check();
    check();
    assert_eq!(project.builds(), 3);
    project.write("../site/clay/__init__.py", "version = 2\n");
    check();
    assert_eq!(project.builds(), 5);
}

#[test]
fn a_change_that_no_stamp_covers_alters_no_verdict() {
    let project = Project::new();
    // As where a label comes from another site, which stops answering and then answers again.
    let build = ["--", "cat $HOME/labels >docs/others.rst; sh build.sh"];
    project.write("../labels", ".. _vanished:\n");
    project.check(0, &build);
    project.write("../labels", "");
    project.check(0, &build);
    project.write("../labels", ".. _vanished:\n");
    assert_eq!(json(&project.check(0, &build))["fixed"].as_array().unwrap().len(), 0);
}

#[test]
fn fix_straight_after_a_check_builds_only_the_fixed_files() {
    let project = Project::new();
    project.rename_label();
    project.write("docs/new.rst", "See :ref:`nowhere`.\n");
    project.check(1, &[]);
    assert_eq!(new(&project.check(1, &["--fix"])), ["docs/new.rst:1 nowhere -> null"]);
    assert_eq!(project.builds(), 3);
}

#[test]
fn a_second_check_during_the_first_has_a_log_of_its_own() {
    let project = Project::new();
    project.rename_label();
    let program = env!("CARGO_BIN_EXE_xref-guard");
    let second = format!("cd $HOME/kiln && {program} check -- 'echo Running Sphinx v8.2.3; echo build succeeded.'");
    project.check(1, &["--", &format!("sh build.sh; ({second}) >/dev/null 2>&1")]);
}
