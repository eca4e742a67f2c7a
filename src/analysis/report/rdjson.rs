//! reviewdog's diagnostic format: <https://github.com/reviewdog/reviewdog/tree/master/proto/rdf>.

use serde_json::{Value, json};

use super::diagnostic::{self, Diagnostic, Level};
use super::escape;
use crate::analysis::model::finding::Report;

pub(super) fn report(report: &Report) -> String {
    // reviewdog posts a message as Markdown.
    let diagnostics: Vec<_> = diagnostic::list(report, escape::code, escape::note).iter().map(entry).collect();
    format!("{:#}\n", json!({ "source": { "name": "xref-guard" }, "diagnostics": diagnostics }))
}

fn entry(diagnostic: &Diagnostic) -> Value {
    let severity = match diagnostic.level {
        Level::Error => "ERROR",
        Level::Warning => "WARNING",
        Level::Notice => "INFO",
    };
    let mut entry =
        json!({ "message": diagnostic.message, "severity": severity, "code": { "value": diagnostic.rule } });
    // The format requires a location, so the repository's root stands in.
    entry["location"] = json!({ "path": diagnostic.path.unwrap_or(".") });
    if let Some(line) = diagnostic.line {
        if let Some((replaced, text)) = diagnostic.fix() {
            entry["suggestions"] = json!([{ "range": range(line, Some(replaced)), "text": text }]);
        }
        entry["location"]["range"] = range(line, diagnostic.written());
    }
    entry
}

/// Columns count bytes, from 1, and the end is exclusive.
fn range(line: u32, written: Option<(&str, &str)>) -> Value {
    let Some((before, target)) = written else { return json!({ "start": { "line": line } }) };
    let start = before.len() + 1;
    json!({ "start": { "line": line, "column": start }, "end": { "line": line, "column": start + target.len() } })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::report::samples;

    fn first(found: &Report) -> Value {
        serde_json::from_str::<Value>(&report(found)).unwrap()["diagnostics"][0].take()
    }

    #[test]
    fn a_suggestion_replaces_the_bytes_of_the_target() {
        let diagnostic = first(&samples::report(samples::misspelt("a.rst", "\né old\n", "old", "new")));
        let range = json!({ "start": { "line": 2, "column": 4 }, "end": { "line": 2, "column": 7 } });
        assert_eq!(diagnostic["location"], json!({ "path": "a.rst", "range": range }));
        assert_eq!(diagnostic["suggestions"], json!([{ "range": range, "text": "new" }]));
    }

    #[test]
    fn an_inconclusive_report_is_an_error() {
        let diagnostic = first(&samples::inconclusive());
        assert_eq!(diagnostic["severity"], "ERROR");
        assert!(diagnostic["message"].as_str().unwrap().ends_with("The build died. Repair it."));
    }
}
