//! Astro, with its docs theme Starlight and the plugin starlight-links-validator. Only that plugin checks links.

mod addresses;
mod log;
mod setup;

use super::description::Tool;
use super::routes;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md", "mdx"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    route: Some(routes::with_index_as_folder),
    takes_links_to_sources: false,
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("astro")
};
