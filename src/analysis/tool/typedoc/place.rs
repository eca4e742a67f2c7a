//! Finds a link's place in the sources from the owner that TypeDoc names.
//!
//! An owner is not always a declaration: it can be a parameter, a document's title, or a member that a subclass
//! inherits with its comment. So each link is indexed by the name of the object that it documents, and by each suffix
//! of that name. A warning gets the link with the longest key that is part of the warning's owner.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::super::written;
use crate::analysis::language::{FrontMatter, Language};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};

pub(super) const SOURCE_EXTENSIONS: &[&str] = &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "md"];

/// Only so many parts at the end of a name are compared.
const MAX_PARTS: usize = 8;

/// For each warning, at most this many members with the same name and the same link are examined.
const MAX_NAMESAKES: usize = 100;

const ANY_CLASS: &str = "*";

/// The target as written, and some parts of a name.
type LinkKey = (String, Vec<String>);

pub(super) fn resolve(warnings: &mut Vec<Warning>, files: &dyn Files) {
    let targets: HashSet<_> = warnings.iter().filter_map(unplaced_target).collect();
    // With only a patch at hand, a link outside the patch would be mistaken for a repeat of a link inside it.
    if targets.is_empty() || !files.is_whole() {
        return;
    }
    let mut links = links_to(&targets, files);
    let mut keyed: Vec<_> = warnings.drain(..).map(|warning| (key(&warning, &links), warning)).collect();
    keyed.sort_by_key(|(key, _)| {
        Reverse(key.as_ref().map(|(_, name)| name.iter().filter(|part| *part != ANY_CLASS).count()))
    });
    let (mut taken, classes) = (HashMap::new(), OnceCell::new());
    for (key, warning) in keyed {
        let Some((places, key)) = key.and_then(|key| Some((links.get_mut(&key)?, key))) else {
            warnings.push(warning);
            continue;
        };
        // Drop the warning of an inherited comment. If `BreadBin.open` inherits from `Box.open`, whose link already has
        // its warning, the repeat must not be placed on an unrelated function `open`.
        let is_inherited =
            class_of(&warning, &key).is_some_and(|class| classes.get_or_init(|| all_classes(files)).contains(&*class));
        let is_taken_by_other = |place| taken.get(place).is_some_and(|owner| *owner != warning.origin.owner);
        if is_inherited && places.iter().take(MAX_NAMESAKES).any(is_taken_by_other) {
            continue;
        }
        // Once each such link has its warning, any further one is about a copy of its comment.
        let free = std::iter::from_fn(|| places.pop_front()).find(|place| !taken.contains_key(place));
        if let Some(origin) = free {
            taken.insert(origin.clone(), warning.origin.owner.clone());
            places.push_front(origin.clone());
            warnings.push(Warning { origin, ..warning });
        }
    }
}

/// The class in the warning's owner: the part just before the parts that the key matched.
fn class_of(warning: &Warning, (_, matched): &LinkKey) -> Option<String> {
    let owner = parts(warning.origin.owner.as_deref()?);
    let member = matched.rsplit(|part| part == ANY_CLASS).next()?.first()?;
    let start = owner.iter().rposition(|part| part == member)?;
    owner.into_iter().nth(start.checked_sub(1)?)
}

fn all_classes(files: &dyn Files) -> HashSet<&str> {
    let texts = files.paths().iter().filter(is_source).filter_map(|path| files.text(path));
    let declarations =
        texts.flat_map(|text| regex!(r"\b(?:class|interface|type) +(?<name>[\w$]+)").captures_iter(text));
    declarations.map(|found| group(&found, "name")).collect()
}

fn is_source(path: &&&str) -> bool {
    paths::extension(path).is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}

fn unplaced_target(warning: &Warning) -> Option<&str> {
    if warning.origin.line.is_some() {
        return None;
    }
    warning.reference.as_ref().map(|reference| reference.target.as_str())
}

fn key(warning: &Warning, links: &HashMap<LinkKey, VecDeque<Origin>>) -> Option<LinkKey> {
    let target = unplaced_target(warning)?;
    let file_stem = warning.origin.file.as_deref().map(paths::without_extension);
    let owner = parts(warning.origin.owner.as_deref().or(file_stem)?);
    let runs_of_parts = (1..=owner.len()).rev().flat_map(|length| owner.windows(length).enumerate().rev());
    let names = runs_of_parts.flat_map(|(start, run)| {
        owner.iter().take(start).map(|module| in_any_class(module, run)).chain([run.to_vec()]).collect::<Vec<_>>()
    });
    names.chain([Vec::new()]).map(|name| (target.to_owned(), name)).find(|key| links.contains_key(key))
}

/// `task.*.or`: the docs may show a member under another class of its file, and other files may have one of that name.
fn in_any_class(file: &str, member: &[String]) -> Vec<String> {
    [&[file.to_owned(), ANY_CLASS.to_owned()], member].concat()
}

fn links_to(targets: &HashSet<&str>, files: &dyn Files) -> HashMap<LinkKey, VecDeque<Origin>> {
    let mut links: HashMap<LinkKey, VecDeque<Origin>> = HashMap::new();
    let mut sources: Vec<_> = files.paths().iter().filter(is_source).collect();
    // Of several readmes, the project's own is the one at the top.
    sources.sort_by_key(|path| path.matches('/').count());
    for path in sources {
        let text = files.text(path).filter(|text| text.contains("{@") || text.contains("](")).unwrap_or_default();
        let mut references = written::references(path, text);
        references.retain(|(target, _)| targets.contains(target));
        if references.is_empty() {
            continue;
        }
        let Some(language) = Language::of(path) else { continue };
        // A document goes by the title in its front matter, if it has one.
        let title = FrontMatter::of(text).text("title");
        let file_name = title.as_deref().unwrap_or(paths::without_extension(path));
        let definitions = (language.definitions)(text);
        let documented: Vec<_> = definitions.iter().filter(|definition| !definition.docs.is_empty()).collect();
        for (target, place) in references {
            let offset = crate::analysis::language::offset_in(text, target);
            let next = documented.get(documented.partition_point(|definition| definition.docs.end <= offset));
            let owner = next.filter(|definition| definition.docs.contains(&offset));
            let name = parts(&format!("{file_name}.{}", owner.map_or("", |owner| &owner.name)));
            let endings = (0..=name.len()).filter_map(|start| name.get(start..));
            let depth = owner.map_or(0, |owner| parts(&owner.name).len());
            let members = endings.clone().filter(|ending| (1..depth).contains(&ending.len()));
            for ending in
                members.map(|it| in_any_class(paths::file_name(file_name), it)).chain(endings.map(<[_]>::to_vec))
            {
                links.entry((target.to_owned(), ending)).or_default().push_back(place.clone());
            }
        }
    }
    links
}

fn parts(name: &str) -> Vec<String> {
    let from_the_end = name.rsplit(['.', '/']).filter(|part| !part.is_empty()).take(MAX_PARTS);
    let mut parts: Vec<_> = from_the_end.map(str::to_owned).collect();
    parts.reverse();
    parts
}
