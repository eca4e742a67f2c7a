//! The routes by which the links of most site generators name a page.

use crate::analysis::text::{paths, regex};

/// `guide/index.md` as `guide.md`. The extension stays, so that a dot in the last name is not taken for one.
pub(super) fn with_index_as_folder(path: &str) -> Option<String> {
    let extension = paths::extension(path).filter(|extension| ["md", "mdx", "markdown"].contains(extension))?;
    let is_index = matches!(paths::without_extension(paths::file_name(path)), "index" | "_index");
    Some(if is_index { format!("{}.{extension}", paths::folder(path)) } else { path.to_owned() })
}

/// Whether a link's path names a picture or a download. The `.2` of `v1.2` is no extension.
pub(super) fn names_asset(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| {
        regex!("^[a-zA-Z][a-zA-Z0-9]{1,4}$").is_match(extension) && !["md", "mdx", "html"].contains(&extension)
    })
}
