//! C and C++, and Doxygen's `.dox` pages, which are C comments.

use super::braces::{
    BlockKind, BraceStatement, BraceSyntax, Declaration, further_names, parameter_types, without_type_arguments,
};
use super::comment_commands;
use super::definition::Definition;
use super::description::Language;
use super::mention::Mention;
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) static LANGUAGE: Language = Language {
    is_code: true,
    ..Language::new(
        &[
            "h", "hh", "hpp", "hxx", "h++", "c", "cc", "cpp", "cxx", "c++", "cu", "cuh", "inl", "ipp", "tpp", "ixx",
            "cppm", "dox",
        ],
        mentions,
        definitions,
    )
};

static SYNTAX: BraceSyntax = BraceSyntax {
    opaque: || {
        regex!(r#"(?s)//[^\n]*|/\*.*?(?:\*/|\z)|\bR"\w*\(.*?(?:\)\w*"|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.\w*|[^'\\\n])'"#)
    },
    decoration: || {
        regex!(
            r"(?xm) ^[\ \t]*\#(?:\\\r?\n|.)* | \[\[[^\[\]]*\]\] | \b(?:public|protected|private|signals)(?:\ +\w+)?\ *:\s
            | \b(?:[A-Z][A-Z0-9]*_[A-Z0-9_]*|__\w+|alignas|decltype)\ ?\((?:[^()]|\([^()]*\))*\)"
        )
    },
    ends_at_line_break: |_, _| false,
    declare,
};

fn mentions(text: &str) -> Vec<Mention> {
    SYNTAX.in_comments(text, |comment| {
        let mut mentions = comment_commands::mentions(comment);
        mentions.extend(comment_commands::explicit_links(comment));
        mentions.sort_by_key(|mention| mention.span.start);
        mentions.dedup_by_key(|mention| mention.span.start);
        mentions
    })
}

fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = SYNTAX.definitions(text);
    let macros = regex!(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)").captures_iter(text).filter_map(|found| found.get(1));
    definitions.extend(macros.map(|name| Definition::new(Kind::Object, Noun::Macro, name.as_str(), name.start())));
    definitions.extend(comment_commands::definitions(text));
    definitions
}

fn declare<'a>(statement: &BraceStatement<'a>) -> Option<Declaration<'a>> {
    let plain = without_type_arguments(statement.text);
    let declared = |found: &regex::Captures<'_>, noun, block| {
        let name = found.name("name").map_or(Some(""), |name| statement.text.get(name.range()))?;
        Some(Declaration::new(name, noun, block))
    };
    if statement.is_listed {
        return declared(&regex!(r"^(?<name>\w+)").captures(&plain)?, Noun::Enumerator, BlockKind::Code);
    }
    let container = regex!(
        r#"(?x) ^[\w\s]*? \b(?: (?<keyword>namespace|class|struct|union|enum) (?:\s+(?:class|struct)\b)?
        (?: \s+ (?:[A-Z0-9_]+\s+)*? (?<name>\w+(?:::\w+)*) )?? \s* (?:\bfinal\s*)? (?::[^:(][^(]*)? | extern\s*" ) $"#
    );
    if let Some(found) = container.captures(&plain) {
        let (noun, block) = match group(&found, "keyword") {
            "class" => (Noun::Class, BlockKind::Members),
            "struct" => (Noun::Struct, BlockKind::Members),
            "union" => (Noun::Union, BlockKind::Members),
            "enum" => (Noun::Enum, BlockKind::List),
            _ => (Noun::Namespace, BlockKind::Members),
        };
        // A type without a block, such as `class Kiln;`, is only a forward declaration.
        return if statement.opens_block { declared(&found, noun, block) } else { None };
    }
    if let Some(found) = regex!(r"\b(?:using|concept)\s+(?<name>\w+)\s*=").captures(&plain) {
        return declared(&found, Noun::Type, BlockKind::Code);
    }
    if regex!(r"^[,:]|\b(?:using|friend|operator|static_assert|return|namespace)\b").is_match(&plain) {
        return None;
    }
    let pointer = regex!(r"^[^(=]*\([\w\s:]*\*\s*(?<name>\w+)\s*\)\s*\(").captures(&plain);
    let found =
        pointer.or_else(|| regex!(r"^[^(=\[]*?(?<name>[\w:~]*\w)\s*(?:(?<call>\()|[=\[,]|:\s|$)").captures(&plain))?;
    // Constructors are reached through their class, and `Class::member` repeats a declaration made there.
    let name = group(&found, "name");
    if name.contains([':', '~']) || name == statement.parent {
        return None;
    }
    let is_member = matches!(statement.within, Noun::Class | Noun::Struct | Noun::Union);
    // A name alone is what follows the braces of `typedef struct { … } name;`.
    let is_type = regex!(r"\btypedef\b|^\w+$").is_match(&plain);
    let noun = match (is_type, found.name("call").is_some(), is_member) {
        (true, ..) => Noun::Type,
        (_, true, true) => Noun::Method,
        (_, true, false) => Noun::Function,
        (_, false, true) => Noun::Member,
        (_, false, false) => Noun::Variable,
    };
    let parameters = found.name("call").and_then(|opening| statement.text.get(opening.end()..)).map(parameter_types);
    Some(Declaration {
        parameters,
        further_names: further_names(statement.text),
        ..declared(&found, noun, BlockKind::Code)?
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{defined, mentioned};
    use super::*;

    #[test]
    fn one_statement_may_declare_several_members() {
        let text = "struct Pair { Map<int, Pot> *key, *value, rest[2]; int fire(int a, int b); };";
        let expected = ["struct Pair", "member Pair.key", "member Pair.value", "member Pair.rest", "method Pair.fire"];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn cpp_declarations_are_qualified_by_their_scopes() {
        let text = r#"
            #define OPEN {
            namespace kiln::parts {
            class Shelf;
            template <class T, int N = 3>
            class KILN_API Oven final : public Base<T> {
            public:
                Oven(int size) : size_{size}, heat_(0) {}
                [[nodiscard]] std::function<void(int)> fire(int to = 9) const { int local = '{'; }
                KILN_DEPRECATED("no }") void cool();
                bool operator<(const Oven&) const;
                enum class Cone : int { low = f(1, 2), high };
            private:
                std::map<int, int> size_;
            };
            using Tray = Oven<int>;
            void Oven::cool() { stop(); }
            }"#;
        let expected = [
            "namespace kiln.parts",
            "class kiln.parts.Oven",
            "method kiln.parts.Oven.fire",
            "method kiln.parts.Oven.cool",
            "enum kiln.parts.Oven.Cone",
            "enumerator kiln.parts.Oven.Cone.low",
            "enumerator kiln.parts.Oven.Cone.high",
            "member kiln.parts.Oven.size_",
            "type kiln.parts.Tray",
            "macro OPEN",
        ];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn c_declarations_are_found_inside_a_linkage_block() {
        let text = "extern \"C\" {\ntypedef struct { int x; } point;\ntypedef void (*hook)(int);\n\
                    struct pot *pot_new(void);\nextern const char *names[3];\nstruct pot first;\n}";
        let expected = ["member x", "type point", "type hook", "function pot_new", "variable names", "variable first"];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn parameters_lose_their_names_and_defaults() {
        let text =
            "void f(const std::map<int, int> &all, unsigned int, const Pot, char *name = g(1, 2)) const; int h();";
        let parameters: Vec<_> = definitions(text).into_iter().filter_map(|found| found.parameters).collect();
        assert_eq!(parameters, ["const std::map<int, int> &, unsigned int, const Pot, char *", ""]);
    }

    #[test]
    fn commands_define_labels_and_a_snippet_is_defined_once() {
        let text = "/** \\page firing Firing\n@subsection slow-start Slowly */\n//! [warm up]\n//! [warm up]\n";
        assert_eq!(defined(&LANGUAGE, text), ["page firing", "section slow-start", "snippet warm up"]);
    }

    #[test]
    fn references_are_read_in_comments_only() {
        let text = "#include <a.h>\n/// See \\ref Oven::fire(int), #heat and @ref\n/// firing.\n\
                    /** \\snippet{lineno} a.cpp warm up */\n/// \\image html \"a b.png\" Title\n/// @ingroup one two";
        assert_eq!(
            mentioned(&LANGUAGE, text),
            ["Oven::fire(int)", "heat", "firing", "a.cpp", "warm up", "a b.png", "one", "two"]
        );
    }
}
