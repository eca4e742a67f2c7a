//! SARIF 2.1.0, within what GitHub code scanning reads.
//!
//! Fixed findings are only counted: a reader that ignores `baselineState` would open an alert for each.

use serde_json::{Value, json};

use super::diagnostic::{self, Diagnostic, Level};
use super::escape;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::text::quote;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Each rule's id, title and help.
const RULES: [(&str, &str, &str); 3] = [
    (
        "broken-reference",
        "Broken cross-reference",
        "This reference does not lead to its target. Correct the reference, or restore the target.",
    ),
    ("other", "New docs warning", "The docs build prints this warning for the change and not for its base."),
    (
        "inconclusive",
        "Cross-references not checked",
        "The change could not be checked. The message says why and what to do.",
    ),
];

pub(super) fn report(report: &Report) -> String {
    let rules = RULES.map(|(id, title, help)| {
        json!({
            "id": id,
            "shortDescription": { "text": title },
            "fullDescription": { "text": help },
            "help": { "text": help },
        })
    });
    let notes: Vec<_> = report.notes.iter().map(|note| json!({ "level": "note", "message": message(note) })).collect();
    let results: Vec<_> = diagnostic::list(report, quote, str::to_owned).iter().map(result).collect();
    let run = json!({
        "tool": { "driver": { "name": "xref-guard", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{
            "executionSuccessful": report.verdict != Verdict::Inconclusive,
            "toolExecutionNotifications": notes,
        }],
        "columnKind": "utf16CodeUnits",
        "results": results,
        "properties": {
            "verdict": report.verdict.as_str(),
            "fixed": report.fixed.iter().filter(|finding| finding.is_reference()).count(),
            "unchanged": report.unchanged,
        },
    });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn result(diagnostic: &Diagnostic) -> Value {
    let level = match diagnostic.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "note",
    };
    // Code scanning refuses a result without a location, so the repository's root stands in.
    let artifact = json!({ "uri": escape::url_path(diagnostic.path.unwrap_or(".")), "uriBaseId": "%SRCROOT%" });
    let line = diagnostic.line.unwrap_or(1);
    let fingerprint = diagnostic.finding.map_or(diagnostic.rule, |finding| &finding.fingerprint);
    let mut result = json!({
        "ruleId": diagnostic.rule,
        "level": level,
        "message": message(&diagnostic.message),
        "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": region(line, diagnostic.written()) } }],
        "partialFingerprints": { "xrefGuard/v1": fingerprint },
        "baselineState": "new",
    });
    if let Some((replaced, text)) = diagnostic.fix() {
        let replacement = json!({ "deletedRegion": region(line, Some(replaced)), "insertedContent": { "text": text } });
        result["fixes"] =
            json!([{ "artifactChanges": [{ "artifactLocation": artifact, "replacements": [replacement] }] }]);
    }
    result
}

fn region(line: u32, written: Option<(&str, &str)>) -> Value {
    let Some((before, target)) = written else { return json!({ "startLine": line }) };
    let start = before.trim_start_matches('\u{feff}').encode_utf16().count() + 1;
    json!({ "startLine": line, "startColumn": start, "endColumn": start + target.encode_utf16().count() })
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = escape::terminal(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::model::finding::Finding;
    use crate::analysis::report::samples::{self, broken};

    fn run(found: &Report) -> Value {
        serde_json::from_str::<Value>(&report(found)).unwrap()["runs"][0].take()
    }

    #[test]
    fn a_result_has_its_place_fingerprint_and_fix() {
        let run = run(&samples::report(samples::misspelt("a b.rst", "\u{feff}é🙂 old\n", "old", "new")));
        let result = &run["results"][0];
        let location = &result["locations"][0]["physicalLocation"];
        assert_eq!(location["artifactLocation"]["uri"], "a%20b.rst");
        assert_eq!(location["region"], json!({ "startLine": 1, "startColumn": 5, "endColumn": 8 }));
        assert_eq!(result["partialFingerprints"]["xrefGuard/v1"], "00000001");
        assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], "new");
    }

    #[test]
    fn only_what_the_gate_counts_is_an_error_and_nothing_fixed_is_a_result() {
        let mut found = samples::report(vec![Finding { target: None, ..broken("", "a", 1) }, broken("x", "a", 2)]);
        found.uncertain.push(broken("y", "a", 3));
        found.fixed.push(broken("z", "a", 4));
        let run = run(&found);
        let levels: Vec<_> = run["results"].as_array().unwrap().iter().map(|result| &result["level"]).collect();
        assert_eq!(levels, ["error", "warning", "note"]);
        assert_eq!(run["properties"]["fixed"], 1);
    }

    #[test]
    fn an_inconclusive_report_is_a_failed_run_with_an_error() {
        let run = run(&samples::inconclusive());
        assert_eq!(run["invocations"][0]["executionSuccessful"], false);
        assert_eq!(run["results"][0]["level"], "error");
    }

    #[test]
    fn a_message_holds_no_link_or_placeholder() {
        assert_eq!(message(r"\[a](b) {0}")["text"], r"\\\[a\](b) {{0}}");
    }
}
