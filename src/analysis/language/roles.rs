//! The roles of reST and MyST that make a link.

use crate::analysis::choice::near_miss;

/// Sphinx has these by itself.
const BUILT_IN: [&str; 26] = [
    "ref", "doc", "numref", "term", "download", "any", "envvar", "option", "confval", "pep", "rfc", "func", "meth",
    "class", "attr", "mod", "exc", "data", "const", "obj", "type", "member", "struct", "enum", "macro", "var",
];
/// Many projects define these.
const USUAL: [&str; 2] = ["issue", "pr"];
/// Authors often write the name of a directive, or a whole word, where the role has another name.
const MISTAKEN: [(&str, &str); 12] = [
    ("function", "func"),
    ("method", "meth"),
    ("classmethod", "meth"),
    ("staticmethod", "meth"),
    ("attribute", "attr"),
    ("property", "attr"),
    ("module", "mod"),
    ("exception", "exc"),
    ("cls", "class"),
    ("cmdoption", "option"),
    ("label", "ref"),
    ("reference", "ref"),
];

/// Whether a role makes a link, as `ref` and `py:class` do.
pub(crate) fn is_reference_role(role: &str) -> bool {
    let (_, name) = split_domain(role);
    BUILT_IN.contains(&name) || USUAL.contains(&name)
}

/// Whether a role that the tool does not know was meant to make a link.
pub(crate) fn is_meant_as_reference(role: &str) -> bool {
    let (domain, name) = split_domain(role);
    !domain.is_empty()
        || is_reference_role(name)
        || meant_role(role).is_some()
        || near_miss(name, USUAL.into_iter()).is_some()
}

/// The role of Sphinx that an unknown role stands for: `py:meth` for `py:method`.
pub(crate) fn meant_role(role: &str) -> Option<String> {
    let (domain, name) = split_domain(role);
    let by_word = MISTAKEN.iter().find(|(word, _)| *word == name).map(|(_, role)| *role);
    let meant = by_word.or_else(|| near_miss(name, BUILT_IN.into_iter())).filter(|meant| *meant != name)?;
    Some(format!("{domain}{meant}"))
}

/// The two parts of `title <target>`. A backslash in front makes the bracket ordinary text.
pub(crate) fn title_and_target(body: &str) -> Option<(&str, &str)> {
    let (title, target) = body.strip_suffix('>')?.rsplit_once('<')?;
    (!title.trim_end().is_empty() && !title.ends_with('\\')).then_some((title.trim_end(), target))
}

pub(crate) fn own_title(body: &str) -> Option<&str> {
    title_and_target(body).map(|(title, _)| title)
}

/// The domain keeps its colon.
fn split_domain(role: &str) -> (&str, &str) {
    let domains = ["py:", "c:", "cpp:", "js:", "std:"];
    domains.into_iter().find_map(|domain| Some((domain, role.strip_prefix(domain)?))).unwrap_or(("", role))
}
