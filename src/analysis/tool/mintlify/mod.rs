//! Mintlify, which publishes a repository's MDX with no build of the project's own.

mod addresses;
mod heading_ids;
mod settings;
#[cfg(test)]
mod tests;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool { addressing: Some(&addresses::ADDRESSING), ..Tool::new("mintlify") };
