//! GitBook, which publishes a repository's Markdown with no build of the project's own.

mod addresses;
mod blocks;
mod heading_ids;
#[cfg(test)]
mod tests;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool { addressing: Some(&addresses::ADDRESSING), ..Tool::new("gitbook") };
