//! The functions that turn a title into an id. Each gives what the program that it is named after gives.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::analysis::text::regex;

/// GitHub, and the library github-slugger: `What's new?` becomes `whats-new`.
pub(crate) fn github(title: &str) -> String {
    github_keeping_case(&title.to_lowercase())
}

/// Combining marks stay, among them the invisible one that gives an emoji its colour.
pub(crate) fn github_keeping_case(title: &str) -> String {
    let is_kept = |&sign: &char| match sign {
        '-' | '_' | ' ' => true,
        _ if sign.is_ascii() => sign.is_ascii_alphanumeric(),
        _ if sign.is_alphabetic() || is_combining_mark(sign) => true,
        // The digits of other scripts stay, and fractions and superscripts do not.
        _ if sign.is_numeric() => regex!(r"\p{Nd}").is_match(sign.encode_utf8(&mut [0; 4])),
        // These join words, as `_` does.
        _ => "‿⁀⁔︳︴﹍﹎﹏＿".contains(sign),
    };
    title.chars().filter(is_kept).map(|sign| if sign == ' ' { '-' } else { sign }).collect()
}

/// Python-Markdown's `slugify`, which drops accents and all else that is not ASCII.
pub(crate) fn python_markdown(title: &str, separator: &str) -> String {
    python_markdown_unicode(&title.nfkd().filter(char::is_ascii).collect::<String>(), separator)
}

/// Python-Markdown's `slugify_unicode`.
pub(crate) fn python_markdown_unicode(title: &str, separator: &str) -> String {
    let kept: String =
        title.chars().filter(|&sign| is_python_word(sign) || sign.is_whitespace() || sign == '-').collect();
    let mut id = String::new();
    let mut in_gap = false;
    for sign in kept.trim().to_lowercase().chars() {
        let is_gap = sign.is_whitespace() || separator.contains(sign);
        if !is_gap {
            id.push(sign);
        } else if !in_gap {
            id.push_str(separator);
        }
        in_gap = is_gap;
    }
    id
}

/// The arguments of `pymdownx.slugs.slugify`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pymdownx {
    pub(crate) case: LetterCase,
    /// `normalize` is `NFD`, which parts an accent from its letter.
    pub(crate) decomposes: bool,
    pub(crate) keeps_marks: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LetterCase {
    #[default]
    Kept,
    Lower,
    LowerAscii,
}

/// `pymdownx.slugs.slugify`. Percent-encoding is left out, since ids are compared after decoding.
pub(crate) fn pymdownx(title: &str, separator: &str, options: Pymdownx) -> String {
    let mut title: String = if options.decomposes { title.nfd().collect() } else { title.nfc().collect() };
    if title.contains('<') {
        title = regex!("<[^>]*>").replace_all(&title, "").into_owned();
    }
    let title = match options.case {
        LetterCase::Kept => title.trim().to_owned(),
        LetterCase::Lower => title.trim().to_lowercase(),
        LetterCase::LowerAscii => title.trim().to_ascii_lowercase(),
    };
    let is_kept = |&sign: &char| {
        is_python_word(sign) || matches!(sign, '-' | ' ') || options.keeps_marks && is_combining_mark(sign)
    };
    title.chars().filter(is_kept).collect::<String>().replace(' ', separator)
}

/// The name by which a Markdown link reaches a heading in MyST. Unlike GitHub's id, it loses combining marks.
pub(crate) fn myst(title: &str) -> String {
    title.to_lowercase().replace(' ', "-").chars().filter(|&sign| is_python_word(sign) || sign == '-').collect()
}

/// The id that docutils gives a title or a label: `2. What's new?` becomes `what-s-new`.
pub(crate) fn docutils(title: &str) -> String {
    let mut spelled = String::new();
    for sign in title.to_lowercase().chars() {
        match plain_spelling(sign) {
            Some(plain) => spelled.push_str(plain),
            None => spelled.push(sign),
        }
    }
    let ascii: String = spelled.nfkd().filter(char::is_ascii).collect();
    let words = ascii.split(|sign: char| !sign.is_ascii_lowercase() && !sign.is_ascii_digit());
    let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    id.trim_start_matches(|first: char| !first.is_ascii_alphabetic()).to_owned()
}

/// How docutils spells the Latin letters that Unicode does not take apart.
fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "sz",
        'æ' => "ae",
        'œ' => "oe",
        'ȸ' => "db",
        'ȹ' => "qp",
        'ƀ' | 'ƃ' => "b",
        'ƈ' | 'ȼ' => "c",
        'đ' | 'ƌ' => "d",
        'ɇ' => "e",
        'ƒ' => "f",
        'ǥ' => "g",
        'ħ' => "h",
        'ı' => "i",
        'ȷ' | 'ɉ' => "j",
        'ƙ' => "k",
        'ł' | 'ƚ' | 'ȴ' => "l",
        'ƞ' | 'ȵ' => "n",
        'ø' => "o",
        'ƥ' => "p",
        'ɋ' => "q",
        'ɍ' => "r",
        'ȿ' => "s",
        'ŧ' | 'ƫ' | 'ƭ' | 'ȶ' => "t",
        'ƴ' | 'ɏ' => "y",
        'ƶ' | 'ȥ' | 'ɀ' => "z",
        _ => return None,
    })
}

/// What `\w` matches in Python: letters and numbers, but neither vowel signs nor letters in circles and squares.
fn is_python_word(sign: char) -> bool {
    let is_enclosed = matches!(sign, 'Ⓐ'..='ⓩ' | '\u{1f130}'..='\u{1f189}');
    sign == '_' || sign.is_alphanumeric() && !is_combining_mark(sign) && !is_enclosed
}

/// Keeps the ids of one page apart.
#[derive(Default)]
pub(crate) struct Numbering {
    taken: HashSet<String>,
    /// The last number that each repeated slug got. Counting on from there keeps the work linear.
    last_numbers: HashMap<String, usize>,
}

impl Numbering {
    pub(crate) fn reserve(&mut self, id: &str) {
        self.taken.insert(id.to_owned());
    }

    /// GitHub's way: a repeated `example` becomes `example-1`, or `example-2` if "Example 1" came before.
    pub(crate) fn with_hyphen(&mut self, slug: String) -> String {
        if self.taken.insert(slug.clone()) {
            return slug;
        }
        self.next_free(&slug, &format!("{slug}-"), 0)
    }

    /// Python-Markdown's way: a repeated `example` becomes `example_1`, and a repeated `example_1` becomes `example_2`.
    pub(crate) fn with_underscore(&mut self, slug: String) -> String {
        if !slug.is_empty() && self.taken.insert(slug.clone()) {
            return slug;
        }
        match slug.rsplit_once('_').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?))) {
            Some((stem, number)) => self.next_free(&slug, &format!("{stem}_"), number as usize),
            None => self.next_free(&slug, &format!("{slug}_"), 0),
        }
    }

    fn next_free(&mut self, slug: &str, stem: &str, after: usize) -> String {
        let number = self.last_numbers.entry(slug.to_owned()).or_insert(after);
        loop {
            *number += 1;
            let id = format!("{stem}{number}");
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}
