//! Applies a rename to the text of a reference, and keeps the form in which the author wrote that reference.

use crate::analysis::text::{is_word, paths, percent_decoded};

/// Replaces a label or a heading, whose name has no inner structure.
pub(super) fn label(text: &str, old: &str, new: &str) -> Option<String> {
    part(text, old, new, &[])
}

/// Replaces one part of a name. The `later` parts may be the same word, as in `kiln.Kiln`, and must stay.
pub(super) fn part(text: &str, old: &str, new: &str, later: &[String]) -> Option<String> {
    let decoded = percent_decoded(text);
    let name = match decoded.split_once('(') {
        Some((name, _)) if !old.contains('(') => name,
        _ => &*decoded,
    };
    let repeats = later.iter().filter(|part| part.to_lowercase() == old.to_lowercase()).count();
    let start = uses(name, old, false).nth(repeats).or_else(|| uses(&decoded, old, false).next())?;
    Some(replaced(&decoded, start, old, new))
}

/// Replaces the parts in which two dotted names differ. A reference may give only some parts, use a separator of its
/// own, and go on with `members` of the renamed object.
pub(super) fn object(text: &str, old: &str, new: &str, members: &[String]) -> Option<String> {
    let (old, new): (Vec<_>, Vec<_>) = (old.split('.').collect(), new.split('.').collect());
    let spare = old.len().min(new.len()).saturating_sub(1);
    let front = old.iter().zip(&new).take(spare).take_while(|(a, b)| a == b).count();
    let back = old.iter().rev().zip(new.iter().rev()).take(spare - front).take_while(|(a, b)| a == b).count();
    let separator = if text.contains("::") { "::" } else { "." };
    let middle = |parts: &[&str]| parts.get(front..parts.len() - back).unwrap_or_default().join(separator);
    let (from, to) = (middle(&old), middle(&new));
    // A class is named again by its constructor and in parameters: `Kiln#Kiln(Kiln)`.
    if back == 0 && !members.is_empty() && text.ends_with(')') {
        let all = uses(text, &from, true).fold(text.to_owned(), |text, start| replaced(&text, start, &from, &to));
        return Some(all);
    }
    let later = old.iter().rev().take(back).copied().chain(members.iter().map(String::as_str));
    let name = text.split('(').next().unwrap_or(text);
    let start = uses(name, &from, true).nth(later.filter(|part| *part == from).count())?;
    Some(replaced(text, start, &from, &to))
}

/// Replaces the list of parameters. A reference without one suits any overload, and needs no edit.
pub(super) fn parameters(text: &str, new: &str) -> Option<String> {
    Some(format!("{}({new})", text.strip_suffix(')')?.split_once('(')?.0))
}

/// Replaces a link's path. `page` holds the link; `old` and `new` are paths from the top of the repository.
pub(super) fn path(text: &str, page: Option<&str>, old: &str, new: &str) -> Option<String> {
    let (link, rest) = text.split_at_checked(text.find(['#', '?']).unwrap_or(text.len()))?;
    let decoded = percent_decoded(link);
    let has_extension =
        paths::extension(old).is_some() && paths::extension(decoded.trim_end_matches('/')) == paths::extension(old);
    let (old, new) =
        if has_extension { (old, new) } else { (paths::without_extension(old), paths::without_extension(new)) };
    let page_folder =
        page.map(paths::folder).filter(|folder| !decoded.starts_with('/') && paths::join(folder, &decoded) == old);
    let respelled = match page_folder {
        _ if paths::folder(old) == paths::folder(new) => {
            let (old, new) = (paths::file_name(old), paths::file_name(new));
            replaced(&decoded, uses(&decoded, old, false).next()?, old, new)
        }
        Some(folder) => {
            format!("{}{}", if decoded.starts_with("./") { "./" } else { "" }, paths::relative_to(folder, new))
        }
        None => paths::from_same_root(&decoded, old, new)?,
    };
    let respelled = if link.contains("%20") { respelled.replace(' ', "%20") } else { respelled };
    Some(respelled.replacen("./../", "../", usize::from(respelled.starts_with("./../"))) + rest)
}

/// Where `word` starts as a whole word, the last use first.
fn uses<'t>(text: &'t str, word: &'t str, case_matters: bool) -> impl Iterator<Item = usize> + 't {
    text.char_indices().rev().map(|(start, _)| start).filter(move |&start| {
        let (before, rest) = text.split_at(start);
        let found = rest
            .split_at_checked(word.len())
            .filter(|(_, after)| !before.ends_with(is_word) && !after.starts_with(is_word));
        found.is_some_and(|(found, _)| found == word || !case_matters && found.to_lowercase() == word.to_lowercase())
    })
}

fn replaced(text: &str, start: usize, old: &str, new: &str) -> String {
    let (before, after) = (text.get(..start), text.get(start + old.len()..));
    format!("{}{new}{}", before.unwrap_or_default(), after.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_stands_twice_changes_where_it_names_the_renamed_thing() {
        assert_eq!(part("Kiln.Kiln", "Kiln", "kiln", &["Kiln".into()]).unwrap(), "kiln.Kiln");
        assert_eq!(object("fire.fire", "fire", "heat", &["fire".into()]).unwrap(), "heat.fire");
        assert_eq!(object("#load(load)", "Kiln.load", "Kiln.fill", &[]).unwrap(), "#fill(load)");
        assert_eq!(object("Kiln#Kiln(Kiln)", "Kiln", "Oven", &["Kiln".into()]).unwrap(), "Oven#Oven(Oven)");
    }

    #[test]
    fn only_the_renamed_part_of_an_object_changes() {
        let object = |text, old, new| object(text, old, new, &[]);
        assert_eq!(object("Kiln::fire(int)", "shop.Kiln.fire", "shop.Kiln.heat").unwrap(), "Kiln::heat(int)");
        assert_eq!(
            object("shop.old.Kiln.fire", "shop.old.Kiln", "shop.new.deep.Kiln").unwrap(),
            "shop.new.deep.Kiln.fire"
        );
        assert_eq!(object("Kiln", "shop.old.Kiln", "shop.new.Kiln"), None);
    }

    #[test]
    fn a_path_keeps_its_form() {
        let respelled = |text, new| path(text, Some("docs/guide/a.md"), "docs/guide/old.md", new).unwrap();
        assert_eq!(respelled("./old.md#top", "docs/guide/new.md"), "./new.md#top");
        assert_eq!(respelled("./old.md#top", "docs/api/new.md"), "../api/new.md#top");
        assert_eq!(respelled("old", "docs/new.rst"), "../new");
        assert_eq!(respelled("/guide/old/", "docs/api/new.md"), "/api/new/");
        assert_eq!(respelled("guide:old.md", "docs/guide/new.md"), "guide:new.md");
    }
}
