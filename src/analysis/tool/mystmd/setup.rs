//! How a project runs mystmd.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_site;
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| file.name() == "myst.yml" && !file.data()["site"].is_null(),
    recipe: Some(|_, config| {
        with_site(config.folder(), vec!["npm install --global mystmd".into()], "myst build --html", "_build/html")
    }),
    // Jupyter Book 1 runs Sphinx, and has no `--html`.
    ..Setup::new("mystmd", Role::Generator, || regex!(r"\b(myst|mystmd|jupyter[ -]book) build\b.* --html\b"))
}];
