//! Collects a [`Page`] from its tags and text.

use super::css;
use super::hash::hash;
use super::page::{AnchorRole, Page};
use super::roles::RoleReader;
use super::tag::{Attribute, Tag};
use crate::analysis::text::{group, percent_decoded, regex};

/// This many bytes of the text below an anchor are used to recognise the anchor after a rename.
const SAMPLE: usize = 40;

#[derive(Default)]
pub(super) struct PageBuilder {
    page: Page,
    roles: Option<RoleReader>,
    within: Within,
    /// The text of the open `<title>`, `<script>` or `<style>`.
    raw_text: Vec<u8>,
    has_script: bool,
    has_prose: bool,
    /// The start of the text below the latest ids.
    sample: Vec<u8>,
    /// The number of ids that already have their sample.
    sampled: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Within {
    #[default]
    Body,
    Heading,
    Title,
    Script,
    Style,
}

impl PageBuilder {
    pub(super) fn for_page(html: &str) -> Self {
        Self { roles: RoleReader::for_page(html), ..Self::default() }
    }

    pub(super) fn start_tag(&mut self, tag: &Tag) {
        if let Some(roles) = &mut self.roles {
            roles.start_tag(tag);
        }
        match &tag.name[..] {
            [b'h', level @ b'1'..=b'6'] => self.start_heading(*level == b'1', tag.get(Attribute::Id).is_some()),
            b"p" => self.has_prose = true,
            b"title" => self.within = Within::Title,
            b"script" => (self.within, self.has_script) = (Within::Script, true),
            b"style" => self.within = Within::Style,
            _ => {}
        }
        if !tag.has_attributes() {
            return;
        }
        let name = if tag.name == b"a" { tag.get(Attribute::Name) } else { None };
        for id in [tag.get(Attribute::Id), name].into_iter().flatten() {
            self.add_id(id, &tag.name);
        }
        self.add_links_of(tag);
        if let Some(css) = tag.style_with_call() {
            self.add_links_in_css(css);
        }
    }

    pub(super) fn end_tag(&mut self, name: &[u8]) {
        if let Some(roles) = &mut self.roles {
            roles.end_tag(name);
        }
        match (self.within, name) {
            (Within::Body, _) => return,
            (Within::Heading, [b'h', b'1'..=b'6']) => {}
            (Within::Heading, _) => return,
            // An icon may have a title too.
            (Within::Title, _) if !self.page.title.is_empty() => {}
            (Within::Title, _) => self.page.title = String::from_utf8_lossy(self.raw_text.trim_ascii()).into_owned(),
            (Within::Script, _) => self.read_script(),
            (Within::Style, _) => {
                let css = std::mem::take(&mut self.raw_text);
                self.add_links_in_css(&String::from_utf8_lossy(&css));
            }
        }
        self.raw_text.clear();
        self.within = Within::Body;
    }

    pub(super) fn text(&mut self, text: &[u8]) {
        if let Some(roles) = &mut self.roles {
            roles.text(text);
        }
        match self.within {
            Within::Body if self.sampled < self.page.id_details.len() => {
                self.sample.extend(text.iter().filter(|byte| !byte.is_ascii_whitespace()).take(SAMPLE));
                if self.sample.len() >= SAMPLE {
                    self.close_sample();
                }
            }
            Within::Title | Within::Script | Within::Style => self.raw_text.extend_from_slice(text),
            _ => {}
        }
    }

    pub(super) fn finish(mut self) -> Page {
        self.close_sample();
        let mut page = self.page;
        page.roles = self.roles.map(RoleReader::finish).unwrap_or_default();
        page.is_drawn_by_script = self.has_script && !self.has_prose;
        page.id_hashes.sort_unstable();
        page.links.shrink_to_fit();
        page.ids.shrink_to_fit();
        page.id_details.shrink_to_fit();
        page.id_hashes.shrink_to_fit();
        page
    }

    fn start_heading(&mut self, is_top: bool, has_id: bool) {
        if !self.sample.is_empty() {
            self.close_sample();
        }
        // `<section id="setup"><span id="label"></span><h2>`
        let just_before = self.page.id_details.iter_mut().skip(self.sampled).rev();
        just_before
            .take_while(|(role, _)| !has_id && *role == AnchorRole::Content)
            .for_each(|(role, _)| *role = AnchorRole::Heading);
        self.page.top_headings += usize::from(is_top);
        (self.within, self.has_prose) = (Within::Heading, true);
    }

    fn add_id(&mut self, id: &str, element: &[u8]) {
        if !self.sample.is_empty() {
            self.close_sample();
        }
        let role = match element {
            b"dt" | [b'h', b'1'..=b'6'] => AnchorRole::Heading,
            b"a" | b"span" if self.within == Within::Heading => AnchorRole::Heading,
            b"a" | b"span" | b"section" | b"div" | b"p" | b"figure" | b"table" | b"tr" | b"details" => {
                AnchorRole::Content
            }
            _ => AnchorRole::Other,
        };
        let id = percent_decoded(id);
        self.page.id_hashes.push(hash(id.as_bytes()));
        self.page.id_details.push((role, 0));
        push_line(&mut self.page.ids, &id);
    }

    fn close_sample(&mut self) {
        self.sample.truncate(SAMPLE);
        let text = hash(&self.sample) as u32;
        self.page.id_details.iter_mut().skip(self.sampled).for_each(|(_, sample)| *sample = text);
        self.sampled = self.page.id_details.len();
        self.sample.clear();
    }

    fn add_links_of(&mut self, tag: &Tag) {
        let href = tag.get(Attribute::Href);
        match &tag.name[..] {
            b"a" | b"area" | b"image" => self.add_link(href),
            b"base" if self.page.base.is_none() => self.page.base = href.map(String::from),
            // The other relations, such as `alternate`, are for robots.
            b"link" => match &*tag.get(Attribute::Rel).unwrap_or_default().to_ascii_lowercase() {
                "canonical" => self.page.canonical = href.map(String::from),
                rel if rel.contains("stylesheet") || rel.contains("icon") => self.add_asset(href),
                _ => {}
            },
            b"object" => self.add_link(tag.get(Attribute::Data)),
            b"script" => self.add_asset(tag.get(Attribute::Src)),
            b"meta" if tag.get(Attribute::HttpEquiv).is_some_and(|name| name.eq_ignore_ascii_case("refresh")) => {
                // 0; URL='../setup/'
                let content = regex!(r#"(?i)^\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?['"]?(?<url>[^'"]*[^'"\s])"#);
                let found = tag.get(Attribute::Content).and_then(|text| content.captures(text));
                self.page.refresh = found.map(|found| group(&found, "url").to_owned());
                self.add_link(self.page.refresh.clone().as_deref());
            }
            b"img" | b"source" | b"video" | b"audio" | b"track" | b"iframe" | b"embed" => {
                self.add_link(tag.get(Attribute::Src));
                self.add_link(tag.get(Attribute::Poster));
                // small.jpg 1x, w_800,q_70/large.jpg 2x
                let candidate = regex!(r"(?<url>[^\s,](?:\S*[^\s,])?)(?:,+|\s[^,]*)?");
                for found in tag.get(Attribute::Srcset).into_iter().flat_map(|set| candidate.captures_iter(set)) {
                    self.add_link(Some(group(&found, "url")));
                }
            }
            _ => {}
        }
    }

    fn add_links_in_css(&mut self, css: &str) {
        for url in css::urls(css) {
            self.add_link(Some(url));
        }
    }

    fn add_asset(&mut self, link: Option<&str>) {
        if self.page.asset_from_root.is_none() {
            let from_root = link.filter(|link| link.starts_with('/') && !link.starts_with("//"));
            self.page.asset_from_root = from_root.map(String::from);
        }
        self.add_link(link);
    }

    fn add_link(&mut self, link: Option<&str>) {
        let link = link.unwrap_or_default().trim_ascii();
        let scheme_end = link.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-".contains(&byte));
        let scheme = scheme_end.and_then(|end| link.get(..=end)).filter(|scheme| scheme.ends_with(':'));
        let is_web = scheme.is_none_or(|scheme| ["http:", "https:"].iter().any(|it| it.eq_ignore_ascii_case(scheme)));
        if is_web && !link.is_empty() {
            push_line(&mut self.page.links, link);
        }
    }

    fn read_script(&mut self) {
        self.page.reads_anchor |= memchr::memmem::find(&self.raw_text, b".hash").is_some();
        if memchr::memmem::find(&self.raw_text, b"fragmentMap").is_none() {
            return;
        }
        // const fragmentMap = {"#old":"page.html#new"};
        let script = String::from_utf8_lossy(&self.raw_text);
        if let Some(found) = regex!(r"fragmentMap\s*=\s*(?<map>\{.*\})").captures(&script) {
            self.page.anchor_redirects = serde_json::from_str(group(&found, "map")).unwrap_or_default();
        }
    }
}

/// A browser drops the line breaks in a URL too.
fn push_line(lines: &mut String, text: &str) {
    match memchr::memchr(b'\n', text.as_bytes()) {
        None => lines.push_str(text),
        Some(_) => lines.extend(text.split('\n')),
    }
    lines.push('\n');
}
