//! Includes that a tool leaves out in silence.

use super::dialects::Dialects;
use super::fault::{Fault, Lack};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::dialect::Include;

pub(super) fn faults<V: Revision>(source: &SourceFile<'_>, dialects: &Dialects<'_, V>) -> Vec<Fault> {
    let mut by_site = dialects.of_page(source.path).filter_map(|(tool, dialect)| {
        let includes = dialect.includes.as_ref()?(source.path, source.text());
        Some(includes.iter().filter_map(|include| fault(tool, include, source, dialects)).collect::<Vec<_>>())
    });
    // Several configurations may build one page, and only one of them may be in use.
    let mut faults = by_site.next().unwrap_or_default();
    for others in by_site {
        faults.retain(|fault| others.iter().any(|other| other.span == fault.span));
    }
    faults
}

fn fault<V: Revision>(
    tool: &'static str,
    include: &Include,
    source: &SourceFile<'_>,
    dialects: &Dialects<'_, V>,
) -> Option<Fault> {
    let name = source.slice(include.span.clone());
    let Some(file) = include.places.iter().find(|place| dialects.tree.has(place)) else {
        if include.places.is_empty() || include.places.iter().any(|place| may_appear_in_build(place, dialects)) {
            return None;
        }
        let message = format!("The included file {} does not exist, so the page is published without it.", quote(name));
        return Some(Fault { span: include.span.clone(), message, fix: None, lack: Lack::Included(tool, Kind::File) });
    };
    let section = include.section.as_ref()?;
    let section_name = source.slice(section.span.clone());
    if (section.is_in)(section_name, dialects.tree.text(file)?) {
        return None;
    }
    let message =
        format!("{} has no section {}, so the page is published without it.", quote(name), quote(section_name));
    Some(Fault { span: section.span.clone(), message, fix: None, lack: Lack::Included(tool, Kind::Anchor) })
}

/// Whether a file that the sources lack may be there all the same: outside the checkout, behind a symbolic link, in
/// a submodule, or written by the build.
fn may_appear_in_build<V: Revision>(path: &str, dialects: &Dialects<'_, V>) -> bool {
    let tree = dialects.tree;
    let submodules = tree.text(".gitmodules").unwrap_or_default();
    let is_opaque =
        |folder: &str| tree.has(folder) || submodules.lines().any(|line| line.ends_with(&format!("= {folder}")));
    let mut folders = paths::with_named_folders(paths::folder(path));
    // A path that has one step too many for a file of this repository is not meant for a checkout beside it.
    if path.starts_with("..") {
        return !tree.has(path.trim_start_matches("../"));
    }
    if dialects.marks.is_ignored(path) || folders.any(is_opaque) {
        return true;
    }
    // A script that names a file which the base had may as well read it.
    if tree.patch().is_some_and(|patch| patch.by_old_path(path).is_some()) {
        return false;
    }
    let is_script =
        regex!(r"(?:^|/)(?:Makefile|[Jj]ustfile|\.readthedocs\.ya?ml)$|^\.github/workflows/|\.(?:sh|py|toml|ini)$");
    let mut scripts = tree.all_paths().filter(|path| is_script.is_match(path)).filter_map(|path| tree.text(path));
    scripts.any(|script| script.contains(path))
}
