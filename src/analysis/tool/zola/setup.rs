//! How a project runs Zola.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_site;
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| {
        matches!(file.name(), "config.toml" | "zola.toml") && regex!(r"(?m)^base_url\s*=").is_match(file.text)
    },
    recipe: Some(|_, config| {
        with_site(config.folder(), vec!["sudo snap install zola --edge".into()], "zola build", "public")
    }),
    is_on_hosts: true,
    ..Setup::new("Zola", Role::Generator, || regex!(r"\bzola( -\S+ \S+)* build\b"))
}];
