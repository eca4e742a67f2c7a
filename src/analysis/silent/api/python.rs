//! Looks a dotted name up in a repository's Python code, through imports and base classes, without running it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::imports::{Imports, imports};
use super::module_names::{module_names, with_parents};
use crate::analysis::language::{Definition, Noun};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, SourceFile, Tree, Vocabulary};
use crate::analysis::text::{is_word, paths, regex};

/// Imports and base classes may form a cycle, so one lookup follows only so many.
const MAX_STEPS: usize = 300;
/// The search for a word stops at so many files, and then proves no absence.
const MAX_HOLDERS: usize = 200;
/// No real name has more parts.
const MAX_PARTS: usize = 20;

#[derive(Clone, Copy)]
pub(super) enum InCode<'a> {
    Defined(&'a SourceFile<'a>, &'a Definition),
    Module,
    /// The name starts with a package that the repository does not hold.
    Foreign,
    /// The class does not define the member, but it has a base class from another project.
    MaybeInherited,
    /// Only running the code would tell.
    Unknown,
    Missing,
}

/// What a module gets by `from … import *`, directly or not.
#[derive(Default)]
struct Stars<'a> {
    files: HashSet<&'a str>,
    /// Importing from a submodule also binds its name in its package.
    submodules: HashSet<String>,
    may_bind_anything: bool,
}

pub(super) struct Python<'a, V> {
    tree: &'a Tree<'a, V>,
    /// The files of each module: its code, and its stub.
    files: HashMap<String, Vec<&'a str>>,
    names: HashMap<&'a str, String>,
    imports: RefCell<HashMap<&'a str, Rc<Imports>>>,
    stars: RefCell<HashMap<&'a str, Rc<Stars<'a>>>>,
    known: RefCell<HashMap<String, InCode<'a>>>,
    vocabulary: OnceCell<Vocabulary<'a>>,
    steps: Cell<usize>,
}

impl<'a, V: Revision> Python<'a, V> {
    pub(super) fn new(tree: &'a Tree<'a, V>, pages: &[&SourceFile<'_>]) -> Self {
        let (mut files, mut names) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (path, name) in module_names(tree, pages) {
            files.entry(name.clone()).or_default().push(path);
            names.insert(path, name);
        }
        let (imports, stars, known, vocabulary, steps) = Default::default();
        Self { tree, files, names, imports, stars, known, vocabulary, steps }
    }

    /// Each module's name with one of its files.
    pub(super) fn modules(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.names.iter().map(|(path, name)| (name.as_str(), *path))
    }

    pub(super) fn name_of(&self, path: &str) -> Option<&str> {
        self.names.get(path).map(String::as_str)
    }

    pub(super) fn find(&self, name: &str) -> InCode<'a> {
        if let Some(&known) = self.known.borrow().get(name) {
            return known;
        }
        self.steps.set(0);
        let found = self.follow(name);
        self.known.borrow_mut().insert(name.to_owned(), found);
        found
    }

    /// The whole names that a name with a leading dot may mean: in the module that defines it, and in those above.
    pub(super) fn names_ending_with(&self, tail: &str) -> Vec<String> {
        let vocabulary = self.vocabulary();
        let (dotted, parts) = (format!(".{tail}"), tail.rsplit('.').take(2));
        let mut names: Vec<_> = self.files.keys().filter(|module| module.ends_with(&dotted)).cloned().collect();
        for source in parts.flat_map(|part| vocabulary.holders(part)) {
            let Some(module) = self.name_of(source.path) else { continue };
            let key = tail.rsplit('.').next().unwrap_or(tail).to_lowercase();
            for object in source.definitions_under(&key).iter().filter_map(|(_, it)| source.definitions().get(*it)) {
                names.extend(
                    with_parents(module)
                        .map(|it| format!("{it}.{}", object.name))
                        .filter(|name| name.ends_with(&dotted)),
                );
            }
        }
        names
    }

    /// Whether the code imports a package of this name from another project.
    pub(super) fn imports_foreign(&self, package: &str) -> bool {
        let imports_it = |source| {
            let imports = self.imports_of(source);
            imports.named.values().any(|(module, _)| module.split('.').next() == Some(package))
        };
        !self.files.contains_key(package) && self.vocabulary().holders(package).into_iter().any(imports_it)
    }

    /// Whether a module counts an object among its members. `home` is the file that defines the object.
    pub(super) fn exports(&self, module: &str, name: &str, home: &SourceFile<'_>) -> bool {
        self.sources(module).any(|source| match regex!(r"(?m)^__all__\b").is_match(source.text()) {
            true => is_quoted_in(source, name),
            false => source.path == home.path,
        })
    }

    /// Whether a docstring of a module or a class may hold entries of its own.
    pub(super) fn documents_its_members(&self, name: &str) -> bool {
        let has_entries =
            |text: &str| regex!(r"\.\. +(?:auto|py:|attribute|method)|Attributes|Methods|:ivar").is_match(text);
        match self.find(name) {
            InCode::Defined(source, class) => has_entries(source.slice(class.docs.clone())),
            _ => self.sources(name).any(|source| has_entries(source.text())),
        }
    }

    fn sources(&self, module: &str) -> impl Iterator<Item = &'a SourceFile<'a>> + use<'_, 'a, V> {
        self.files.get(module).into_iter().flatten().filter_map(|path| self.tree.source(path))
    }

    fn follow(&self, name: &str) -> InCode<'a> {
        let parts: Vec<_> = name.split('.').collect();
        if parts.len() > MAX_PARTS {
            return InCode::Unknown;
        }
        let is_module = |length: &usize| self.files.contains_key(&parts[..*length].join("."));
        let Some(length) = (1..=parts.len()).rev().find(is_module) else { return InCode::Foreign };
        let (module, rest) = (parts[..length].join("."), &parts[length..]);
        if rest.is_empty() {
            return InCode::Module;
        }
        // A folder without `__init__.py` is a package too, and a compiled module has a file in another language.
        let has_file = |path: &&str| {
            let stem = format!("{}/{}", paths::folder(path), rest[0]);
            let from_stem = &self.tree.paths()[self.tree.paths().partition_point(|it| *it < stem.as_str())..];
            let mut endings = from_stem.iter().map_while(|it| it.strip_prefix(&stem));
            path.contains("__init__.") && endings.any(|ending| ending.starts_with(['/', '.']))
        };
        let answers = self.sources(&module).map(|source| self.in_module(source, rest));
        // A whole name is tried in each scope too. `kiln.kiln.Shelf` comes of that, and is no name that code makes up.
        let repeats_package = rest.len() > 1 && rest.contains(&parts[0]);
        match answers.reduce(surest) {
            Some(InCode::Unknown | InCode::MaybeInherited) if repeats_package => InCode::Missing,
            Some(InCode::Missing) if self.files.get(&module).into_iter().flatten().any(has_file) => InCode::Unknown,
            found => found.unwrap_or(InCode::Unknown),
        }
    }

    fn in_module(&self, source: &'a SourceFile<'a>, parts: &[&str]) -> InCode<'a> {
        let found = self.in_own_text(source, parts);
        let (Some(first), InCode::Missing) = (parts.first(), found) else { return found };
        let stars = self.stars_of(source);
        let mut found = if stars.may_bind_anything { InCode::Unknown } else { InCode::Missing };
        if stars.files.is_empty() {
            return found;
        }
        // A package may import everything from hundreds of modules, so only those that hold the word are read.
        let holders = self.vocabulary().holders(first);
        if holders.len() >= MAX_HOLDERS || stars.submodules.contains(*first) {
            found = InCode::Unknown;
        }
        for holder in holders.into_iter().filter(|holder| stars.files.contains(holder.path)) {
            found = surest(found, self.in_own_text(holder, parts));
            if matches!(found, InCode::Defined(..)) {
                break;
            }
        }
        found
    }

    /// Looks at what a module defines or imports by name.
    fn in_own_text(&self, source: &'a SourceFile<'a>, parts: &[&str]) -> InCode<'a> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS {
            return InCode::Unknown;
        }
        let Some((&first, rest)) = parts.split_first() else { return InCode::Unknown };
        for length in (1..=parts.len()).rev() {
            let Some(object) = definition(source, &parts[..length].join(".")) else { continue };
            return match &parts[length..] {
                [] => InCode::Defined(source, object),
                members if object.noun == Noun::Class => self.in_base_classes(source, object, members),
                _ => InCode::Unknown,
            };
        }
        let imports = self.imports_of(source);
        let Some((module, name)) = imports.named.get(first) else {
            return if imports.is_dynamic || may_be_assigned(source, first) {
                InCode::Unknown
            } else {
                InCode::Missing
            };
        };
        if self.name_of(source.path) == Some(module) || !self.files.contains_key(module) {
            return InCode::Unknown;
        }
        let whole: Vec<_> = [module.as_str()].into_iter().chain(name.as_deref()).chain(rest.iter().copied()).collect();
        match self.follow(&whole.join(".")) {
            // The import would fail, so the name must be a compiled or a generated module.
            InCode::Missing if rest.is_empty() => InCode::Unknown,
            found => found,
        }
    }

    fn stars_of(&self, source: &'a SourceFile<'a>) -> Rc<Stars<'a>> {
        if let Some(known) = self.stars.borrow().get(source.path) {
            return Rc::clone(known);
        }
        let (mut stars, mut unread) = (Stars::default(), vec![source]);
        while let Some(importer) = unread.pop() {
            for module in &self.imports_of(importer).starred {
                stars.may_bind_anything |= !self.files.contains_key(module);
                for file in self.sources(module) {
                    if stars.files.insert(file.path) {
                        stars.may_bind_anything |= self.imports_of(file).is_dynamic;
                        stars.submodules.extend(module.split('.').map(String::from));
                        unread.push(file);
                    }
                }
            }
        }
        let stars = Rc::new(stars);
        self.stars.borrow_mut().insert(source.path, Rc::clone(&stars));
        stars
    }

    fn vocabulary(&self) -> &Vocabulary<'a> {
        self.vocabulary.get_or_init(|| {
            let mut paths: Vec<_> = self.names.keys().collect();
            paths.sort_unstable();
            Vocabulary::new(paths.into_iter().filter_map(|path| self.tree.source(path)).collect())
        })
    }

    fn in_base_classes(&self, source: &'a SourceFile<'a>, class: &Definition, members: &[&str]) -> InCode<'a> {
        let Some(&member) = members.first() else { return InCode::Unknown };
        let docs = source.slice(class.docs.clone());
        let is_described =
            docs.contains(&format!(":: {member}")) || docs.lines().any(|line| line.trim_start().starts_with(member));
        let registers_members = source.text().contains("setattr(cls");
        if member.starts_with("__") || is_described || registers_members || may_be_assigned(source, member) {
            return InCode::Unknown;
        }
        let signature = source.slice(class.signature.clone());
        let list = signature.split_once('(').map_or("", |(_, list)| list);
        let list = regex!(r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]|#.*").replace_all(list, "");
        let mut found = InCode::Missing;
        for base in list.split([',', ')']).map(str::trim).filter(|base| !matches!(*base, "" | ":")) {
            if regex!(r"^(?:\w+\.)?(?:object|Generic|Protocol|ABC)$").is_match(base) {
                continue;
            }
            let parts: Vec<_> = base.split('.').collect();
            let inherited = match self.in_module(source, &parts) {
                InCode::Defined(file, base) if base.noun == Noun::Class && !std::ptr::eq(base, class) => {
                    self.in_module(file, &base.name.split('.').chain(members.iter().copied()).collect::<Vec<_>>())
                }
                _ => InCode::MaybeInherited,
            };
            found = surest(found, inherited);
        }
        found
    }

    fn imports_of(&self, source: &'a SourceFile<'a>) -> Rc<Imports> {
        let mut all = self.imports.borrow_mut();
        Rc::clone(
            all.entry(source.path)
                .or_insert_with(|| Rc::new(imports(source, self.name_of(source.path).unwrap_or_default()))),
        )
    }
}

/// Of the overloads and the setter of one name, the definition with a docstring.
fn definition<'a>(source: &'a SourceFile<'a>, name: &str) -> Option<&'a Definition> {
    let key = name.rsplit('.').next().unwrap_or(name).to_lowercase();
    let namesakes =
        source.definitions_under(&key).iter().filter_map(|(_, position)| source.definitions().get(*position));
    namesakes.filter(|it| it.kind == Kind::Object && it.name == name).min_by_key(|it| it.docs.is_empty())
}

/// Of two places where a name may come from, the one that says most for its being there.
fn surest<'a>(one: InCode<'a>, other: InCode<'a>) -> InCode<'a> {
    let rank = |found: &InCode<'_>| match found {
        InCode::Missing => 0,
        InCode::MaybeInherited => 1,
        InCode::Foreign | InCode::Unknown => 2,
        InCode::Module | InCode::Defined(..) => 3,
    };
    if rank(&other) > rank(&one) { other } else { one }
}

/// Whether a file may bind a name in a way that its definitions do not show: `a, b = …`, `Shelf.a = …`, `setattr(…, "a")`.
fn may_be_assigned(source: &SourceFile<'_>, name: &str) -> bool {
    let is_assigned = |span: Range<usize>| {
        let line = source.line_around(span.start);
        let (front, back) = (source.slice(line.start..span.start), source.slice(span.end..line.end));
        regex!(r"^[\w\s.,]*$").is_match(front) && regex!(r"^(?:\s*,\s*[\w.]+)*\s=\s").is_match(back)
    };
    is_quoted_in(source, name) || whole_words(source, name).any(is_assigned)
}

fn is_quoted_in(source: &SourceFile<'_>, name: &str) -> bool {
    ['"', '\''].iter().any(|quote| source.text().contains(&format!("{quote}{name}{quote}")))
}

/// A few names are sought in each of many files, for which an index of each file's words would not pay.
fn whole_words<'s>(source: &'s SourceFile<'_>, word: &'s str) -> impl Iterator<Item = Range<usize>> + 's {
    let spans = source.text().match_indices(word).map(|(start, _)| start..start + word.len());
    spans.filter(|span| !source.slice(0..span.start).ends_with(is_word))
}
