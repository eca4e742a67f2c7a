//! Quarto. It reports links to missing source files and unresolved cross-references, and checks no anchor or picture.

mod addresses;
mod log;
mod setup;

use super::description::Tool;

pub(super) static TOOL: Tool = Tool {
    log: Some(log::FORMAT),
    sources: &["qmd", "md", "ipynb", "bib"],
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("quarto")
};
