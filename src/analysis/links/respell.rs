//! Rewrites a link so that it leads to another destination, in the style in which its author wrote it.
//!
//! Several spellings are tried. Each is read as the link itself was read, and only a spelling that arrives is offered.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::destination::{Destination, MAIN_SITE};
use super::link::{Link, RenderedLink};
use super::resolver::{Resolver, is_full_url};
use crate::analysis::model::address::Address;
use crate::analysis::model::address::stem;
use crate::analysis::model::lines::Head;
use crate::analysis::site::broken::LinkFault;
use crate::analysis::site::place::route;
use crate::analysis::text::{paths, percent_decoded};
use crate::analysis::tool::page_names;

/// The signs that would end a link or start another part of it, in a URL or in the markup around the URL.
const UNSAFE_SIGNS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'\'')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'`')
    .add(b'|');

/// How the text of a link becomes a destination.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LinkReader {
    /// GitHub or a known generator reads the link, and the resolver knows their rules.
    Known,
    /// An unknown generator passes the link on to the browser.
    Browser,
    /// An unknown generator takes the link for the path of a source file.
    SourceFile,
    /// An unknown generator puts the site's path in front of the link.
    SiteRoot,
    /// An unknown generator rewrites the link in some other way, so only the anchor can be edited.
    Unknown,
}

pub(super) struct Respeller<'c, 'a> {
    head: &'c Resolver<'a, Head>,
    link: &'c Link<'c>,
    reader: LinkReader,
}

impl<'c, 'a> Respeller<'c, 'a> {
    /// `was_rewritten` says that the generator rewrote this link for as long as the link's target existed.
    pub(super) fn new(head: &'c Resolver<'a, Head>, link: &'c Link<'c>, was_rewritten: bool) -> Self {
        let reader =
            link.rendered.as_ref().map_or(LinkReader::Known, |rendered| reader_of(link, rendered, was_rewritten));
        Self { head, link, reader }
    }

    /// The text that makes the link lead to `meant`.
    pub(super) fn respell(&self, meant: &Destination) -> Option<String> {
        let text = self.link.text();
        if text.contains(['\n', '\\']) {
            return None;
        }
        let (front, anchor) = self.split_anchor(meant)?;
        let path = paths::without_fragment(front);
        let between = &front[path.len()..];
        let keeps_path = self.is_same_page(&self.link.destination, meant)
            && !matches!(self.link.destination, Destination::AboveSite(..) | Destination::Unreached(_));
        if keeps_path {
            return Some(format!("{front}{anchor}")).filter(|respelled| respelled != text);
        }
        let paths = self.paths_to(meant, &percent_decoded(path));
        let mut spellings = paths.iter().map(|new| self.escaped(new));
        let arrives = |new: &String| self.read(new).is_some_and(|arrival| self.is_same_page(&arrival, meant));
        Some(format!("{}{between}{anchor}", spellings.find(|new| new != path && arrives(new))?))
    }

    /// The link's text up to its anchor, and the new anchor. Whatever sign leads up to the anchor stays.
    fn split_anchor(&self, meant: &Destination) -> Option<(&'c str, String)> {
        let text = self.link.text();
        let Some(old) = self.link.destination.anchor() else {
            return meant.anchor().is_none().then(|| (text, String::new()));
        };
        let mut starts = text.match_indices(['#', '=']).map(|(at, _)| at + 1).chain([0]);
        match starts.find(|&start| percent_decoded(&text[start..]) == old) {
            Some(start) if meant.anchor() == Some(old) => Some((&text[..start], text[start..].to_owned())),
            Some(start) => Some((&text[..start], self.escaped(meant.anchor()?))),
            // The anchor stands outside the link's text, as it does after a template.
            None => (meant.anchor() == Some(old)).then(|| (text, String::new())),
        }
    }

    /// Letters outside ASCII stay as they are, unless the author escaped such letters.
    fn escaped(&self, text: &str) -> String {
        if self.link.is_generators_own() {
            return text.to_owned();
        }
        let written = self.link.text();
        let escapes_letters = written.is_ascii() && !percent_decoded(written).is_ascii();
        let escape = |sign: char| match sign {
            ' ' if written.contains(' ') => sign.to_string(),
            _ if !sign.is_ascii() && !escapes_letters => sign.to_string(),
            _ => utf8_percent_encode(sign.encode_utf8(&mut [0; 4]), UNSAFE_SIGNS).to_string(),
        };
        text.chars().map(escape).collect()
    }

    /// Where the link would lead if this were its text.
    pub(super) fn read(&self, text: &str) -> Option<Destination> {
        let in_site = |address| Destination::Site(MAIN_SITE, address);
        match self.reader {
            LinkReader::Known => {
                let written = self.link.written.as_ref()?;
                self.head.destination(written.holder(), written.role, written.syntax, text)
            }
            LinkReader::SourceFile if route::is_markup(paths::without_fragment(text)) => {
                Some(Destination::Source(MAIN_SITE, Address::in_repository(self.link.holder()?, text)))
            }
            LinkReader::Browser | LinkReader::SourceFile => {
                self.head.answerer.built?.resolve(self.link.rendered.as_ref()?.first.page, text).map(in_site)
            }
            LinkReader::SiteRoot => Some(in_site(Address::from_root(text))),
            LinkReader::Unknown => None,
        }
    }

    pub(super) fn is_same_page(&self, a: &Destination, b: &Destination) -> bool {
        let answerer = &self.head.answerer;
        let identity = |destination: &Destination| match answerer.published(destination) {
            Some(Destination::Site(index, address)) => {
                let exists = answerer.ask(&destination.with_anchor(None)).missing().is_none();
                Some((Some(index), stem(&address.page).to_owned(), exists))
            }
            _ if matches!(destination, Destination::AboveSite(..) | Destination::Unreached(_)) => None,
            _ => Some((None, destination.address()?.page.clone(), true)),
        };
        identity(a).is_some_and(|a| Some(a) == identity(b))
    }

    /// The paths that may lead to `meant`, unescaped. The closest to the style of `written` comes first.
    fn paths_to(&self, meant: &Destination, written: &str) -> Vec<String> {
        if let Destination::Unreached(address) = &self.link.destination {
            return self.url_with_branch(&address.page).into_iter().collect();
        }
        let (as_file, as_address) = (self.paths_to_file(meant, written), self.paths_to_address(meant, written));
        let now = self.read(self.link.text());
        let prefers_file =
            now.is_some_and(|now| now.is_path()) || route::is_markup(written) && self.link.mistake.is_none();
        let [first, second] = if prefers_file { [as_file, as_address] } else { [as_address, as_file] };
        first.into_iter().chain(second).flatten().collect()
    }

    /// A manifest does not say what the branch is called, but the repository's other URLs do.
    fn url_with_branch(&self, path: &str) -> Option<String> {
        let (urls, tree) = (self.head.urls, self.head.answerer.tree);
        let text = self.link.place.as_ref()?.source.text();
        let is_used =
            |branch: &&String| text.contains(&format!("/blob/{branch}/")) || text.contains(&format!("/tree/{branch}/"));
        // GitHub takes `HEAD` for the default branch, whatever its name is.
        let fallback = if urls.is_guess() { "HEAD" } else { urls.branches.first()? };
        let branch = urls.branches.iter().find(is_used).map_or(fallback, String::as_str);
        Some(format!("{}{path}", urls.prefix_for(!tree.has(path), branch)))
    }

    fn paths_to_file(&self, meant: &Destination, written: &str) -> Option<Vec<String>> {
        let new = self.head.answerer.file_behind(meant)?;
        let start = paths::folder(self.link.holder()?);
        let old = match self.read(self.link.text()) {
            Some(now) if now.is_path() => now.address()?.page.clone(),
            _ => paths::join(start, written),
        };
        let mut paths = Vec::new();
        for (old, new) in file_forms(written, &old, &new) {
            paths.extend(spellings(written, start, &old, &new));
        }
        Some(paths)
    }

    fn paths_to_address(&self, meant: &Destination, written: &str) -> Option<Vec<String>> {
        let answerer = &self.head.answerer;
        let Destination::Site(index, meant) = answerer.published(meant)? else { return None };
        // Any other page needs a version in its URL, and nobody knows which version the author wants.
        if answerer.sites.get(index)?.location.may_be_redirected_front_page(written) {
            return None;
        }
        let old = &self.link.destination.address()?.page;
        let start = match &self.link.rendered {
            Some(rendered) => answerer.built?.start_of(rendered.first.page),
            None => {
                let page = answerer.sites.get(index)?.page_of(self.link.holder()?);
                page.map(|page| paths::folder(&page.address).to_owned())
            }
        };
        let url = answerer.sites.get(index)?.url.as_ref().map(|url| url.url());
        let root = match is_full_url(written) {
            true => url.map(|url| url.as_str()),
            false => answerer.built_site(index).and_then(|site| site.root_path()).or(url.map(|url| url.path())),
        };
        let usual = Address::of_file(&meant.page).page;
        let mut paths = Vec::new();
        for new in [in_same_style(written, &usual), usual] {
            paths.extend(spellings(written, start.as_deref().unwrap_or_default(), old, &new));
            if written.starts_with('/') || is_full_url(written) {
                paths.extend(root.into_iter().chain(["/"]).map(|root| format!("{root}{new}")));
            }
        }
        Some(paths)
    }
}

/// The built page shows what the generator did to the link, and so what the generator will do to a fix.
fn reader_of(link: &Link<'_>, rendered: &RenderedLink<'_>, was_rewritten: bool) -> LinkReader {
    // A redirect's destination starts at the redirect's own page, which only the built site shows.
    if link.is_generators_own() && link.text() == rendered.first.href && !route::is_markup(link.text()) {
        return LinkReader::Browser;
    }
    if link.written.as_ref().is_some_and(|written| written.destination.as_ref().and_then(Destination::site).is_some()) {
        return LinkReader::Known;
    }
    let (path, broken) = (paths::without_fragment(link.text()), rendered.first);
    if path == paths::without_fragment(broken.href) && !was_rewritten && broken.fault != LinkFault::NoPageAboveRoot {
        return LinkReader::Browser;
    }
    if route::is_markup(path) {
        let starts_at_holder = !path.starts_with(['/', '@'])
            && link.holder().is_some_and(|it| !page_names().any(|names| (names.starts_elsewhere)(it)));
        return if starts_at_holder { LinkReader::SourceFile } else { LinkReader::Unknown };
    }
    if !path.starts_with('.') && route::parts(path) == route::parts(&broken.target.page) {
        return LinkReader::SiteRoot;
    }
    if path.starts_with('/') { LinkReader::Unknown } else { LinkReader::Browser }
}

/// The old and the new path in each form that a link may name a file in. The form of `written` comes first.
fn file_forms(written: &str, old: &str, new: &str) -> Vec<(String, String)> {
    let as_folder = |path: &str| format!("{}/", if route::is_index(path) { paths::folder(path) } else { path });
    let bare = |path: &str| if route::is_markup(path) { paths::without_extension(path) } else { path }.to_owned();
    let mut forms = Vec::new();
    if written.ends_with('/') && (route::is_index(new) || paths::extension(new).is_none()) {
        forms.push((as_folder(old), as_folder(new)));
    }
    if !written.is_empty() && paths::extension(written).is_none() {
        forms.push((bare(old), bare(new)));
        // The link leaves the extension out, and the new file may need it.
        forms.push((bare(old), new.to_owned()));
    }
    forms.push((old.to_owned(), new.to_owned()));
    forms
}

/// The ways to write `new`, where `written` stands for `old` and a relative link starts at the folder `start`.
fn spellings(written: &str, start: &str, old: &str, new: &str) -> Vec<String> {
    let from_root = paths::from_same_root(written, old, new);
    if written.starts_with('/') || is_full_url(written) {
        return from_root.into_iter().collect();
    }
    let relative = paths::relative_to(start, new);
    let keeps_dot = relative.is_empty() || written.starts_with("./") && !relative.starts_with("../");
    let relative = Some(format!("{}{relative}", if keeps_dot { "./" } else { "" }));
    let is_relative = written.is_empty() || paths::join(start, written) == old.trim_end_matches('/');
    let ordered = if is_relative { [relative, from_root] } else { [from_root, relative] };
    ordered.into_iter().flatten().chain([new.to_owned()]).collect()
}

/// A link to `a/index.html` or to `a` keeps that form.
fn in_same_style(written: &str, new: &str) -> String {
    let is_folder = new.is_empty() || new.ends_with('/');
    match paths::file_name(written) {
        "index.html" if is_folder => format!("{new}index.html"),
        name if !name.is_empty() && !name.contains('.') && (is_folder || new.ends_with(".html")) => {
            stem(new).to_owned()
        }
        _ => new.to_owned(),
    }
}
