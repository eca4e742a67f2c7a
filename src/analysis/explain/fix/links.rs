//! Fixes for links to files, and to the headings in them.

use super::Fixer;
use crate::analysis::choice::only;
use crate::analysis::explain::respell;
use crate::analysis::explain::target::Target;
use crate::analysis::language::route_of;
use crate::analysis::model::finding::Suggestion;
use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::paths;

impl Fixer<'_, '_, '_> {
    /// The fix for a link to a moved or deleted page. A link to a heading follows that heading, since a page that was
    /// split may have left its headings to several pages.
    pub(super) fn to_new_page(&self, old: &str, new: Option<&str>) -> Option<Suggestion> {
        let removals = self.explainer.removals();
        let anchors =
            self.fragment().map(|fragment| removals.catalogue.listed_as(&Name::path(fragment))).unwrap_or_default();
        // Where git sees a deleted and an added file, each heading counts as removed, even if it stays with its page.
        match anchors.iter().find(|it| it.gone.path == old && it.gone.definition.is_some()) {
            Some(anchor) => self.to_anchor(old, removals.successor(anchor)?),
            None => self.to_file(old, new?),
        }
    }

    /// Finds the one heading with the link's `#fragment` among the pages that its page was split into.
    pub(super) fn to_heading_on_other_page(&self) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let (head, fragment) = (explainer.trees.head, self.fragment()?);
        let page = if query.is_within_page { placed.path? } else { query.leads_to.as_deref()? };
        let was_moved_here = query.is_within_page && placed.is_touched(head) && self.left_another_page(fragment);
        let is_part = |path: &str| match query.is_within_page {
            true => was_moved_here && head.change(path).is_some(),
            // `firing.md` has become the folder `firing`.
            false => !head.has(page) && !query.is_route && paths::folder(path) == paths::without_extension(page),
        };
        let namesakes = explainer.targets().listed_as(&Name::path(fragment)).iter();
        let headings = namesakes.filter(|it| it.kind == Kind::Anchor && it.path != page && is_part(it.path));
        let heading = only(headings).filter(|it| explainer.spelled_for(placed, it).as_deref() == Some(fragment))?;
        self.to_anchor(page, heading)
    }

    /// Whether the change takes a link to this fragment out of a page that had the heading for it.
    fn left_another_page(&self, fragment: &str) -> bool {
        /// At most this many changed pages are searched for each link, which bounds the work in a huge change.
        const MAX_PAGES: usize = 200;
        let (base, key) = (self.explainer.trees.base, Name::path(fragment).key());
        let pages = base.changed_paths().filter(|path| route_of(path).is_some()).take(MAX_PAGES);
        pages.filter_map(|path| base.source(path)).filter(|page| !page.definitions_under(&key).is_empty()).any(|page| {
            let mut lines = page.mentions_under(&key).iter().map(|(_, link)| page.line_of(link.span.start));
            lines.any(|line| base.is_touched(page.path, Line::new(line)))
        })
    }

    pub(super) fn to_anchor(&self, old_page: &str, anchor: &Target<'_>) -> Option<Suggestion> {
        let id = self.explainer.spelled_for(self.placed, anchor)?;
        self.edit(|text| match text.split_once('#') {
            Some(("", _)) => {
                Some(format!("{}#{id}", paths::relative_to(paths::folder(self.placed.path?), anchor.path)))
            }
            Some((page, _)) => Some(format!("{}#{id}", self.relinked(page, old_page, anchor.path)?)),
            // The tool reports the page alone, and a fix replaces only what it reports.
            None if self.fragment() == Some(&id) => self.relinked(text, old_page, anchor.path),
            None => None,
        })
    }

    /// What follows the `#` in the link as it is written.
    pub(super) fn fragment(&self) -> Option<&str> {
        let Some(spot) = &self.placed.spot else { return Some(self.placed.entry.target()?.split_once('#')?.1) };
        let page = paths::without_fragment(spot.written());
        let rest = spot.source.slice(spot.span.start + page.len()..spot.source.text().len()).strip_prefix('#')?;
        rest.split(|character: char| character.is_whitespace() || ")[]>\"',`".contains(character)).next()
    }

    pub(super) fn to_file(&self, old: &str, new: &str) -> Option<Suggestion> {
        self.edit(|text| self.relinked(text, old, new))
    }

    /// Replaces a route with the path of the page's source file, which works whatever the page's route is.
    pub(super) fn to_file_instead_of_route(&self, page: &str) -> Option<Suggestion> {
        // A docs plugin resolves links only to the files in its own top folder.
        let is_in_reach = self.placed.path?.split('/').next() == page.split('/').next();
        if !is_in_reach || !self.explainer.trees.head.has(page) {
            return None;
        }
        self.edit(|text| self.as_link_to_file(text, page, "./"))
    }

    /// Rewrites a link as the path of a source file. Only a Markdown link allows that; raw HTML and roles do not.
    fn as_link_to_file(&self, link: &str, page: &str, front: &str) -> Option<String> {
        if !self.placed.entry.tool().takes_links_to_sources {
            return None;
        }
        let spot = self.placed.spot.as_ref()?;
        ["](", "]: "].iter().find(|opening| spot.source.slice(0..spot.span.start).ends_with(*opening))?;
        let path = paths::relative_to(paths::folder(spot.source.path), page);
        let fragment = link.get(paths::without_fragment(link).len()..)?;
        Some(format!("{}{path}{fragment}", if path.starts_with("../") { "" } else { front }))
    }

    /// Rewrites a link to one file as a link to another, in the same form.
    fn relinked(&self, link: &str, old: &str, new: &str) -> Option<String> {
        let (page, tool) = (self.placed.path, self.placed.entry.tool());
        // If the link's own page has moved too, the edit starts from where the link leads now.
        let old = match self.query.leads_to.as_deref() {
            Some(destination) if self.query.links_to(old) => destination,
            _ => old,
        };
        let old = match (paths::extension(old), paths::extension(new)) {
            (None, Some(extension)) => &format!("{old}.{extension}"),
            _ => old,
        };
        if let Some(respelled) = tool.respell_link.and_then(|respell| respell(link, old, new)) {
            return Some(respelled);
        }
        let is_address = paths::extension(paths::without_fragment(link)) != paths::extension(old);
        // An address such as `../cones/` starts from the built page, which a tool without routes does not check.
        let is_unchecked = is_address && tool.route.is_none() && self.query.kind == Kind::Page;
        if is_unchecked && let Some(link) = self.as_link_to_file(link, new, "") {
            return Some(link);
        }
        let routes = if is_address { tool.route.and_then(|route| route(old).zip(route(new))) } else { None };
        routes
            .and_then(|(old, new)| respell::path(link, page, &old, &new))
            .or_else(|| respell::path(link, page, old, new))
    }
}
