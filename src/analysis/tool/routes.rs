//! The routes by which the links of most site generators name a page.

use crate::analysis::text::paths;

/// `guide/index.md` as `guide.md`. The extension stays, so that a dot in the last name is not taken for one.
pub(super) fn with_index_as_folder(path: &str) -> Option<String> {
    let extension = paths::extension(path).filter(|extension| ["md", "mdx", "markdown"].contains(extension))?;
    let is_index = matches!(paths::without_extension(paths::file_name(path)), "index" | "_index");
    Some(if is_index { format!("{}.{extension}", paths::folder(path)) } else { path.to_owned() })
}
