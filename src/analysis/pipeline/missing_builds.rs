//! Tests of the verdict where the base has no build, or neither side has one.

use super::compare;
use super::evidence::{Evidence, Mode};
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::Report;
use crate::analysis::testing::{Case, outline, sphinx};

const OLD: &str = "docs/b.rst:1: WARNING: undefined label: 'lost' [ref.ref]";
const USE: &str = "See :ref:`lost`.\n";
const PAGE: &str = "Title\n=====\n\n.. toctree::\n\n   b\n\nSome words.\n";

fn without_baseline(case: &Case, config: &str) -> Report {
    let config = Config::parse(config.as_bytes()).unwrap();
    let evidence = Evidence { mode: Mode::NoBaseline, base: Vec::new(), config, ..case.evidence() };
    compare(&evidence, case.sources().as_ref()).report
}

fn verdict(case: &Case) -> &'static str {
    without_baseline(case, "").verdict.as_str()
}

fn with_old_breakage() -> Case {
    Case::new("", sphinx(&[OLD])).file("docs/b.rst", USE)
}

#[test]
fn without_a_baseline_a_clean_head_passes_whatever_the_change_is() {
    assert_eq!(verdict(&Case::new("", sphinx(&[])).edit("docs/conf.py", "a = 1\n", "a = 2\n")), "pass");
}

#[test]
fn old_breakage_is_unchanged_where_the_change_can_remove_no_target() {
    for case in [
        with_old_breakage().edit("docs/a.rst", PAGE, &PAGE.replace("Some words.", "Other words.\n\n.. note:: More.")),
        with_old_breakage().add("docs/new.rst", PAGE),
        with_old_breakage().add(".github/workflows/docs.yml", "on: push\n"),
        Case::new("", sphinx(&[OLD])).edit("docs/b.rst", USE, "Do see :ref:`lost` too.\n"),
    ] {
        let report = without_baseline(&case, "");
        assert_eq!((outline(&report), report.unchanged), (vec!["pass".to_owned()], 1), "{case:?}");
    }
    let code = with_old_breakage().edit("kiln.py", "a = 1\n", "a = 2\n");
    assert_eq!(outline(&without_baseline(&code, "paths: ['docs/**']")), ["pass"]);
}

#[test]
fn old_breakage_is_in_doubt_where_the_change_is_more_than_prose() {
    let edit = |old, new| with_old_breakage().edit("docs/a.rst", PAGE, &PAGE.replace(old, new));
    for case in [
        edit("Title", "Other"),
        edit("   b\n", "   c\n"),
        edit("Some words.", ".. currentmodule:: kiln"),
        edit("Some", "More").without_its_diff(),
        with_old_breakage().edit("kiln.py", "a = 1\n", "a = 2\n"),
        with_old_breakage().edit("docs/requirements.txt", "clay\n", "glaze\n"),
        with_old_breakage().edit(".github/workflows/docs.yml", "on: push\n", "on: [push]\n"),
        with_old_breakage().delete("docs/a.rst", PAGE),
        Case::new("", sphinx(&[OLD])).edit("docs/b.rst", "See ``lost``.\n", USE),
    ] {
        assert_eq!(outline(&without_baseline(&case, "")), ["inconclusive", "uncertain docs/b.rst:1 lost"], "{case:?}");
    }
}

#[test]
fn without_a_baseline_what_the_change_wrote_or_caused_is_new() {
    assert_eq!(verdict(&Case::new("", sphinx(&[OLD])).edit("docs/b.rst", "See.\n", USE)), "fail");
    assert_eq!(verdict(&with_old_breakage().edit("docs/a.rst", &format!(".. _lost:\n\n{PAGE}"), PAGE)), "fail");
}

#[test]
fn without_a_baseline_a_removal_is_not_blamed_for_a_reference_that_only_shares_its_last_word() {
    let verdict_on = |target: &str| {
        let warning = format!("docs/b.rst:1: WARNING: py:func reference target not found: {target} [ref.func]");
        let case = Case::new("", sphinx(&[&warning])).file("docs/b.rst", &format!("Call :func:`{target}`.\n"));
        verdict(&case.edit("kiln/door.py", "def close():\n    pass\n", "\n"))
    };
    assert_eq!([verdict_on("kiln.door.close"), verdict_on("jars.lid.close")], ["fail", "inconclusive"]);
}

#[test]
fn a_line_that_moves_to_another_file_is_not_blamed_and_not_excused() {
    let case = Case::new("", sphinx(&[OLD])).edit("docs/a.rst", &format!("Words.\n{USE}"), "Words.\n");
    assert_eq!(verdict(&case.edit("docs/b.rst", "See.\n", USE)), "inconclusive");
}

#[test]
fn with_no_build_a_change_to_docs_that_must_be_built_does_not_pass() {
    let verdict = |(configuration, settings): (&str, &str), path: &str| {
        let case = Case::default().file(configuration, settings).edit(path, "One\n", "Two\n");
        let evidence = Evidence { mode: Mode::NoBuild, base: Vec::new(), head: Vec::new(), ..case.evidence() };
        compare(&evidence, case.sources().as_ref()).report.verdict.as_str()
    };
    let (mkdocs, hugo) = (("mkdocs.yml", "site_name: Kiln\ndocs_dir: manual\n"), ("hugo.toml", "title = 'Kiln'\n"));
    assert_eq!([verdict(mkdocs, "manual/a.md"), verdict(hugo, "content/a.md")], ["inconclusive"; 2]);
    assert_eq!([verdict(mkdocs, "notes/a.md"), verdict(hugo, "README.md")], ["pass"; 2]);
    assert_eq!(verdict(("Cargo.toml", "[package]\n"), "docs/a.md"), "pass");
}
