//! Rust: items, and the links in their documentation.

use super::braces::{BlockKind, BraceStatement, BraceSyntax, Declaration, without_type_arguments};
use super::description::Language;
use super::mention::Mention;
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language {
    is_code: true,
    module,
    // The items of a trait and the variants of an enum are public without `pub`.
    is_internal: |noun, front| {
        let may_inherit = matches!(noun, Noun::Method | Noun::Variant | Noun::Constant | Noun::Type | Noun::Macro);
        front.starts_with("pub(") || !may_inherit && !front.contains("pub ")
    },
    sees: |_, _| false,
    ..Language::new(&["rs"], |text| SYNTAX.in_comments(text, links), |text| SYNTAX.definitions(text))
};

static SYNTAX: BraceSyntax = BraceSyntax {
    opaque: || {
        regex!(
            r###"(?sx) //[^\n]* | /\*.*?(?:\*/|\z) | "(?:\\.|[^"\\])*"? | '(?:\\.[\w{}]*|[^'\\\n])'
            | \b[bc]?r (?: "[^"]*"? | \#".*?(?:"\#|\z) | \#\#+".*?(?:"\#\#+|\z) )"###
        )
    },
    // `#[arg(choices = [[1, 2], [3]])]`, `pub(crate)`
    decoration: || {
        regex!(r"#!?\[(?:[^\[\]]|\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\])*\]|\bpub\b(?:\s*\([^()]*\))?")
    },
    ends_at_line_break: |_, _| false,
    declare,
};

/// The path in each link, as rustdoc names it: without `kind@` before it, or `()` or `!` after it.
fn links(comment: &str) -> Vec<Mention> {
    let link = regex!(
        r"(?x) ^`? (?:\w+@)? (?<path> [\w:]+ (?:<[^<>\[\]\n]*>[\w:]*)? (?:\#[\w.\#-]*)? )
        (?:\(\)|!(?:\(\))?)? `? (?<close>\][(\[:]?\]?)?"
    );
    let mut mentions = Vec::new();
    let openings = regex!(r"\[|\]\(|\]:[ \t]+").find_iter(comment);
    for opening in openings {
        let rest = comment.get(opening.end()..).unwrap_or_default();
        let Some(found) = link.captures(rest) else { continue };
        // If a destination, a label or a definition follows the brackets, they hold only the link's text.
        if opening.as_str() != "[" || matches!(group(&found, "close"), "]" | "][]") {
            mentions.push(Mention::of(comment, group(&found, "path"), Kind::Object));
        }
    }
    mentions
}

fn module(path: &str) -> Option<String> {
    let below_source_folder =
        paths::tails(paths::without_extension(path)).filter_map(|tail| tail.strip_prefix("src/")).last()?;
    let module = below_source_folder.strip_suffix("/mod").unwrap_or(below_source_folder);
    (!matches!(module, "lib" | "main")).then(|| module.replace('/', "."))
}

fn declare<'a>(statement: &BraceStatement<'a>) -> Option<Declaration<'a>> {
    let text = statement.text;
    if statement.is_listed {
        let is_variant = statement.within == Noun::Enum;
        let member =
            if is_variant { regex!(r"^(?<name>\w+)\s*(?:[(=]|$)") } else { regex!(r"^(?:r#)?(?<name>\w+)\s*:[^:]") };
        let name = group(&member.captures(text)?, "name");
        return Some(Declaration::new(name, if is_variant { Noun::Variant } else { Noun::Field }, BlockKind::List));
    }
    if regex!(r"^(?:unsafe\s+)?impl\b").is_match(text) {
        let plain = without_type_arguments(text);
        let subject = regex!(r"impl\s+(?:[^(]*?\sfor\s+)??(?:&|mut\s|dyn\s|\w+::)*(?<name>\w+)\s*(?:$|\swhere\b)")
            .captures(&plain)?;
        let name = text.get(subject.name("name")?.range())?;
        return Some(Declaration { defines: false, ..Declaration::new(name, Noun::Impl, BlockKind::Members) });
    }
    let item = regex!(
        r#"(?x) ^(?:(?:default|const|async|unsafe|safe|auto|extern|")\s+)*
        (?<keyword>fn|struct|enum|union|trait|type|mod|const|static|macro_rules!) \s+ (?:mut\s+)? (?:r\#)? (?<name>\w+)"#
    );
    let Some(found) = item.captures(text) else {
        // Foreign blocks and macros such as `cfg_if!` hold items of the module around them.
        return regex!(r#"^(?:(?:unsafe\s+)?extern[\s"]*|[\w:]+!)$"#)
            .is_match(text)
            .then(|| Declaration::new("", Noun::Module, BlockKind::Members));
    };
    let (noun, block) = match group(&found, "keyword") {
        "fn" if matches!(statement.within, Noun::Impl | Noun::Trait) => (Noun::Method, BlockKind::Code),
        "fn" => (Noun::Function, BlockKind::Code),
        "struct" => (Noun::Struct, BlockKind::List),
        "union" => (Noun::Union, BlockKind::List),
        "enum" => (Noun::Enum, BlockKind::List),
        "trait" => (Noun::Trait, BlockKind::Members),
        "mod" => (Noun::Module, BlockKind::Members),
        "type" => (Noun::Type, BlockKind::Code),
        "macro_rules!" => (Noun::Macro, BlockKind::Code),
        _ => (Noun::Constant, BlockKind::Code),
    };
    Some(Declaration::new(group(&found, "name"), noun, block))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{defined, mentioned};
    use super::*;

    #[test]
    fn members_belong_to_the_type_that_a_block_implements() {
        let text = r##"
            #[derive(Debug)]
            pub struct Loom<'a> { #[arg(sizes = [[1, 2], [3]])] pub(crate) warp: Map<u8, u8, S>, weft: &'a str }
            pub enum Weave { Plain, Twill { step: u8 }, Satin(u8, u8) }
            impl<'a, F: Fn() -> u8> fmt::Debug for crate::Loom<'a> where F: Copy {
                const WIDTH: [u8; 2] = [1, 2];
                pub const fn beat(&self) -> char { let text = r#"}"#; fn local() {} '}' }
            }
            pub mod dye { macro_rules! dip { () => { struct No; } } }"##;
        let expected = [
            "struct Loom",
            "field Loom.warp",
            "field Loom.weft",
            "enum Weave",
            "variant Weave.Plain",
            "variant Weave.Twill",
            "field Weave.Twill.step",
            "variant Weave.Satin",
            "constant Loom.WIDTH",
            "method Loom.beat",
            "module dye",
            "macro dye.dip",
        ];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn links_lose_their_titles_and_disambiguators() {
        let text =
            "/// [`a::B`], [c()], [enum@D], [`title`](crate::E), [f!][], [`Vec<G>`].\n/// [label]: h::I\nlet x = y[z];";
        assert_eq!(mentioned(&LANGUAGE, text), ["a::B", "c", "D", "crate::E", "f", "Vec<G>", "h::I"]);
    }

    #[test]
    fn a_module_is_named_from_its_crate_root() {
        assert_eq!(module("crates/loom/src/dye/mod.rs").as_deref(), Some("dye"));
        assert_eq!(module("src/dye/vat.rs").as_deref(), Some("dye.vat"));
        assert_eq!(module("src/lib.rs"), None);
    }
}
