//! How a project runs rustdoc.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::project::in_folder;
use crate::analysis::tool::setup::{BuildSettings, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| file.name() == "Cargo.toml",
    recipe: Some(|_, manifest| Recipe {
        install: Vec::new(),
        is_install_known: true,
        build: Some(in_folder(manifest.folder(), "cargo doc --workspace --no-deps --keep-going")),
        site: None,
    }),
    advice,
    // cargo +nightly doc
    ..Setup::new("rustdoc", Role::Api, || regex!(r"\bcargo( \+\S+| hack| -\S+)* (doc|rustdoc|docs-rs)(\s|$)"))
}];

fn advice(settings: &BuildSettings) -> Vec<String> {
    // broken_intra_doc_links = "allow"
    let allowed = settings.names(regex!(r#"\b(?<name>(broken|private)[-_]intra[-_]doc[-_]links)\s*=[^\n]*"allow""#));
    let path = settings.path;
    allowed
        .map(|name| {
            format!("Set the lint `{name}` in {path} to `warn`. With `allow`, rustdoc does not log such broken links.")
        })
        .collect()
}
