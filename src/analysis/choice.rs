//! Choosing among candidates, where no choice is better than a wrong one.

use crate::analysis::text::paths;

/// Typos are not looked for in a name with more bytes than this.
pub(crate) const MAX_NAME: usize = 200;

/// The only item, if there is just one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    if items.next().is_some() { None } else { Some(first) }
}

/// The only path or anchor that is closest to what is written, and differs from it just by case or by typos.
pub(crate) fn near_miss<'a>(written: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut rated: Vec<_> = candidates.filter_map(|known| Some((typos(written, known)?, known))).collect();
    rated.sort_unstable();
    rated.dedup();
    match rated.as_slice() {
        [(best, _), (next, _), ..] if best == next => None,
        rated => rated.first().map(|(_, known)| *known),
    }
}

/// How many typos turn `known` into `written`, if they are few enough for it to be meant. Case does not count.
pub(crate) fn typos(written: &str, known: &str) -> Option<usize> {
    /// A letter takes at most so many bytes.
    const LETTER: usize = 4;
    if written.len() > MAX_NAME || written.len().abs_diff(known.len()) > 2 * LETTER {
        return None;
    }
    let allowed = allowed_typos(written);
    let is_hidden = |path: &str| paths::file_name(path).starts_with('.');
    if written.chars().count().abs_diff(known.chars().count()) > allowed
        || digits(written) != digits(known)
        || is_hidden(written) != is_hidden(known)
    {
        return None;
    }
    Some(strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase())).filter(|typos| *typos <= allowed)
}

/// In a short name, one letter more or less makes another word. A path's folders and extension do not count.
pub(crate) fn allowed_typos(written: &str) -> usize {
    match paths::without_extension(paths::file_name(written.trim_end_matches('/'))).chars().count() {
        ..4 => 0,
        4..9 => 1,
        _ => 2,
    }
}

/// The digits of a name, sorted. Two swapped digits are a typo, but `step-2` is another thing than `step-3`.
pub(crate) fn digits(name: &str) -> Vec<u8> {
    let mut digits: Vec<_> = name.bytes().filter(u8::is_ascii_digit).collect();
    digits.sort_unstable();
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_must_be_the_only_one() {
        assert_eq!(
            near_miss("docs/instal.md", ["docs/install.md", "docs/index.md"].into_iter()),
            Some("docs/install.md")
        );
        assert_eq!(near_miss("pots.md", ["pets.md", "pits.md"].into_iter()), None);
        assert_eq!(near_miss("step-2", ["step-3"].into_iter()), None);
    }

    #[test]
    fn longer_names_allow_more_typos() {
        assert_eq!(typos("fsue", "fuse"), Some(1));
        assert_eq!(typos("ada1905", "ada1950"), Some(1));
        assert_eq!(typos("calbraton", "Calibration"), Some(2));
        assert_eq!(typos("安装指男", "安装指南"), Some(1));
        for (written, known) in [("fan", "fun"), ("fsuee", "fuse"), ("error-21", "error-22"), (".kilns", "kilns")] {
            assert_eq!(typos(written, known), None, "{written}");
        }
    }
}
