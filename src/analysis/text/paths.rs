//! Paths as text with `/`. They come from logs and patches, so they are compared here and never opened.

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empty for a file at the top.
pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path, then each folder above it, up to the top: `a/b`, `a`, and the empty name.
pub(crate) fn with_folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder(path)))
}

/// The same, without the top: `a/b`, then `a`.
pub(crate) fn with_named_folders(path: &str) -> impl Iterator<Item = &str> {
    with_folders_above(path).filter(|folder| !folder.is_empty())
}

pub(crate) fn extension(path: &str) -> Option<&str> {
    file_name(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, extension)| extension)
}

pub(crate) fn without_extension(path: &str) -> &str {
    extension(path).and_then(|extension| path.strip_suffix(extension)?.strip_suffix('.')).unwrap_or(path)
}

pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Tools also name installed packages, and things that are no file, such as `<unknown>`.
pub(crate) fn is_in_repository(path: &str) -> bool {
    !is_absolute(path) && !path.starts_with('<') && path.split('/').all(|part| !matches!(part, "" | ".."))
}

/// Whether `tail` is `path`, or its last components.
pub(crate) fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|front| front.is_empty() || front.ends_with('/'))
}

/// Whether a path lies inside a folder, at any depth. Every path lies inside the top, whose name is empty.
pub(crate) fn is_below(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Turns backslashes into slashes and resolves `.` and `..`. A `..` that leads above the start is kept.
pub(crate) fn normalise(path: &str) -> String {
    let has_odd_part = path.starts_with('.') || path.ends_with('/') || path.contains("/.") || path.contains("//");
    if !has_odd_part && !path.contains('\\') {
        return path.to_owned();
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with(['/', '\\']) { "/" } else { "" }, parts.join("/"))
}

pub(crate) fn join(folder: &str, relative: &str) -> String {
    let relative = relative.trim_start_matches('/');
    if folder.is_empty() { normalise(relative) } else { normalise(&format!("{folder}/{relative}")) }
}

/// A link without its `#fragment` or `?query`.
pub(crate) fn without_fragment(link: &str) -> &str {
    link.split(['#', '?']).next().unwrap_or(link)
}

/// The file that a link leads to from a page, unless it starts from elsewhere: the top, a module, another site.
pub(crate) fn destination(page: &str, link: &str) -> Option<String> {
    let path = without_fragment(link);
    let is_relative = !path.is_empty() && !path.starts_with('/') && !path.contains([':', '$']);
    is_relative.then(|| join(folder(page), &super::percent_decoded(path)))
}

/// The way from `folder` to `path`.
pub(crate) fn relative_to(folder: &str, path: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(self::folder(path).split('/')).take_while(|(a, b)| *a == b).count();
    let ups = from.iter().skip(shared).map(|_| "..");
    ups.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

/// Rewrites a link to the path `old` as a link to the path `new`, where the link counts from a root of its own.
///
/// The link ends in a tail of the old path, so what stands before that tail is the root that the link starts from.
pub(crate) fn from_same_root(link: &str, old: &str, new: &str) -> Option<String> {
    let (bare, old) = (link.trim_end_matches('/'), old.trim_end_matches('/'));
    let mut splits = tails(old).filter_map(|tail| Some((bare.strip_suffix(tail)?, old.strip_suffix(tail)?)));
    let (front, root) = splits.find(|(front, _)| front.is_empty() || front.ends_with(['/', ':', '$']))?;
    // Give up on `../`. It starts from the page's URL, which is unknown here.
    if front.contains("..") {
        return None;
    }
    let slash = if new.ends_with('/') || extension(new).is_some() { "" } else { link.get(bare.len()..)? };
    Some(format!("{front}{}{slash}", new.strip_prefix(root)?))
}

/// The path, then each of its tails: `a/b/c`, `b/c`, `c`.
pub(crate) fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_and_backslashes_are_resolved() {
        assert_eq!(normalise(r"D:\a\src\..\.\README.md"), "D:/a/README.md");
        assert_eq!(join("docs", "../../x"), "../x");
    }

    #[test]
    fn relative_paths_climb_only_as_far_as_needed() {
        assert_eq!(relative_to("docs/guide", "docs/api/a.md"), "../api/a.md");
        assert_eq!(relative_to("docs", "docs/a.md"), "a.md");
        assert_eq!(relative_to("", "docs/a.md"), "docs/a.md");
    }
}
