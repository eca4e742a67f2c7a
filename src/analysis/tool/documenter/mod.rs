//! Documenter.jl, the docs generator of Julia packages.

mod setup;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool { setups: setup::SETUPS, ..Tool::new("documenter") };
