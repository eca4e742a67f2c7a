//! How a project runs VitePress.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::node::{scripted_folder, with_node_site};
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| regex!(r"(^|/)\.vitepress/config(/index)?\.m?[jt]s$").is_match(file.path),
    recipe: Some(|project, config| {
        let site = scripted_folder(config, "outDir", ".vitepress/dist");
        with_node_site(project, &SETUPS[0], config.root(), "vitepress build", site)
    }),
    ..Setup::new("VitePress", Role::Generator, || regex!(r"\bvitepress build\b"))
}];
