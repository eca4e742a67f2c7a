//! The settings that decide which broken references Sphinx reports.

use crate::analysis::model::warning::Check;
use crate::analysis::text::{group, regex};

pub(super) static NITPICKY: Check = Check {
    subject: "references to API objects, which requires `nitpicky = True` or `-n`",
    by_default: false,
    files: &["conf.py", "Makefile", "make.bat", "tox.ini", "noxfile.py", "pyproject.toml", ".yml", ".yaml", ".sh"],
    switch: |line| {
        // nitpicky: bool = True
        if let Some(found) = regex!(r"^\s*nitpicky\s*(?::\s*bool\s*)?=\s*(?<value>True|False|[01])\b").captures(line) {
            return Some(matches!(group(&found, "value"), "True" | "1"));
        }
        let flag = regex!(
            r#"^[^#]*(?:sphinx|SPHINXOPTS).*[\s"'=](?:-[aEWTqv]*n[aEWTqvb]*|--nitpicky|nitpicky=1)(?:[\s"',]|$)"#
        );
        flag.is_match(line).then_some(true)
    },
};

pub(super) static LABELS: Check =
    suppressible("references to labels, which `suppress_warnings` silences", |line| unless_named(line, "ref.ref"));
pub(super) static PAGES: Check =
    suppressible("references to pages, which `suppress_warnings` silences", |line| unless_named(line, "ref.doc"));
pub(super) static LINKS: Check =
    suppressible("Markdown links, which `suppress_warnings` silences", |line| unless_named(line, "myst.xref_missing"));

const fn suppressible(subject: &'static str, switch: fn(&str) -> Option<bool>) -> Check {
    Check { subject, by_default: true, files: &["conf.py"], switch }
}

/// `Some(false)` if the line suppresses the tag. A whole tag, such as `ref.doc`, counts on any line. Its first half,
/// `ref`, is a common word, and counts only on the line that names `suppress_warnings`.
fn unless_named(line: &str, tag: &str) -> Option<bool> {
    let code = line.split('#').next()?;
    let family = if code.contains("suppress_warnings") { tag.split('.').next() } else { None };
    let mut names = code.split(['"', '\'']).skip(1).step_by(2);
    names.any(|name| name == tag || Some(name.trim_end_matches(".*")) == family).then_some(false)
}
