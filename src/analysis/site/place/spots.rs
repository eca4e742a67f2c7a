//! The text in the sources that may have become a given link. Templates, menus and shortcodes have no common syntax,
//! so any word that looks like an address counts, and the link itself says which is right.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::route;
use crate::analysis::language::after_front_matter;
use crate::analysis::language::offset_in;
use crate::analysis::language::written::{self, Markup};
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::text::{percent_decoded, regex};

#[derive(Clone)]
pub(crate) struct LinkSpot<'a> {
    pub(crate) source: &'a SourceFile<'a>,
    pub(crate) span: Range<usize>,
    /// A Markdown or Liquid link in what CommonMark takes for code, as it does the indented body of a shortcode.
    pub(super) looks_like_sample: bool,
}

/// By [`key`], then by file.
pub(super) struct Spots<'a>(HashMap<String, BTreeMap<&'a str, Vec<LinkSpot<'a>>>>);

impl<'a> LinkSpot<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.source.slice(self.span.clone())
    }

    /// The text as an address. AsciiDoc's `<<soak>>` and `xref:soak[]` leave out the `#`.
    pub(super) fn address(&self) -> Cow<'a, str> {
        if self.is_bare_id() { format!("#{}", self.text()).into() } else { self.text().into() }
    }

    fn is_bare_id(&self) -> bool {
        self.source.path.ends_with(".adoc")
            && !self.text().contains(['#', '.'])
            && ["<<", "xref:"].iter().any(|opening| self.before().ends_with(opening))
    }

    pub(crate) fn occurrence(&self) -> Occurrence<'a> {
        Occurrence { source: self.source, span: self.span.clone() }
    }

    /// Whether it is the value of an HTML attribute, which no generator rewrites.
    pub(super) fn is_attribute(&self) -> bool {
        regex!(r#"(?i)\b(?:href|src|srcset|poster|data)=["']?\s*\z"#).is_match(self.before())
    }

    /// Whether a template writes the front of the address: `{{ page.url }}#contact`.
    pub(super) fn follows_template(&self) -> bool {
        self.before().ends_with(['}', '>'])
    }

    /// Whether the anchor comes after a template's end: `{{ 'about/' | url }}#contact`.
    pub(super) fn is_followed_by(&self, anchor: &str) -> bool {
        let after = self.source.slice(self.span.end..self.source.text().len());
        let found = regex!(r#"\A[^\n#{]{0,60}\}#([^\s"')>]+)"#).captures(after);
        found.is_some_and(|found| found[1] == *anchor)
    }

    fn before(&self) -> &'a str {
        let start = self.source.text().floor_char_boundary(self.span.start.saturating_sub(24));
        self.source.slice(start..self.span.start)
    }

    /// Whether the text before the word introduces a link. Outside prose, it is enough that the word looks like an
    /// address.
    fn may_be_link(&self) -> bool {
        // ](setup)  href="setup"  url: setup  {{< ref "setup" >}}  {% link setup.md %}
        let introduction = regex!(
            r#"(?xi) (?: \]\(\s*<? | url\(["']? | (?:href|src|srcset|data|url|link|ref|image|\bto) ["']? (?: \s*(?:::?|=)\s*["']? | \s+["'] )
            | \{%\s*\w+\s+ ) \z"#
        );
        let text = &*self.address();
        let has_form = text.contains(['/', '#']) || regex!(r"\w\.[a-zA-Z]\w{1,4}$").is_match(text);
        let is_set_off =
            || regex!(r#"(?:["'<}]|[:,=-] |[0-9][xw],)\z"#).is_match(self.before()) || text.contains("://");
        has_form && (!route::is_markup(self.source.path) || is_set_off()) || introduction.is_match(self.before())
    }
}

impl<'a> Spots<'a> {
    pub(super) fn new(sources: impl Iterator<Item = &'a SourceFile<'a>>, wanted: &HashSet<String>) -> Self {
        let mut spots: HashMap<_, BTreeMap<_, Vec<_>>> = HashMap::new();
        for source in sources {
            for (key, spot) in in_file(source, wanted) {
                spots.entry(key).or_default().entry(source.path).or_default().push(spot);
            }
        }
        Self(spots)
    }

    pub(super) fn in_file<'s>(&'s self, keys: &'s [String], path: &'s str) -> impl Iterator<Item = &'s LinkSpot<'a>> {
        keys.iter().filter_map(move |key| self.0.get(key)?.get(path)).flatten()
    }

    pub(super) fn anywhere<'s>(&'s self, keys: &'s [String]) -> impl Iterator<Item = &'s LinkSpot<'a>> {
        keys.iter().filter_map(|key| self.0.get(key)).flat_map(BTreeMap::values).flatten()
    }
}

/// The index key of a link: its anchor, or else the last part of its path.
pub(super) fn key(link: &str) -> String {
    match route::split(link) {
        (path, "") => route::parts(path).pop().unwrap_or_default(),
        (_, anchor) => format!("#{}", percent_decoded(anchor).to_lowercase()),
    }
}

fn in_file<'a>(source: &'a SourceFile<'a>, wanted: &HashSet<String>) -> Vec<(String, LinkSpot<'a>)> {
    let keyed = |span: Range<usize>| {
        let spot = LinkSpot { source, span, looks_like_sample: false };
        let key = key(&spot.address());
        wanted.contains(&key).then_some((key, spot))
    };
    let text = source.text();
    let mut found: Vec<_> = words(text).filter_map(keyed).filter(|(_, spot)| spot.may_be_link()).collect();
    let Some(markup) = Markup::of(source.path) else { return found };
    let (links, prose) = written::links_and_prose(source.path, text, markup);
    let links: BTreeMap<_, _> = links.iter().map(|link| (link.span.start, link.span.end)).collect();
    let is_in_link = |at: usize| links.range(..=at).next_back().is_some_and(|(_, end)| at < *end);
    // A menu or a button may be in the front matter, which is no prose.
    let body = text.len() - after_front_matter(text).len();
    found.retain(|(_, spot)| !is_in_link(spot.span.start));
    for (_, spot) in &mut found {
        spot.looks_like_sample = spot.span.start >= body && prose.get(spot.span.start) == Some(&b' ');
    }
    found.retain(|(_, spot)| !spot.looks_like_sample || regex!(r"(?:\]\(|\{%\s*link\s+)\z").is_match(spot.before()));
    found.extend(links.iter().filter_map(|(&start, &end)| keyed(start..end)));
    found.sort_by_key(|(_, spot)| spot.span.start);
    found
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    const GLUED: [&str; 7] = ["href=", "src=", "url=", "link:", "xref:", "image::", "image:"];
    let is_delimiter = |character: char| character.is_whitespace() || "\"'`<>(){}[],|".contains(character);
    text.split(is_delimiter).filter(|word| !word.is_empty()).map(move |word| {
        let word = GLUED.iter().find_map(|front| word.strip_prefix(front)).unwrap_or(word);
        offset_in(text, word)..offset_in(text, word) + word.len()
    })
}
