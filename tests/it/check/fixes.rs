//! `--fix` changes the bytes of its fixes and nothing else, and leaves each file either fixed or untouched.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use super::{INDEX, Project, new, said};

#[test]
fn a_plain_mv_is_a_rename_that_fix_follows() {
    let project = Project::new();
    project.shell("mv docs/setup.rst docs/install.rst");
    assert_eq!(new(&project.check(1, &[])), ["docs/index.rst:4 setup -> install"]);
    project.check(0, &["--fix"]);
    assert_eq!(project.shell("cat docs/index.rst"), INDEX.replace("setup", "install"));
}

#[test]
fn fix_leaves_the_check_red_for_what_it_cannot_fix() {
    let project = Project::new();
    project.rename_label();
    project.write("docs/new.rst", "See :ref:`nowhere`.\n");
    assert_eq!(new(&project.check(1, &["--fix"])), ["docs/new.rst:1 nowhere -> null"]);
}

#[test]
fn fixing_goes_on_where_a_fix_lets_the_build_get_further() {
    let project = Project::new();
    // Like a tool that resolves labels only once it has found every page.
    let pages_first = "sh build.sh >log 2>&1; if grep -q ref.doc log; then grep -v wiring log; else cat log; fi";
    project.rename_label();
    project.shell("git mv docs/setup.rst docs/start.rst");
    let output = project.check(0, &["--fix", "--", pages_first]);
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("fixed 1 reference").count(), 2, "{output:?}");
    assert!(project.shell("cat docs/index.rst").contains(":ref:`cabling` in :doc:`start`"));
}

#[test]
fn a_file_keeps_its_mode_its_attributes_and_its_encoding() {
    let project = Project::new();
    let page = project.top.join("docs/latin.rst");
    fs_err::write(&page, b"Caf\xe9\r\n\r\nSee :ref:`wiring`, \xe9h").unwrap();
    fs_err::set_permissions(&page, PermissionsExt::from_mode(0o750)).unwrap();
    let has_attributes = xattr::set(&page, "user.tag", b"red").is_ok();
    project.commit_to_main();
    project.rename_label();
    let output = project.check_with(&[("LC_ALL", "C")], 0, &["--fix"]);
    assert!(said(&output).contains("docs/latin.rst:3: changed `wiring` to `cabling`"), "{output:?}");
    assert_eq!(fs_err::read(&page).unwrap(), b"Caf\xe9\r\n\r\nSee :ref:`cabling`, \xe9h");
    assert_eq!(page.metadata().unwrap().mode() & 0o777, 0o750);
    assert!(!has_attributes || xattr::get(&page, "user.tag").unwrap().is_some());
}

#[test]
fn what_a_git_filter_hides_stays_in_the_file() {
    let project = Project::new();
    project.write(".gitattributes", "*.rst filter=strip\n");
    project.write("docs/index.rst", &format!("{INDEX}\nOUTPUT of a long run\n"));
    project.shell("git config filter.strip.clean 'sed /OUTPUT/d' && git config filter.strip.smudge cat");
    project.commit_to_main();
    project.rename_label();
    project.check(0, &["--fix"]);
    assert_eq!(project.read("docs/index.rst"), INDEX.replace("wiring", "cabling") + "\nOUTPUT of a long run\n");
}

#[test]
fn a_file_that_cannot_be_written_is_named_and_the_others_are_fixed() {
    let project = Project::new();
    project.write("docs/frozen.rst", "See :ref:`wiring`.\n");
    project.shell("chmod 444 docs/frozen.rst");
    project.rename_label();
    let output = project.check(1, &["--fix"]);
    assert!(said(&output).contains("`docs/frozen.rst` is untouched: it is read-only"), "{output:?}");
    assert_eq!(project.read("docs/frozen.rst"), "See :ref:`wiring`.\n");
    assert!(project.read("docs/index.rst").contains("cabling"));
}

#[test]
fn a_write_that_fails_halfway_leaves_the_file_whole() {
    let project = Project::new();
    // The page fills the limit below exactly, so it can be copied, and its fix is one byte too long.
    let page = format!("{:.<32768}", "See :ref:`wiring`.\n");
    project.write("docs/long.rst", &page);
    project.commit_to_main();
    project.rename_label();
    let mut limited = project.isolated(Command::new("sh"));
    limited.args(["-c", "ulimit -f 64; exec \"$0\" check --fix", env!("CARGO_BIN_EXE_xref-guard")]);
    let output = limited.current_dir(&project.top).output().unwrap();
    assert!(said(&output).contains("`docs/long.rst` is untouched: the new text cannot be written"), "{output:?}");
    assert_eq!(project.read("docs/long.rst"), page);
    assert_eq!(project.shell("git ls-files --others"), "");
}

#[test]
fn an_edit_made_during_the_build_is_kept() {
    let project = Project::new();
    project.rename_label();
    let edits = "sh build.sh; git diff --quiet main || printf 'Read :ref:`wiring` now.\\n' >$HOME/kiln/docs/index.rst";
    let output = project.check(1, &["--fix", "--", edits]);
    assert!(said(&output).contains("is untouched: it has changed since it was checked"), "{output:?}");
    assert_eq!(project.read("docs/index.rst"), "Read :ref:`wiring` now.\n");
}

#[test]
fn a_table_stays_a_table() {
    let project = Project::new();
    let table = |cell: &str| format!("+-----------------+\n| {cell:16}|\n+-----------------+\n");
    project.write("docs/roomy.rst", &table(":ref:`wiring`"));
    project.write("docs/tight.rst", &table("As :ref:`wiring`"));
    project.commit_to_main();
    project.rename_label();
    assert_eq!(new(&project.check(1, &["--fix"])), ["docs/tight.rst:2 wiring -> cabling"]);
    assert_eq!(project.read("docs/roomy.rst"), table(":ref:`cabling`"));
}
