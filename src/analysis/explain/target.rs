//! Things that references can point at, and how surely a reference means one of them.

use crate::analysis::language::{Definition, Language, Noun, route_of};
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::{SourceFile, Tree};
use crate::analysis::text::name::{Name, NameFit};
use crate::analysis::text::{paths, regex};

/// A definition, a file or a module.
#[derive(Clone)]
pub(super) struct Target<'a> {
    pub(super) kind: Kind,
    pub(super) noun: Noun,
    /// The name as its file spells it. A file has its path here.
    pub(super) text: String,
    pub(super) name: Name,
    /// The path is empty for a name that only the built site's inventory shows.
    pub(super) path: &'a str,
    /// A file or a module has no definition.
    pub(super) definition: Option<(&'a SourceFile<'a>, &'a Definition)>,
}

/// The facts about a broken reference that help to tell which target it means.
pub(super) struct Query<'a> {
    pub(super) kind: Kind,
    /// The target read as a path, as an object, or both.
    pub(super) names: Vec<Name>,
    /// The names under which a supertype may define the target.
    pub(super) inherited: Vec<Name>,
    /// The file that holds the reference.
    pub(super) path: Option<&'a str>,
    /// The file that a link leads to.
    pub(super) leads_to: Option<String>,
    /// The file that the link led to before the change moved the link's own page to another folder.
    pub(super) led_to: Option<String>,
    /// The link names a page by its route.
    pub(super) is_route: bool,
    /// The link is only a `#fragment`.
    pub(super) is_within_page: bool,
}

/// How surely a reference means a target, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// Only the last word agrees.
    Namesake,
    Likely,
    /// The page or the module agrees too.
    Sure,
}

impl<'a> Query<'a> {
    pub(super) fn of(placed: &Placed<'a, Head>, head: &Tree<'_, Head>) -> Option<Self> {
        let (kind, identity) = (placed.entry.key.kind?, &*placed.entry.key.text);
        if kind == Kind::Markup {
            return None;
        }
        let written = placed.spot.as_ref().map(|spot| spot.written());
        let is_in_page = placed.path.and_then(Language::of).is_some_and(|language| language.is_page);
        let link = if is_in_page { written } else { None };
        let from = |page: Option<&str>| paths::destination(page?, link?);
        // Outside a page, as in `mkdocs.yml`, only the tool knows where a path starts.
        let is_whole_path = matches!(kind, Kind::File | Kind::Page) && identity.contains('/') && identity.contains('.');
        let leads_to = from(placed.path).or((link.is_none() && is_whole_path).then(|| identity.to_owned()));
        let led_to = from(placed.path.and_then(|path| head.change(path)?.old_path.as_deref()));
        // Some tools print a label in lower case.
        let text = written.filter(|written| written.eq_ignore_ascii_case(identity)).unwrap_or(identity);
        let is_file = written.is_some_and(|link| Language::of(paths::without_fragment(link)).is_some());
        Some(Self {
            kind,
            names: kind.names(text).collect(),
            inherited: Vec::new(),
            is_within_page: link.is_some_and(|link| link.starts_with('#')),
            path: placed.path,
            led_to: led_to.filter(|led_to| Some(led_to) != leads_to.as_ref()),
            leads_to,
            is_route: placed.entry.tool().route.is_some() && !is_file,
        })
    }

    pub(super) fn as_object(&self) -> Option<&Name> {
        self.names.iter().find(|name| name.is_object())
    }

    /// Whether the link, followed from its page's folder, names this file.
    pub(super) fn links_to(&self, path: &str) -> bool {
        [&self.leads_to, &self.led_to].into_iter().flatten().any(|linked| is_same_page(linked, path))
    }
}

impl<'a> Target<'a> {
    pub(super) fn new(kind: Kind, noun: Noun, text: &str, path: &'a str) -> Self {
        Self { kind, noun, name: kind.name(text), text: text.to_owned(), path, definition: None }
    }

    pub(super) fn defined(source: &'a SourceFile<'a>, definition: &'a Definition) -> Self {
        let target = Self::new(definition.kind, definition.noun, &definition.name, source.path);
        Self { definition: Some((source, definition)), ..target }
    }

    /// Everything in a file that a reference can point at.
    pub(super) fn all_in(source: &'a SourceFile<'a>) -> impl Iterator<Item = Self> {
        source.definitions().iter().filter(|it| it.noun.is_target()).map(|it| Self::defined(source, it))
    }

    pub(super) fn file(path: &'a str) -> Self {
        Self::new(Kind::File, Noun::File, path, path)
    }

    /// The file under its route: `docs/02-care/index.md` as `docs/care`.
    pub(super) fn routed(path: &'a str) -> Option<Self> {
        Some(Self { name: Name::path(&route_of(path)?), ..Self::file(path) })
    }

    pub(super) fn module(path: &'a str) -> Option<Self> {
        let name = (Language::of(path)?.module)(path).filter(|name| !name.is_empty())?;
        Some(Self::new(Kind::Object, Noun::Module, &name, path))
    }

    pub(super) fn line(&self) -> Option<u32> {
        self.definition.map(|(source, definition)| source.line_of(definition.at))
    }

    pub(super) fn parameters(&self) -> Option<&'a str> {
        self.definition?.1.parameters.as_deref()
    }

    pub(super) fn has_docs(&self) -> bool {
        self.definition.is_some_and(|(_, definition)| !definition.docs.is_empty())
    }

    pub(super) fn is_published(&self) -> bool {
        self.path.is_empty()
    }

    /// Whether this part of a name keeps an object of this file's language out of the docs.
    pub(super) fn is_private(&self, part: &str) -> bool {
        Language::of(self.path).is_some_and(|language| (language.is_private)(part))
    }

    pub(super) fn is_internal(&self) -> bool {
        self.definition.is_some_and(|(source, definition)| source.is_internal(definition))
    }

    /// The module that qualifies an object's name outside its file.
    pub(super) fn outer_module(&self) -> Option<String> {
        if self.kind != Kind::Object {
            return None;
        }
        self.definition?.0.module().filter(|module| !module.is_empty())
    }

    pub(super) fn qualified(&self) -> String {
        self.outer_module().map_or_else(|| self.text.clone(), |module| format!("{module}.{}", self.text))
    }

    /// Whether this is the overload that `fire(int, java.lang.String)` asks for.
    pub(super) fn takes_parameters_of(&self, target: &str) -> bool {
        let types = |list: &str| regex!(r"\w+(?:\.|::)\b|\s").replace_all(list, "").into_owned();
        let written = target.split_once('(').map(|(_, rest)| rest.trim_end_matches(')'));
        written.zip(self.parameters()).is_some_and(|(written, own)| types(written) == types(own))
    }

    /// How surely `name` means this target. It is one of the query's names, a parent of one, or a correction.
    pub(super) fn likeness(&self, query: &Query<'_>, name: &Name) -> Option<Likeness> {
        match self.kind {
            // An entry names an object of the code, and never another entry.
            Kind::Documented if query.kind == Kind::Documented => None,
            Kind::Object | Kind::Documented => self.object_likeness(query, name),
            _ if !query.kind.admits(self.kind) || self.noun == Noun::Route && !query.is_route => None,
            Kind::File | Kind::Page => self.file_likeness(query, name),
            _ => self.label_likeness(query, name),
        }
    }

    /// A reference may leave out the front of the name, or the modules that a package re-exports from.
    fn object_likeness(&self, query: &Query<'_>, name: &Name) -> Option<Likeness> {
        let (shared, own) = (name.shared_tail(&self.name), self.name.parts());
        if shared == 0 {
            return None;
        }
        let front = name.parts().get(..name.parts().len() - shared)?;
        if front.is_empty() {
            return Some(if query.path == Some(self.path) || shared > 1 { Likeness::Sure } else { Likeness::Likely });
        }
        let module = Name::object(&self.outer_module().unwrap_or_default());
        let mut outer = module.parts().iter().chain(own.iter().take(own.len() - shared));
        let is_front_in_order = front.iter().all(|part| outer.any(|outer| outer == part));
        let is_whole = shared == own.len();
        if is_front_in_order && (is_whole || self.kind == Kind::Documented || self.noun == Noun::Module) {
            return Some(Likeness::Sure);
        }
        // In `jars.seal`, the front may be the name of the file `src/jars.ts`.
        let stem = paths::without_extension(paths::file_name(self.path));
        let names_file = self.definition.is_some() && front.last().is_some_and(|last| last == stem);
        match is_whole {
            true if shared > 1 || names_file => Some(Likeness::Likely),
            // The name's first parts may be a crate or an entry point, which the file's path does not show.
            true if query.kind == Kind::Any => Some(Likeness::Namesake),
            _ => None,
        }
    }

    fn file_likeness(&self, query: &Query<'_>, name: &Name) -> Option<Likeness> {
        let fit = name.fit(&self.name)?;
        Some(match fit {
            _ if query.links_to(self.path) => Likeness::Sure,
            NameFit::Whole => Likeness::Likely,
            NameFit::Tail if name.parts().len() > 1 || query.leads_to.is_none() => Likeness::Likely,
            _ => Likeness::Namesake,
        })
    }

    /// Whatever stands before the label names its page, as `guide/install` does in `guide/install#linux`.
    fn label_likeness(&self, query: &Query<'_>, name: &Name) -> Option<Likeness> {
        let page = name.parents().nth(self.name.parts().len() - 1);
        let Some(page) = name.ends_with(&self.name).then_some(page)? else {
            let is_local = matches!(self.kind, Kind::Anchor | Kind::Footnote);
            let elsewhere = if is_local { Likeness::Namesake } else { Likeness::Likely };
            return Some(if query.path == Some(self.path) { Likeness::Sure } else { elsewhere });
        };
        // A bare `#fragment` means this file, even if the tool names the page that includes the file.
        if query.is_within_page && query.path == Some(self.path) {
            return Some(Likeness::Sure);
        }
        let file = Name::path(self.path);
        let folder = if file.is_index() { file.parents().next() } else { None };
        Some(match folder.iter().chain([&file]).map(|own| page.shared_tail(own)).max().unwrap_or(0) {
            shared if shared >= page.parts().len().min(2) => Likeness::Sure,
            // The prefix of a command-line option names a program, and not a page.
            0 if self.kind != Kind::Setting => Likeness::Namesake,
            _ => Likeness::Likely,
        })
    }
}

impl<'a> AsRef<Target<'a>> for Target<'a> {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// A link may leave out the extension.
pub(super) fn is_same_page(linked: &str, path: &str) -> bool {
    linked == path || linked == paths::without_extension(path)
}

/// A line of an inventory: a name, and a role such as `py:class` or `std:label`.
pub(super) type InventoryLine<'a> = (&'a str, &'a str);

/// The target that a line of an inventory stands for.
pub(super) fn published<'a>((name, role): InventoryLine<'_>) -> Option<Target<'a>> {
    let (kind, noun) = match role.split_once(':')? {
        ("std", "label") => (Kind::Label, Noun::Label),
        ("std", "term") => (Kind::Term, Noun::GlossaryTerm),
        ("std", _) => return None,
        (_, "module") => (Kind::Documented, Noun::ModuleEntry),
        _ => (Kind::Documented, Noun::Entry),
    };
    Some(Target::new(kind, noun, name, ""))
}
