//! Whether a Markdown or reST file is read on GitHub, or may be a page of a site whose addresses are not known.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use super::role::is_in_docs_folder;
use crate::analysis::language::has_front_matter;
use crate::analysis::language::written::Markup;
use crate::analysis::repo::snapshot::{Files, Snapshot};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::{self, Role, site_signs};

pub(crate) struct Audience<'a> {
    snapshot: Option<&'a Snapshot>,
    files: &'a dyn Files,
    /// The configurations whose pages are known one by one.
    understood: Vec<String>,
    generators: OnceCell<Generators>,
    /// By top folder.
    uses_front_matter: RefCell<HashMap<String, bool>>,
}

#[derive(Default)]
struct Generators {
    exist: bool,
    /// The folders of the generators whose pages are not known one by one.
    roots: Vec<String>,
}

impl<'a> Audience<'a> {
    pub(crate) fn new(snapshot: Option<&'a Snapshot>, files: &'a dyn Files, understood: Vec<String>) -> Self {
        Self { snapshot, files, understood, generators: OnceCell::new(), uses_front_matter: RefCell::default() }
    }

    /// Whether some generator may make a page of this file, although no known site lists the file.
    pub(crate) fn may_be_published(&self, path: &str) -> bool {
        if path.ends_with(".mdx") || self.has_front_matter(path) || self.folder_uses_front_matter(top_folder(path)) {
            return true;
        }
        let generators = self.generators.get_or_init(|| self.find_generators());
        let may_be_page = generators.exist && is_in_docs_folder(path) && !self.is_beside_known_site(path);
        may_be_page || generators.roots.iter().any(|root| paths::is_below(path, root))
    }

    /// Where a site has a folder of its own, as `docs/book`, the other files in `docs` are not its pages.
    fn is_beside_known_site(&self, path: &str) -> bool {
        let mut sites = self.understood.iter().map(|configuration| site_folder(paths::folder(configuration)));
        sites.any(|site| site.contains('/') && top_folder(site) == top_folder(path) && !paths::is_below(path, site))
    }

    /// Only a site's pages have a use for front matter.
    pub(crate) fn has_front_matter(&self, path: &str) -> bool {
        let text = self.files.text(path).unwrap_or_default().trim_start_matches('\u{feff}');
        has_front_matter(text)
    }

    fn folder_uses_front_matter(&self, folder: &str) -> bool {
        if folder.is_empty() {
            return false;
        }
        if let Some(known) = self.uses_front_matter.borrow().get(folder) {
            return *known;
        }
        let paths = files_below(self.files, folder).map(|(path, _)| path).filter(|path| Markup::of(path).is_some());
        let (with, without): (Vec<_>, Vec<_>) = paths.partition(|path| self.has_front_matter(path));
        let uses = !with.is_empty() && with.len() >= without.len();
        self.uses_front_matter.borrow_mut().insert(folder.to_owned(), uses);
        uses
    }

    fn find_generators(&self) -> Generators {
        let mut generators = Generators { exist: !self.understood.is_empty(), roots: Vec::new() };
        let Some(project) = self.snapshot.map(ProjectFiles::new) else { return generators };
        // A package's manifest configures its API docs, and says nothing about the Markdown files beside it.
        let manifest = regex!(r"^(?:Cargo\.toml|package\.json|pom\.xml|build\.gradle.*)$");
        for setup in setup::all() {
            for configuration in setup.configs(&project) {
                if setup.role == Role::Api && manifest.is_match(configuration.name()) {
                    continue;
                }
                generators.exist = true;
                if !self.understood.iter().any(|known| known == configuration.path) {
                    generators.roots.push(site_folder(configuration.folder()).to_owned());
                }
            }
        }
        generators.exist = generators.exist || site_signs::shows_generator(&project);
        generators
    }
}

/// A configuration may stand in a folder of its own, such as `docs/.site/` or `config/_default/`.
fn site_folder(folder: &str) -> &str {
    let own_folder = regex!(r"(?:^|/)(?:\.[^/]+|config)(?:/.*)?$").find(folder);
    own_folder.and_then(|found| folder.get(..found.start())).unwrap_or(folder)
}

/// The first folder of a path. A file at the top has none.
pub(crate) fn top_folder(path: &str) -> &str {
    path.split_once('/').map_or("", |(folder, _)| folder)
}
