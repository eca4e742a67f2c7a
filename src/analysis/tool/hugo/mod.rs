//! Hugo. Its log reports the misses of `ref` and `relref`, and says nothing of plain links or anchors.

mod addresses;
mod log;
mod settings;
mod setup;

use super::description::Tool;
use super::routes;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md", "markdown", "html", "adoc"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    route: Some(routes::with_index_as_folder),
    takes_links_to_sources: false,
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("hugo")
};
