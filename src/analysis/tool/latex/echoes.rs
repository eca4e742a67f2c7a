//! Drops LaTeX's warnings that only repeat a warning of the tool that generated the document.

use std::collections::{HashMap, HashSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::analysis::model::warning::{Kind, Warning};
use crate::analysis::text::paths;

pub(super) fn drop(own: &mut Vec<Warning>, others: &[&Warning]) {
    drop_labels(own, others);
    // An image that Sphinx could not read is still named in the document, as `{img/door}.png`.
    let file_name = |warning: &Warning| {
        let file = warning.reference.as_ref().filter(|reference| reference.kind == Kind::File)?;
        Some(comparable(paths::file_name(&file.target)))
    };
    let missing: HashSet<_> = others.iter().filter_map(|warning| file_name(warning)).collect();
    own.retain(|warning| !file_name(warning).is_some_and(|name| missing.contains(&name)));
}

/// MyST turns a link that failed into one to the label `PAGE:TARGET`, which LaTeX then misses as well.
fn drop_labels(own: &mut Vec<Warning>, others: &[&Warning]) {
    let mut pages_by_label: HashMap<String, Vec<String>> = HashMap::new();
    for (warning, reference) in others.iter().filter_map(|warning| Some((warning, warning.reference.as_ref()?))) {
        let file = warning.origin.file.as_deref().unwrap_or_default();
        let page = match reference.identity().split_once('#') {
            Some((page, _)) if reference.kind == Kind::Anchor => page.to_owned(),
            _ => paths::without_extension(&paths::normalise(file)).to_owned(),
        };
        pages_by_label.entry(comparable(&reference.target)).or_default().push(comparable(&page));
    }
    own.retain(|warning| {
        let label = warning.reference.as_ref().and_then(|reference| reference.target.split_once(':'));
        let Some((page, target)) = label else { return true };
        let Some(pages) = pages_by_label.get(&comparable(target)) else { return true };
        // A warning in an included file names that file, while the label names the including page. So the pages need
        // not match if the target is a file name such as `a.md`, which cannot be one of the project's own labels.
        let page = comparable(page);
        !(pages.iter().any(|known| known.ends_with(&page)) || target.contains('.'))
    });
}

/// Only the letters and digits of the percent-encoded text, which is what survives Sphinx's escaping.
fn comparable(text: &str) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'#').remove(b':').remove(b'%');
    let encoded = utf8_percent_encode(text, ENCODED).flat_map(str::chars);
    encoded.filter(char::is_ascii_alphanumeric).map(|character| character.to_ascii_lowercase()).collect()
}
