//! mdBook. Its log reports missing chapters and included files, and no link.

mod log;
mod setup;

use super::Tool;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["md"],
    resolve: Some(|_, warnings, files| log::resolve(warnings, files)),
    setups: setup::SETUPS,
    ..Tool::new("mdbook")
};
