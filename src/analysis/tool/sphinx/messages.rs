//! Which messages are broken references, and what each points at.

use super::details::Details;
use super::missing::LookupStage::{self, Intersphinx, Nitpicky, Reading, Resolving};
use super::missing::{Miss, kind_of_role, quoted, split_tag};
use super::{checks, translations};
use crate::analysis::language::faulty_markup::{ANONYMOUS_LINK, LINK_TARGET, ROLE_WITH_SUFFIX, unknown_role};
use crate::analysis::language::roles::is_meant_as_reference;
use crate::analysis::model::warning::{Kind, Origin, Reference, Warning};
use crate::analysis::text::{group, percent_decoded, regex};
use crate::analysis::tool::miss;

/// Messages in which the target, quoted or bare, follows a fixed opening.
const OPENINGS: &[(&str, Kind, LookupStage)] = &[
    ("undefined label: ", Kind::Label, Intersphinx),
    ("unknown document: ", Kind::Page, Resolving),
    ("term not in glossary: ", Kind::Term, Intersphinx),
    ("unknown option: ", Kind::Setting, Intersphinx),
    ("unknown keyword: ", Kind::Setting, Intersphinx),
    ("equation not found: ", Kind::Equation, Resolving),
    ("citation not found: ", Kind::Citation, Resolving),
    ("Failed to create a cross reference. A title or caption not found: ", Kind::Label, Resolving),
    ("Failed to create a cross reference. Any number is not assigned: ", Kind::Label, Resolving),
    ("the link has no caption: ", Kind::Label, Resolving),
    ("'myst' cross-reference target not found: ", Kind::Any, Intersphinx),
    ("Section reference target not found in this document: ", Kind::Any, Resolving),
    ("could not find bibtex key ", Kind::Citation, Resolving),
    ("'myst' reference target not found: ", Kind::Any, Intersphinx),
    ("'any' reference target not found: ", Kind::Any, Intersphinx),
    ("inventory for external cross-reference not found: ", Kind::Any, Intersphinx),
    ("No matches for ", Kind::Any, Intersphinx),
    ("Unknown source document ", Kind::Page, Resolving),
    ("Could not find document: ", Kind::Page, Reading),
    ("toctree contains reference to nonexisting document ", Kind::Page, Reading),
    ("toctree contains reference to excluded document ", Kind::Page, Reading),
    ("toctree contains reference to non-existing document ", Kind::Page, Resolving),
    ("toctree contains reference to non-included document ", Kind::Page, Resolving),
    ("toctree contains ref to nonexisting file ", Kind::Page, Resolving),
    ("toctree glob pattern ", Kind::Page, Reading),
    ("image file not readable: ", Kind::File, Reading),
    ("download file not readable: ", Kind::File, Reading),
    ("Include file ", Kind::File, Reading),
    ("Object named ", Kind::Documented, Reading),
    ("Duplicate target name, cannot be used as a unique reference: ", Kind::Anchor, Reading),
    ("Unknown target name: ", Kind::Anchor, Reading),
    ("Undefined substitution referenced: ", Kind::Substitution, Reading),
    ("Substitution error:UndefinedError: ", Kind::Substitution, Reading),
    ("Directive \"include\": file not found: ", Kind::File, Reading),
    ("Directive \"include\": error reading file: ", Kind::File, Reading),
];

/// Docutils' messages about a link that it could not make. They name no target, so the faulty markup serves as the
/// target.
const FAULTY_MARKUP: &[(&str, &str)] = &[
    ("Mismatch: both interpreted text role ", ROLE_WITH_SUFFIX),
    ("Multiple roles in interpreted text ", ROLE_WITH_SUFFIX),
    ("Anonymous hyperlink mismatch", ANONYMOUS_LINK),
    ("malformed hyperlink target", LINK_TARGET),
];

/// Reads a message as a warning. Every language that translates a message also translates Sphinx's banner, so
/// translations are not tried after an English banner.
pub(super) fn classify(message: &str, origin: Origin, has_english_banner: bool) -> (Warning, Option<Details>) {
    let mut warning = Warning::other(origin, message);
    let (text, tag) = split_tag(message);
    let known = by_role(text).or_else(|| with_opening(text)).or_else(|| rare(text, tag));
    let translated = || if has_english_banner { None } else { translations::read(text, tag) };
    let Some((kind, stage, target)) = known.or_else(translated).or_else(|| of_extension(text, tag)) else {
        warning.on_reading = tag == "docutils";
        let details = Details::expected_after(text, warning.origin.file.is_some());
        return (warning, details);
    };
    // `name:page` is the one way for a page to be looked up in an inventory.
    let may_be_external = matches!(stage, Intersphinx | Nitpicky) && !names_file(kind, &target)
        || kind == Kind::Page && stage == Resolving && target.contains(':');
    let identity = identity(kind, text, &target);
    warning.reference = Some(Reference { kind, target: target.into(), identity, may_be_external });
    warning.check = match (stage, kind) {
        (Nitpicky, _) => Some(&checks::NITPICKY),
        _ if tag == "myst.xref_missing" => Some(&checks::LINKS),
        (Intersphinx, Kind::Label) if matches!(tag, "" | "ref.ref") => Some(&checks::LABELS),
        (Resolving, Kind::Page) if matches!(tag, "" | "ref.doc") => Some(&checks::PAGES),
        _ => None,
    };
    warning.on_reading = stage == Reading;
    (warning, None)
}

fn with_opening(text: &str) -> Option<Miss<'_>> {
    let initial = text.as_bytes().first();
    let mut candidates = OPENINGS.iter().filter(|(opening, ..)| opening.as_bytes().first() == initial);
    candidates.find_map(|&(opening, kind, stage)| {
        let rest = text.strip_prefix(opening)?;
        let advice = " (if the link has no caption the label must precede a section header)";
        let bare = || rest.strip_suffix(advice).unwrap_or(rest);
        Some((kind, stage, quoted(rest.strip_prefix("_StrPath(").unwrap_or(rest)).unwrap_or_else(|| bare().into())))
    })
}

/// `py:class reference target not found: T`, `'envvar' reference …` and `external py:func reference …`.
fn by_role(text: &str) -> Option<Miss<'_>> {
    let external = text.strip_prefix("external ");
    let (role, rest) = external.unwrap_or(text).split_once(' ')?;
    let target = rest.strip_prefix("reference target not found: ")?;
    // Sphinx reports `:any:` and the links in Markdown whether or not it is nitpicky.
    let is_always_reported = external.is_some() || regex!(r"^(?:'|None:)(?:any|myst)'?$").is_match(role);
    Some((kind_of_role(role), if is_always_reported { Intersphinx } else { Nitpicky }, target.into()))
}

fn rare<'a>(text: &'a str, tag: &str) -> Option<Miss<'a>> {
    if let Some(rest) = text.strip_prefix("local id not found in doc ") {
        return Some((Kind::Anchor, Resolving, quoted(rest.split_once(": ")?.1)?));
    }
    if let Some(&(_, sign)) = FAULTY_MARKUP.iter().find(|(opening, _)| text.starts_with(opening)) {
        return Some((Kind::Markup, Reading, sign.into()));
    }
    if let Some(role) = text.strip_prefix("Unknown interpreted text role ").and_then(quoted) {
        return is_meant_as_reference(&role).then(|| (Kind::Markup, Reading, unknown_role(&role).into()));
    }
    // AutoAPI: Failed to import class 'kiln.Shelf' [autoapi.import]. It reads the sources, so no dependency is at fault.
    if let Some(rest) = text.strip_prefix("Failed to import ")
        && (tag == "autoapi.import" || rest.ends_with("[autoapi.import]"))
    {
        return Some((Kind::Documented, Reading, quoted(rest.split_once(' ')?.1)?));
    }
    // These footnotes have no name, and are written `[#]_` and `[*]_`.
    if let Some(rest) = text.strip_prefix("Too many ") {
        let signs = [("autonumbered footnote references", "#"), ("symbol footnote references", "*")];
        let (_, sign) = signs.into_iter().find(|(words, _)| rest.starts_with(words))?;
        return Some((Kind::Footnote, Reading, sign.into()));
    }
    let wordings = regex!(
        r#"(?x) ^(?:
        # doxygenclass: Cannot find class "Oven" in doxygen xml output. Breathe forgets the closing quote after a file.
        doxygen\w+:\ (?: Cannot\ find\ file\ "(?<file>[^"]+) | (?:Cannot\ find\ \w+|Unable\ to\ resolve\ function)\ "(?<object>[^"]+) )
        # Indirect hyperlink target "a" (id="a") refers to target "b", which does not exist.
        | Indirect\ hyperlink\ target\ .*refers\ to\ target\ "(?<anchor>.*)",\ (?:which\ does\ not\ exist|which\ is\ a\ duplicate|forming\ a\ circular)
        # missing attribute mentioned in :members: option: module kiln, attribute heat
        | missing\ attribute\ mentioned\ in\ .*module\ (?<module>\S+),\ attribute\ (?<attribute>\S+)
        # missing attribute heat in object kiln.Oven, which Sphinx 9 words anew
        | (?:missing\ )?attribute\ (?<member>\S+)\ (?:is\ listed\ in\ :members:\ .*\ )?in\ object\ (?:<\w+\ )?'?(?<owner>[\w.]+)
        # The text that is not found stands in the page only.
        | Problem\ with\ "(?<option>start-after|end-before)"\ option\ of
        )"#
    );
    let found = ["doxygen", "Indirect", "missing", "attribute", "Problem"]
        .iter()
        .any(|opening| text.starts_with(opening))
        .then(|| wordings.captures(text))??;
    let kind = match found.name("anchor").or(found.name("option")) {
        Some(_) => Kind::Anchor,
        None if found.name("file").is_some() => Kind::File,
        None => Kind::Documented,
    };
    let names = ["file", "object", "anchor", "option", "module", "attribute", "owner", "member"];
    let parts: Vec<_> = names.iter().map(|name| group(&found, name)).filter(|part| !part.is_empty()).collect();
    Some((kind, Reading, parts.join(".").into()))
}

/// Reads an extension's message by its wording, or else by a tag that says what happened: `[glaze.recipe_not_found]`.
fn of_extension<'a>(text: &'a str, tag: &str) -> Option<Miss<'a>> {
    let by_tag = || {
        let is_miss = ["not_found", "notfound", "xref_missing", "unresolved", "broken_link", "dead_link"];
        let start = is_miss.iter().any(|ending| tag.ends_with(ending)).then(|| text.find(['\'', '"']))??;
        Some((Kind::Any, quoted(text.get(start..)?)?))
    };
    let (kind, target) = miss::target(text).or_else(by_tag)?;
    // Targets of these kinds are named by directives, which run while a page is read.
    let is_read = tag == "docutils" || matches!(kind, Kind::File | Kind::Anchor | Kind::Documented);
    Some((kind, if is_read { Reading } else { Resolving }, target))
}

fn names_file(kind: Kind, target: &str) -> bool {
    kind == Kind::Any && [".md", ".rst", ".ipynb", "/"].iter().any(|sign| target.contains(sign))
}

fn identity(kind: Kind, text: &str, target: &str) -> Option<String> {
    match kind {
        Kind::Anchor => Some(format!("{}#{target}", quoted(text.strip_prefix("local id not found in doc ")?)?)),
        // An option is printed after its program.
        Kind::Setting => target.rsplit_once(' ').map(|(program, option)| format!("{program}:{option}")),
        // MyST's versions differ in `#` and in percent-encoding.
        Kind::Any => Some(percent_decoded(target.trim_start_matches('#')).into_owned()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(message: &str) -> Option<String> {
        classify(message, Origin::default(), false).0.reference.map(|reference| reference.target.into())
    }

    #[test]
    fn targets_are_read_in_every_wording() {
        for (message, expected) in [
            ("undefined label: two words", "two words"),
            (r#"undefined label: 'a\'b"' [ref.ref]"#, "a'b\""),
            ("undefined label: 'x [ref.doc]'", "x [ref.doc]"),
            ("py:class reference target not found: list [int]", "list [int]"),
            ("Object named 'Oven' not found in include file _StrPath('/a/b.py') [docutils]", "Oven"),
            (r#"Indirect hyperlink target "a" (id="a") refers to target "b", which does not exist."#, "b"),
            ("missing attribute mentioned in :members: option: module oven.core, attribute heat", "oven.core.heat"),
            (
                "attribute heat is listed in :members: but is missing as it was not found in object <class 'k.Oven'>",
                "k.Oven.heat",
            ),
            (r#"doxygenfile: Cannot find file "coil.h [docutils]"#, "coil.h"),
            ("Too many autonumbered footnote references: only 1 corresponding footnote available.", "#"),
            ("Failed to import class 'kiln.Shelf' [autoapi.import] [autoapi.import]", "kiln.Shelf"),
            ("Failed to import function 'kiln.fire' [autoapi.import]", "kiln.fire"),
            (r#"could not find bibtex key "moss" [bibtex.key_not_found]"#, "moss"),
            (r#"Duplicate target name, cannot be used as a unique reference: "here". [docutils]"#, "here"),
            ("Anonymous hyperlink mismatch: 2 references but 1 targets.", "__"),
            (r#"Unknown interpreted text role "isusue". [docutils]"#, ":isusue:"),
            ("start-after pattern not found: begin soak [docutils]", "begin soak"),
            ("nothing is called 'soak' here [glaze.recipe_not_found]", "soak"),
            ("label non défini: 'four'", "four"),
            ("标签未定义：'four' [ref.ref]", "four"),
            ("未找到 py:class 的引用目标: Oven", "Oven"),
            ("py:alvo de referência class não encontrado: Oven [ref.class]", "Oven"),
            ("archivo de imagen no legible: img/a b.png", "img/a b.png"),
            ("la table des matières contient des références à des documents inexistants 'four'", "four"),
        ] {
            assert_eq!(target(message).as_deref(), Some(expected), "{message}");
        }
    }

    #[test]
    fn look_alikes_are_not_broken_references() {
        for message in [
            "more than one target found for cross-reference 'a': b.a, c.a [ref.python]",
            "more than one target found for 'any' cross-reference 'a': could be :std:ref:`a` or :py:func:`a` [ref.any]",
            "Footnote [1] is not referenced. [ref.footnote]",
            r#"Unknown interpreted text role "bold". [docutils]"#,
            "duplicate label a, other instance in /b.rst",
            "toctree contains reference to document 'a' that doesn't have a title: no link will be generated",
            r#"Lexing literal_block 'exclude = [...]' as "toml" resulted in an error at token: '.'."#,
            "Le nom du l'analyseur Pygments 'x' est inconnu",
        ] {
            assert_eq!(target(message), None, "{message}");
        }
    }
}
