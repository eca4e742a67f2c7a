//! A site as its sources show it. They cannot show what the build generates, so what they lack may yet exist.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::anchors::Anchors;
use super::lookup::Lookup;
use super::redirects::Redirects;
use crate::analysis::model::address::{Address, Missing, SiteUrl};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::{DocsProject, Output};

/// Of redirects in a row, and of the files that make up one page.
const MOST_STEPS: usize = 20;

pub(crate) struct PredictedSite<'a, V> {
    tree: &'a Tree<'a, V>,
    pub(crate) url: Option<SiteUrl>,
    /// `None` for a site whose tool is not known.
    pub(crate) project: Option<DocsProject>,
    pub(crate) redirects: Redirects,
    /// By the file that the build writes.
    outputs: HashMap<String, Published>,
    /// By their source.
    pages: HashMap<String, Output>,
    assets: HashMap<String, Output>,
}

enum Published {
    Page(Output, OnceCell<Anchors>),
    Asset(String),
    Generated,
}

impl<'a, V: Revision> PredictedSite<'a, V> {
    pub(crate) fn new(tree: &'a Tree<'a, V>, project: Option<DocsProject>, url: Option<SiteUrl>) -> Self {
        let file = |address: &str| Address::new(address, None).files().swap_remove(0);
        let (mut outputs, mut pages, mut assets) = (HashMap::new(), HashMap::new(), HashMap::new());
        if let Some(project) = &project {
            outputs.extend(project.generated.iter().map(|address| (file(address), Published::Generated)));
            for asset in &project.assets {
                outputs.insert(file(&asset.address), Published::Asset(asset.source.clone()));
                assets.insert(asset.source.clone(), asset.clone());
            }
            for page in &project.pages {
                outputs.insert(file(&page.address), Published::Page(page.clone(), OnceCell::new()));
                pages.insert(page.source.clone(), page.clone());
            }
        }
        let own = project.iter().flat_map(|project| &project.redirects);
        Self { tree, redirects: Redirects::new(own, tree, url.as_ref()), url, project, outputs, pages, assets }
    }

    pub(crate) fn page_of(&self, source: &str) -> Option<&Output> {
        self.pages.get(source)
    }

    /// Of a page or an asset.
    pub(crate) fn address_of(&self, source: &str) -> Option<&str> {
        self.page_of(source).or(self.assets.get(source)).map(|output| output.address.as_str())
    }

    pub(crate) fn pages(&self) -> &[Output] {
        self.project.as_ref().map_or(&[], |project| &project.pages)
    }

    pub(crate) fn lookup(&self, address: &Address) -> Lookup {
        match (self.entry(&address.page), address.required_id()) {
            (Ok(Published::Page(page, _)), Some(id)) => match self.anchors(&page.address) {
                Some(anchors) => anchors.get(id).cloned().map_or(Lookup::Missing(Missing::Anchor), Lookup::Found),
                None => Lookup::Unknown,
            },
            (Ok(Published::Page(Output { source, .. }, _) | Published::Asset(source)), _) => Lookup::file(source),
            (Ok(Published::Generated), None) => Lookup::Given,
            (Ok(Published::Generated), Some(_)) => Lookup::Unknown,
            (Err(lookup), _) => lookup,
        }
    }

    /// Follows redirects. Where one leads to no source, it may well lead to a generated page.
    fn entry(&self, page: &str) -> Result<&Published, Lookup> {
        let mut next = page;
        for step in 0..MOST_STEPS {
            if let Some(entry) = Address::new(next, None).files().iter().find_map(|file| self.outputs.get(file)) {
                return Ok(entry);
            }
            match self.redirects.from(next) {
                Some(Some(to)) => next = to,
                None if page.is_empty() => return Err(Lookup::Given),
                None if step == 0 && self.project.is_some() => return Err(Lookup::Missing(Missing::Page)),
                _ => break,
            }
        }
        Err(Lookup::Unknown)
    }

    /// `None` where the page's text is not known.
    pub(crate) fn anchors(&self, page: &str) -> Option<&Anchors> {
        let Ok(Published::Page(page, anchors)) = self.entry(page) else { return None };
        let conventions = &self.project.as_ref()?.conventions;
        self.tree.source(&page.source).filter(|source| !source.is_fragment() && source.language().is_some())?;
        Some(anchors.get_or_init(|| {
            let mut anchors = Anchors::default();
            for source in self.parts(&page.source) {
                let heading_ids = |title: &str, earlier| conventions.heading_ids(source.path, title, earlier);
                anchors.add(source, heading_ids, |label| conventions.label_ids(label));
            }
            anchors
        }))
    }

    /// A page's file, and those that it includes. Tools differ in where such a path starts, so each place is tried.
    pub(crate) fn parts(&self, page: &str) -> Vec<&'a SourceFile<'a>> {
        let mut parts = Vec::from_iter(self.tree.source(page));
        let mut seen = HashSet::from([page.to_owned()]);
        let roots = self.project.iter().flat_map(|project| {
            project.folders.iter().take(1).map(|folder| &**folder).chain([paths::folder(&project.configuration), ""])
        });
        for next in 0..MOST_STEPS {
            let Some(&source) = parts.get(next) else { break };
            for name in included_by(source) {
                let places = [paths::folder(source.path)].into_iter().chain(roots.clone());
                let path = places.map(|folder| paths::join(folder, name)).find(|path| self.tree.has(path));
                let unseen = path.filter(|path| seen.insert(path.clone())).and_then(|path| self.tree.source(&path));
                parts.extend(unseen.filter(|part| part.language().is_some_and(|language| language.is_page)));
            }
        }
        parts
    }
}

/// Besides directives and snippets: `{% include "a.md" %}`, `{!a.md!}`, `import A from "./_a.mdx"`.
/// A patch shows a symbolic link as a file that holds only a path.
fn included_by<'s>(source: &'s SourceFile<'_>) -> impl Iterator<Item = &'s str> {
    let others =
        regex!(r#"(?:\{%-?\s*include[\w-]*\s+["']|\{!>?\s*|\sfrom\s+["'](?:@site/)?|\A)([^\s"'!]+\.(?:mdx?|rst))"#);
    let named = source.mentions().iter().filter(|mention| mention.kind == Kind::File);
    let named = named.map(|mention| source.slice(mention.span.clone()));
    named.chain(others.captures_iter(source.text()).map(|found| found.extract::<1>().1[0]))
}
