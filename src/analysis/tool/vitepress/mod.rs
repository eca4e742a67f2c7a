//! VitePress. It checks the pages that Markdown links lead to, and neither anchors nor menus.

mod addresses;
mod dialect;
mod log;
mod settings;
mod setup;

use super::description::Tool;
use super::routes;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    route: Some(routes::with_index_as_folder),
    dialects: Some(dialect::read),
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("vitepress")
};
