//! Finds where a link that the log lists under a route is written: in that page, or in what the page pulls in.

use std::collections::{HashMap, HashSet};

use super::site::{DocusaurusSite, below};
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Kind, Origin, Reference, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths::{self, without_fragment};
use crate::analysis::text::{percent_decoded, regex};
use crate::analysis::tool::written;

pub(super) const MISSING_DESTINATION: &str = "These paths are redirected to but do not exist";

pub(super) fn resolve(run: &Run, warnings: &mut Vec<Warning>, files: &dyn Files) {
    /// This many warnings are enough to tell the sites of one repository apart.
    const SAMPLE: usize = 100;
    let knows = |site: &DocusaurusSite<'_>, origin: &Origin| match (&origin.owner, &origin.file) {
        (Some(route), _) => site.candidates(route).iter().any(|page| page.is_exact),
        (_, file) => file.as_ref().is_some_and(|file| files.text(&paths::join(site.folder, file)).is_some()),
    };
    let known =
        |site: &DocusaurusSite<'_>| warnings.iter().take(SAMPLE).filter(|warning| knows(site, &warning.origin)).count();
    let routes: Vec<_> = warnings.iter().filter_map(|warning| warning.origin.owner.as_deref()).take(SAMPLE).collect();
    let sites = DocusaurusSite::all(files).map(|site| site.for_run(run.builder.as_deref(), &routes));
    let Some(site) = sites.max_by_key(|site| (known(site), std::cmp::Reverse(site.folder.len()))) else {
        return;
    };
    let mut finder = LinkFinder { shared: shared_links(&site, files), site, files, pages: HashMap::new() };

    let places: Vec<Placement> = warnings.iter_mut().map(|warning| finder.place(warning)).collect();
    let target = |warning: &Warning| warning.reference.as_ref().map(|reference| reference.target.clone());
    let found = warnings.iter().zip(&places).filter(|(_, place)| **place == Placement::Found);
    let mut listed: HashSet<_> = found.map(|(warning, _)| target(warning)).collect();
    let mut seen = HashSet::new();
    let mut places = places.into_iter();
    warnings.retain(|warning| match places.next() {
        Some(Placement::Found) => seen.insert((warning.origin.clone(), target(warning))),
        // A blog's lists repeat the links of its posts, and a layout's are on every page that uses it.
        Some(Placement::Elsewhere) => listed.insert(target(warning)),
        Some(Placement::AsPrinted) | None => true,
    });
}

#[derive(PartialEq, Eq)]
enum Placement {
    AsPrinted,
    Found,
    /// Not in the page that it is listed under, nor in any file that pages share.
    Elsewhere,
}

struct LinkFinder<'a> {
    site: DocusaurusSite<'a>,
    files: &'a dyn Files,
    /// The links of the pages and sidebars read so far.
    pages: HashMap<String, Links>,
    shared: Links,
}

/// The first place of each link, keyed by [`spelling`]. A link to a Markdown file is also keyed by `/` and that file's
/// path.
type Links = HashMap<String, Origin>;

impl<'a> LinkFinder<'a> {
    fn place(&mut self, warning: &mut Warning) -> Placement {
        let Some(reference) = &mut warning.reference else { return Placement::AsPrinted };
        if warning.message.starts_with(MISSING_DESTINATION) {
            warning.origin = self.redirect_to(&reference.target).unwrap_or_default();
            return Placement::AsPrinted;
        }
        let Some(route) = warning.origin.owner.clone() else {
            self.place_in_file(reference, &mut warning.origin);
            // Before 3.9, a missing image is named from the site's folder rather than as written.
            if reference.kind == Kind::File && warning.message.ends_with(" not found.") {
                reference.identity = Some(paths::join(self.site.folder, &reference.target));
            }
            return Placement::AsPrinted;
        };
        let linked_page = self.identify(reference);
        let spellings = spellings(reference, linked_page.is_some());
        let mut candidates = self.site.candidates(&route);
        candidates.sort_by_key(|page| std::cmp::Reverse((page.is_exact, page.fit)));
        let is_known = candidates.first().is_some_and(|page| page.is_exact);
        candidates.retain(|page| page.is_exact == is_known);

        let in_page = candidates.iter().find_map(|page| {
            let own_anchor = reference.identity().strip_prefix(page.path).filter(|rest| rest.starts_with('#'));
            let links = self.pages.entry(page.path.to_owned()).or_insert_with(|| links_in(page.path, self.files));
            first_written(links, spellings.iter().map(String::as_str).chain(own_anchor))
        });
        let in_shared = || first_written(&self.shared, spellings.iter().map(String::as_str));
        let Some((written, origin)) = in_page.or_else(in_shared) else {
            let may_be_in_page = !self.files.is_whole() || !is_known && candidates.iter().any(|page| page.fit > 0);
            return if may_be_in_page { Placement::AsPrinted } else { Placement::Elsewhere };
        };
        // The link as written is the same in every locale and under any base URL, so it serves as the identity.
        if reference.kind == Kind::Page && reference.target.starts_with('/') {
            reference.identity = Some(without_fragment(&written).to_owned());
        }
        warning.origin = origin;
        identify_file(reference, &warning.origin);
        Placement::Found
    }

    /// Where the configuration writes this destination of a redirect. The log may have added a last slash.
    fn redirect_to(&self, destination: &str) -> Option<Origin> {
        let code = self.files.text(self.site.configuration)?;
        let written = self.site.settings.redirects().iter().filter_map(|entry| entry.get("to").span_of_text(code));
        let placed = written::placed(self.site.configuration, code, written.collect());
        let same = |link: &str| without_fragment(link).trim_matches('/') == destination.trim_matches('/');
        placed.into_iter().find(|(link, _)| same(link)).map(|(_, origin)| origin)
    }

    fn place_in_file(&mut self, reference: &mut Reference, origin: &mut Origin) {
        let from_site = origin.file.as_deref().map(|file| paths::join(self.site.folder, file));
        if let Some(path) = from_site.filter(|path| self.files.text(path).is_some()) {
            origin.file = Some(path.into());
        }
        let is_doc_id = reference.kind == Kind::Page && !is_markdown(without_fragment(&reference.target));
        if !is_doc_id {
            return identify_file(reference, origin);
        }
        let links = match origin.file.as_deref() {
            Some(sidebars) => self.pages.entry(sidebars.to_owned()).or_insert_with(|| links_in(sidebars, self.files)),
            None => &self.shared,
        };
        if let Some(written) = links.get(reference.target.as_str()) {
            *origin = written.clone();
        }
    }

    /// Removes the base URL from the reference's identity. For an anchor, also replaces the route by the page's source
    /// file, and returns that file.
    fn identify(&self, reference: &mut Reference) -> Option<&'a str> {
        let route = without_fragment(reference.identity());
        let anchor = if reference.kind == Kind::Anchor { reference.identity().split_once('#') } else { None };
        let Some((_, anchor)) = anchor else {
            reference.identity = Some(self.site.local(route).to_owned());
            return None;
        };
        let candidates = self.site.candidates(route).into_iter().filter(|page| page.is_exact || page.fit > 0);
        let page = candidates.max_by_key(|page| (page.is_exact, page.fit)).map(|page| page.path);
        reference.identity = Some(format!("{}#{anchor}", page.unwrap_or_else(|| self.site.local(route))));
        page
    }
}

fn first_written<'s>(links: &Links, mut spellings: impl Iterator<Item = &'s str>) -> Option<(String, Origin)> {
    spellings.find_map(|spelling| Some((spelling.to_owned(), links.get(spelling)?.clone())))
}

/// Makes the linked file's path the reference's identity, whether the log reported the link by file or by route.
fn identify_file(reference: &mut Reference, origin: &Origin) {
    let target = percent_decoded(without_fragment(&reference.target));
    let is_relative_file = !target.starts_with(['/', '@']) && (is_markdown(&target) || reference.kind == Kind::File);
    if is_relative_file
        && reference.kind != Kind::Anchor
        && let Some(file) = origin.file.as_deref()
    {
        reference.identity = Some(paths::join(paths::folder(&file.replace('\\', "/")), &target));
    }
}

/// The ways in which a reported link may be written, the most telling first. Docusaurus puts the base URL and the
/// locale before an absolute link, and replaces one to a Markdown file by its route.
fn spellings(reference: &Reference, names_file: bool) -> Vec<String> {
    /// As many folders as a base URL and a locale may have together.
    const ADDED: usize = 4;
    let link = spelling(&reference.target);
    let shorter = paths::tails(&link).skip(1).take(if reference.target.starts_with('/') { ADDED } else { 0 });
    let mut spellings = vec![link.clone()];
    if names_file {
        spellings.extend([format!("/{}", reference.identity()), paths::file_name(reference.identity()).to_owned()]);
    }
    spellings.extend(shorter.map(String::from));
    spellings
}

/// A link without what makes no difference here: escapes, slashes at its ends, and a Markdown file's folder.
fn spelling(link: &str) -> String {
    let link = percent_decoded(link);
    let path = without_fragment(&link);
    let fragment = link.find('#').and_then(|start| link.get(start..)).unwrap_or_default();
    let path = if is_markdown(path) && !fragment.is_empty() { paths::file_name(path) } else { path.trim_matches('/') };
    format!("{path}{fragment}")
}

fn links_in(path: &str, files: &dyn Files) -> Links {
    let text = files.text(path).unwrap_or_default();
    let written = if is_markdown(path) {
        written::references(path, text)
    } else {
        let literals = regex!(r#"["'`]([^"'`\s]+)["'`]"#).captures_iter(text).filter_map(|found| found.get(1));
        written::placed(path, text, literals.map(|literal| literal.range()).collect())
    };
    let mut links = Links::new();
    for (link, origin) in written {
        if is_markdown(without_fragment(link)) {
            let from_top = format!("/{}", paths::join(paths::folder(path), &percent_decoded(link)));
            links.entry(from_top).or_insert_with(|| origin.clone());
        }
        links.entry(spelling(link)).or_insert(origin);
    }
    links
}

/// The links in the configuration, then those in sidebars, components and partials.
fn shared_links(site: &DocusaurusSite<'_>, files: &dyn Files) -> Links {
    let is_shared = |path: &str| {
        let is_content = below(&paths::join(site.folder, "i18n"), path).is_some()
            || site.settings.content.iter().any(|content| below(&content.folder, path).is_some());
        let in_site = regex!(r"^(?:src/.*|sidebars[^/]*|versioned_sidebars/.*)\.(?:[cm]?[jt]sx?|json|mdx?)$");
        is_content && is_markdown(path) || below(site.folder, path).is_some_and(|path| in_site.is_match(path))
    };
    let mut links = links_in(site.configuration, files);
    for path in files.paths().iter().filter(|path| is_shared(path) && !site.is_page(path)) {
        for (link, origin) in links_in(path, files) {
            links.entry(link).or_insert(origin);
        }
    }
    links
}

pub(super) fn is_markdown(path: &str) -> bool {
    matches!(paths::extension(path), Some("md" | "mdx"))
}
