//! Makes the Python programs of a build import that side's own code.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::local::git::entries;
use crate::local::rewrite::rewrite;
use crate::local::workspace::Workspace;

/// The folder, beside the copy, of the module that Python runs at its start.
const FOLDER: &str = "python";
/// Packages that lie deeper are examples and fixtures rather than members of a workspace.
const MAX_PROJECT_DEPTH: usize = 2;

/// Writes the start-up module, and gives the value for `PYTHONPATH`.
pub(super) fn search_path(workspace: &Workspace) -> Result<OsString> {
    let folder = workspace.beside(FOLDER);
    fs_err::create_dir_all(&folder)?;
    fs_err::write(folder.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
    let tops = [&workspace.relocation.copy].into_iter().chain(&workspace.relocation.spellings);
    fs_err::write(
        folder.join("tops"),
        tops.map(|top| top.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&0),
    )?;

    let inherited = workspace.relocation.text(&std::env::var("PYTHONPATH").unwrap_or_default());
    let inherited = std::env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
    Ok(std::env::join_paths([folder].into_iter().chain(package_roots(workspace)?).chain(inherited))?)
}

/// The files that Python imported during the build, and the folders that it searched.
pub(super) fn used(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let listed = std::fs::read(workspace.beside(FOLDER).join("used")).unwrap_or_default();
    entries(&listed).map(|path| PathBuf::from(&*String::from_utf8_lossy(path))).collect()
}

/// After `pip install -e .`, an environment outside the checkout leads to the copy, which is about to be removed.
/// This points it at the `real` checkout, as the same command would have done there.
pub(crate) fn restore_editable_installs(workspace: &Workspace, real: &Path) {
    let (copy, real) = (workspace.top().to_string_lossy(), real.to_string_lossy());
    let is_shared = |folder: &PathBuf| folder.ends_with("site-packages") && !folder.starts_with(workspace.top());
    for folder in used(workspace).into_iter().filter(is_shared) {
        for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_record = name.ends_with(".pth") || name.ends_with(".egg-link") || name.contains("editable");
            if is_record
                && let Ok(text) = std::fs::read_to_string(entry.path())
                && text.contains(&*copy)
                && let Err(error) = rewrite(&folder, &name, |_| Ok(text.replace(&*copy, &real).into_bytes()))
            {
                let path = entry.path();
                tracing::warn!(
                    "`{}` leads to a temporary copy, and {error:#}; install the project again",
                    path.display()
                );
            }
        }
    }
}

/// These come before any installed version of the project, which would be the same for both sides.
fn package_roots(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let index = workspace.copy.index()?;
    let manifests = index.iter().filter(|it| it.path.ends_with("pyproject.toml") || it.path.ends_with("setup.py"));
    let projects = manifests.filter_map(|manifest| manifest.path.parent()).chain([Path::new("")]);
    let projects: BTreeSet<_> = projects.filter(|folder| folder.iter().count() <= MAX_PROJECT_DEPTH).collect();
    let roots = projects.iter().flat_map(|project| ["src", "lib", "python", ""].map(|name| project.join(name)));
    // The modules of a package must not hide those of the standard library.
    let is_root = |root: &PathBuf| root.is_dir() && !root.join("__init__.py").exists();
    Ok(roots.map(|root| workspace.top().join(root)).filter(is_root).collect())
}
