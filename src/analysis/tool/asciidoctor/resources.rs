//! Antora's resource ids, `version@component:module:family$path#fragment`, as paths in the repository.

use std::collections::{HashMap, HashSet};

use super::components::Components;
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};
use crate::analysis::tool::written;

/// More files than one real page includes.
const MAX_INCLUDES: usize = 200;

pub(super) fn resolve(warnings: &mut Vec<Warning>, files: &dyn Files) {
    // Two references with underscores in one paragraph are read as emphasis, and reported as `<em>id`.
    for reference in warnings.iter_mut().filter_map(|it| it.reference.as_mut()).filter(|it| it.target.contains("em>")) {
        reference.target = regex!("</?em>").replace_all(&reference.target, "_").into();
    }
    let mut catalog = Catalog::new(files);
    if catalog.components.0.is_empty() {
        return;
    }
    let mut seen = HashSet::new();
    warnings.retain_mut(|warning| {
        let is_placed = catalog.place(warning);
        // A partial's reference is reported once for each page that includes it.
        !is_placed || seen.insert((warning.origin.clone(), warning.reference.as_ref().map(|to| to.target.clone())))
    });
}

/// Rewrites an id whose resource moved to another module. Returns `None` if the module is the same, and the unchanged
/// id if the resource left its component or family.
pub(super) fn in_other_module(id: &str, old: &str, new: &str) -> Option<String> {
    let resource = regex!(r"^(?<root>(?:.*/)?)modules/(?<module>[^/]+)/(?<family>[a-z]+)s/(?<path>.+)");
    let old = resource.captures(old)?;
    let is_reachable =
        |new: &regex::Captures<'_>| ["root", "family"].iter().all(|part| group(&old, part) == group(new, part));
    let Some(new) = resource.captures(new).filter(is_reachable) else { return Some(id.to_owned()) };
    if group(&old, "module") == group(&new, "module") {
        return None;
    }
    let written = regex!(r"^(?<front>(?:[^@:$]+@)?(?:[^@:$]+:[^@:$]*:)?)[^$\#]*(?<family>\$)?[^\#]*(?<fragment>.*)")
        .captures(id)?;
    let front = group(&written, "front");
    let component = front.split_inclusive(':').next().unwrap_or(front);
    let family = written.name("family").map(|_| format!("{}$", group(&new, "family"))).unwrap_or_default();
    let (module, path, fragment) = (group(&new, "module"), group(&new, "path"), group(&written, "fragment"));
    Some(format!("{component}{module}:{family}{path}{fragment}"))
}

struct Catalog<'a> {
    files: &'a dyn Files,
    components: Components,
    /// Where the start pages are named.
    start_pages: Option<HashMap<&'a str, Origin>>,
    documents: HashMap<&'a str, AsciiDocFile<'a>>,
    /// How many warnings each page has had for each target.
    claimed: HashMap<(&'a str, String), usize>,
}

struct AsciiDocFile<'a> {
    references: HashMap<&'a str, Vec<Origin>>,
    includes: Vec<&'a str>,
}

impl<'a> Catalog<'a> {
    fn new(files: &'a dyn Files) -> Self {
        let components = Components::read(files);
        Self { files, components, start_pages: None, documents: HashMap::new(), claimed: HashMap::new() }
    }

    /// Whether the reference's exact place was found.
    fn place(&mut self, warning: &mut Warning) -> bool {
        let Some(reference) = warning.reference.as_mut().filter(|reference| reference.identity.is_none()) else {
            return false;
        };
        let page = warning.origin.file.as_deref().and_then(|file| self.in_repository(file));
        let written = match page {
            _ if warning.message.starts_with("Start page") => self.start_page(&reference.target),
            Some(page) => self.claim(page, &reference.target),
            None => None,
        };
        let family = match reference.kind {
            Kind::Page => "page",
            Kind::File if warning.message.starts_with("target of image") => "image",
            _ => "",
        };
        if matches!(reference.kind, Kind::Page | Kind::File) {
            let context = page.or(written.as_ref().and_then(|origin| origin.file.as_deref()));
            reference.identity = self.components.path_of(&reference.target, family, context.unwrap_or_default());
        }
        written.map(|origin| warning.origin = origin).is_some()
    }

    /// The log's path is absolute, or starts from the top of a repository that Antora cloned.
    fn in_repository(&self, file: &str) -> Option<&'a str> {
        /// Deeper than any real checkout.
        const MAX_PATH_DEPTH: usize = 64;
        let file = paths::normalise(file);
        let listed = self.files.paths();
        paths::tails(&file).take(MAX_PATH_DEPTH).find_map(|tail| listed.get(listed.binary_search(&tail).ok()?).copied())
    }

    /// The next place at which the page, with all that it includes, writes the target.
    fn claim(&mut self, page: &'a str, target: &str) -> Option<Origin> {
        let mut earlier = *self.claimed.entry((page, target.to_owned())).and_modify(|count| *count += 1).or_default();
        let (mut waiting, mut read) = (vec![page], HashSet::from([page]));
        while let Some(path) = waiting.pop() {
            if !self.documents.contains_key(path) {
                self.documents.insert(path, self.document(path));
            }
            let document = self.documents.get(path)?;
            let places = document.references.get(target).map_or(&[][..], Vec::as_slice);
            if let Some(place) = places.get(earlier) {
                return Some(place.clone());
            }
            earlier -= places.len();
            let room = MAX_INCLUDES.saturating_sub(read.len());
            waiting.extend(document.includes.iter().take(room).filter(|included| read.insert(**included)));
        }
        None
    }

    fn document(&self, path: &'a str) -> AsciiDocFile<'a> {
        let text = self.files.text(path).unwrap_or_default();
        let mut references: HashMap<&str, Vec<Origin>> = HashMap::new();
        for (target, origin) in written::references(path, text) {
            references.entry(target).or_default().push(origin);
        }
        let ids = regex!(r"(?m)^include::(?<id>[^\[\n]+)\[").captures_iter(text).map(|found| group(&found, "id"));
        let includes = ids.filter_map(|id| self.in_repository(&self.components.path_of(id, "", path)?)).collect();
        AsciiDocFile { references, includes }
    }

    /// A playbook may have any name.
    fn start_page(&mut self, target: &str) -> Option<Origin> {
        let files = self.files;
        let named = self.start_pages.get_or_insert_with(|| {
            let settings = files.paths().iter().filter(|path| matches!(paths::extension(path), Some("yml" | "yaml")));
            let texts =
                settings.filter_map(|path| Some((*path, files.text(path).filter(|text| text.contains("start_page"))?)));
            texts.flat_map(|(path, text)| written::references(path, text)).collect()
        });
        named.get(target).cloned()
    }
}
