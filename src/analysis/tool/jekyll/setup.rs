//! How a project runs Jekyll.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::{gems, with_site};
use crate::analysis::tool::setup::{Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    is_config: |project, file| {
        let gemfile = || project.nearest(file.folder(), "Gemfile");
        file.name() == "_config.yml" && gemfile().is_some_and(|it| regex!("jekyll|github-pages").is_match(it.text))
    },
    recipe: Some(|_, config| {
        with_site(config.folder(), vec![gems(config.folder())], "bundle exec jekyll build", "_site")
    }),
    ..Setup::new("Jekyll", Role::Generator, || regex!(r"\bjekyll b(uild)?\b|^actions/jekyll-build-pages@"))
}];
