//! docsify, which renders a repository's Markdown in the reader's browser.

mod addresses;
mod heading_ids;
mod settings;
#[cfg(test)]
mod tests;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool { addressing: Some(&addresses::ADDRESSING), ..Tool::new("docsify") };
