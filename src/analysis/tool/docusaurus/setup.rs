//! How a project runs Docusaurus.

use super::checks::{ANCHORS, LINKS};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::node::with_node_site;
use crate::analysis::tool::setup::{BuildSettings, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| regex!(r"^docusaurus\.config\.[cm]?[jt]s$").is_match(file.name()),
    recipe: Some(|project, config| {
        with_node_site(project, &SETUPS[0], config.folder(), "docusaurus build", Some("build"))
    }),
    log_misses_links,
    advice,
    ..Setup::new("Docusaurus", Role::Manual, || regex!(r"\bdocusaurus build\b"))
}];

/// Docusaurus has checked anchors since version 3.1.
fn log_misses_links(settings: &BuildSettings) -> bool {
    let package = settings.project.nearest(paths::folder(settings.path), "package.json");
    let recent_version = regex!(r#""@docusaurus/core"\s*:\s*"[~^]?(3\.[1-9]|[4-9])"#);
    !settings.runs(&ANCHORS) || !package.is_some_and(|package| recent_version.is_match(package.text))
}

fn advice(settings: &BuildSettings) -> Vec<String> {
    let checked = [(&LINKS, "onBrokenLinks"), (&ANCHORS, "onBrokenAnchors")];
    let ignored = checked.into_iter().filter(|(check, _)| !settings.runs(check)).map(|(_, key)| key);
    // onBrokenMarkdownLinks: 'ignore'
    let in_markdown = settings.names(regex!(r#"\b(?<name>onBrokenMarkdown\w+)["']?\s*:\s*["'`]ignore\b"#));
    let sentence = |key| {
        format!("Set `{key}` in {} to `warn`. With `ignore`, Docusaurus does not log such broken links.", settings.path)
    };
    ignored.chain(in_markdown).map(sentence).collect()
}
