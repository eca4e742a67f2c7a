//! A site as its sources show it. They cannot show what the build generates, so what they lack may yet exist.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::anchors::Anchors;
use super::forwards::Forwards;
use super::location::Location;
use super::lookup::Lookup;
use crate::analysis::model::address::{Address, Missing, SiteUrl};
use crate::analysis::model::limits;
use crate::analysis::model::warning::Kind;
use crate::analysis::redirects::{Deployment, HostAnswer, HostRules, RuleFile, is_published_rule_file};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{DocsProject, Forward, Output};

/// The most files that make up one page.
const MAX_INCLUDES: usize = 20;

pub(crate) struct PredictedSite<'a, V> {
    tree: &'a Tree<'a, V>,
    pub(crate) url: Option<SiteUrl>,
    /// That address, with its aliases and versions.
    pub(crate) location: Location,
    /// `None` for a site whose tool is not known.
    pub(crate) project: Option<DocsProject>,
    forwards: Forwards,
    pub(crate) host: HostRules,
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
        let forwards = project.as_ref().map(|project| Forwards::new(&project.redirects)).unwrap_or_default();
        let host = host_rules(tree, project.as_ref(), url.as_ref());
        let location = Location::new(url.as_ref(), project.as_ref(), tree);
        Self { tree, location, forwards, host, url, project, outputs, pages, assets }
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
        let (entry, address) = self.follow(address);
        match (entry, address.required_id()) {
            (Ok(Published::Page(page, _)), Some(id)) => match self.anchors(&page.address) {
                Some(anchors) => anchors.lookup(id),
                None => Lookup::Unknown,
            },
            (Ok(Published::Page(Output { source, .. }, _) | Published::Asset(source)), _) => Lookup::file(source),
            (Ok(Published::Generated), None) => Lookup::Given,
            (Ok(Published::Generated), Some(_)) => Lookup::Unknown,
            (Err(lookup), _) => lookup,
        }
    }

    /// Whether only a file with `.html` added stands behind an address.
    pub(crate) fn needs_ending(&self, page: &str) -> bool {
        let has = |ending: &str| self.outputs.contains_key(&format!("{page}{ending}"));
        has(".html") && !has("") && !has("/index.html")
    }

    /// Whether a rule of the host answers for a page that has no file, or may. A preview does not apply such rules.
    pub(crate) fn host_answers(&self, page: &str) -> bool {
        let has_file = |other: &str| other != page && self.has_file(other);
        self.host.answer(page, &has_file) != HostAnswer::NoRule
    }

    /// What is at an address after redirects, and the address at which it is.
    fn follow(&self, start: &Address) -> (Result<&Published, Lookup>, Address) {
        let mut address = start.clone();
        for _ in 0..=limits::REDIRECTS {
            let next = match self.host.answer(&address.page, &|page| self.has_file(page)) {
                HostAnswer::Redirect(next) => next,
                HostAnswer::Elsewhere => return (Err(Lookup::Unknown), address),
                HostAnswer::Doubtful(doubt) => return (Err(Lookup::Doubtful(doubt)), address),
                HostAnswer::NoRule => match (self.output(&address.page), self.forwards.of(&address.page)) {
                    (Some(output), _) => return (Ok(output), address),
                    (None, Some(Forward { to: Some(to), .. })) => Address::from_root(to),
                    (None, Some(_)) => return (Err(Lookup::Unknown), address),
                    (None, None) => return (Err(self.without_source(&address.page, address != *start)), address),
                },
            };
            address = Address { anchor: next.anchor.or(address.anchor), page: next.page };
        }
        (Err(Lookup::Missing(Missing::Page)), address)
    }

    fn without_source(&self, page: &str, is_redirected: bool) -> Lookup {
        let doubt = self.project.as_ref().and_then(|project| project.conventions.doubt_about_missing(page));
        match &self.project {
            _ if page.is_empty() => Lookup::Given,
            None => Lookup::Unknown,
            Some(project) if is_redirected && project.conventions.may_generate(page) => Lookup::Doubtful(format!(
                "A redirect leads to {}, which the sources do not show but a plugin may generate.",
                quote(&format!("/{page}"))
            )),
            Some(_) => doubt.map_or(Lookup::Missing(Missing::Page), Lookup::Doubtful),
        }
    }

    fn output(&self, page: &str) -> Option<&Published> {
        Address::new(page, None).files().iter().find_map(|file| self.outputs.get(file))
    }

    fn has_file(&self, page: &str) -> bool {
        self.output(page).is_some() || self.forwards.of(page).is_some()
    }

    /// `None` where the page's text is not known.
    pub(crate) fn anchors(&self, page: &str) -> Option<&Anchors> {
        let Ok(Published::Page(page, anchors)) = self.follow(&Address::new(page, None)).0 else { return None };
        let conventions = &self.project.as_ref()?.conventions;
        self.tree.source(&page.source).filter(|source| !source.is_fragment() && source.language().is_some())?;
        Some(anchors.get_or_init(|| {
            let mut anchors = Anchors::default();
            let parts = self.parts(&page.source);
            if parts.len() > MAX_INCLUDES || parts.iter().any(|part| part.is_fragment()) {
                anchors.mark_incomplete();
            }
            for source in parts {
                anchors.add(source, conventions.ids(source));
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
        for next in 0..MAX_INCLUDES {
            let Some(&source) = parts.get(next) else { break };
            for name in included_by(source) {
                let places = [paths::folder(source.path)].into_iter().chain(roots.clone());
                let named = self.project.as_ref().and_then(|it| it.conventions.included_file(source.path, name));
                let path = named
                    .into_iter()
                    .chain(places.map(|folder| paths::join(folder, name)))
                    .find(|path| self.tree.has(path));
                let unseen = path.filter(|path| seen.insert(path.clone())).and_then(|path| self.tree.source(&path));
                parts.extend(unseen.filter(|part| part.language().is_some_and(|language| language.is_page)));
            }
        }
        parts
    }
}

fn host_rules(files: &dyn Files, project: Option<&DocsProject>, url: Option<&SiteUrl>) -> HostRules {
    let published = project.iter().flat_map(|project| &project.assets).filter(|it| is_published_rule_file(&it.address));
    let rule_files = published
        .filter_map(|Output { source, address }| Some(RuleFile { address, name: source, text: files.text(source)? }));
    let has_sources_in = |folder: &str| {
        let Some(project) = project else { return true };
        let is_inside = |path: &String| folder.is_empty() || format!("{path}/").starts_with(&format!("{folder}/"));
        project.folders.iter().take(1).chain([&project.configuration]).any(is_inside)
    };
    let publication = Deployment {
        url,
        root: url.map_or("/", |url| url.url().path()),
        rule_files: rule_files.collect(),
        has_sources_in: &has_sources_in,
        may_be_app: project.is_none(),
    };
    HostRules::new(&publication, files)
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
