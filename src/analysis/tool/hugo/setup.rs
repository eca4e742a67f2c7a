//! How a project runs Hugo.

use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::install::{folder_setting, with_site};
use crate::analysis::tool::setup::node::node_packages;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |_, file| {
        regex!(r"^hugo\.(toml|ya?ml|json)$").is_match(file.name())
            || regex!(r"^config\.(toml|ya?ml)$").is_match(file.name())
                && regex!(r"(?mi)^baseURL\s*[=:]").is_match(file.text)
    },
    recipe: Some(recipe),
    is_on_hosts: true,
    // hugo --gc --minify
    ..Setup::new("Hugo", Role::Generator, || regex!(r"(^|[\s/])hugo( build)?( -|\s*$)"))
}];

fn recipe(project: &ProjectFiles, config: ProjectFile) -> Recipe {
    let root = config.root();
    // HUGO_VERSION = "0.140.2", in the file of a host such as Netlify
    let pin = regex!(r#"HUGO_VERSION\s*=\s*"v?(?<version>[0-9.]+)""#);
    let pinned = project.nearest(root, "netlify.toml").and_then(|file| pin.captures(file.text));
    let mut install = vec![match &pinned {
        Some(found) => installation(group(found, "version")),
        None => "sudo snap install hugo".to_owned(),
    }];
    install.extend(project.file(root, "package.json").map(|_| node_packages(project, root)));
    let site = folder_setting(config, "publishDir").unwrap_or("public");
    let mut recipe = Recipe { is_install_known: pinned.is_some(), ..with_site(root, install, "hugo", site) };
    // A theme has a configuration too, but its pages are those of an example site with a command of its own.
    if project.file(root, "theme.toml").is_some() && !project.has(&paths::join(root, "content")) {
        recipe.build = None;
    }
    recipe
}

fn installation(version: &str) -> String {
    // The packages got their present names in version 0.103.
    let is_old = regex!(r"^0\.(?:[0-9]{1,2}|10[0-2])(?:\.|$)").is_match(version);
    let platform = if is_old { "Linux-64bit" } else { "linux-amd64" };
    format!(
        "curl -fsSL -o /tmp/hugo.deb https://github.com/gohugoio/hugo/releases/download/v{version}/hugo_extended_{version}_{platform}.deb \
         && sudo dpkg -i /tmp/hugo.deb"
    )
}
