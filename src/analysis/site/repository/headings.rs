//! The anchors of a Markdown or reST file, as GitHub shows it.

use std::collections::HashSet;

use crate::analysis::language::github_slug;
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::Missing;
use crate::analysis::repo::SourceFile;
use crate::analysis::site::anchors::Anchors;
use crate::analysis::site::lookup::Lookup;
use crate::analysis::text::regex;
use crate::analysis::tool::addresses::docutils_id;

pub(crate) struct Headings {
    pub(crate) anchors: Anchors,
    /// The letters of each heading with HTML, a picture or the like in it, whose id only GitHub can work out.
    ornate: HashSet<String>,
    /// The letters of every id.
    all: HashSet<String>,
}

impl Headings {
    pub(crate) fn of(source: &SourceFile<'_>) -> Self {
        let from_docutils = |name: &str| (Markup::of(source.path) == Some(Markup::Rst)).then(|| docutils_id(name));
        let heading_ids = |title: &str, earlier| match earlier {
            0 => [github_slug(title)].into_iter().chain(from_docutils(title)).collect(),
            _ => vec![format!("{}-{earlier}", github_slug(title))],
        };
        let mut anchors = Anchors::default();
        anchors.add(source, heading_ids, |label| [label.to_owned()].into_iter().chain(from_docutils(label)).collect());

        // `## ![logo](a.svg) Usage`, `<h2>Usage</h2>`, or an underlined `Usage |badge|`
        let ornate = regex!(
            r"(?mi)^[ >]*#.*(?:[<{$]|!\[|\]\[|:\w+:).*|<h[1-6][^>]*>(?s:.*?)(?:</h[1-6]>|\z)|^.*[<|].*\n[=~^-]{2,}"
        );
        let unseen = regex!(r"<[^<>]*>|!\[[^\]\[]*\]|\([^()]*[/.#][^()]*\)|\]\[[^\]\[]*\]|\|\w+\||&\w+;");
        let ornate =
            ornate.find_iter(source.text()).map(|heading| only_letters(&unseen.replace_all(heading.as_str(), "")));
        let all = anchors.all().iter().map(|anchor| only_letters(&anchor.name)).collect();
        Self { anchors, ornate: ornate.collect(), all }
    }

    /// Whether another tool may give a heading this id: `kiln-fire` where GitHub makes `kilnfire`.
    pub(crate) fn may_have(&self, id: &str) -> bool {
        self.all.contains(&only_letters(id))
    }

    pub(crate) fn lookup(&self, id: &str) -> Lookup {
        let id = id.trim_start_matches("user-content-");
        // GitHub keeps some marks that `github_slug` drops, such as the one that colours an emoji.
        let plain: String =
            id.to_lowercase().chars().filter(|sign| sign.is_ascii() || sign.is_alphanumeric()).collect();
        match self.anchors.get(id).or_else(|| self.anchors.get(&plain)) {
            Some(target) => Lookup::Found(target.clone()),
            None if self.ornate.contains(&only_letters(id)) => Lookup::Unknown,
            None => Lookup::Missing(Missing::Anchor),
        }
    }
}

/// Lines such as `L3-L9`, footnotes, and the places of GitHub's own page.
pub(crate) fn is_built_in(id: &str) -> bool {
    regex!(r"^(?:L[0-9][-LC0-9]*|readme|start-of-content|.*-ov-file|(?:user-content-)?fn(?:ref)?[-:].*)$").is_match(id)
}

fn only_letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|sign| sign.is_alphabetic()).collect()
}
