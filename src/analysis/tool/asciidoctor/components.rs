//! The only reader of Antora's `antora.yml` and playbook, and the meaning of its resource ids, which have the form
//! `version@component:module:family$path#fragment`.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value, ValueKind};
use crate::analysis::text::{group, paths, regex};

pub(super) const DESCRIPTOR: &str = "antora.yml";
/// More than a real repository has.
const MAX_COMPONENTS: usize = 500;

/// One version of a component, as its `antora.yml` describes it.
pub(super) struct Component {
    /// The folder of that file.
    pub(super) root: String,
    pub(super) name: String,
    pub(super) settings: Value,
}

/// A file of a module.
pub(super) struct Resource<'a> {
    pub(super) root: &'a str,
    pub(super) module: &'a str,
    /// `page`, `partial`, `image`, `attachment` or `example`.
    pub(super) family: &'a str,
    pub(super) path: &'a str,
}

pub(super) struct Components(pub(super) Vec<Component>);

impl<'a> Resource<'a> {
    pub(super) fn of(file: &'a str) -> Option<Self> {
        let parts = regex!(
            r"^(?:(?<root>.*)/)?modules/(?<module>[^/]+)/(?:assets/)?(?<family>page|partial|image|attachment|example)s/(?<path>.+)"
        );
        let found = parts.captures(file)?;
        let [root, module, family, path] = ["root", "module", "family", "path"].map(|name| group(&found, name));
        Some(Self { root, module, family, path })
    }
}

impl Component {
    pub(super) fn read(root: &str, files: &dyn Files) -> Option<Self> {
        let settings = settings::read(files, &paths::join(root, DESCRIPTOR));
        Some(Self { root: root.to_owned(), name: settings.get("name").text()?.to_owned(), settings })
    }

    /// Empty for a component without versions. `None` where the name of the git branch or tag decides.
    pub(super) fn version(&self) -> Option<&str> {
        let version = self.settings.get("version");
        match &version.content {
            ValueKind::Text(text) => Some(text),
            ValueKind::Null if self.settings.entries().any(|(key, _)| key == "version") => Some(""),
            _ => None,
        }
    }

    /// The folder of the site that holds a module's pages.
    pub(super) fn folder_in_site(&self, version: &str, module: &str) -> String {
        let parts = [self.name.as_str(), version, module];
        parts.into_iter().filter(|part| !["", "ROOT"].contains(part)).collect::<Vec<_>>().join("/")
    }
}

impl Components {
    /// The one nearest to the top of the repository comes first.
    pub(super) fn read(files: &dyn Files) -> Self {
        let descriptors = files.ending_with(DESCRIPTOR).into_iter().take(MAX_COMPONENTS);
        Self(descriptors.filter_map(|path| Component::read(paths::folder(path), files)).collect())
    }

    pub(super) fn at(&self, root: &str) -> Option<&Component> {
        self.0.iter().find(|component| component.root == root)
    }

    /// The file that an id in the file `context` names. `family` is the default; without one, a bare path starts from
    /// that file's folder. `None` for a component that the repository lacks.
    pub(super) fn path_of(&self, id: &str, family: &str, context: &str) -> Option<String> {
        let parts = regex!(
            r"^(?:[^@:$]+@)?(?:(?:(?<component>[^@:$]+):)?(?<module>[^@:$]*):)?(?:(?<family>\w+)\$)?(?<path>[^:$\#]+)"
        );
        let parts = parts.captures(id)?;
        let path = group(&parts, "path");
        let is_bare = ["module", "family"].iter().all(|part| parts.name(part).is_none());
        if is_bare && (family.is_empty() || path.starts_with("./")) {
            return Some(paths::join(paths::folder(context), path));
        }
        let here = regex!(r"^(?:(?<root>.*)/)?modules/(?<module>[^/]+)/(?:pages/|partials/|examples/|[^/]+$)")
            .captures(context);
        let (root, module) = match (parts.name("component"), here) {
            (Some(name), _) => (self.0.iter().find(|it| it.name == name.as_str())?.root.as_str(), "ROOT"),
            (None, Some(here)) => (group(&here, "root"), group(&here, "module")),
            (None, None) => (paths::folder(context), "ROOT"),
        };
        let families = [group(&parts, "family"), family, "page"];
        let family = families.iter().find(|family| !family.is_empty())?;
        let module = Some(group(&parts, "module")).filter(|named| !named.is_empty()).unwrap_or(module);
        Some(paths::join(root, &format!("modules/{module}/{family}s/{path}")))
    }
}

/// The path and settings of the playbook that builds the published site, if the repository has one.
pub(super) fn playbook(files: &dyn Files) -> Option<(String, Value)> {
    let names =
        ["antora-playbook.yml", "antora-playbook.yaml", "playbook.yml", "site.yml", "local-antora-playbook.yml"];
    let found = names.iter().flat_map(|name| files.ending_with(name)).take(MAX_COMPONENTS);
    let mut read = found.map(|path| (path.to_owned(), settings::read(files, path)));
    read.find(|(_, settings)| !settings.get("content").get("sources").items().is_empty())
}
