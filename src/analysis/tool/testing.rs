//! For the tests of parsers, which read a log as the commands do.

use super::addresses::{Addressing, DocsProject};
use super::description::Tool;
use crate::analysis::build::Build;
use crate::analysis::model::run::Run;
use crate::analysis::testing::TextFiles;

pub(super) fn runs(tool: &Tool, log: &str) -> Vec<Run> {
    // With a second line, the text is not taken for a log that has lost its line breaks.
    let build = Build::read(format!("$ make\n{log}").as_bytes(), &[]).unwrap();
    build.runs.into_iter().filter(|run| &*run.tool == tool.name).collect()
}

/// The run in a log that holds at most one.
pub(super) fn read(tool: &Tool, log: &str) -> Option<Run> {
    let mut runs = runs(tool, log);
    assert!(runs.len() <= 1, "{runs:#?}");
    runs.pop()
}

pub(super) fn identities(run: &Run) -> Vec<&str> {
    run.warnings.iter().filter_map(|warning| Some(warning.reference.as_ref()?.identity())).collect()
}

/// Each broken reference as `file:line target`, with the owner in place of an unknown file.
pub(super) fn references(tool: &Tool, log: &str) -> Vec<String> {
    let warnings = read(tool, log).unwrap().warnings;
    let shown = warnings.iter().filter_map(|warning| {
        let place = warning.origin.file.as_deref().or(warning.origin.owner.as_deref()).unwrap_or("?");
        let line = warning.origin.line.map(|line| format!(":{line}")).unwrap_or_default();
        Some(format!("{place}{line} {}", warning.reference.as_ref()?.target))
    });
    shown.collect()
}

/// The site of some files, of which the first is its configuration.
pub(super) fn project(addressing: &Addressing, files: &[(&str, &str)]) -> Option<DocsProject> {
    (addressing.read)(files[0].0, &TextFiles::new(files), &[])
}

pub(super) fn addresses(project: Option<DocsProject>) -> Vec<String> {
    project.unwrap().pages.into_iter().map(|page| page.address).collect()
}
