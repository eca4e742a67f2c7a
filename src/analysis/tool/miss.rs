//! The usual wordings in which extensions and plugins say that the target of a reference is missing.
//!
//! A message counts only if it names both the target and a kind of thing that docs refer to. A missing program, font or
//! setting is not a broken reference. Any other message stays an ordinary warning, unless the change explains it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{compile, group, paths, regex};

const NOUNS: &[(&[&str], Kind)] = &[
    (&["file", "image", "video", "snippet", "template", "example", "attachment", "download"], Kind::File),
    (&["page", "document", "notebook", "post", "nav entry", "nav item", "toc entry"], Kind::Page),
    (&["anchor", "heading", "section", "marker", "pattern", "region", "block", "text"], Kind::Anchor),
    (&["class", "function", "method", "member", "object", "symbol", "declaration"], Kind::Documented),
    (&["label", "id", "need", "alias"], Kind::Label),
    (&["citation", "citation key", "bibtex key"], Kind::Citation),
    (&["term"], Kind::Term),
    (&["link", "wikilink", "reference", "cross-reference", "xref", "target", "redirect"], Kind::Any),
];

/// The wordings, each with the kind to use if it has no `NOUN`. `TARGET` is quoted, or is a word that looks like a
/// name.
const SHAPES: &[(&str, Kind)] = &[
    // File not found: 'a.ipynb'
    (r"NOUN LACKS:? (?<target>QUOTED)", Kind::Any),
    // start-after pattern not found: begin soak
    (r"NOUN LACKS: (?<target>.+?)(?:\.?$| [(\[]| in )", Kind::Any),
    // Nav entry "a.md" not found; Image a.png in page b.md does not exist; cannot copy image file 'a': a does not exist
    (r"NOUN:? (?:named |at path )?TARGET(?:,? (?:in|from|on|of) (?:[a-z]+ )?[^ ]+|: [^ ]+|,)? LACKS", Kind::Any),
    // Couldn't find anchor 'a' in 'b.md'; Could not find C declaration for alias 'a'
    (r"CANNOT (?:[^ ]+ ){0,3}?NOUN(?: to| for(?: [a-z]+)?| named| with [a-z]+)?:? TARGET", Kind::Any),
    // Citing unknown reference key moss; Inline reference to unknown key moss
    (r"(?:Citing unknown reference|[Rr]eference to unknown) key '?(?<target>[^ ']+)", Kind::Citation),
    // Need 'A' has unknown outgoing link 'B'
    (r"UNKNOWN (?:[a-z]+ )?NOUN(?: to| named)?:? TARGET", Kind::Any),
    // a.html redirects to b.html but /w/b.html does not exist; a.md contains a link to 'b.yml' which is not found
    (r" to TARGET,? (?:which |but [^ ]+ )?LACKS", Kind::Any),
    // RoamLinksPlugin unable to find Two Words in directory /w/docs
    (r"CANNOT (?<target>.+?) in directory ", Kind::Page),
    // No files found including 'a.md'; jinja2.exceptions.TemplateNotFound: a.md
    (r"(?:No files? found (?:including|matching|for)|TemplateNotFound:) TARGET", Kind::File),
    // Delimiter start 'a' of 'include' directive at b.md:3 not detected in the file c.md
    (r"Delimiter [a-z]+ TARGET .* not detected", Kind::Anchor),
    // invalid url - #fuses [404]
    (r"invalid url - (?<target>.+?) \[404\]", Kind::Any),
    // Module "kiln.cli" has no attribute "fire". Python's own error has a small letter, and may be about any code.
    (r"\bModule (?<module>QUOTED) has no attribute TARGET", Kind::Documented),
];

static PATTERNS: LazyLock<Vec<(Regex, Kind)>> = LazyLock::new(|| {
    let nouns: Vec<_> = NOUNS.iter().flat_map(|(nouns, _)| *nouns).copied().collect();
    let parts = [
        ("NOUN", &*format!(r"(?i-u:\b(?<noun>{}))", nouns.join("|"))),
        (
            "TARGET",
            r#"(?<target>QUOTED|[^ '"`]*(?:[[:alnum:]][._:-][[:alnum:]]|[/#][^ ]|[a-z][0-9A-Z]|[A-Z][0-9A-Z])[^ '"`]*)"#,
        ),
        ("QUOTED", r#"'[^']+'|"[^"]+"|`[^`]+`"#),
        ("CANNOT", "(?i-u:(?:can ?not|can't|could not|couldn't|unable to|failed to) (?:find|locate|resolve|open))"),
        ("UNKNOWN", "(?i-u:unknown|undefined|unresolved|missing|broken|dead|non-?exist[a-z]+|no such)"),
        (
            "LACKS",
            "(?i-u:(?:is |was )?(?:not found|missing)|(?:could not|couldn't|cannot) be (?:found|located|resolved|read)\
             |(?:does|did)(?: not|n't) (?:exist|match any))",
        ),
    ];
    let expand = |shape: &str| parts.iter().fold(shape.to_owned(), |shape, (name, part)| shape.replace(name, part));
    SHAPES.iter().map(|&(shape, kind)| (compile(&expand(shape)), kind)).collect()
});

/// What the message says is missing.
pub(super) fn target(message: &str) -> Option<(Kind, Cow<'_, str>)> {
    // Most messages are ruled out here, and the shapes are then never compiled.
    let hint = regex!(
        r"(?i-u)not ?found|missing|n't |not [bdefmlro]|unable|failed to|un(?:known|def|res)|broken|dead|exist|no [afs]|404"
    );
    // Config file 'a.yml' does not exist; autosummary: stub file not found, which follows from another warning
    let about_setup = regex!(r"(?i-u)(?:config[a-z]*|cache|font|stub|warning|log|_path) (?:file|value)|from legacy");
    if !hint.is_match(message) || about_setup.is_match(message) {
        return None;
    }
    let (found, kind) = PATTERNS.iter().find_map(|(pattern, kind)| Some((pattern.captures(message)?, *kind)))?;
    let target =
        Some(unquoted(group(&found, "target"))).filter(|target| !target.is_empty() && !target.contains("://"))?;
    let noun = group(&found, "noun").to_lowercase();
    let kind = match NOUNS.iter().find(|(nouns, _)| nouns.contains(&noun.as_str())).map_or(kind, |(_, kind)| *kind) {
        Kind::Any | Kind::File if matches!(paths::extension(target), Some("md" | "rst" | "ipynb")) => Kind::Page,
        Kind::Any if target.starts_with('#') => Kind::Anchor,
        kind => kind,
    };
    Some(match found.name("module") {
        Some(module) => (kind, format!("{}.{target}", unquoted(module.as_str())).into()),
        None => (kind, target.into()),
    })
}

/// A broken reference if the message has one of the shapes, else an ordinary warning.
pub(super) fn classify(message: &str, origin: Origin) -> Warning {
    match target(message) {
        Some((kind, target)) => Warning::broken(kind, &target, origin, message),
        None => Warning::other(origin, message),
    }
}

fn unquoted(text: &str) -> &str {
    let inside = ['\'', '"', '`'].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or_else(|| text.trim_end_matches(['.', ',', ':', ';', '!']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_shapes_give_their_target() {
        for (message, kind, expected) in [
            ("File not found: 'a b.ipynb'", Kind::Page, "a b.ipynb"),
            (r#"Directive "include"; option "start-after": text not found "<!-- a -->"."#, Kind::Anchor, "<!-- a -->"),
            ("end-at pattern not found: end of soak", Kind::Anchor, "end of soak"),
            ("External Graphviz file '/w/a.dot' not found or reading it failed", Kind::File, "/w/a.dot"),
            ("awesome-nav: The nav item 'a' doesn't match any files or directories [.nav.yml]", Kind::Page, "a"),
            ("Redirect target 'a.md' does not exist!", Kind::Page, "a.md"),
            ("Citing unknown reference key moss", Kind::Citation, "moss"),
            ("linked need REQ_DOOR not found", Kind::Label, "REQ_DOOR"),
            ("Image img/a.png in page b.md is missing.", Kind::File, "img/a.png"),
            ("cannot copy image file '/w/a.mp4': /w/a.mp4 does not exist", Kind::File, "/w/a.mp4"),
            ("Could not find link target 'a'", Kind::Any, "a"),
            ("Can not find C++ declaration for alias 'kiln::fire'.", Kind::Documented, "kiln::fire"),
            ("Couldn't find file for link 'a.md'", Kind::Page, "a.md"),
            ("Need 'SPEC_1' has unknown outgoing link 'REQ_1' in field 'links'", Kind::Any, "REQ_1"),
            ("(broken) old.html redirects to new.html but /w/new.html does not exist!", Kind::Any, "new.html"),
            ("RoamLinksPlugin unable to find Two Words in directory /w/docs", Kind::Page, "Two Words"),
            ("No files found including 'a.txt' at docs/b.md:3", Kind::File, "a.txt"),
            ("jinja2.exceptions.TemplateNotFound: a.html", Kind::File, "a.html"),
            ("Delimiter start 'a' of 'include' directive at b.md:3 not detected in the file c.md", Kind::Anchor, "a"),
            ("htmlproofer: invalid url - #fuses [404] [a.md]", Kind::Anchor, "#fuses"),
            (r#"Module "kiln.cli" has no attribute "fire""#, Kind::Documented, "kiln.cli.fire"),
        ] {
            assert_eq!(target(message), Some((kind, expected.into())), "{message}");
        }
    }

    #[test]
    fn what_the_build_itself_lacks_is_no_reference() {
        for message in [
            r#"Unknown directive type "tabs"."#,
            "Unknown option key: 'a' (allowed: ['b'])",
            "Unknown image format: iVBORw0KGgo...",
            "Unknown section Returned in the docstring of kiln.fire",
            "html_static_path entry '_static' does not exist",
            "Config file 'mkdocs.yml' does not exist.",
            "Command not found: dot",
            "Couldn't find font family 'Roboto' on Google Fonts (404: Not Found)",
            "a suitable image for latex builder not found: ['image/svg+xml'] (a.*)",
            "autosummary: stub file not found 'kiln.fire'. Check your autosummary_generate setting.",
            "Template skipped: '404.html' not found in theme directories.",
            "broken link: https://example.org/a (404 Client Error)",
            "AttributeError: module 'numpy' has no attribute 'float'",
            "ModuleNotFoundError: No module named 'numpy'",
            "the target file could not be found",
        ] {
            assert_eq!(target(message), None, "{message}");
        }
    }
}
