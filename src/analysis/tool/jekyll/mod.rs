//! Jekyll. It stops at the first `link`, `post_url` or `include` tag that misses, and checks no other link.

mod addresses;
mod dialect;
mod log;
mod permalinks;
mod setup;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md", "markdown", "html"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    dialects: Some(dialect::read),
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("jekyll")
};
