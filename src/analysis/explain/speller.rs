//! Finds the known words that are similar to a mistyped word.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::catalogue::Catalogue;
use super::target::Target;
use crate::analysis::choice::{MAX_NAME, allowed_typos, digits, typos};

/// Each search looks at many words, so their number is bounded to keep the work linear.
const MAX_SEARCHES: usize = 10_000;

/// Finds the words in the head's names that differ from a given word by a typo or two.
#[derive(Default)]
pub(super) struct Speller {
    /// The parts of the names that are not defined in code, by length.
    listed: OnceCell<HashMap<usize, HashSet<String>>>,
    words: RefCell<HashMap<Shape, ByDigits>>,
    searches: Cell<usize>,
}

/// A word's length, and whether it has digits. Generated code has millions that do, and few searches need them.
type Shape = (usize, bool);

/// Words are grouped by their digits, since `step-2` is no typo for `step-3`.
type ByDigits = HashMap<Vec<u8>, Vec<Word>>;

struct Word {
    text: String,
    /// How often each letter occurs. Letters whose codes are equal modulo 32 share a count.
    letters: [u8; 32],
}

impl Speller {
    /// Collects the words that can be near the given ones. Returns `None` once the searches are used up.
    pub(super) fn prepare<'a, 'w>(
        &self,
        targets: &Catalogue<'a, Target<'a>>,
        written: impl Iterator<Item = &'w str>,
    ) -> Option<()> {
        (self.searches.replace(self.searches.get() + 1) < MAX_SEARCHES).then_some(())?;
        let listed = self.listed.get_or_init(|| {
            let mut listed: HashMap<_, HashSet<_>> = HashMap::new();
            for part in targets.listed().flat_map(|target| target.name.parts()) {
                listed.entry(part.len()).or_default().insert(part.clone());
            }
            listed
        });
        let mut words = self.words.borrow_mut();
        let missing: HashSet<_> = written.flat_map(near_shapes).filter(|shape| !words.contains_key(shape)).collect();
        targets.vocabulary.collect(missing.iter().map(|&(length, _)| length));
        for (length, with_digits) in missing {
            let in_pages = listed.get(&length).into_iter().flatten().map(String::as_str);
            let by_digits = words.entry((length, with_digits)).or_default();
            let all = in_pages.chain(targets.vocabulary.words(length));
            for text in all.filter(|text| has_digits(text) == with_digits).collect::<HashSet<_>>() {
                by_digits.entry(digits(text)).or_default().push(Word::new(text));
            }
        }
        Some(())
    }

    /// The similar words, each with its number of typos. The word itself is among them if it exists in upper or lower
    /// case.
    pub(super) fn near(&self, text: &str) -> Vec<(usize, String)> {
        let (words, written, allowed) = (self.words.borrow(), Word::new(text), allowed_typos(text));
        let candidates = near_shapes(text).filter_map(|shape| words.get(&shape)?.get(&digits(text))).flatten();
        // One typo changes the counts of two letters at most, and comparing counts is far quicker than an edit
        // distance.
        let close = candidates.filter(|word| word.letters_apart(&written) <= 2 * allowed);
        let mut near: Vec<_> = close.filter_map(|word| Some((typos(text, &word.text)?, word.text.clone()))).collect();
        near.sort();
        near
    }
}

/// The shapes that a similar word can have. Lengths are in bytes, and a letter outside ASCII takes several bytes.
fn near_shapes(text: &str) -> impl Iterator<Item = Shape> {
    let spread = allowed_typos(text) * text.chars().map(char::len_utf8).max().unwrap_or(1);
    let lengths = text.len().saturating_sub(spread)..=(text.len() + spread).min(MAX_NAME);
    lengths.map(|length| (length, has_digits(text)))
}

fn has_digits(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

impl Word {
    fn new(text: &str) -> Self {
        let mut letters = [0_u8; 32];
        for letter in text.chars().flat_map(char::to_lowercase) {
            let count = &mut letters[letter as usize % 32];
            *count = count.saturating_add(1);
        }
        Self { text: text.to_owned(), letters }
    }

    fn letters_apart(&self, other: &Self) -> usize {
        let differences = self.letters.iter().zip(&other.letters).map(|(own, other)| u32::from(own.abs_diff(*other)));
        differences.sum::<u32>() as usize
    }
}
