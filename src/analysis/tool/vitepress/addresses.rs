//! The site that VitePress builds, as its configuration shows it.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};

/// The folder of pages of each site in the repository.
pub(super) fn page_folders(files: &dyn Files) -> Vec<String> {
    let configuration = regex!(r"^(?<root>(?:.*/)?)\.vitepress/config(?:/index)?\.m?[jt]s$");
    let folder_of = |path: &&str| {
        let root = group(&configuration.captures(path)?, "root");
        let setting = regex!(r#"\bsrcDir:\s*["'](?<folder>[^"']*)"#).captures(files.text(path)?);
        Some(paths::join(root, setting.map_or("", |found| group(&found, "folder"))))
    };
    files.paths().iter().filter(|path| path.contains(".vitepress/")).filter_map(folder_of).collect()
}
