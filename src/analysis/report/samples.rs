//! Reports for the tests of the formats and of the review.

use super::context::RenderContext;
use crate::analysis::model::finding::{Cause, Finding, Report, Suggestion, Verdict};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::repo::SourceFile;

pub(crate) fn context() -> RenderContext {
    RenderContext {
        repository_url: Some("https://github.example/o/r".into()),
        head: "aaaaaaa1".into(),
        merge_base: Some("bbbbbbb2".into()),
        run_url: Some("https://github.example/o/r/actions/runs/1".into()),
        ..RenderContext::default()
    }
}

pub(crate) fn report(new: Vec<Finding<Head>>) -> Report {
    let verdict = if new.iter().any(Finding::is_reference) { Verdict::Fail } else { Verdict::Pass };
    Report { new, notes: Vec::new(), ..Report::without_findings(verdict, "") }
}

pub(crate) fn inconclusive() -> Report {
    Report::without_findings(Verdict::Inconclusive, "The build died. Repair it.")
}

pub(crate) fn broken<V>(target: &str, path: &str, line: u32) -> Finding<V> {
    Finding {
        tool: "sphinx".into(),
        target: Some(target.into()),
        noun: "label",
        repository: None,
        path: Some(path.into()),
        line: Some(Line::new(line)),
        message: format!("undefined label: '{target}'"),
        excerpt: None,
        cause: None,
        suggestion: None,
        moved_from: None,
        keep_alive: None,
        reason: None,
        fingerprint: format!("{line:08x}"),
    }
}

/// A reference whose label stood on line 3 of `install.rst`.
pub(crate) fn orphaned(target: &str, path: &str, line: u32) -> Finding<Head> {
    let (name, defined_on) = (target.into(), Some(Line::new(3)));
    let cause = Cause { path: "install.rst".into(), line: defined_on, noun: "label", name, renamed_to: None };
    Finding { cause: Some(cause), ..broken(target, path, line) }
}

/// A finding, with its fix, for each `wrong` in a file.
pub(crate) fn misspelt(path: &str, source: &str, wrong: &str, right: &str) -> Vec<Finding<Head>> {
    let file = SourceFile::whole(path, source.into());
    let mut findings = Vec::new();
    for (start, _) in source.match_indices(wrong) {
        let excerpt = file.excerpt(&(start..start + wrong.len()));
        let suggestion = Some(Suggestion { target: right.into(), replacement: Some(right.into()) });
        findings.push(Finding { excerpt, suggestion, ..broken(wrong, path, file.line_of(start)) });
    }
    findings
}
