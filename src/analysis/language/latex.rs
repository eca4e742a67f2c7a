//! LaTeX, and the BibTeX databases that define its citations.

use super::definition::Definition;
use super::description::Language;
use super::mention::Mention;
use super::noun::Noun;
use super::offsets::offset_in;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language::new(&["tex", "ltx"], mentions, definitions);
pub(super) static BIBTEX: Language = Language::new(&["bib"], |_| Vec::new(), entries);

// Each pattern matches comments and escaped characters first, so as to pass over them.

/// `\cref{a,b}`, `\citep[p. 3]{c}`, `\hyperref[d]`, `\hyperlink{e}`, `\includegraphics[width=1cm]{f.png}`.
fn mentions(text: &str) -> Vec<Mention> {
    let pattern = regex!(
        r"(?x) \\[%\\] | %.* | \\hyperref\[(?<one>[^\]\n]+)\]
        | \\ (?: [a-zA-Z]* (?:ref|(?<cite>[cC]ite)) [a-zA-Z]* | hyperlink | (?<file>input|include[a-z]*|subfile) )
          \*? (?:\[[^\]]*\])* \{(?<keys>[^{}]+)\}"
    );
    let lists = pattern.captures_iter(text).filter_map(|found| {
        let kind = match (found.name("cite"), found.name("file")) {
            (Some(_), _) => Kind::Citation,
            (_, Some(_)) => Kind::File,
            _ => Kind::Label,
        };
        Some((found.name("keys").or(found.name("one"))?.as_str(), kind))
    });
    lists.flat_map(|(keys, kind)| keys.split(',').map(move |key| Mention::of(text, key.trim(), kind))).collect()
}

/// `\label{a}`, `\hypertarget{b}`, `\bibitem[Ames]{c}`.
fn definitions(text: &str) -> Vec<Definition> {
    let pattern = regex!(r"\\[%\\]|%.*|\\(?:label|hypertarget|(?<item>bibitem))(?:\[[^\]]*\])?\{(?<key>[^{}]+)\}");
    let found = pattern.captures_iter(text).filter_map(|found| {
        let (kind, noun) =
            if found.name("item").is_some() { (Kind::Citation, Noun::Citation) } else { (Kind::Label, Noun::Label) };
        found.name("key").map(|key| Definition::new(kind, noun, key.as_str(), key.start()))
    });
    found.collect()
}

/// `@book{ames1990,`
fn entries(text: &str) -> Vec<Definition> {
    let keys =
        regex!(r"(?m)^\s*@\w+\s*[{(]\s*(?<key>[^,\s=]+)\s*,").captures_iter(text).map(|found| group(&found, "key"));
    keys.map(|key| Definition::new(Kind::Citation, Noun::Citation, key, offset_in(text, key))).collect()
}
