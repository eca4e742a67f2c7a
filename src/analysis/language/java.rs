//! Java: types and their members, and the references in Javadoc comments.

use super::braces::{
    BlockKind, BraceStatement, BraceSyntax, Declaration, further_names, parameter_types, supertypes,
    without_type_arguments,
};
use super::definition::Definition;
use super::description::Language;
use super::mention::{Mention, captured};
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, paths, regex};

pub(super) static LANGUAGE: Language = Language {
    is_code: true,
    is_global: Some(|signature| signature.starts_with("public ")),
    supertypes: Some(supertypes),
    is_internal: |_, front| front.starts_with("private "),
    sees: |path, other| paths::folder(path) == paths::folder(other),
    ..Language::new(&["java"], |text| SYNTAX.in_comments(text, references), definitions)
};

static SYNTAX: BraceSyntax = BraceSyntax {
    opaque: || regex!(r#"(?s)//[^\n]*|/\*.*?(?:\*/|\z)|""".*?(?:"""|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.\w*|[^'\\\n])'"#),
    decoration: || regex!(r"@(?:\w+\.)*[A-Z]\w*(?:\((?:[^()]|\([^()]*\))*\))?"),
    ends_at_line_break: |_, _| false,
    declare,
};

fn references(comment: &str) -> Vec<Mention> {
    let tagged = regex!(
        r"@(?:link|linkplain|see|value|throws|exception|uses|provides)\s[\s*]*(?:///\s*)?([\w#$][\w.#$/-]*(?:\([^(){}]*\))?)"
    );
    let mut mentions: Vec<_> = captured(tagged, comment, Kind::Object).collect();
    // From JDK 23 on, these comments are Markdown.
    if comment.starts_with("///") {
        mentions.extend(captured(regex!(r"\[([\w.#$/]+(?:\([^()\n]*\))?)\]"), comment, Kind::Object));
    }
    mentions
}

/// Names start with the package that the file declares, which its path need not show.
fn definitions(text: &str) -> Vec<Definition> {
    let mut definitions = SYNTAX.definitions(text);
    if let Some(found) = regex!(r"(?m)^\u{feff}?package\s+(?<name>[A-Za-z0-9_.]{1,200})\s*;").captures(text) {
        for definition in &mut definitions {
            definition.name = format!("{}.{}", group(&found, "name"), definition.name);
        }
    }
    definitions
}

fn declare<'a>(statement: &BraceStatement<'a>) -> Option<Declaration<'a>> {
    let text = statement.text;
    if statement.is_listed {
        return Some(Declaration::new(regex!(r"^[\w$]+").find(text)?.as_str(), Noun::Constant, BlockKind::Code));
    }
    if let Some(found) =
        regex!(r"^[\w\s@-]*?\b(?<keyword>class|interface|enum|record)\s+(?<name>[\w$]+)").captures(text)
    {
        let (noun, block) = match group(&found, "keyword") {
            "class" => (Noun::Class, BlockKind::Members),
            "interface" => (Noun::Interface, BlockKind::Members),
            "record" => (Noun::Record, BlockKind::Members),
            _ => (Noun::Enum, BlockKind::List),
        };
        return Some(Declaration::new(group(&found, "name"), noun, block));
    }
    if regex!(r"^(?:package|import|module|open)\s").is_match(text) {
        return None;
    }
    let plain = without_type_arguments(text);
    let found = regex!(r"^[^(=,]*?[\s\]](?<name>[\w$]+)\s*(?:(?<call>\()|[=,]|$)").captures(&plain)?;
    // A constructor is reached through its class.
    let name = text.get(found.name("name")?.range()).filter(|name| *name != statement.parent)?;
    let parameters = found.name("call").and_then(|opening| plain.get(opening.end()..)).map(parameter_types);
    let noun = if parameters.is_some() { Noun::Method } else { Noun::Field };
    Some(Declaration {
        parameters,
        further_names: further_names(text),
        ..Declaration::new(name, noun, BlockKind::Code)
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{defined, mentioned};
    use super::*;

    #[test]
    fn members_are_qualified_by_package_and_type() {
        let text = r#"package mill;
import java.util.Map;
@SuppressWarnings({"a", "b"})
public final class Wheel<T> extends Part {
    static final Map<String, int[]> SIZES = Map.of();
    static { load(); }
    public Wheel(int size) {}
    @Override public <R> List<R> turn(int times) throws Jam { int local = 0; }
    enum Flow { OVER(1, 2) { void f() {} }, UNDER; int rate() { return 1; } }
    @interface Wet { String value() default "}"; }
}"#;
        let expected = [
            "class mill.Wheel",
            "field mill.Wheel.SIZES",
            "method mill.Wheel.turn",
            "enum mill.Wheel.Flow",
            "constant mill.Wheel.Flow.OVER",
            "constant mill.Wheel.Flow.UNDER",
            "method mill.Wheel.Flow.rate",
            "interface mill.Wheel.Wet",
            "method mill.Wheel.Wet.value",
        ];
        assert_eq!(defined(&LANGUAGE, text), expected);
    }

    #[test]
    fn a_reference_may_start_or_go_on_in_the_next_line() {
        let text = "/** {@link Wheel#turn(int,\n * int) turn} {@linkplain\n * #stop}\n * @see \"A book\"\n * @throws Jam if stuck */";
        assert_eq!(mentioned(&LANGUAGE, text), ["Wheel#turn(int,\n * int)", "#stop", "Jam"]);
    }
}
