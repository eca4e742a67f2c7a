//! mdBook. Its log reports missing chapters and included files, and no link.

mod addresses;
mod dialect;
mod log;
mod setup;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    dialects: Some(dialect::read),
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("mdbook")
};
