//! Pelican.

mod setup;

use super::Tool;

pub(super) static TOOL: Tool = Tool { setups: setup::SETUPS, ..Tool::new("pelican") };
