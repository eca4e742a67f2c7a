//! How a project runs Pelican.

use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, with_python};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, in_folder};
use crate::analysis::tool::setup::{Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    except: Some(|| regex!(r"\s(-[lr]+|--listen|--autoreload)(\s|$)")),
    is_config: |_, file| file.name() == "pelicanconf.py",
    recipe: Some(recipe),
    // pelican content -s publishconf.py
    ..Setup::new("Pelican", Role::Generator, || regex!(r"(^|run |-m |bin/)pelican(\s|$)"))
}];

fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    // The settings for publishing give the site its address.
    let settings = project.file(config.folder(), "publishconf.py").unwrap_or(config);
    let content = if folder_setting(config, "PATH").is_some() { "" } else { " content" };
    let build = in_folder(config.folder(), &format!("pelican{content} -s {}", settings.name()));
    let mut recipe = with_python(project, config, "pelican", build);
    // Without this package Pelican skips every Markdown page, and still succeeds.
    if !recipe.is_install_known {
        recipe.install.push("pip install markdown".to_owned());
    }
    let site = folder_setting(config, "OUTPUT_PATH").unwrap_or("output");
    Recipe { site: Some(paths::join(config.folder(), site)), ..recipe }
}
