//! Logs that the real tools wrote before and after a change, each with the report that it should give.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::support::{diff_arguments, fixtures, json, run};

#[test]
fn each_gives_its_expected_report() {
    let mut wrong = String::new();
    for fixture in fixtures() {
        let report = outline(&json(&run(&fixture, &diff_arguments(&fixture))));
        let file = fixture.join("expected.txt");
        if std::env::var_os("UPDATE_FIXTURES").is_some() {
            fs_err::write(&file, &report).unwrap();
        }
        let expected = fs_err::read_to_string(&file).unwrap();
        if report != expected {
            write!(wrong, "\n{}\n--- expected\n{expected}--- found\n{report}", fixture.display()).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}\nIf that is right, run the tests with UPDATE_FIXTURES=1.");
}

#[test]
fn a_log_against_itself_has_nothing_new_or_fixed() {
    for fixture in fixtures() {
        let report = json(&run(&fixture, "diff --base head.log --head head.log --fail-on new-warnings --format json"));
        let is_empty = |list: &str| report[list].as_array().unwrap().is_empty();
        assert!(is_empty("new") && is_empty("fixed") && is_empty("uncertain"), "{}", fixture.display());
    }
}

#[test]
fn a_log_gives_the_same_report_however_it_was_saved() {
    type Save = fn(&str) -> Vec<u8>;
    fn each_line(text: &str, change: fn(&str) -> String) -> Vec<u8> {
        text.lines().map(change).collect::<String>().into()
    }
    let ways: [(&str, Save); 5] = [
        ("CRLF and a BOM", |text| [b"\xef\xbb\xbf".to_vec(), each_line(text, |line| format!("{line}\r\n"))].concat()),
        ("UTF-16", |text| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()),
        ("stray bytes", |text| [b"\xff\x00\xc3\n\n", text.as_bytes(), b"\n\x80\n\n"].concat()),
        ("colour", |text| each_line(text, |line| format!("\x1b[91m{line}\x1b[39;49;00m\n"))),
        ("timestamps", |text| {
            let stamp = |line: &str| if line.starts_with("20") { "" } else { "2026-01-02T03:04:05.0000000Z " };
            text.lines().flat_map(|line| [stamp(line), line, "\n"]).collect::<String>().into()
        }),
    ];
    let folder = tempfile::tempdir().unwrap();
    for fixture in fixtures() {
        let text = fs_err::read_to_string(fixture.join("head.log")).unwrap();
        let clean = scan(&fixture, "head.log");
        for (way, save) in ways {
            fs_err::write(folder.path().join("saved.log"), save(&text)).unwrap();
            assert_eq!(scan(folder.path(), "saved.log"), clean, "{}, with {way}", fixture.display());
        }
    }
}

fn scan(folder: &Path, log: &str) -> (Option<i32>, Value) {
    let output = run(folder, &format!("scan {log} --format json"));
    (output.status.code(), json(&output))
}

fn outline(report: &Value) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let place = |value: &Value| format!("{}:{}", text(&value["path"]), value["line"]).replace(":null", "");
    let mut lines = vec![format!("{}, {} unchanged", text(&report["verdict"]), report["unchanged"])];
    lines.extend(report["notes"].as_array().into_iter().flatten().map(|note| format!("note: {}", text(note))));
    for list in ["new", "uncertain", "fixed"] {
        for finding in report[list].as_array().into_iter().flatten() {
            let subject =
                finding["target"].as_str().map_or_else(|| format!("({})", text(&finding["message"])), String::from);
            lines.push(format!("{list}: {} {} {subject}", text(&finding["tool"]), place(finding)));
            let given = |key: &str| Some(&finding[key]).filter(|value| !value.is_null());
            lines.extend(given("cause").map(|cause| format!("  cause: {}", place(cause))));
            lines
                .extend(given("suggestion").map(|suggestion| format!("  suggestion: {}", text(&suggestion["target"]))));
            lines.extend(given("reason").map(|reason| format!("  reason: {}", text(reason))));
        }
    }
    lines.join("\n") + "\n"
}
