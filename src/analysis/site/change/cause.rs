//! The file or line of the base whose removal broke a link.

use super::sides::BuiltSites;
use crate::analysis::choice::only;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Cause;
use crate::analysis::model::lines::Line;
use crate::analysis::repo::SourceFile;
use crate::analysis::site::place::route::{self, letters};
use crate::analysis::text::{group, paths, regex};

/// At most this many changed files are searched for a heading that is not in its page's own source.
const MAX_FILES: usize = 200;

/// What took a file of the site off its address.
pub(super) fn of_file(sites: BuiltSites<'_>, file: &str, moved_to: Option<&str>) -> Option<Cause> {
    let source = sites.base.source_of(file)?;
    let (path, line) = match sites.base.tree.change(source) {
        Some(change) if change.new_path.as_deref() != Some(source) => (source, None),
        // slug: calibration
        Some(change) => {
            (source, change.removed_row(|text| regex!(r"^(?:slug|url|permalink|id)\s*[:=]").is_match(text)))
        }
        // A table of contents no longer lists the file.
        None => sites.patch?.files().iter().take(MAX_FILES).find_map(|change| {
            let name = if route::is_index(source) { paths::tails(source).nth(1)? } else { paths::file_name(source) };
            Some((change.old_path.as_deref()?, Some(change.removed_row(|text| text.contains(name))?)))
        })?,
    };
    let noun = if sites.base.served.site.page(file).is_some() { "page" } else { "file" };
    let [name, renamed_to] = [Some(file), moved_to].map(|file| Some(format!("/{}", Address::of_file(file?))));
    Some(Cause { path: path.to_owned(), line: line.map(|row| Line::new(row.old)), noun, name: name?, renamed_to })
}

/// The removed heading, label or `id` that gave a page an anchor.
pub(super) fn of_anchor(sites: BuiltSites<'_>, file: &str, id: &str, moved_to: Option<&Address>) -> Option<Cause> {
    let tree = sites.base.tree;
    let in_file = |path: &str| {
        let source = tree.change(path).and(tree.source(path))?;
        let is_removed = |line: &u32| tree.is_touched(path, Line::new(*line));
        let (line, noun) =
            definitions(source, id).map(|(at, noun)| (source.line_of(at), noun)).find(|(line, _)| is_removed(line))?;
        Some((source.path, line, noun))
    };
    let own = sites.base.origins.source_of(file).and_then(in_file);
    // The anchor may come from a file with no page of its own: an include, a template or a docstring.
    let pageless = tree.changed_paths().filter(|path| sites.base.origins.page_of(path).is_none());
    let (path, line, noun) = own.or_else(|| only(pageless.take(MAX_FILES).filter_map(in_file)))?;
    let renamed_to = moved_to.map(|to| to.anchor.clone().filter(|new| new != id).unwrap_or_else(|| format!("/{to}")));
    Some(Cause { path: path.to_owned(), line: Some(Line::new(line)), noun, name: id.to_owned(), renamed_to })
}

/// The offset of each definition from which some generator makes this id.
fn definitions<'a>(source: &'a SourceFile<'_>, id: &'a str) -> impl Iterator<Item = (usize, &'static str)> + 'a {
    // One generator drops a heading's number, another spells out its `&`, and a third numbers its repeats.
    let gist = |name: &str| letters(name).replace("and", "").trim_matches(|it: char| it.is_ascii_digit()).to_owned();
    let (whole, wanted) = (letters(id), gist(id));
    let attributes = regex!(r#"\b(?:id|name)=["']?(?<id>[^"'\s>]+)"#).captures_iter(source.text());
    let attributes =
        attributes.filter(move |found| group(found, "id") == id).map(|found| (found.get_match().start(), "id"));
    let defined = source.definitions().iter();
    let exact = defined.clone().filter(move |it| letters(&it.name) == whole);
    let close = defined
        .filter(move |it| !wanted.is_empty() && gist(&it.name) == wanted || id.ends_with(&format!(".{}", it.name)));
    exact.chain(close).map(|it| (it.at, it.noun.word())).chain(attributes)
}
