//! Small helpers for matching and wording text.

pub(crate) mod name;
pub(crate) mod paths;

use regex::Regex;
use sha2::{Digest, Sha256};

/// A `&'static Regex` from a literal, compiled on first use.
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::analysis::text::compile($pattern));
        &*REGEX
    }};
}
pub(crate) use regex;

/// For the program's own patterns only. Those of the configuration are checked where it is read.
pub(crate) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

/// The text of a group, empty if it took no part in the match.
pub(crate) fn group<'a>(found: &regex::Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |group| group.as_str())
}

/// "1 page", "2 pages".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more", with at most so many names.
pub(crate) fn some_of(mut names: impl Iterator<Item = String>, most: usize) -> String {
    let shown = names.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

pub(crate) fn percent_decoded(text: &str) -> std::borrow::Cow<'_, str> {
    // Nearly none of a site's millions of anchors has an escape.
    if memchr::memchr(b'%', text.as_bytes()).is_none() {
        return text.into();
    }
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

pub(crate) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Marks text from a log, a source file or a service as a quotation inside a note.
pub(crate) fn quote(text: &str) -> String {
    const MAX_CHARACTERS: usize = 200;
    let mut characters = text.trim().chars();
    let kept: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    let kept = kept.replace('`', "'").replace(char::is_control, " ");
    format!("`{kept}{}`", if characters.next().is_some() || kept.is_empty() { "…" } else { "" })
}

/// Sixteen hexadecimal digits. Comment markers and SARIF fingerprints store them, so the function must never change.
pub(crate) fn digest(parts: &[&str]) -> String {
    Sha256::digest(parts.join("\0")).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
