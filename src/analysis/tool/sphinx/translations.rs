//! Broken references in the languages that the process locale translates Sphinx into.

use std::borrow::Cow;

use super::missing::LookupStage::{Intersphinx, Nitpicky, Reading, Resolving};
use super::missing::{Miss, kind_of_role, quoted, split_tag};
use crate::analysis::model::warning::{Kind, Warning};
use crate::analysis::text::{group, regex};

/// `label non défini: 'a'`
const UNDEFINED_LABEL: &str = r"(?ix) ^(?:eti\w+|label|rótulo)\ (?:\w+\ ){0,2}\w*(?:d[eé]fin|përkufiz|ditentukan)
    | неопредел | 未定[義义] | 정의되지 | აღუწერელი";
/// "Nonexisting", then "excluded": `la table des matières contient des références à des documents inexistants 'a'`
const NOT_IN_PROJECT: &str = r"(?ix) (?:in?|non?\ |ne)exist | tidak\ ada | ekziston | varolmayan | несуществ | υπαρκτό
    | 不存在 | 存在し | 존재하지 | ناموجود | अविद्यमान | இல்லாத
    | excl[uò] | dikecualikan | vylúčen | përjashtuar | hariç | αποκλεισ | 除外 | 排除 | 제외 | کنار\ گذاشته | छोड़े";
/// `fichier image a.png illisible`
const NOT_READABLE: &str = r"(?ix) lisible | le[gx][ií]b | legív | llegir | dibaca | lexueshme | loetav | okunab | čítať
    | αναγνώσιμο | чита | [讀读]取 | 読み込めません | 읽을 | خوانا | पठनीय | წაკითხვადი";

/// Reads a translated message. The tag, the role and the quotes are never translated. Older versions print no tag, so
/// their few translated messages are recognised by their shape or by the stem of a word.
pub(super) fn read<'a>(text: &'a str, tag: &str) -> Option<Miss<'a>> {
    if !matches!(tag.split('.').next(), Some("" | "ref" | "toc" | "image" | "download")) || is_english(text) {
        return None;
    }
    let after_colon = || {
        regex!(r"^.*?(?:: |： ?)(\S.*)$").captures(text).and_then(|found| found.get(1)).map(|target| target.as_str())
    };
    let in_quotes = || quoted(text.get(regex!(r#"(?:^|[ :：])['"]"#).find(text)?.end() - 1..)?);
    let file = || after_colon().or_else(|| regex!(r"\S+\.\w+").find(text).map(|file| file.as_str())).map(Cow::from);
    // A message may quote the page's code, which can hold any stem.
    let says = |stems: &regex::Regex| stems.is_match(&regex!(r#"\B(?:'[^']*'|"[^"]*")"#).replace_all(text, ""));
    // 未找到 py:class 的引用目标: Oven
    if let Some(found) = regex!(r"\b(?<role>(?:py|c|cpp|js|std|rst):\w+) ").captures(text) {
        let stage = if text.starts_with(group(&found, "role")) || !text.is_ascii() { Nitpicky } else { Intersphinx };
        return Some((kind_of_role(group(&found, "role")), stage, after_colon()?.into()));
    }
    // cible de référence 'any' non trouvée : a
    if let Some(found) = regex!(r"^(?:\S+ )*?(?<role>'(?:any|envvar|token|confval)') ").captures(text) {
        let kind = kind_of_role(group(&found, "role"));
        return Some((kind, if kind == Kind::Any { Intersphinx } else { Nitpicky }, after_colon()?.into()));
    }
    let target = || in_quotes().or_else(|| after_colon().map(Cow::from));
    match tag {
        "ref.ref" | "ref.numref" => Some((Kind::Label, Intersphinx, target()?)),
        "ref.eq" => Some((Kind::Equation, Resolving, target()?)),
        "toc.not_readable" | "toc.excluded" | "toc.empty_glob" => Some((Kind::Page, Reading, in_quotes()?)),
        "image.not_readable" | "download.not_readable" => Some((Kind::File, Reading, file()?)),
        "" if regex!(UNDEFINED_LABEL).is_match(text) => Some((Kind::Label, Intersphinx, target()?)),
        "" if says(regex!(NOT_IN_PROJECT)) => Some((Kind::Page, Reading, in_quotes()?)),
        "" if says(regex!(NOT_READABLE)) => Some((Kind::File, Reading, file()?)),
        _ if tag.starts_with("ref.") && !matches!(tag, "ref.python" | "ref.citation" | "ref.footnote" | "ref.any") => {
            Some((Kind::Object, Nitpicky, after_colon()?.into()))
        }
        _ => None,
    }
}

/// Whether a translated warning that [`read`] does not know names something, and has no tag that says what happened.
pub(super) fn may_be_miss(warning: &Warning) -> bool {
    if warning.reference.is_some() || warning.origin.line.is_none() {
        return false;
    }
    let (text, tag) = split_tag(&warning.message);
    let names_something = regex!(r#"\B['"«].+['"»]|[:：] ?\S"#).is_match(text);
    tag.is_empty() && names_something && !is_english(text)
}

/// English messages that carry a reference's tag or words, and are no broken reference.
fn is_english(text: &str) -> bool {
    regex!(r"(?i-u)\b(?:the|is|not|of|for|to|with|found|than|duplicate|unknown|invalid|failed)\b ").is_match(text)
}
