//! Antora names a page by its component and module, where other generators take the file's path.

use super::components::{Component, Resource};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::PageNames;

pub(super) static PAGE_NAMES: PageNames = PageNames { published_path, starts_elsewhere, path_in_name, unresolved_name };

/// Antora publishes `modules/care/pages/firing.adoc` below its component and version: `kiln/2.0/care/firing`.
fn published_path(source: &str, files: &dyn Files) -> Option<String> {
    let page = Resource::of(source).filter(|resource| resource.family == "page")?;
    let component = Component::read(page.root, files)?;
    Some(paths::join(&component.folder_in_site(component.version().unwrap_or_default(), page.module), page.path))
}

/// In a file of a module, a page's name starts from the module.
fn starts_elsewhere(holder: &str) -> bool {
    regex!(r"(?:^|/)modules/[^/]+/.*\.adoc$").is_match(holder)
}

/// `setup.adoc` of `2.0@kiln:guide:setup.adoc`, which has a version, a component and a module in front.
fn path_in_name(name: &str) -> Option<&str> {
    if name.ends_with(".adoc") { name.rsplit([':', '@']).next() } else { None }
}

/// Antora publishes a reference that it cannot resolve as it is written, after a `#`.
fn unresolved_name(href: &str) -> Option<&str> {
    href.strip_prefix('#').filter(|rest| paths::without_fragment(rest).ends_with(".adoc"))
}
