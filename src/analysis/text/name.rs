//! Names reduced to their parts, so that a tool's spelling of a target can be matched with the author's.

use crate::analysis::text::{percent_decoded, regex};

/// `guide/install.md#linux`, `Gear::teeth()` and `gear.Gear.teeth` as the words between their separators.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    parts: Vec<String>,
    is_object: bool,
}

/// How well two names agree, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum NameFit {
    /// Letter for letter, before either is reduced.
    Verbatim,
    Whole,
    /// One name is the end of the other.
    Tail,
    LastPart,
}

/// Tools add and drop these extensions freely, so they are not compared.
const PAGE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "qmd", "rst", "adoc", "html", "ipynb"];

impl Name {
    /// A path, a label or both. A dot separates nothing here, so `img/a.png` ends in `a.png`. Case is ignored.
    pub(crate) fn path(text: &str) -> Self {
        let decoded = percent_decoded(text).replace('`', "");
        let parts = decoded.split(['/', '\\', ':', '#', '$']).filter(|part| !matches!(*part, "." | ".."));
        let stems = parts.map(|part| match part.rsplit_once('.') {
            Some((stem, extension)) if !stem.is_empty() && PAGE_EXTENSIONS.contains(&extension) => stem,
            _ => part,
        });
        Self::new(text, stems, false)
    }

    /// A class, a function or the like, without parameters and type arguments: `Tally<T>.inc(int)` ends in `inc`.
    pub(crate) fn object(text: &str) -> Self {
        let bare = regex!(r#"(?s)\b\(.*\)[^()]*$|\b<[^<>]*>|[`"]|!$"#).replace_all(text, "");
        Self::new(text, bare.split(['.', '/', ':', '#', '$']), true)
    }

    fn new<'t>(text: &str, parts: impl Iterator<Item = &'t str>, is_object: bool) -> Self {
        let tidy = parts.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
        let mut parts: Vec<_> = tidy.filter(|part| !part.is_empty()).collect();
        if parts.is_empty() {
            parts.push(text.to_owned());
        }
        Self { parts, is_object }
    }

    pub(crate) fn is_object(&self) -> bool {
        self.is_object
    }

    pub(crate) fn parts(&self) -> &[String] {
        &self.parts
    }

    pub(crate) fn last(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    /// The key under which an index holds the name. Every name that fits this name has the same key.
    pub(crate) fn key(&self) -> String {
        self.last().to_lowercase()
    }

    /// Whether this is a page that stands for its folder.
    pub(crate) fn is_index(&self) -> bool {
        ["index", "_index", "readme"].contains(&self.key().as_str())
    }

    pub(crate) fn fit(&self, other: &Self) -> Option<NameFit> {
        match self.shared_tail(other) {
            0 => None,
            shared if shared == self.parts.len().max(other.parts.len()) => Some(NameFit::Whole),
            shared if shared == self.parts.len().min(other.parts.len()) => Some(NameFit::Tail),
            _ => Some(NameFit::LastPart),
        }
    }

    /// How many parts at the end the two have in common. An object and a path have none.
    pub(crate) fn shared_tail(&self, other: &Self) -> usize {
        if self.is_object != other.is_object {
            return 0;
        }
        let lowercase = |text: &'_ String| text.to_lowercase();
        let pairs = self.parts.iter().rev().zip(other.parts.iter().rev());
        pairs.take_while(|(a, b)| a == b || !self.is_object && lowercase(a) == lowercase(b)).count()
    }

    pub(crate) fn ends_with(&self, tail: &Self) -> bool {
        self.shared_tail(tail) == tail.parts.len()
    }

    /// The name without its last part, then without two, and so on.
    pub(crate) fn parents(&self) -> impl Iterator<Item = Self> {
        /// This limit bounds the work. No real name has so many parts.
        const MAX_PARENTS: usize = 12;
        let lengths = (1..self.parts.len()).rev().take(MAX_PARENTS);
        lengths.map(|length| Self { parts: self.parts.iter().take(length).cloned().collect(), ..*self })
    }

    pub(crate) fn with_part(&self, position: usize, word: &str) -> Self {
        let mut changed = self.clone();
        if let Some(part) = changed.parts.get_mut(position) {
            word.clone_into(part);
        }
        changed
    }

    pub(crate) fn followed_by(&self, parts: &[String]) -> Self {
        Self { parts: [self.parts(), parts].concat(), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_fit() {
        for (printed, written, fit) in [
            ("guide/install#linux", "../guide/install.md#linux", Some(NameFit::Whole)),
            ("café lamps.md", "caf%C3%A9%20lamps.md", Some(NameFit::Whole)),
            ("first aid", "First\n   Aid", Some(NameFit::Whole)),
            ("/docs/guides/traps#site", "./traps.md#site", Some(NameFit::Tail)),
            ("/counting#site", "./tally.md#site", Some(NameFit::LastPart)),
            ("img/a.png", "img/b.png", None),
        ] {
            assert_eq!(Name::path(printed).fit(&Name::path(written)), fit, "{printed}");
        }
    }

    #[test]
    fn spellings_of_one_object_fit() {
        for (printed, written, fit) in [
            ("Gear::teeth", "Gear<T>::teeth(int, std::size_t)", Some(NameFit::Whole)),
            ("jars.seal", "\"jars\".seal", Some(NameFit::Whole)),
            ("mill.Tally.inc", "inc", Some(NameFit::Tail)),
            ("mill.Tally", "tally", None),
        ] {
            assert_eq!(Name::object(printed).fit(&Name::object(written)), fit, "{printed}");
        }
    }
}
