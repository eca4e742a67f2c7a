//! TypeScript and JavaScript: declarations, and the references in their TSDoc comments.

use super::braces::{BlockKind, BraceStatement, BraceSyntax, Declaration, supertypes};
use super::definition::Definition;
use super::description::Language;
use super::mention::{Mention, captured};
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language {
    is_code: true,
    supertypes: Some(supertypes),
    is_internal: |_, front| front.starts_with("private ") || front.ends_with('#'),
    ..Language::new(
        &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"],
        |text| SYNTAX.in_comments(text, references),
        definitions,
    )
};

static SYNTAX: BraceSyntax = BraceSyntax {
    opaque: || {
        regex!(
            r#"(?sx) //[^\n]* | /\*.*?(?:\*/|\z) | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'? | `(?:\\.|[^`\\])*`?
            | (?:[=(,:!&|?]|=>|\breturn)\ * (?<literal> /(?:\\.|[^/*\\\n])(?:\\.|[^/\\\n])*/? )"#
        )
    },
    // The braces of an object type among type parameters open no block: `Kiln<T extends {}>`.
    decoration: || regex!(r"@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?|(?:\bextends|<)\s*\{[^{}]*\}|[=,]\s*\{\s*\}\s*>"),
    // Semicolons are optional.
    ends_at_line_break: |before, after| {
        !b"=|&<:?.,".contains(&before) && !regex!(r"^(?:[=|&>:?.{]|(?:extends|implements)\s)").is_match(after)
    },
    declare,
};

/// TypeDoc reads these tags in Markdown documents too.
pub(super) fn tags(text: &str) -> impl Iterator<Item = Mention> {
    let links = regex!(r"\{@(?:link|linkcode|linkplain|inherit[dD]oc)\s[\s*]*([^\s|{}]+)");
    captured(links, text, Kind::Object).chain(captured(regex!(r"\{@include(?:Code)?\s+([^\s{}]+)"), text, Kind::Any))
}

fn references(comment: &str) -> Vec<Mention> {
    let relative_links = captured(regex!(r#"(?:\]\(|\b(?:href|src)=["'])([^\s()"']+)"#), comment, Kind::Any);
    let documents = captured(regex!(r"@document[ \t]+(\S+)"), comment, Kind::File);
    tags(comment).chain(relative_links).chain(documents).collect()
}

/// The docs call the signature `new (): Kiln` of an interface its constructor.
fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = SYNTAX.definitions(text);
    for definition in &mut definitions {
        if let Some(interface) = definition.name.strip_suffix(".new") {
            definition.name = format!("{interface}.constructor");
        }
    }
    definitions
}

fn declare<'a>(statement: &BraceStatement<'a>) -> Option<Declaration<'a>> {
    let text = statement.text;
    let declaration = regex!(
        r"(?x) ^(?:(?:export|default|declare|abstract|async|const)\s+)*
        (?<keyword>class|interface|enum|namespace|module|type|function|const|let|var) [\s*]+ (?<name>[\w$.]+)"
    );
    if let Some(found) = declaration.captures(text) {
        let is_literal = text.ends_with(['=', ':', '&', '|']);
        let (noun, block) = match group(&found, "keyword") {
            "class" => (Noun::Class, BlockKind::Members),
            "interface" => (Noun::Interface, BlockKind::Members),
            "enum" => (Noun::Enum, BlockKind::List),
            "namespace" | "module" => (Noun::Namespace, BlockKind::Members),
            "type" => (Noun::Type, BlockKind::Members),
            "function" => (Noun::Function, BlockKind::Code),
            _ => (Noun::Variable, if is_literal { BlockKind::List } else { BlockKind::Code }),
        };
        return Some(Declaration::new(group(&found, "name"), noun, block));
    }
    // `export * as jars from "./jars"`
    if let Some(found) = regex!(r"^export\s+(?:type\s+)?\*\s*as\s+(?<name>[\w$]+)").captures(text) {
        return Some(Declaration::new(group(&found, "name"), Noun::Namespace, BlockKind::Code));
    }
    if regex!(r#"^declare\s+(?:global|module\s*")$"#).is_match(text) {
        return Some(Declaration::new("", Noun::Namespace, BlockKind::Members));
    }
    let member = regex!(
        r"(?x) ^(?:(?:public|protected|private|static|readonly|abstract|override|declare|async|accessor|get|set)\s+)*
        \*? \s* \#? (?<name>[\w$]+) [?!]? \s* (?: (?<call>[(<]) | [:=,] | $ )"
    );
    if matches!(statement.within, Noun::File | Noun::Namespace) {
        return None;
    }
    let found = member.captures(text)?;
    let (noun, block) = match found.name("call") {
        Some(_) => (Noun::Method, BlockKind::Code),
        None if statement.within == Noun::Enum => (Noun::Member, BlockKind::Code),
        None if !text.ends_with(':') => (Noun::Property, BlockKind::Code),
        None => (Noun::Property, if statement.is_listed { BlockKind::List } else { BlockKind::Members }),
    };
    Some(Declaration::new(group(&found, "name"), noun, block))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{defined, mentioned};
    use super::*;

    #[test]
    fn declarations_are_found_with_or_without_semicolons() {
        let text = "import { a } from './a'
            export * as b from './b'
            export const MARK = 'x'
            export const isOpen = (text: string) => /[{']/.test(text)
            export default abstract class Lock<T>
                extends Base {
              @watched() private readonly depth?: number = 3
              get level(): number { const local = `}`; return 1 }
              async fill(options: { fast: boolean; to: number }): Promise<void> {}
            }
            export type Gate = { side: { left: boolean }; open(): void }
            export const enum Flow { Up = 1, Down }
            start()";
        let expected = [
            "namespace b",
            "variable MARK",
            "variable isOpen",
            "class Lock",
            "property Lock.depth",
            "method Lock.level",
            "method Lock.fill",
            "type Gate",
            "property Gate.side",
            "property Gate.side.left",
            "method Gate.open",
            "enum Flow",
            "member Flow.Up",
            "member Flow.Down",
        ];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn documentation_runs_from_the_comment_to_the_body() {
        let text = "const a = 1\n\n/** Fills. */\nexport function fill() { return a }";
        let fill = (LANGUAGE.definitions)(text).pop().unwrap();
        assert_eq!(&text[fill.extent()], "/** Fills. */\nexport function fill() ");
    }

    #[test]
    fn links_lose_their_labels() {
        let text =
            "/** {@link Lock.fill | fill}, {@linkcode Gate the gate}, [guide](../a.md#b) {@includeCode ./c.ts} */";
        assert_eq!(mentioned(&LANGUAGE, text), ["Lock.fill", "Gate", "../a.md#b", "./c.ts"]);
    }
}
