//! Pairs each link of the head with what that link was in the base.
//!
//! A link counts as moved only if the words around it moved too. Otherwise a repair in one file would hide a new
//! use of the same dead address in another.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::file::SourceFile;
use super::revision::Revision;
use super::tree::Tree;
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::text::words;

/// The number of words on each side of a link by which the link is recognised.
const NEIGHBOURS: usize = 3;
/// The neighbouring words are sought within this many bytes.
const MAX_REACH: usize = 120;

/// The text that names a link's target, and where that text stands.
#[derive(Clone)]
pub(crate) struct Occurrence<'a> {
    pub(crate) source: &'a SourceFile<'a>,
    pub(crate) span: Range<usize>,
}

impl<'a> Occurrence<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.source.slice(self.span.clone())
    }

    pub(crate) fn line<V>(&self) -> Line<V> {
        Line::new(self.source.line_of(self.span.start))
    }

    /// Whether the change added this text to the head, or removed it from the base.
    /// The change may have written any part of a file whose diff is not shown.
    pub(crate) fn is_touched<V: Revision>(&self, tree: &Tree<'_, V>) -> bool {
        tree.change(self.source.path)
            .is_some_and(|change| change.opaque || tree.is_touched(self.source.path, self.line()))
    }

    /// The last words before the link in its paragraph. In most markup these are the link's own text.
    fn words_before(&self) -> Vec<&'a str> {
        let start = self.source.text().floor_char_boundary(self.span.start.saturating_sub(MAX_REACH));
        let near = self.source.slice(start..self.span.start);
        let lines = near.rsplit('\n').enumerate().take_while(|(number, line)| *number == 0 || !line.trim().is_empty());
        lines.flat_map(|(_, line)| words(line).rev()).take(NEIGHBOURS).collect()
    }

    fn words_after(&self) -> Vec<&'a str> {
        let end = self.source.text().floor_char_boundary(self.span.end + MAX_REACH);
        let near = self.source.slice(self.span.end..end);
        let lines = near.split('\n').enumerate().take_while(|(number, line)| *number == 0 || !line.trim().is_empty());
        lines.flat_map(|(_, line)| words(line)).take(NEIGHBOURS).collect()
    }
}

/// Something that a link can have in common with its old self. `holder` is the name of its file in the head.
#[derive(PartialEq, Eq, Hash)]
enum Trait<'a> {
    /// The change left the link's line alone.
    KeptLine {
        holder: &'a str,
        line: Line<Head>,
        text: &'a str,
    },
    /// The link's sentence is the same, in this file or in another.
    Sentence {
        holder: Option<&'a str>,
        text: &'a str,
        before: Vec<&'a str>,
        after: Vec<&'a str>,
    },
    /// The sentence is the same, and the author edited the address.
    Surroundings {
        holder: Option<&'a str>,
        before: Vec<&'a str>,
        after: Vec<&'a str>,
    },
    TextInFile {
        holder: &'a str,
        text: &'a str,
    },
    TextAfterWord {
        text: &'a str,
        word: &'a str,
    },
    TextBeforeWords {
        text: &'a str,
        after: Vec<&'a str>,
    },
    /// The author edited the address and a neighbouring link, or the rest of the sentence.
    AfterWord {
        holder: &'a str,
        word: &'a str,
    },
}

/// For each occurrence in the head, the position of its old self among the base's occurrences.
///
/// The two texts of a pair differ where the author edited the address. The caller decides what such an edit means.
pub(crate) fn partners<'a>(
    (base, old): (&Tree<'a, MergeBase>, &[&Occurrence<'a>]),
    (head, new): (&Tree<'a, Head>, &[&Occurrence<'a>]),
) -> Vec<Option<usize>> {
    let mut candidates: HashMap<Trait<'a>, VecDeque<usize>> = HashMap::default();
    for (position, occurrence) in old.iter().enumerate() {
        for own in traits(base, occurrence).into_iter().flatten() {
            candidates.entry(own).or_default().push_back(position);
        }
    }
    let new: Vec<_> = new.iter().map(|occurrence| traits(head, occurrence)).collect();
    let mut is_taken = vec![false; old.len()];
    let mut partners = vec![None; new.len()];
    for rank in 0..new.iter().map(Vec::len).max().unwrap_or(0) {
        for (partner, traits) in partners.iter_mut().zip(&new).filter(|(partner, _)| partner.is_none()) {
            let Some(queue) = traits.get(rank).and_then(|own| candidates.get_mut(own.as_ref()?)) else { continue };
            *partner = std::iter::from_fn(|| queue.pop_front()).find(|&position| !is_taken[position]);
            if let Some(position) = *partner {
                is_taken[position] = true;
            }
        }
    }
    partners
}

/// The surest trait comes first. A trait that says too little about this link is `None`.
fn traits<'a, V: Revision>(tree: &Tree<'a, V>, occurrence: &Occurrence<'a>) -> Vec<Option<Trait<'a>>> {
    let (path, text) = (occurrence.source.path, occurrence.text());
    let Some(change) = tree.change(path) else {
        return vec![Some(Trait::KeptLine { holder: path, line: occurrence.line(), text })];
    };
    let holder = tree.successor(path).unwrap_or(path);
    let holder = if V::IS_HEAD { path } else { holder };
    if !occurrence.is_touched(tree)
        && let Some(line) = V::kept(change, occurrence.line())
    {
        return vec![Some(Trait::KeptLine { holder, line, text })];
    }
    let (before, after) = (occurrence.words_before(), occurrence.words_after());
    let sentence = |holder| Trait::Sentence { holder, text, before: before.clone(), after: after.clone() };
    let surroundings = |holder| Trait::Surroundings { holder, before: before.clone(), after: after.clone() };
    let neighbours = before.len() + after.len();
    vec![
        Some(sentence(Some(holder))),
        Some(sentence(None)),
        (neighbours > 0).then(|| surroundings(Some(holder))),
        Some(Trait::TextInFile { holder, text }),
        (neighbours > 1).then(|| surroundings(None)),
        before.first().map(|word| Trait::TextAfterWord { text, word }),
        (after.len() > 1).then(|| Trait::TextBeforeWords { text, after: after.clone() }),
        before.first().map(|word| Trait::AfterWord { holder, word }),
    ]
}
