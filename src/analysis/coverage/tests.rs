//! What follows when a build did not check everything.

use crate::analysis::model::finding::Verdict;
use crate::analysis::pipeline;
use crate::analysis::testing::{Case, mkdocs, sphinx};

const LOST: &str = "docs/b.rst:1: WARNING: undefined label: 'lost' [ref.ref]";
const USE: &str = "See :ref:`lost`.\n";
const DOXYGEN: &str = "Doxygen version used: 1.9.4\nParsing files\nfinished...\n";

/// A Sphinx build that read the given pages, from scratch or again.
fn reading(pages: &[&str], is_cached: bool, warnings: &[&str]) -> String {
    let (cache, added, changed) =
        if is_cached { ("loading pickled environment... done\n", 0, pages.len()) } else { ("", pages.len(), 0) };
    let steps = |verb| pages.iter().map(|page| format!("{verb}... [100%] {page}\n")).collect::<String>();
    let progress = format!(
        "8.2.3\n{cache}building [mo]: targets for 0 po files that are out of date\n\
         building [html]: targets for 1 source files that are out of date\n\
         updating environment: {added} added, {changed} changed, 0 removed\n{}{}",
        steps("reading sources"),
        steps("writing output")
    );
    sphinx(warnings).replace("8.2.3\n", &progress)
}

fn project(base: String, head: String) -> Case {
    Case::new(base, head).file("docs/conf.py", "nitpicky = True\n")
}

#[test]
fn a_log_without_the_warnings_that_it_counts_proves_nothing() {
    let without_standard_error = sphinx(&[]).replace("succeeded.", "succeeded, 3 warnings.");
    Case::new(sphinx(&[]), &without_standard_error).check_note("inconclusive", "2>&1");
    Case::new(&without_standard_error, sphinx(&[LOST])).check_note("inconclusive", "2>&1");
}

#[test]
fn a_cached_head_fixes_nothing_on_the_pages_that_it_skipped() {
    let case = project(reading(&["a", "b"], false, &[LOST]), reading(&["a"], true, &[]));
    let case = case.edit("docs/a.rst", "One\n", "Two\n").file("docs/b.rst", USE);
    case.check(&["pass"]);
    case.check_note("pass", "does not count as fixed");
    assert!(case.report().partial);
}

#[test]
fn a_cached_head_must_have_read_every_edited_page() {
    let skipping = |read: &[&str], path| {
        project(reading(&["a", "b"], false, &[]), reading(read, true, &[]))
            .file("docs/a.rst", "A\n")
            .edit(path, "One\n", "Two\n")
    };
    skipping(&["a"], "docs/b.rst").check_note("inconclusive", "did not read it again");
    skipping(&["b"], "docs/b.rst").check(&["pass"]);
    skipping(&["a"], "examples/b.rst").check(&["pass"]);
    skipping(&[], "README.rst").check(&["pass"]);
    let both_cached = project(reading(&[], true, &[]), reading(&[], true, &[]));
    both_cached.edit("docs/b.rst", "One\n", "Two\n").check_note("inconclusive", "did not read it again");
}

#[test]
fn a_cached_head_cannot_vouch_for_a_removed_target() {
    let case = project(reading(&["a", "b"], false, &[]), reading(&["a"], true, &[])).file("docs/b.rst", USE);
    let case = case.edit("docs/a.rst", ".. _lost:\n\nA\n=\n", "A\n=\n");
    case.check_note("inconclusive", "removes `lost`");
    case.without_its_diff().check_note("inconclusive", "diff is not shown");
}

#[test]
fn a_cache_of_unknown_extent_checked_no_page() {
    let gone = "Doc file 'b.md' contains a link 'gone.md', but the target is not found among documentation files.";
    let dirty = format!(
        "WARNING -  A 'dirty' build is being performed, this will likely lead to inaccurate navigation.\n{}",
        mkdocs(&[])
    );
    let site = |base: &str, head: &str| Case::new(base, head).file("docs/b.md", "[it](gone.md)\n");
    site(&dirty, &mkdocs(&[gone])).check(&["pass", "uncertain docs/b.md:1 gone.md"]);
    site(&mkdocs(&[gone]), &dirty).check(&["pass"]);
}

#[test]
fn the_change_may_have_written_all_of_a_file_whose_diff_is_not_shown() {
    let upgraded = Case::new(sphinx(&[]).replace("8.2.3", "8.2.2"), sphinx(&[LOST]));
    upgraded.clone().file("docs/b.rst", USE).check(&["pass", "uncertain docs/b.rst:1 lost"]);
    upgraded.edit("docs/b.rst", "See.\n", USE).without_its_diff().check(&["fail", "new docs/b.rst:1 lost"]);
}

#[test]
fn a_tool_may_go_missing_only_on_purpose() {
    let case = Case::new(format!("{DOXYGEN}{}", sphinx(&[])), DOXYGEN);
    let dropped = case.clone().edit("Makefile", "docs:\n\tdoxygen\n\tsphinx-build . out\n", "docs:\n\tdoxygen\n");
    case.check_note("inconclusive", "no run of `sphinx`");
    dropped.check_note("pass", "did not run `sphinx`");

    let verdict = |case: &Case, has_failed| {
        let mut evidence = case.evidence();
        (evidence.head[0].has_exit_status, evidence.head[0].failed) = (true, has_failed);
        pipeline::compare(&evidence, None).report.verdict
    };
    assert_eq!(verdict(&case, false), Verdict::Pass);
    assert_eq!(verdict(&dropped, true), Verdict::Inconclusive);
}

#[test]
fn a_target_that_left_another_project_is_uncertain_unless_the_change_has_a_hand_in_it() {
    let loading = "8.2.3\nloading intersphinx inventory 'clay' from https://clay.example/objects.inv ...\n";
    let [base, head] = [sphinx(&[]), sphinx(&[LOST])].map(|log| log.replace("8.2.3\n", loading));
    let case = Case::new(base, head).edit("docs/b.rst", USE, &format!("{USE}\nMore.\n"));
    case.check(&["pass", "uncertain docs/b.rst:1 lost"]);
    for blamed in [
        case.clone().edit("docs/conf.py", "\n", "intersphinx_disabled_reftypes = ['*']\n"),
        case.clone().edit("docs/conf.py", "ignored = ['lost']\n", "\n"),
        case.clone().file("docs/excluded.rst", ".. _lost:\n\nLost\n====\n"),
        case.without_patch(),
    ] {
        blamed.check(&["fail", "new docs/b.rst:1 lost"]);
    }
    Case::new(sphinx(&[]), sphinx(&[LOST])).file("docs/b.rst", USE).check(&["fail", "new docs/b.rst:1 lost"]);
}

#[test]
fn a_checkout_or_a_patch_from_another_folder_gets_a_note() {
    let same_logs = || Case::new(sphinx(&[LOST]), sphinx(&[LOST]));
    same_logs().file("b.rst", USE).check_note("pass", "the log has `docs/b.rst`, and the checkout `b.rst`");
    same_logs().file("kiln/docs/b.rst", USE).check_note("pass", "the checkout `kiln/docs/b.rst`");

    let evidence = same_logs().edit("b.rst", "See.\n", USE).evidence();
    let notes = pipeline::compare(&evidence, same_logs().file("docs/b.rst", USE).sources().as_ref()).report.notes;
    assert!(notes[0].contains("the patch has `b.rst`, and the checkout `docs/b.rst`"), "{notes:?}");
    assert!(
        same_logs()
            .file("docs/conf.py", "nitpicky = True\n")
            .edit("docs/b.rst", "See.\n", USE)
            .report()
            .notes
            .is_empty()
    );
}

#[test]
fn a_scan_says_that_an_inventory_was_out_of_reach() {
    let notes = |warnings: &[&str]| {
        let evidence = Case::new("", sphinx(warnings)).evidence();
        pipeline::scan(&evidence.head, None, &evidence.config, None, &evidence.hosting).notes.join(" ")
    };
    let down = "WARNING: failed to reach any of the inventories with the following issues:\n\
                intersphinx inventory 'https://clay.example/objects.inv' not fetchable due to <class 'OSError'>: down";
    assert!(notes(&[down, LOST]).contains("could not reach the inventory `https://clay.example/objects.inv`, so"));
    assert!(!notes(&[LOST]).contains("inventory"));
}

#[test]
fn a_new_translated_warning_that_may_be_a_broken_reference_does_not_pass() {
    let log = |warnings: &str| {
        format!("Sphinx v7.2.6 en cours d'exécution\nconstruction en cours [mo] : 0\n{warnings}build succeeded.\n")
    };
    let verdict = |base: &str, head: &str| Case::new(log(base), log(head)).report().verdict.as_str();
    let no_caption = "/w/a.rst:3: WARNING: le lien n'a pas de légende : cones\n";
    assert_eq!([verdict("", no_caption), verdict(no_caption, no_caption)], ["inconclusive", "pass"]);
    assert_eq!(verdict("", "/w/a.rst:3: WARNING: Title underline too short.\n"), "pass");
}

#[test]
fn a_clean_log_of_a_generator_passes_only_where_the_sources_show_its_addresses() {
    let log = "Start building sites …\n Cleaned │ 0\n";
    let case = |settings: &str| {
        let case = Case::new(log, log).file("hugo.toml", &format!("baseURL = '/'\n{settings}"));
        case.rename(("content/a.md", "# A\n"), ("content/b.md", "# A\n"))
    };
    let cases = [case(""), case("").without_sources(), case("[permalinks]\nposts = '/:year/'")];
    assert_eq!(cases.map(|case| case.report().verdict.as_str()), ["pass", "inconclusive", "inconclusive"]);
}

#[test]
fn a_base_that_stopped_at_the_same_link_proves_nothing_and_one_that_listed_all_does() {
    let stopped =
        "Incremental build: disabled.\nLiquid Exception: Could not find document 'a.md' in tag 'link'. in b.md\n";
    assert_eq!(Case::new(stopped, stopped).report().verdict.as_str(), "inconclusive");
    let listed =
        "vitepress v1.6.4\n(!) Found dead link /a in file b.md\nbuild error:\n[vitepress] 1 dead link(s) found.\n";
    let case = Case::new(listed, listed).file(".vitepress/config.js", "export default {}");
    let report = case.edit("b.md", "[a](/a)\n", "# B\n\n[a](/a)\n").report();
    assert_eq!((report.verdict.as_str(), report.unchanged), ("pass", 1));
}

#[test]
fn a_clean_log_proves_nothing_if_a_setting_keeps_the_warnings_out() {
    let with =
        |settings: &str| Case::new(DOXYGEN, DOXYGEN).file("Doxyfile", settings).edit("kiln.h", "// A\n", "// B\n");
    with("WARN_LOGFILE = out/warnings.txt\n").check_note("inconclusive", "Leave `WARN_LOGFILE` empty in `Doxyfile`");
    with("WARN_IF_DOC_ERROR = NO\r\n").check_note("inconclusive", "Set `WARN_IF_DOC_ERROR = YES`");
    for case in [
        with("WARN_LOGFILE =\nWARNINGS = YES\n"),
        with("WARNINGS = NO\nWARNINGS = YES\n"),
        with("WARN_LOGFILE = warnings.txt\n").file("Makefile", "docs:\n\tdoxygen; cat warnings.txt\n"),
        with("WARNINGS = NO\n").file("api/Doxyfile", "PROJECT_NAME = Kiln\n"),
    ] {
        case.check(&["pass"]);
    }

    let log = "[info] html generated at ./docs\n";
    let case = Case::new(log, log).file("typedoc.json", r#"{"validation": {"invalidLink": false}}"#);
    case.edit("kiln.ts", "// A\n", "// B\n").check_note("inconclusive", "Set `invalidLink` to `true`");
}
