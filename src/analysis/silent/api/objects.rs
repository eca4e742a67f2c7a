//! Which API objects one side's docs have. The inventory says for certain. Without one, the entries on the pages and
//! the code that they name are read.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::builtins::is_builtin;
use super::object_reference::{NameSearch, ObjectReference};
use super::python::{InCode, Python};
use crate::analysis::language::{Definition, Members, Noun};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::patch::Edit;
use crate::analysis::repo::{Revision, SourceFile, Tree, Vocabulary};
use crate::analysis::silent::dialects::Dialects;
use crate::analysis::site::Site;
use crate::analysis::site::git_marks::GitMarks;
use crate::analysis::text::{regex, words};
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

/// Names by their last part.
type ByLastPart = HashMap<String, Vec<String>>;

pub(in crate::analysis::silent) struct Objects<'d, 'a, V> {
    pub(super) tool: &'static str,
    tree: &'a Tree<'a, V>,
    marks: &'d GitMarks<'a>,
    settings: Vec<&'d ObjectLinks>,
    pages: Vec<&'a SourceFile<'a>>,
    inventory: Option<ByLastPart>,
    entries: OnceCell<(HashMap<String, ApiEntry>, ByLastPart)>,
    packages: OnceCell<HashSet<String>>,
    python: Python<'a, V>,
    /// The code in languages that Python modules and C references may be built from.
    native_code: OnceCell<Vocabulary<'a>>,
    /// The modules that the pages and the code import under another name, by that name.
    aliases: OnceCell<HashMap<String, String>>,
    /// The words in the code, outside the lines that hold references.
    used_names: OnceCell<HashSet<&'a str>>,
    known: RefCell<HashMap<String, Linked>>,
}

impl<'d, 'a, V: Revision> Objects<'d, 'a, V> {
    /// `None` unless some project leaves its references to objects unchecked.
    pub(super) fn unchecked(dialects: &'d Dialects<'a, V>, site: Option<&Site>) -> Option<Self> {
        let mut settings = dialects.all.iter().filter_map(|(_, dialect)| dialect.objects.as_ref());
        if settings.all(|settings| settings.are_reported) {
            return None;
        }
        Self::of(dialects, site).filter(|objects| objects.settings.iter().any(|settings| !settings.are_reported))
    }

    /// Several projects are taken as one, since they may link into each other.
    pub(in crate::analysis::silent) fn of(dialects: &'d Dialects<'a, V>, site: Option<&Site>) -> Option<Self> {
        let tree = dialects.tree;
        let is_published =
            |pages: &[String]| pages.first().is_some_and(|page| !is_example(page) && dialects.is_for_readers(page));
        let projects =
            dialects.all.iter().filter(|(_, dialect)| dialect.objects.is_some() && is_published(&dialect.pages));
        let projects: Vec<_> = projects.collect();
        let tool = projects.first()?.0;
        let mut pages = Vec::new();
        for page in projects.iter().flat_map(|(_, dialect)| &dialect.pages).filter_map(|page| tree.source(page)) {
            pages.push(page);
            if page.text().contains(".. include::") || page.text().contains("{include}") {
                pages
                    .extend(tree.included_by(page).into_iter().filter(|it| it.language().is_some_and(|it| it.is_page)));
            }
        }
        pages.sort_by_key(|page| page.path);
        pages.dedup_by_key(|page| page.path);
        // One site's inventory says nothing of another project's objects.
        let listed = site.map(Site::inventory).filter(|names| !names.is_empty() && projects.len() == 1);
        let inventory = listed.map(|names| {
            by_last_part(names.iter().filter(|it| !it.role.starts_with("std:")).map(|it| it.name.replace("::", ".")))
        });
        Some(Self {
            tool,
            tree,
            marks: &dialects.marks,
            settings: projects.iter().filter_map(|(_, dialect)| dialect.objects.as_ref()).collect(),
            pages,
            inventory,
            entries: OnceCell::new(),
            packages: OnceCell::new(),
            python: Python::new(tree),
            native_code: OnceCell::new(),
            aliases: OnceCell::new(),
            used_names: OnceCell::new(),
            known: RefCell::default(),
        })
    }

    pub(super) fn pages(&self) -> &[&'a SourceFile<'a>] {
        &self.pages
    }

    /// The files whose docstrings the docs may show.
    pub(super) fn code_files(&self) -> Vec<&'a SourceFile<'a>> {
        let modules = self.python.modules().filter(|(name, _)| self.is_documented_package(first_part(name)));
        let mut files: Vec<_> = modules.filter_map(|(_, path)| self.tree.source(path)).collect();
        files.sort_by_key(|source| source.path);
        files.dedup_by_key(|source| source.path);
        files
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

    pub(super) fn is_excused(&self, name: &str) -> bool {
        self.settings.iter().any(|settings| settings.excused.is_match(name))
    }

    /// The last parts of the names that this side's inventory has and the other's lacks.
    pub(super) fn published_only_here<'s, W>(&'s self, other: &'s Objects<'_, '_, W>) -> impl Iterator<Item = &'s str> {
        let both = self.inventory.as_ref().zip(other.inventory.as_ref());
        let differing = both
            .into_iter()
            .flat_map(|(own, other)| own.iter().filter(|(last, names)| other.get(*last) != Some(names)));
        differing.map(|(last, _)| last.as_str())
    }

    pub(super) fn linked(&self, reference: &ObjectReference<'_>) -> Linked {
        let Some(inventory) = &self.inventory else { return self.linked_by_sources(reference) };
        let namesakes = inventory.get(last_part(&reference.name)).map_or(&[][..], Vec::as_slice);
        let is_listed = match reference.search {
            NameSearch::InScopes => in_scopes(reference).any(|name| namesakes.contains(&name)),
            _ => namesakes.iter().any(|name| ends_with(name, &reference.name)),
        };
        if is_listed { Linked::Yes } else { Linked::No }
    }

    pub(super) fn linked_by_sources(&self, reference: &ObjectReference<'_>) -> Linked {
        let name = &reference.name;
        let mut names: Vec<_> = in_scopes(reference).collect();
        if reference.search != NameSearch::InScopes {
            names.extend(self.entries_ending_in(name).filter(|entry| ends_with(entry, name)).cloned());
        }
        match reference.search {
            NameSearch::OtherLanguage => return self.in_other_language(name, &names),
            NameSearch::Everywhere => {
                names.extend(self.python.names_ending_with(name));
                // An inherited member is defined under another class's name.
                let classes = self.entries_ending_in(first_part(name));
                names.extend(classes.filter_map(|class| Some(format!("{class}.{}", name.split_once('.')?.1))));
            }
            NameSearch::InScopes => {}
        }
        names.iter().map(|name| self.shows(name)).max().unwrap_or(Linked::No)
    }

    /// Whether a reference names the project's own package, and neither the docs nor the code have such an object.
    pub(super) fn lacks(&self, reference: &ObjectReference<'_>) -> bool {
        if !self.names_own_package(reference) || self.linked(reference) != Linked::No {
            return false;
        }
        let is_missing = |name: &str| matches!(self.python.find(name), InCode::Missing);
        let is_described = self.entries_ending_in(&reference.name).any(|entry| ends_with(entry, &reference.name));
        let has_no_code = || matches!(self.python.find(first_part(&reference.name)), InCode::Foreign);
        let is_in_scope = || in_scopes(reference).skip(1).any(|name| !is_missing(&name));
        // A package that the pages describe by hand, and whose code is elsewhere, has only what they describe.
        let is_absent =
            is_missing(&reference.name) || self.has_inventory() && has_no_code() && self.is_by_hand(&reference.name);
        is_absent && !is_described && !is_in_scope() && !self.is_in_native_code(last_part(&reference.name))
    }

    /// Whether a reference that is no link would be a fault if a similar name is one.
    pub(super) fn may_be_misspelt(&self, reference: &ObjectReference<'_>) -> bool {
        match reference.search {
            _ if reference.role.is_none() => false,
            NameSearch::InScopes if self.names_own_package(reference) => {
                self.has_inventory() || self.is_by_hand(&reference.name)
            }
            NameSearch::InScopes => self.is_short_own_name(reference),
            NameSearch::Everywhere => self.python.names_ending_with(first_part(&reference.name)).is_empty(),
            NameSearch::OtherLanguage => !self.is_in_native_code(last_part(&reference.name)),
        }
    }

    /// Whether the docs show the class or function that a short name means, although the name does not reach it.
    pub(super) fn is_out_of_reach(&self, reference: &ObjectReference<'_>) -> bool {
        let namesakes = self.inventory.as_ref().and_then(|inventory| inventory.get(last_part(&reference.name)));
        let is_listed = namesakes.is_some_and(|names| names.iter().any(|name| ends_with(name, &reference.name)));
        // The name may instead mean a namesake beside it, which the docs leave out.
        let has_namesake =
            || in_scopes(reference).skip(1).any(|name| !matches!(self.python.find(&name), InCode::Missing));
        let may_be_method = reference.role == Some("meth") && !reference.name.contains('.');
        let is_short = || reference.search == NameSearch::InScopes && self.is_short_own_name(reference);
        is_listed && !may_be_method && is_short() && !has_namesake()
    }

    /// The name under which the docs show the very object that a reference names in another way: by a package that
    /// imports the object, or by a class that inherits it.
    pub(super) fn under_other_name(&self, reference: &ObjectReference<'_>) -> Option<String> {
        let namesakes = self.inventory.as_ref()?.get(last_part(&reference.name))?;
        if reference.role.is_none() || self.settings.iter().any(|settings| settings.resolves_more_names) {
            return None;
        }
        let meant = self.whole_names(reference).into_iter().find_map(|name| self.definition_of(&name))?;
        let same = namesakes.iter().filter(|name| self.definition_of(name).is_some_and(|it| std::ptr::eq(it, meant)));
        // Another class may inherit the member too, and is not what the author means.
        same.filter(|name| ends_with(name, &meant.name)).min_by_key(|name| name.len()).cloned()
    }

    /// Whether a short name starts with a class that the docs show, and goes on with a member that the class lacks.
    pub(super) fn lacks_member(&self, reference: &ObjectReference<'_>) -> bool {
        let is_of_shown_class = |name: &&String| {
            let class = with_parents(name).nth(1).filter(|class| self.has_inventory() && self.has(class));
            class.and_then(|class| self.definition_of(class)).is_some_and(|it| it.noun == Noun::Class)
        };
        let names = self.whole_names(reference);
        let mut members = names.iter().filter(is_of_shown_class).peekable();
        reference.role.is_some()
            && reference.name.contains('.')
            && members.peek().is_some()
            && members.all(|name| matches!(self.python.find(name), InCode::Missing))
            && !self.is_in_native_code(last_part(&reference.name))
    }

    /// The whole names that a reference to a Python object may be meant for.
    fn whole_names(&self, reference: &ObjectReference<'_>) -> Vec<String> {
        let (first, name) = (first_part(&reference.name), &reference.name);
        match reference.search {
            NameSearch::InScopes => in_scopes(reference).collect(),
            NameSearch::Everywhere => {
                let starts = self.inventory.iter().filter_map(|inventory| inventory.get(first)).flatten();
                starts.filter_map(|start| Some(format!("{}{name}", start.strip_suffix(first)?))).collect()
            }
            NameSearch::OtherLanguage => Vec::new(),
        }
    }

    fn definition_of(&self, name: &str) -> Option<&'a Definition> {
        match self.python.find(name) {
            InCode::Defined(_, definition) => Some(definition),
            _ => None,
        }
    }

    /// `kiln.Shelf` for `kn.Shelf`, where the project's examples say `import kiln as kn`. The tool knows no such alias.
    pub(super) fn behind_alias(&self, reference: &ObjectReference<'_>) -> Option<String> {
        let (alias, rest) = reference.name.split_once('.')?;
        if reference.role.is_none() || self.settings.iter().any(|settings| settings.resolves_more_names) {
            return None;
        }
        let aliases = self.aliases.get_or_init(|| {
            let import = regex!(r"\bimport (?<module>\w[\w.]*) as (?<alias>\w+)");
            let texts = self.pages.iter().copied().chain(self.code_files()).map(SourceFile::text);
            let imports = texts.flat_map(|text| import.captures_iter(text));
            imports.map(|found| (found["alias"].to_owned(), found["module"].to_owned())).collect()
        });
        let whole = format!("{}.{rest}", aliases.get(alias)?);
        (whole != reference.name && self.has(&whole)).then_some(whole)
    }

    /// Whether a name without its package can only be meant for a class or a function of this project.
    ///
    /// Of other projects' objects, only Python's built-ins have such short names. A module or an attribute may be
    /// anybody's, so those roles count only after the name of a class.
    fn is_short_own_name(&self, reference: &ObjectReference<'_>) -> bool {
        let first = first_part(&reference.name);
        let is_resolved_by_tool = self.settings.iter().all(|settings| !settings.resolves_more_names);
        let is_telling = matches!(reference.role, Some("class" | "exc" | "func" | "meth"))
            || reference.role.is_some() && first != reference.name && first.starts_with(char::is_uppercase);
        if !is_telling || is_builtin(first) || !is_resolved_by_tool {
            return false;
        }
        // Where the project has such an object, only the inventory shows for certain that the name does not reach it.
        if self.inventory.as_ref().is_some_and(|inventory| inventory.contains_key(first)) {
            return true;
        }
        if !self.python.names_ending_with(first).is_empty() {
            return false;
        }
        // A name that the code uses, as it does an import, is no typo.
        let used = || {
            let lines = self.code_files().into_iter().flat_map(|source| source.text().lines());
            lines.filter(|line| !line.contains('`')).flat_map(words).collect()
        };
        first == reference.name && !self.used_names.get_or_init(used).contains(first) && !self.is_in_native_code(first)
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
        let shown: Vec<_> = names.filter(|name| self.has(name)).collect();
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

    fn names_own_package(&self, reference: &ObjectReference<'_>) -> bool {
        let Some((package, _)) = reference.name.split_once('.') else { return false };
        reference.search == NameSearch::InScopes && reference.role.is_some() && self.is_documented_package(package)
    }

    /// A script may write the pages with the entries. Only the inventory then shows which packages the docs have.
    fn is_documented_package(&self, package: &str) -> bool {
        let packages = self.packages.get_or_init(|| {
            let listed = self.inventory.iter().flat_map(HashMap::values).flatten().map(|name| first_part(name));
            let with_code = listed.filter(|package| matches!(self.python.find(package), InCode::Module));
            self.entries().keys().map(|name| first_part(name)).chain(with_code).map(String::from).collect()
        });
        packages.contains(package) || self.is_generated(package)
    }

    fn is_by_hand(&self, name: &str) -> bool {
        with_parents(name).skip(1).find_map(|parent| self.entries().get(parent)).is_some_and(|entry| entry.is_by_hand)
    }

    /// Whether the sources put an object with this whole name into the docs.
    pub(super) fn shows(&self, name: &str) -> Linked {
        if let Some(&known) = self.known.borrow().get(name) {
            return known;
        }
        let linked = self.work_out(name);
        self.known.borrow_mut().insert(name.to_owned(), linked);
        linked
    }

    fn work_out(&self, name: &str) -> Linked {
        let entry = self.entries().get(name);
        if entry.is_some_and(|entry| entry.is_by_hand) {
            return Linked::Yes;
        }
        let shows_inherited = || self.settings.iter().any(|settings| settings.shows_inherited_members);
        let object = match (self.python.find(name), entry) {
            (InCode::Missing, _) | (InCode::Foreign, None) => return Linked::No,
            (_, Some(_)) => return Linked::Yes,
            (InCode::MaybeInherited, None) if !shows_inherited() => return Linked::No,
            (InCode::Defined(source, definition), None) => Some((source, definition)),
            _ => None,
        };
        if object.is_some_and(|(source, definition)| self.is_shown_as_member(name, source, definition)) {
            return Linked::Yes;
        }
        let is_public = !name.split('.').any(|part| part.starts_with('_'));
        if self.is_generated(name) && is_public && matches!(self.python.find(name), InCode::Module) {
            return Linked::Yes;
        }
        // The tool also knows a class by the module that defines it, wherever the docs show the class.
        let has_other_name =
            with_parents(name).take(2).any(|part| self.entries_ending_in(part).any(|other| other != part));
        let may_show_members = |parent: &str| {
            self.entries().get(parent).is_some_and(|entry| entry.is_open_ended || entry.members > Members::None)
                || self.python.documents_its_members(parent) && self.entries().contains_key(parent)
        };
        let may_be_shown =
            self.is_generated(name) || has_other_name || with_parents(name).skip(1).any(may_show_members);
        if may_be_shown { Linked::Unknown } else { Linked::No }
    }

    fn is_shown_as_member(&self, name: &str, source: &SourceFile<'_>, object: &Definition) -> bool {
        let Some((parent, own)) = name.rsplit_once('.') else { return false };
        if own.starts_with('_') || source.is_internal(object) || self.shows(parent) != Linked::Yes {
            return false;
        }
        // A module shows what it imports only if its `__all__` lists that, and a class does not show what it inherits.
        let is_own_member = match self.python.find(parent) {
            InCode::Defined(file, class) => file.path == source.path && object.name == format!("{}.{own}", class.name),
            _ => self.python.exports(parent, own, source),
        };
        let needed = if object.docs.is_empty() { Members::Public } else { Members::Described };
        let nearest = with_parents(parent)
            .take(if object.noun.is_member() { 2 } else { 1 })
            .find_map(|it| self.entries().get(it));
        let is_asked_for = match nearest {
            Some(entry) if !entry.is_open_ended => entry.members >= needed,
            Some(_) => needed == Members::Described,
            None => needed == Members::Described && self.is_generated(name),
        };
        is_own_member && is_asked_for
    }

    /// `names` are those that the reference may mean.
    fn in_other_language(&self, name: &str, names: &[String]) -> Linked {
        let entry = names.iter().find_map(|name| self.entries().get(name));
        let (last, is_from_code) = (last_part(name), self.settings.iter().any(|settings| settings.documents_c));
        if entry.is_some_and(|entry| entry.is_by_hand || self.is_in_native_code(last)) {
            return Linked::Yes;
        }
        if entry.is_some() || self.entries_ending_in(name).next().is_some() {
            // The code that an entry names may be generated, or in another repository.
            let is_gone = entry.is_some() && self.was_in_native_code(last);
            return if is_gone { Linked::No } else { Linked::Unknown };
        }
        let holders = if is_from_code { self.native_code().holders(last) } else { Vec::new() };
        let is_described = |source: &&SourceFile<'_>| {
            source.definitions().iter().any(|it| !it.docs.is_empty() && ends_with(&it.name, name))
        };
        let shows_in_bulk =
            || self.pages.iter().any(|page| regex!("doxygen(?:group|file|index|namespace)").is_match(page.text()));
        let has_class_entry =
            || name.rsplit_once('.').is_some_and(|(class, _)| self.entries_ending_in(class).next().is_some());
        match holders.iter().any(is_described) {
            _ if holders.is_empty() => Linked::No,
            true if has_class_entry() || shows_in_bulk() => Linked::Yes,
            _ => Linked::Unknown,
        }
    }

    fn was_in_native_code(&self, word: &str) -> bool {
        let changes = self.tree.patch().into_iter().flat_map(|patch| patch.files());
        let in_code = changes.filter(|change| change.old_path.as_deref().is_some_and(is_native));
        in_code.flat_map(|change| &change.rows).any(|row| words(&row.text).any(|it| it == word))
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

    fn read_entries(&self) -> (HashMap<String, ApiEntry>, ByLastPart) {
        let default_members =
            self.settings.iter().map(|settings| settings.default_members).max().unwrap_or(Members::None);
        let mut entries: HashMap<String, ApiEntry> = HashMap::new();
        for page in &self.pages {
            for definition in page.definitions().iter().filter(|it| matches!(it.noun, Noun::Entry | Noun::ModuleEntry))
            {
                let line = page.slice(page.line_around(definition.at));
                let directive = regex!(r"^\s*(?:\.\. +|[`:]{3,}\{)(?:\w+:)?([\w-]+)").captures(line);
                let directive = directive.map_or("", |found| found.extract::<1>().1[0]);
                let is_by_hand =
                    !directive.is_empty() && !directive.starts_with("auto") && !directive.starts_with("doxygen");
                let is_plain = is_by_hand
                    || regex!("^auto(?:module|class|exception|function|method|attribute|data)$").is_match(directive);
                let members = if is_by_hand { Members::None } else { definition.members.max(default_members) };
                let entry = ApiEntry { is_by_hand, members, is_open_ended: !is_plain };
                let merged = entries.entry(definition.name.clone()).or_insert(entry);
                merged.is_by_hand |= entry.is_by_hand;
                merged.is_open_ended |= entry.is_open_ended;
                merged.members = merged.members.max(entry.members);
            }
        }
        let by_last_part = by_last_part(entries.keys().cloned());
        (entries, by_last_part)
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

/// `kiln.Shelf.load`, then `kiln.Shelf`, then `kiln`.
pub(super) fn with_parents(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0))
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
