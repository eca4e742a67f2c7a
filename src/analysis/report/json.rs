//! The JSON of the contract. It has types of its own, so that no refactoring can change it.

use serde::Serialize;

use crate::analysis::model::finding::{self, Report, Scan, Side};

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct Comparison<'a> {
    schema: u32,
    verdict: &'static str,
    notes: &'a [String],
    new: Vec<JsonFinding<'a>>,
    fixed: Vec<JsonFinding<'a>>,
    uncertain: Vec<JsonFinding<'a>>,
    unchanged: usize,
    removed: Vec<JsonRemoved<'a>>,
    added_urls: Vec<JsonAddedUrl<'a>>,
    builds: Vec<JsonBuildLink<'a>>,
}

#[derive(Serialize)]
struct Listing<'a> {
    schema: u32,
    notes: &'a [String],
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    tool: &'a str,
    kind: &'static str,
    target: Option<&'a str>,
    repository: Option<&'a str>,
    path: Option<&'a str>,
    line: Option<u32>,
    message: &'a str,
    cause: Option<JsonCause<'a>>,
    suggestion: Option<JsonSuggestion<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    path: &'a str,
    line: Option<u32>,
}

#[derive(Serialize)]
struct JsonSuggestion<'a> {
    target: &'a str,
}

#[derive(Serialize)]
struct JsonRemoved<'a> {
    kind: &'static str,
    target: &'a str,
    moved_to: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonAddedUrl<'a> {
    url: &'a str,
    path: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct JsonBuildLink<'a> {
    side: &'static str,
    name: &'a str,
    commit: &'a str,
    url: Option<&'a str>,
}

pub(super) fn report(report: &Report) -> String {
    let builds = report.builds.iter().map(|build| JsonBuildLink {
        side: if build.side == Side::Base { "base" } else { "head" },
        name: &build.name,
        commit: &build.commit,
        url: build.url.as_deref(),
    });
    let removed = report.removed.iter().map(|removed| JsonRemoved {
        kind: removed.kind.as_str(),
        target: &removed.target,
        moved_to: removed.moved_to.as_deref(),
    });
    let added_urls = report.added_urls.iter().map(|it| JsonAddedUrl { url: &it.url, path: &it.path, line: it.line });
    pretty(&Comparison {
        schema: SCHEMA,
        verdict: report.verdict.as_str(),
        notes: &report.notes,
        new: findings(&report.new),
        fixed: findings(&report.fixed),
        uncertain: findings(&report.uncertain),
        unchanged: report.unchanged,
        removed: removed.collect(),
        added_urls: added_urls.collect(),
        builds: builds.collect(),
    })
}

pub(super) fn scan(scan: &Scan) -> String {
    pretty(&Listing { schema: SCHEMA, notes: &scan.notes, findings: findings(&scan.findings) })
}

fn findings<V: Copy>(findings: &[finding::Finding<V>]) -> Vec<JsonFinding<'_>> {
    let converted = findings.iter().map(|finding| JsonFinding {
        tool: &finding.tool,
        kind: if finding.is_reference() { "broken-reference" } else { "other" },
        target: finding.target.as_deref(),
        repository: finding.repository_name(),
        path: finding.path.as_deref(),
        line: finding.line.map(|line| line.get()),
        message: &finding.message,
        cause: finding
            .cause
            .as_ref()
            .map(|cause| JsonCause { path: &cause.path, line: cause.line.map(|line| line.get()) }),
        suggestion: finding.suggestion.as_ref().map(|suggestion| JsonSuggestion { target: &suggestion.target }),
        reason: finding.reason.as_deref(),
    });
    converted.collect()
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("strings, numbers and lists are always valid JSON") + "\n"
}
