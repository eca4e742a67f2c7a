//! The names that a site's inventory loses: pages, labels, terms, options and API objects. No redirect helps those.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::input::DependentsInput;
use crate::analysis::language::Language;
use crate::analysis::links::{PublishedChange, SiteSides};
use crate::analysis::model::finding::{Cause, KeepAlive};
use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::silent;
use crate::analysis::site::Site;
use crate::analysis::site::location::Location;
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::addresses::Output;
use crate::analysis::tool::inventory::{NameSharing, PublishedName, SharingSettings};
use crate::analysis::tool::sharing_tool;

/// A name in the form in which the tool compares it.
pub(super) type NameKey = (Kind, String);

/// What one site loses.
pub(super) struct LostNames<'c> {
    pub(super) tool: &'static str,
    pub(super) configuration: String,
    /// `None` where the site's address is not known.
    pub(super) location: Option<&'c Location>,
    /// The names of the project and of its repository.
    pub(super) known_as: Vec<String>,
    by_key: HashMap<NameKey, LostName>,
}

#[derive(Default)]
pub(super) struct LostName {
    pub(super) name: String,
    /// `None` where the pages do not show the definition, as with an API object.
    pub(super) cause: Option<Cause>,
    pub(super) successor: Option<String>,
    pub(super) keep_alive: Option<KeepAlive>,
    /// Why the site may have the name all the same.
    pub(super) doubt: Option<String>,
}

/// One side of one site.
struct SiteNames<'c, 'a, V> {
    tree: &'a Tree<'a, V>,
    site: &'c PredictedSite<'a, V>,
    configuration: &'c str,
    sharing: &'static NameSharing,
    settings: SharingSettings,
}

pub(super) fn key(kind: Kind, name: &str) -> NameKey {
    let name = match kind {
        Kind::Label | Kind::Term => name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(),
        Kind::Object => name.replace("::", "."),
        _ => name.to_owned(),
    };
    (kind, name)
}

impl LostNames<'_> {
    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.by_key.values().map(|lost| lost.name.as_str())
    }

    /// What a reference of some kind means. One of any kind takes the first that has the name.
    pub(super) fn get(&self, kind: Kind, name: &str) -> Option<(Kind, &LostName)> {
        let kinds = [Kind::Label, Kind::Page, Kind::Term, Kind::Setting, Kind::Object];
        let mut fitting = kinds.into_iter().filter(|it| kind == *it || kind == Kind::Any);
        fitting.find_map(|kind| Some((kind, self.by_key.get(&key(kind, name))?)))
    }
}

/// Sites that lose nothing are left out. Without `reads_code`, only a built inventory shows lost API objects.
pub(super) fn lost_names<'c>(
    input: &DependentsInput<'_, '_>,
    change: &PublishedChange<'c, '_>,
    reads_code: bool,
) -> Vec<LostNames<'c>> {
    let sites = change.sites();
    let of_sites = sites.iter().filter_map(|site| of_site(input, change, site, reads_code));
    of_sites.filter(|lost| !lost.by_key.is_empty()).collect()
}

fn of_site<'c, 'a>(
    input: &DependentsInput<'_, '_>,
    change: &PublishedChange<'c, 'a>,
    site: &SiteSides<'c, 'a>,
    reads_code: bool,
) -> Option<LostNames<'c>> {
    let (base_tree, head_tree) = change.trees();
    let (base, head) = (SiteNames::of(base_tree, site.base)?, SiteNames::of(head_tree, site.head)?);
    let mut by_key = lost_pages(change, &base, &head);
    by_key.extend(lost_places(input, &base, &head));

    let mut known_as = Vec::from_iter(base.settings.project_name.clone());
    if site.is_main() {
        let in_url = change.repository_urls().name().map(paths::file_name);
        known_as.extend(in_url.into_iter().chain(input.checkout_name).map(String::from));
        let [old, new] = [input.evidence.base_site, input.evidence.head_site].map(|it| built_names(it, base.sharing));
        if let (Some(old), Some(new)) = (old, new) {
            // The inventories know better than the sources, which only add the causes.
            let lost = old.into_iter().filter(|(key, _)| !new.contains_key(key));
            let explained = lost.map(|(key, name)| {
                let lost = by_key.remove(&key).unwrap_or(LostName { name, ..LostName::default() });
                (key, LostName { doubt: None, ..lost })
            });
            by_key = explained.collect();
        } else if reads_code {
            let objects = silent::lost_objects(base_tree, head_tree).into_iter();
            by_key.extend(objects.map(|name| (key(Kind::Object, &name), LostName { name, ..LostName::default() })));
        }
    }
    Some(LostNames {
        tool: sharing_tool(head.configuration)?.0.name,
        configuration: head.configuration.to_owned(),
        location: site.base.url.as_ref().map(|_| &site.base.location),
        known_as,
        by_key,
    })
}

/// `None` without a site, or if that site has no inventory.
fn built_names(site: Option<&Site>, sharing: &NameSharing) -> Option<HashMap<NameKey, String>> {
    let entries = site?.inventory().iter();
    let names = entries.filter_map(|it| Some((key((sharing.kind_of_entry)(&it.role)?, &it.name), it.name.clone())));
    Some(names.collect::<HashMap<_, _>>()).filter(|names| !names.is_empty())
}

fn lost_pages<'a, B: Revision, H: Revision>(
    change: &PublishedChange<'_, 'a>,
    base: &SiteNames<'_, 'a, B>,
    head: &SiteNames<'_, 'a, H>,
) -> HashMap<NameKey, LostName> {
    let mut remaining: HashSet<_> = head.site.pages().iter().map(|page| head.page_name(&page.source)).collect();
    // A page may be converted to a markup that an extension reads, which the configuration need not show.
    let is_new_page = |path: &&str| !base.tree.has(path) && Language::of(path).is_some_and(|language| language.is_page);
    remaining.extend(head.tree.changed_paths().filter(is_new_page).map(|path| head.page_name(path)));

    let mut lost = HashMap::new();
    for Output { source, .. } in base.site.pages() {
        let name = base.page_name(source);
        if remaining.contains(&name) {
            continue;
        }
        let new_path = base.tree.successor(source).filter(|new| new != source);
        let successor = new_path.and_then(|path| head.site.page_of(path)).map(|page| head.page_name(&page.source));
        let cause = (!head.tree.has(source)).then(|| Cause {
            path: source.clone(),
            line: None,
            noun: "file",
            name: source.clone(),
            renamed_to: new_path.map(String::from),
        });
        let advice = format!(
            "Leave a short page at {} that leads on to the new place, and mark it as an orphan. A redirect does not \
             help a reference to a page's name.",
            quote(source)
        );
        let (keep_alive, doubt) = (Some(KeepAlive { advice, edit: None }), change.doubt_about_page(source));
        lost.insert(key(Kind::Page, &name), LostName { name, cause, successor, keep_alive, doubt });
    }
    lost
}

/// The labels, terms and options.
fn lost_places<'a, B: Revision, H: Revision>(
    input: &DependentsInput<'_, '_>,
    base: &SiteNames<'_, 'a, B>,
    head: &SiteNames<'_, 'a, H>,
) -> HashMap<NameKey, LostName> {
    // Most changes remove no name, and then the pages that they leave alone need not be read.
    let changed = head.names_in_changed_files();
    let still_there: BTreeSet<_> = changed.iter().map(|it| (&*it.path, &*it.name)).collect();
    let loses_name = base.names_in_changed_files().iter().any(|it| !still_there.contains(&(&*it.path, &*it.name)));
    let loses_page = base.site.pages().iter().any(|page| head.site.page_of(&page.source).is_none());
    let may_drop_include = base
        .tree
        .changed_paths()
        .filter_map(|path| base.tree.change(path))
        .any(|change| change.removed_row(|text| text.contains("include")).is_some());
    if !loses_name && !loses_page && !may_drop_include {
        return HashMap::new();
    }

    let (old, new) = (base.names(), head.names());
    let old_keys: HashSet<_> = old.iter().map(|it| key(it.kind, &it.name)).collect();
    let new_keys: HashSet<_> = new.iter().map(|it| key(it.kind, &it.name)).collect();
    let gained = new.iter().filter(|it| !old_keys.contains(&key(it.kind, &it.name)));
    let gained: HashMap<_, _> = gained.map(|it| ((it.kind, &*it.path, it.line), it)).collect();
    let outside_pages: HashMap<_, _> = changed.iter().map(|it| (key(it.kind, &it.name), &it.path)).collect();
    let renamed = input.explainer.renamed_definitions();

    let mut lost = HashMap::new();
    for gone in old.iter().filter(|it| !new_keys.contains(&key(it.kind, &it.name))) {
        let new_place = gone.line.and_then(|line| renamed.get(&(gone.path.clone(), line)));
        let successor = new_place.and_then(|(path, line)| gained.get(&(gone.kind, &**path, Some(*line)))).copied();
        let holder = outside_pages.get(&key(gone.kind, &gone.name));
        let name = LostName {
            name: gone.name.clone(),
            cause: base.tree.change(&gone.path).map(|_| Cause {
                path: gone.path.clone(),
                line: gone.line.map(Line::new),
                noun: gone.noun,
                name: gone.name.clone(),
                renamed_to: successor.map(|new| new.name.clone()),
            }),
            successor: successor.map(|new| new.name.clone()),
            keep_alive: Some(keep_alive(head.tree, gone, successor)),
            doubt: holder.map(|path| format!("{} has this name, and the build may read that file.", quote(path))),
        };
        lost.insert(key(gone.kind, &gone.name), name);
    }
    lost
}

fn keep_alive<V: Revision>(head: &Tree<'_, V>, gone: &PublishedName, successor: Option<&PublishedName>) -> KeepAlive {
    let (noun, name) = (gone.kind.noun(), quote(&gone.name));
    let Some(new) = successor else {
        return KeepAlive { advice: format!("Keep the {noun} {name}, at the text that replaces its own."), edit: None };
    };
    let edit = match (gone.kind, head.source(&new.path), new.line) {
        (Kind::Label, Some(source), Some(line)) => source.second_label(line, &gone.name),
        _ => None,
    };
    KeepAlive { advice: format!("Keep the {noun} {name} beside {}.", quote(&new.name)), edit }
}

impl<'c, 'a, V: Revision> SiteNames<'c, 'a, V> {
    /// `None` for a site whose tool shares no names.
    fn of(tree: &'a Tree<'a, V>, site: &'c PredictedSite<'a, V>) -> Option<Self> {
        let configuration = &site.project.as_ref()?.configuration;
        let (_, sharing) = sharing_tool(configuration)?;
        Some(Self { tree, site, configuration, sharing, settings: (sharing.settings)(configuration, tree) })
    }

    fn page_name(&self, path: &str) -> String {
        (self.sharing.page_name)(self.configuration, path)
    }

    /// The names in every page, and in the files that the pages include.
    fn names(&self) -> Vec<PublishedName> {
        let mut names = Vec::new();
        for page in self.site.pages() {
            let page_name = self.page_name(&page.source);
            for part in self.site.parts(&page.source) {
                names.extend((self.sharing.names_in)(&self.settings, &page_name, part));
            }
        }
        names
    }

    /// Whether or not the site shows those files.
    fn names_in_changed_files(&self) -> Vec<PublishedName> {
        let is_page = |path: &&str| Language::of(path).is_some_and(|language| language.is_page);
        let sources = self.tree.changed_paths().filter(is_page).filter_map(|path| self.tree.source(path));
        sources.flat_map(|it| (self.sharing.names_in)(&self.settings, &self.page_name(it.path), it)).collect()
    }
}
