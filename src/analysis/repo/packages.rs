//! The names under which Python imports a repository's files.

use super::revision::Revision;
use super::tree::Tree;
use crate::analysis::text::paths;

impl<V: Revision> Tree<'_, V> {
    /// The outermost package that a file is part of: `src/kiln` for `src/kiln/racks/steel.py`. A file that is part of
    /// none is a module of its own, and stands here without its extension.
    pub(crate) fn top_package<'p>(&self, path: &'p str) -> &'p str {
        let is_package = |folder: &&str| ["py", "pyi"].iter().any(|it| self.has(&format!("{folder}/__init__.{it}")));
        let folders = paths::with_named_folders(paths::folder(path));
        folders.take_while(is_package).last().unwrap_or_else(|| paths::without_extension(path))
    }

    /// `kiln.racks.steel` for `src/kiln/racks/steel.py`.
    pub(crate) fn import_name(&self, path: &str) -> String {
        let module = paths::without_extension(path);
        let module = module.strip_suffix("/__init__").unwrap_or(module);
        let outside = paths::folder(self.top_package(path));
        module.strip_prefix(outside).unwrap_or(module).trim_start_matches('/').replace('/', ".")
    }
}
