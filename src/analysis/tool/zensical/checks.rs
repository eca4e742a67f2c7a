//! The checks that Zensical's `validation` setting turns on and off.

use crate::analysis::model::warning::Check;
use crate::analysis::text::{group, regex};

/// The configuration files, in the order in which Zensical looks for them.
pub(super) const CONFIGURATIONS: &[&str] = &["zensical.toml", "mkdocs.yml", "mkdocs.yaml"];

pub(super) static LINKS: Check = Check {
    subject: "links to files, since `validation` has `invalid_links` off",
    by_default: true,
    files: CONFIGURATIONS,
    switch: |line| validation(line, &["invalid_links", "not_found", "validation"]),
};

pub(super) static ANCHORS: Check = Check {
    subject: "anchors, since `validation` has `invalid_link_anchors` off",
    by_default: true,
    files: CONFIGURATIONS,
    switch: |line| validation(line, &["invalid_link_anchors", "anchors", "validation"]),
};

pub(super) static NAMED_LINKS: Check = Check {
    subject: "links by name, which requires `validation.unresolved_references`",
    by_default: false,
    files: CONFIGURATIONS,
    switch: |line| validation(line, &["unresolved_references"]),
};

pub(super) static FOOTNOTES: Check = Check {
    subject: "footnotes, which requires `validation.unresolved_footnotes`",
    by_default: false,
    files: CONFIGURATIONS,
    switch: |line| validation(line, &["unresolved_footnotes"]),
};

/// `invalid_links = false`, `anchors: ignore`
fn validation(line: &str, keys: &[&str]) -> Option<bool> {
    let found =
        regex!(r#"^\s*(?:\w+\.)*(?<key>\w+)\s*[:=]\s*["']?(?<value>true|false|ignore|info|warn)\b"#).captures(line)?;
    keys.contains(&group(&found, "key")).then(|| !matches!(group(&found, "value"), "false" | "ignore"))
}
