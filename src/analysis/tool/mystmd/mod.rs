//! mystmd, which Jupyter Book 2 runs too. It reports a link to a missing file only under `--strict`.

mod log;
mod setup;

use super::description::Tool;

pub(super) static TOOL: Tool =
    Tool { log: Some(log::FORMAT), sources: &["md", "ipynb", "bib"], setups: setup::SETUPS, ..Tool::new("mystmd") };
