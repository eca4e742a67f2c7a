//! The checks that Docusaurus' configuration can turn off.

use super::settings;
use crate::analysis::model::warning::Check;
use crate::analysis::text::{group, regex};

pub(super) static LINKS: Check = Check {
    subject: "links between pages, since `onBrokenLinks` is `ignore`",
    by_default: true,
    files: settings::FILE_NAMES,
    switch: |line| severity(line, "onBrokenLinks"),
};

pub(super) static ANCHORS: Check = Check {
    subject: "anchors, which Docusaurus skips after it throws on a link, or if `onBrokenAnchors` is `ignore`",
    by_default: true,
    files: settings::FILE_NAMES,
    switch: |line| severity(line, "onBrokenAnchors"),
};

fn severity(line: &str, key: &str) -> Option<bool> {
    let setting = regex!(r#"^\s*(?<key>\w+):\s*["'`](?<level>\w+)["'`]"#).captures(line)?;
    (group(&setting, "key") == key).then(|| group(&setting, "level") != "ignore")
}
