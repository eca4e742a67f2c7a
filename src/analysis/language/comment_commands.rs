//! Commands such as Doxygen's `\ref` and `@page`, which are the same in the comments of every language and in Markdown.

use super::definition::Definition;
use super::mention::{Mention, captured};
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::{group, regex};

pub(super) fn mentions(text: &str) -> Vec<Mention> {
    // A full stop or colon at the end belongs to the sentence.
    let names = regex!(
        r"(?x) [\\@] (?<command>ref|subpage|link|copydoc|copybrief|copydetails|refitem|cite) (?:\{[^{}\n]*\})?
        (?:[\ \t]+ | [\ \t\r]*\n[\ \t*/!]*) (?<name> [\w\#~:./+-]*[\w+] (?:\([^()\n]*\))? )"
    );
    let mut mentions = Vec::new();
    for found in names.captures_iter(text) {
        let kind = if group(&found, "command") == "cite" { Kind::Citation } else { Kind::Any };
        mentions.push(Mention::of(text, group(&found, "name").trim_start_matches('#'), kind));
    }
    let files = regex!(
        r#"(?x) [\\@] (?: (?<snippet>snippet(?:doc|lineno)?) | (?:dont|verb|html|latex|rtf|man|xml|docbook)?include(?:doc|lineno)?
                        | (?:dot|msc|dia|plantuml)file | image(?:\{[^{}\n]*\})?[\ \t]+\w+ )
        (?:\{[^{}\n]*\})? [\ \t]+ (?: "(?<quoted>[^"\n]+)" | (?<file>[^\s"*]+) ) (?:[\ \t]+ (?<block>[^\s*\\@](?:[^\n*\\@]*[^\s*\\@])?))?"#
    );
    for found in files.captures_iter(text) {
        let file = found.name("quoted").or(found.name("file")).map(|file| (file, Kind::File));
        let block = found.name("snippet").and(found.name("block")).map(|block| (block, Kind::Anchor));
        mentions.extend(file.into_iter().chain(block).map(|(target, kind)| Mention { span: target.range(), kind }));
    }
    for groups in regex!(r"[\\@]ingroup[ \t]+(?<names>[\w \t-]+)").captures_iter(text) {
        mentions.extend(group(&groups, "names").split_whitespace().map(|name| Mention::of(text, name, Kind::Label)));
    }
    mentions
}

/// `#name` and `::name`, which link without a command.
pub(super) fn explicit_links(text: &str) -> impl Iterator<Item = Mention> {
    let after_sigil = regex!(r"(?:^|[\s(\[,>])(?:#|::)(\w+(?:(?:::|#|\.)~?\w+)*(?:\([^()\n]*\))?)");
    captured(after_sigil, text, Kind::Object)
}

pub(super) fn definitions(text: &str) -> Vec<Definition> {
    let labels = regex!(
        r"[\\@](?<command>page|(?:sub)*section|(?:sub)*paragraph|anchor|defgroup|addtogroup|weakgroup)[ \t]+(?<name>[\w-]+)"
    );
    let mut definitions = Vec::new();
    for found in labels.captures_iter(text) {
        let noun = match group(&found, "command") {
            "page" => Noun::Page,
            "anchor" => Noun::Anchor,
            "defgroup" | "addtogroup" | "weakgroup" => Noun::Group,
            _ => Noun::Section,
        };
        definitions
            .extend(found.name("name").map(|name| Definition::new(Kind::Label, noun, name.as_str(), name.start())));
    }
    // The same marker opens and closes a snippet.
    let mut open = std::collections::HashSet::new();
    let markers = regex!(r"(?m)^[ \t]*(?://[/!]?|/\*[*!]?|#+|<!--)[ \t]*\[([^\[\]\n]+)\][ \t]*(?:\*/|-->)?[ \t\r]*$");
    let names = markers.captures_iter(text).filter_map(|found| found.get(1)).filter(|name| open.insert(name.as_str()));
    definitions.extend(names.map(|name| Definition::new(Kind::Anchor, Noun::Snippet, name.as_str(), name.start())));
    definitions
}
