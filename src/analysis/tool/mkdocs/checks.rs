//! The checks that depend on MkDocs' version and on its `validation` setting.

use crate::analysis::model::warning::Check;
use crate::analysis::text::{group, regex};

const SETTINGS: &[&str] = &[".yml", ".yaml", ".txt", "pyproject.toml"];

pub(super) static ANCHORS: Check = Check {
    subject: "anchors, which requires MkDocs 1.6 and `validation.links.anchors` other than `ignore`",
    by_default: true,
    files: SETTINGS,
    switch: |line| validation(line, "anchors").or(pinned_below(line, 6)),
};

pub(super) static UNRECOGNIZED: Check = Check {
    subject: "links without a file extension, which requires MkDocs 1.5 and `validation.links.unrecognized_links`",
    by_default: true,
    files: SETTINGS,
    switch: |line| validation(line, "unrecognized_links").or(pinned_below(line, 5)),
};

pub(super) static NOT_FOUND: Check = Check {
    subject: "links to files, since `validation` has `not_found: ignore`",
    by_default: true,
    files: SETTINGS,
    switch: |line| validation(line, "not_found"),
};

pub(super) static ABSOLUTE: Check = Check {
    subject: "absolute links, which requires `validation.links.absolute_links: relative_to_docs`",
    by_default: false,
    files: SETTINGS,
    switch: |line| validation(line, "absolute_links").map(|_| line.contains("relative_to_docs")),
};

fn validation(line: &str, key: &str) -> Option<bool> {
    let value = line.trim_start().strip_prefix(key)?.strip_prefix(':')?;
    let level = regex!(r#"^\s*["']?(?<level>ignore|info|warn|relative_to_docs)\b"#).captures(value)?;
    Some(group(&level, "level") != "ignore")
}

/// `Some(false)` for a requirement that holds MkDocs below version 1.`minor`.
fn pinned_below(line: &str, minor: u32) -> Option<bool> {
    // mkdocs==1.4.3
    let pin = regex!(r#"(?i)^[\s"']*mkdocs\s*==\s*1\.(?<minor>[0-9]+)"#).captures(line)?;
    (group(&pin, "minor").parse::<u32>().ok()? < minor).then_some(false)
}
