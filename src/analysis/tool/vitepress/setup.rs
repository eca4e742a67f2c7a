//! How a project runs VitePress.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_node_site;
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| regex!(r"(^|/)\.vitepress/config(/index)?\.m?[jt]s$").is_match(file.path),
    recipe: Some(|project, config| {
        let root = config.path.split(".vitepress/").next().unwrap_or_default().trim_end_matches('/');
        with_node_site(project, &SETUPS[0], root, "vitepress build", ".vitepress/dist")
    }),
    ..Setup::new("VitePress", Role::Generator, || regex!(r"\bvitepress build\b"))
}];
