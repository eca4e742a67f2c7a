//! How a project runs Eleventy.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::node::{scripted_folder, with_node_site};
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    except: Some(|| regex!(r"--(serve|watch)\b")),
    is_config: |_, file| regex!(r"^(\.eleventy|eleventy\.config)\.[cm]?js$").is_match(file.name()),
    recipe: Some(|project, config| {
        with_node_site(
            project,
            &SETUPS[0],
            config.folder(),
            "@11ty/eleventy",
            scripted_folder(config, "output", "_site"),
        )
    }),
    ..Setup::new("Eleventy", Role::Generator, || regex!(r"(^|[\s/])eleventy(\s|$)"))
}];
