//! What a Sphinx message says is missing, and the parts of a message that are the same in every language.

use std::borrow::Cow;

use crate::analysis::model::warning::Kind;

/// When a reference is looked up, and where.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LookupStage {
    Reading,
    Resolving,
    /// While references are resolved, with intersphinx as the last resort.
    Intersphinx,
    /// Like `Intersphinx`, but reported only under `nitpicky`.
    Nitpicky,
}

pub(super) type Miss<'a> = (Kind, LookupStage, Cow<'a, str>);

pub(super) fn kind_of_role(role: &str) -> Kind {
    match role.trim_matches('\'').trim_start_matches("std:") {
        "ref" | "label" | "numref" => Kind::Label,
        "doc" => Kind::Page,
        "term" => Kind::Term,
        "any" | "myst" => Kind::Any,
        role if role.contains(':') => Kind::Object,
        _ => Kind::Setting,
    }
}

/// The value of the Python string literal that `text` starts with.
pub(super) fn quoted(text: &str) -> Option<Cow<'_, str>> {
    let quote = text.chars().next().filter(|quote| ['\'', '"'].contains(quote))?;
    let body = text.get(1..)?;
    if !body.contains('\\') {
        return body.split_once(quote).map(|(value, _)| value.into());
    }
    let mut value = String::new();
    let mut characters = body.chars();
    loop {
        match characters.next()? {
            '\\' => match characters.next()? {
                'n' => value.push(' '),
                escaped @ ('\\' | '\'' | '"') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            end if end == quote => return Some(value.into()),
            character => value.push(character),
        }
    }
}

/// Splits off a final `[type.subtype]`.
pub(super) fn split_tag(message: &str) -> (&str, &str) {
    let is_tag = |tag: &str| tag.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'.' | b'_' | b'-'));
    let split = message.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    match split.filter(|(text, tag)| text.ends_with(' ') && (tag.contains('.') || *tag == "docutils") && is_tag(tag)) {
        Some((text, tag)) => (text.trim_end(), tag),
        None => (message, ""),
    }
}
