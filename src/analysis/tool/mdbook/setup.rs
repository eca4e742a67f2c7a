//! How a project runs mdBook.

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::folder_setting;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, quoted};
use crate::analysis::tool::setup::{Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| file.name() == "book.toml",
    recipe: Some(recipe),
    // By default mdBook writes an empty page in the place of one that has moved, so links to it would seem to work.
    variables: &[("MDBOOK_BUILD__CREATE_MISSING", "false")],
    ..Setup::new("mdBook", Role::Generator, || regex!(r"\bmdbook build\b"))
}];

fn recipe(_: &ProjectFiles, config: ProjectFile) -> Recipe {
    let book = config.data();
    // Each renderer of several gets a folder of its own.
    let html = if book["output"].as_object().is_some_and(|renderers| renderers.len() > 1) { "html" } else { "" };
    let is_built_in = |name: &str| ["html", "markdown", "index", "links"].contains(&name);
    // A plugin without a command of its own is the program `mdbook-NAME`, which is mostly the crate's name too.
    let tables = ["output", "preprocessor"].into_iter().flat_map(|table| book[table].as_object().into_iter().flatten());
    let plugins = tables.filter(|(name, plugin)| !is_built_in(name) && plugin.get("command").is_none());
    let plugins: String = plugins.map(|(name, _)| format!(" {}", quoted(&format!("mdbook-{name}")))).collect();
    // Version 0.5 refuses these keys, which older versions accept.
    let retired = regex!(r"(?m)^(?:author|multilingual|curly-quotes|copy-fonts|google-analytics)\s*=");
    let version = if retired.is_match(config.text) { "@^0.4" } else { "" };
    Recipe {
        install: vec![format!("cargo install --locked mdbook{version}{plugins}")],
        is_install_known: plugins.is_empty(),
        build: Some(format!("mdbook build {}", quoted(config.folder()))),
        site: Some(paths::join(
            config.folder(),
            &paths::join(folder_setting(config, "build-dir").unwrap_or("book"), html),
        )),
    }
}
