//! How a project runs Astro.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_node_site;
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| regex!(r"^astro\.config\.[cm]?[jt]s$").is_match(file.name()),
    recipe: Some(|project, config| with_node_site(project, &SETUPS[0], config.folder(), "astro build", "dist")),
    ..Setup::new("Astro", Role::Generator, || regex!(r"\bastro build\b"))
}];
