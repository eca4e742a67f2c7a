//! Which API objects one side's docs have. The built site and its inventory say for certain. Without them, the entries
//! on the pages and the code that they name are read.

mod left_out;
mod mistakes;
mod named;
mod sources;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::module_names::with_parents;
use super::object_reference::{NameSearch, ObjectReference, ReferenceSort};
use super::python::{InCode, Python};
use super::rendering::{RenderedRoles, Rendering};
use super::shown::{OuterModules, ShownTexts};
use crate::analysis::language::{Members, Noun};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::patch::Edit;
use crate::analysis::repo::{Revision, SourceFile, Tree, Vocabulary};
use crate::analysis::silent::dialects::Dialects;
use crate::analysis::site::Site;
use crate::analysis::site::git_marks::GitMarks;
use crate::analysis::site::roles::RoleLink;
use crate::analysis::text::regex;
use crate::analysis::tool::dialect::ObjectLinks;

/// The weakest answer comes first, so the best of several names is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Linked {
    No,
    Unknown,
    Yes,
}

/// A directive on a page, or a line in its list, that puts an object into the docs.
#[derive(Clone, Copy)]
struct ApiEntry {
    /// The page describes the object itself, so the code need not have it.
    is_by_hand: bool,
    members: Members,
    /// An extension or a template decides which members it shows.
    is_open_ended: bool,
}

/// By the name of an entry, each directive that has this name as its argument.
type NamedEntries<'a> = HashMap<&'a str, Vec<(&'a str, Occurrence<'a>)>>;

/// Names by their last part.
type ByLastPart = HashMap<String, Vec<String>>;

pub(in crate::analysis::silent) struct Objects<'d, 'a, V> {
    pub(super) tool: &'static str,
    pub(super) tree: &'a Tree<'a, V>,
    marks: &'d GitMarks<'a>,
    settings: Vec<&'d ObjectLinks>,
    pages: Vec<&'a SourceFile<'a>>,
    outer_modules: OuterModules<'a>,
    inventory: Option<ByLastPart>,
    /// The inventory's entries that are found by their exact name, each with its directive.
    listed_by_directive: HashSet<(&'a str, &'a str)>,
    rendered: RenderedRoles<'a>,
    named_entries: OnceCell<NamedEntries<'a>>,
    entries: OnceCell<(HashMap<String, ApiEntry>, ByLastPart)>,
    packages: OnceCell<HashSet<String>>,
    python: Python<'a, V>,
    /// The code in languages that Python modules and C references may be built from.
    native_code: OnceCell<Vocabulary<'a>>,
    /// The modules that the pages and the code import under another name, by that name.
    aliases: OnceCell<HashMap<String, String>>,
    /// The words in the code, outside the lines that hold references.
    used_names: OnceCell<HashSet<&'a str>>,
    /// For each sort of reference, whether the project often leaves such references without a link.
    habits: RefCell<HashMap<ReferenceSort<'a>, bool>>,
    known: RefCell<HashMap<String, Linked>>,
}

impl<'d, 'a, V: Revision> Objects<'d, 'a, V> {
    /// `None` unless some project leaves its references to objects unchecked.
    pub(super) fn unchecked(dialects: &'d Dialects<'a, V>, site: Option<&'a Site>) -> Option<Self> {
        let mut settings = dialects.all.iter().filter_map(|(_, dialect)| dialect.objects.as_ref());
        if settings.all(|settings| settings.are_reported) {
            return None;
        }
        Self::of(dialects, site).filter(|objects| objects.settings.iter().any(|settings| !settings.are_reported))
    }

    /// Several projects are taken as one, since they may link into each other.
    pub(in crate::analysis::silent) fn of(dialects: &'d Dialects<'a, V>, site: Option<&'a Site>) -> Option<Self> {
        let tree = dialects.tree;
        let is_published =
            |pages: &[String]| pages.first().is_some_and(|page| !is_example(page) && dialects.is_for_readers(page));
        let projects =
            dialects.all.iter().filter(|(_, dialect)| dialect.objects.is_some() && is_published(&dialect.pages));
        let projects: Vec<_> = projects.collect();
        let tool = projects.first()?.0;
        let settings: Vec<_> = projects.iter().filter_map(|(_, dialect)| dialect.objects.as_ref()).collect();
        let own_pages = projects.iter().flat_map(|(_, dialect)| &dialect.pages).filter_map(|page| tree.source(page));
        let shows_news = settings.iter().any(|settings| settings.shows_news_fragments);
        let ShownTexts { files: pages, outer_modules } = ShownTexts::of(own_pages, tree, shows_news);
        // One site's inventory says nothing of another project's objects, unless the site has that project's pages too.
        let all_pages: HashSet<_> = projects.iter().flat_map(|(_, dialect)| &dialect.pages).collect();
        let is_one_site = projects.iter().any(|(_, dialect)| dialect.pages.len() == all_pages.len());
        let listed = site.map(Site::inventory).filter(|names| !names.is_empty() && is_one_site);
        let inventory = listed.map(|names| {
            by_last_part(names.iter().filter(|it| !it.role.starts_with("std:")).map(|it| it.name.replace("::", ".")))
        });
        let by_directive = listed.into_iter().flatten();
        let listed_by_directive =
            by_directive.filter_map(|it| Some((it.role.strip_prefix("std:")?, it.name.as_str()))).collect();
        Some(Self {
            tool,
            tree,
            marks: &dialects.marks,
            settings,
            python: Python::new(tree, &pages),
            pages,
            outer_modules,
            inventory,
            listed_by_directive,
            rendered: site.map(RenderedRoles::of).unwrap_or_default(),
            named_entries: OnceCell::new(),
            entries: OnceCell::new(),
            packages: OnceCell::new(),
            native_code: OnceCell::new(),
            aliases: OnceCell::new(),
            used_names: OnceCell::new(),
            habits: RefCell::default(),
            known: RefCell::default(),
        })
    }

    pub(super) fn pages(&self) -> &[&'a SourceFile<'a>] {
        &self.pages
    }

    /// The modules from which short names start in a file, because of the pages that take in that file.
    pub(super) fn outer_modules(&self, path: &str) -> impl Iterator<Item = &'a str> {
        self.outer_modules.get(path).into_iter().flatten().copied()
    }

    /// The files whose docstrings the docs may show.
    pub(super) fn code_files(&self) -> Vec<&'a SourceFile<'a>> {
        let modules = self.python.modules().filter(|(name, _)| self.is_documented_package(first_part(name)));
        let mut files: Vec<_> = modules.filter_map(|(_, path)| self.tree.source(path)).collect();
        files.sort_by_key(|source| source.path);
        files.dedup_by_key(|source| source.path);
        files
    }

    pub(super) fn module_of(&self, path: &str) -> Option<&str> {
        self.python.name_of(path)
    }

    pub(super) fn has_inventory(&self) -> bool {
        self.inventory.is_some()
    }

    /// Whether the change writes a directive for this name into another file than a page, such as a gallery's script.
    pub(super) fn gains_entry_outside_pages(&self, name: &str) -> bool {
        let is_page = |path: &str| self.pages.binary_search_by_key(&path, |page| page.path).is_ok();
        let changes = self.tree.patch().into_iter().flat_map(|patch| patch.files());
        let others = changes.filter(|change| change.new_path.as_deref().is_some_and(|path| !is_page(path)));
        let mut added = others.flat_map(|change| &change.rows).filter(|row| row.edit == Edit::Added);
        let directive = regex!(r"\.\. +(?:auto\w+|(?:py:)?module):: *(?<name>[\w.]+)");
        added.any(|row| directive.captures(&row.text).is_some_and(|found| last_part(&found["name"]) == last_part(name)))
    }

    /// Whether a file that is gone has a path that git ignores, as it does for what a build writes.
    pub(super) fn may_be_written_by_build(&self, path: &str) -> bool {
        !self.tree.has(path) && self.marks.is_ignored(path)
    }

    pub(super) fn has_default_role(&self) -> bool {
        self.settings.iter().all(|settings| settings.is_default_role)
    }

    pub(super) fn has_other_default_language(&self) -> bool {
        self.settings.iter().all(|settings| settings.has_other_default_language)
    }

    pub(super) fn is_excused(&self, name: &str) -> bool {
        self.settings.iter().any(|settings| settings.excused.is_match(name))
    }

    /// The names, or their last parts, for which the built sites show that a later side may have lost a link.
    pub(super) fn may_be_lost_in<'s, W>(&'s self, later: &'s Objects<'_, 'a, W>) -> impl Iterator<Item = &'s str> {
        let both = self.inventory.as_ref().zip(later.inventory.as_ref());
        let differing = both
            .into_iter()
            .flat_map(|(own, later)| own.iter().filter(|(last, names)| later.get(*last) != Some(names)));
        let unlinked = later.rendered.more_often_unlinked_than(&self.rendered).map(|text| text as &str);
        differing.map(|(last, _)| last.as_str()).chain(unlinked)
    }

    pub(super) fn rendering_of(&self, reference: &ObjectReference<'_>) -> Rendering {
        if self.rendered.is_empty() { Rendering::default() } else { self.rendered.find(&reference.appearance()) }
    }

    /// Whether a reference is a link into these docs. The built pages know best, and then the inventory.
    pub(super) fn linked(&self, reference: &ObjectReference<'_>) -> Linked {
        match reference.rendering.link {
            Some(RoleLink::IntoSite) => return Linked::Yes,
            Some(RoleLink::ToOtherSite) => return Linked::Unknown,
            Some(RoleLink::None) => return Linked::No,
            None => {}
        }
        let Some(inventory) = &self.inventory else { return self.linked_by_sources(reference) };
        let namesakes = inventory.get(last_part(&reference.name)).map_or(&[][..], Vec::as_slice);
        let is_listed = match reference.search {
            NameSearch::Exactly => return self.lists_named_entry(reference),
            NameSearch::ByExtension => return Linked::Unknown,
            NameSearch::InScopes => in_scopes(reference).any(|name| namesakes.contains(&name)),
            _ => namesakes.iter().any(|name| ends_with(name, &reference.name)),
        };
        if is_listed { Linked::Yes } else { Linked::No }
    }

    /// The documented object whose docstring holds an offset, and the scopes from which names start there.
    pub(in crate::analysis::silent) fn docstring_around(
        &self,
        source: &SourceFile<'_>,
        offset: usize,
    ) -> Option<(String, Vec<String>)> {
        let near = source.definitions_before(offset).next().into_iter().chain(source.definitions_after(offset).first());
        let owner = near.into_iter().find(|it| it.docs.contains(&offset));
        let is_of_module = source.definitions_before(offset).all(|it| it.kind != Kind::Object)
            && source.slice(0..offset).matches("\"\"\"").count() == 1;
        let module = self.python.name_of(source.path)?;
        let Some(owner) = owner else {
            return (is_of_module && self.has(module)).then(|| (module.to_owned(), vec![module.to_owned()]));
        };
        // A class shows the docstring of its constructor.
        let local = owner.name.strip_suffix(".__init__").unwrap_or(&owner.name);
        let is_that_object = |name: &String| match self.python.find(name) {
            InCode::Defined(file, _) => file.path == source.path,
            _ => false,
        };
        // A package may import one of several classes under a name, so each such name may be the owner's.
        let names = with_parents(module).map(|package| format!("{package}.{local}"));
        let mut shown: Vec<_> = names.filter(|name| self.has(name)).collect();
        if shown.is_empty() {
            // The docs may show a method only in a class that inherits it.
            let namesakes = self.inventory.iter().filter_map(|inventory| inventory.get(last_part(local))).flatten();
            let is_owner = |name: &&String| self.definition_of(name).is_some_and(|it| std::ptr::eq(it, owner));
            shown.extend(namesakes.filter(is_owner).cloned());
        }
        // Names start from the owner's class and module, and from the owner itself if that is a class.
        let (depth, skipped) =
            (local.split('.').count() + 1, usize::from(owner.noun != Noun::Class && local == owner.name));
        let scopes = shown.iter().flat_map(|name| with_parents(name).take(depth).skip(skipped));
        let scopes = scopes.chain([module]).map(String::from).collect();
        Some((shown.iter().find(|name| is_that_object(name))?.clone(), scopes))
    }

    fn has(&self, name: &str) -> bool {
        match &self.inventory {
            Some(inventory) => inventory.get(last_part(name)).is_some_and(|names| names.iter().any(|it| it == name)),
            None => self.shows(name) == Linked::Yes,
        }
    }

    fn is_documented_package(&self, package: &str) -> bool {
        self.packages().contains(package) || self.is_generated(package)
    }

    /// A script may write the pages with the entries. Only the inventory then shows which packages the docs have.
    fn packages(&self) -> &HashSet<String> {
        self.packages.get_or_init(|| {
            let listed = self.inventory.iter().flat_map(HashMap::values).flatten().map(|name| first_part(name));
            let with_code = listed.filter(|package| matches!(self.python.find(package), InCode::Module));
            self.entries().keys().map(|name| first_part(name)).chain(with_code).map(String::from).collect()
        })
    }

    fn native_code(&self) -> &Vocabulary<'a> {
        self.native_code.get_or_init(|| {
            let files = self.tree.all_paths().filter(|path| is_native(path));
            Vocabulary::new(files.filter_map(|path| self.tree.source(path)).collect())
        })
    }

    fn is_in_native_code(&self, word: &str) -> bool {
        !self.native_code().holders(word).is_empty()
    }

    fn is_generated(&self, name: &str) -> bool {
        self.settings
            .iter()
            .flat_map(|settings| &settings.generated_packages)
            .any(|package| package == first_part(name))
    }

    fn entries(&self) -> &HashMap<String, ApiEntry> {
        &self.entries.get_or_init(|| self.read_entries()).0
    }

    /// The entries whose last part is that of the given name.
    fn entries_ending_in(&self, name: &str) -> impl Iterator<Item = &String> + use<'_, 'd, 'a, V> {
        self.entries.get_or_init(|| self.read_entries()).1.get(last_part(name)).into_iter().flatten()
    }
}

fn is_example(path: &str) -> bool {
    regex!(r"(?:^|/)(?:tests?|examples?|templates?|demos?)/.*/|^(?:tests?|examples?)/").is_match(path)
}

fn is_native(path: &str) -> bool {
    regex!(r"\.(?:c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh|hip|rs|pyx|pxd|f90|js|ts)(?:\.in)?$").is_match(path)
}

/// The whole names that a reference may mean. The name as it is written comes first.
fn in_scopes<'r>(reference: &'r ObjectReference<'_>) -> impl Iterator<Item = String> + 'r {
    let scoped = reference.scopes.iter().map(|scope| format!("{scope}.{}", reference.name));
    [reference.name.clone()].into_iter().chain(scoped)
}

fn by_last_part(names: impl Iterator<Item = String>) -> ByLastPart {
    let mut index = ByLastPart::new();
    for name in names {
        index.entry(last_part(&name).to_owned()).or_default().push(name);
    }
    index.values_mut().for_each(|names| names.sort_unstable());
    index
}

fn ends_with(name: &str, tail: &str) -> bool {
    name.strip_suffix(tail).is_some_and(|front| front.is_empty() || front.ends_with('.'))
}

fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
