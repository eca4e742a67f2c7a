use super::*;
use crate::analysis::model::run::Scope;
use crate::analysis::tool::testing::{identities, read, references, runs};

const START: &str = "Running Sphinx v8.2.3\nbuilding [mo]: targets for 0 po files that are out of date\n";
const MISS: &str = "/w/a.rst:4: WARNING: undefined label: 'a' [ref.ref]\n";
const END: &str = "build succeeded, 1 warning.\n";

fn endings(parts: &[&str]) -> Vec<Ending> {
    runs(&TOOL, &parts.concat()).into_iter().map(|run| run.ending).collect()
}

#[test]
fn a_log_that_lacks_counted_warnings_is_not_complete() {
    assert_eq!(endings(&[START, END]), [Ending::with_count(1, 0)]);
    assert_eq!(endings(&["WARNING: Running pip as the 'root' user\n", START, END]), [Ending::with_count(1, 0)]);
    let french = "Sphinx v8.2.3 en cours d'exécution\nconstruction en cours [mo] : 0\nconstruction [latex] : tous
La compilation a réussi, 2 avertissements.\n\nLes fichiers LaTeX se trouvent dans _build.";
    assert_eq!(endings(&[french]), [Ending::with_count(2, 0)]);
    assert_eq!(endings(&["[INFO] ", &french.replace('\n', "\n[INFO] ")]), [Ending::with_count(2, 0)]);
}

#[test]
fn a_whole_log_is_complete_whatever_the_order_of_its_streams() {
    assert_eq!(endings(&[START, END, MISS]), [Ending::Complete]);
    assert_eq!(endings(&["WARNING: html_static_path entry 'a' does not exist\n", START, END]), [Ending::Complete]);
    assert_eq!(endings(&[MISS, MISS, START, END, START, END]), [Ending::Complete, Ending::Complete]);
    let once = "WARNING: Domain 'a::b' has not implemented a `resolve_any_xref` method [myst.domains]\n";
    assert_eq!(endings(&[START, once, "build succeeded, 40 warnings."]), [Ending::Complete]);
}

#[test]
fn warnings_printed_again_after_the_end_are_not_more_places() {
    let other = "/w/b.rst:1: WARNING: undefined label: 'b'\n";
    let run = read(&TOOL, &[START, MISS, END, MISS, END, other].concat()).unwrap();
    assert_eq!((identities(&run), &run.ending), (vec!["a", "b"], &Ending::Complete));
}

#[test]
fn builders_that_run_at_once_are_one_run_with_each_place_once() {
    let (html, doctest) = ("building [html]: 4 files\n", "building [doctest]: 4 files\n");
    let log = [START, START, doctest, html, MISS, "copying static files... ", END, MISS, END];
    let run = read(&TOOL, &log.concat()).unwrap();
    assert_eq!((identities(&run), &run.ending, run.only_reads), (vec!["a"], &Ending::Complete, false));
    assert_eq!(endings(&log[..8]), [Ending::CutShort]);
    let cached = [START, START, "loading pickled environment... done\n", MISS, END, MISS, END];
    assert!(matches!(read(&TOOL, &cached.concat()).unwrap().scope, Scope::Unknown));
}

#[test]
fn a_crash_is_quoted_by_its_exception() {
    for (report, reason) in [
        (
            "Exception occurred:\n  File \"a.py\", line 1\nKeyError: 'a'\nThe full traceback has been saved in x",
            "KeyError: 'a'",
        ),
        (
            "Configuration error:\nThere is a programmable error:\n\nTraceback:\nNameError: name 'a'",
            "NameError: name 'a'",
        ),
        ("Theme error:\nno theme named 'a' found\nmake: stopping", "Theme error: no theme named 'a' found"),
        ("kiln-cone error:\nCone 6 has no chart", "kiln-cone error: Cone 6 has no chart"),
        ("Versions\nLast Messages\n    building [mo]: 0\nTraceback\n    a.errors.Odd: b\n", "a.errors.Odd: b"),
    ] {
        assert_eq!(endings(&[START, report]), [Ending::Died(reason.to_owned())]);
    }
}

#[test]
fn a_file_that_a_page_lacks_stops_the_run_and_one_that_the_configuration_lacks_kills_it() {
    let reading =
        "building [html]: 1 file\nupdating environment: 1 added, 0 changed, 0 removed\nreading sources... [100%] a\n";
    let report = "Exception occurred:\nFileNotFoundError: [Errno 2] No such file or directory: '/w/api.yml'";
    assert_eq!(references(&TOOL, &[START, reading, report].concat()), ["? /w/api.yml"]);
    assert_eq!(endings(&[START, reading, report]), [Ending::Stopped]);
    assert!(matches!(endings(&[START, report])[..], [Ending::Died(_)]));
}

#[test]
fn a_warning_that_is_treated_as_an_error_stops_the_run() {
    for (report, place) in [
        ("Warning, treated as error:\n/w/a.rst:4:undefined label: 'a'", "/w/a.rst:4 a"),
        ("Warning, treated as error:\nautodoc: failed to import module 'a'; raised:\nNo module named 'a'", "? a"),
        (
            "Warning, treated as error!\n  sphinx.errors.SphinxWarning: <ref to=\"a\">a</ref>:undefined label: 'a'",
            "? a",
        ),
    ] {
        assert_eq!(references(&TOOL, &[START, report].concat()), [place]);
        assert_eq!(endings(&[START, report]), [Ending::Stopped]);
    }
}

#[test]
fn a_failed_import_is_a_reference_only_if_the_named_object_is_what_is_missing() {
    let log = |exception| format!("WARNING: autodoc: failed to import 'fire' from module 'kiln'; raised:\n{exception}");
    assert_eq!(references(&TOOL, &log("AttributeError: module 'kiln' has no attribute 'fire'")), ["? kiln.fire"]);
    assert_eq!(references(&TOOL, &log("AttributeError: fire")), ["? kiln.fire"]);
    assert!(references(&TOOL, &log("AttributeError: float")).is_empty());
    assert!(references(&TOOL, &log("ModuleNotFoundError: No module named 'numpy'")).is_empty());
}

#[test]
fn a_named_footnote_is_one_place() {
    let log = "a.rst:3: ERROR: Too many autonumbered footnote references: only 0 corresponding footnotes available.
a.rst:3: ERROR: Unknown target name: \"x\".";
    assert_eq!(references(&TOOL, log), ["a.rst:3 x"]);
}

#[test]
fn another_programs_missing_file_is_no_run() {
    assert!(read(&TOOL, "ERROR: File not found: 'requirements.in'").is_none());
}
