//! The ids that Sphinx gives a page's sections, labels and API entries.

use std::collections::{HashMap, HashSet};

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::ids::slug::{self, Numbering};
use crate::analysis::language::ids::{Certainty, Heading, Outline, PageIds, Piece};
use crate::analysis::language::roles::own_title;
use crate::analysis::language::written::Markup;
use crate::analysis::language::{Noun, rst};
use crate::analysis::repo::SourceFile;
use crate::analysis::text::regex;

/// The ids in the built page.
pub(super) fn in_site(source: &SourceFile<'_>) -> PageIds {
    let mut sections = Sections::default();
    if source.path.ends_with(".ipynb") {
        sections.page.is_incomplete = true;
    } else if Markup::of(source.path) == Some(Markup::Markdown) {
        sections.add_markdown(&Outline::markdown(source.text(), MarkdownFlavour::CommonMark));
    } else {
        sections.add_rst(source.text());
    }
    let mut page = sections.page;
    for definition in source.definitions() {
        let (noun, at, name) = (definition.noun, definition.at, definition.name.as_str());
        match noun {
            Noun::Label => {
                page.add(noun, at, slug::docutils(name), Certainty::Certain);
                page.add(noun, at, name, Certainty::Likely);
            }
            Noun::Id => page.add(noun, at, name, Certainty::Likely),
            Noun::Entry => page.add(noun, at, name, Certainty::Certain),
            Noun::ModuleEntry => {
                page.add(noun, at, format!("module-{name}"), Certainty::Certain);
                page.add(noun, at, name, Certainty::Likely);
            }
            Noun::GlossaryTerm => page.add(noun, at, format!("term-{}", name.replace(' ', "-")), Certainty::Certain),
            _ => {}
        }
    }
    doubt_titles_named_like_labels(source, &mut page);
    page
}

/// A label takes its id before a later title does. That title then has the id only if the label is its own.
fn doubt_titles_named_like_labels(source: &SourceFile<'_>, page: &mut PageIds) {
    /// A blank line and an overline may stand between a label and its title.
    const MAX_DISTANCE: u32 = 3;
    let labels = page.ids.iter().filter(|id| id.noun == Noun::Label);
    let labels: HashMap<_, _> = labels.map(|id| (id.name.clone(), source.line_of(id.at))).collect();
    for title in page.ids.iter_mut().filter(|id| id.noun == Noun::Heading) {
        if labels.get(&title.name).is_some_and(|label| label + MAX_DISTANCE < source.line_of(title.at)) {
            title.certainty = title.certainty.max(Certainty::Likely);
        }
    }
}

/// The names by which a Markdown link reaches the headings of a MyST page. MyST makes them down to the level `depth`.
pub(super) fn in_markdown_links(source: &SourceFile<'_>, depth: Option<usize>) -> PageIds {
    let mut page = PageIds::default();
    let mut numbering = Numbering::default();
    let outline = Outline::markdown(source.text(), MarkdownFlavour::CommonMark);
    let has_name = |heading: &&Heading| !heading.is_html && depth.is_none_or(|depth| heading.level <= depth);
    for heading in outline.headings.iter().filter(has_name) {
        let (title, has_role) = myst_title(heading, |_, _| String::new());
        let is_clear = depth.is_some() && !has_role && !heading.has_template();
        let certainty = if is_clear { Certainty::Certain } else { Certainty::Likely };
        let slug = slug::myst(&title);
        if !slug.is_empty() {
            page.add_heading(heading, numbering.with_hyphen(slug), certainty);
        }
    }
    page.ids.extend(in_site(source).ids.into_iter().filter(|id| id.noun != Noun::Heading));
    page
}

#[derive(Default)]
struct Sections {
    page: PageIds,
    taken: HashSet<String>,
}

impl Sections {
    fn add_rst(&mut self, text: &str) {
        for title in rst::titles(text) {
            let mut is_clear = !title.is_nested;
            let shown = title.text_with(|role, body| {
                is_clear &= is_known(role);
                role_text(role, body)
            });
            self.add(title.at, &shown, is_clear);
            if !is_clear {
                self.page.add_unclear(&title.text_with_gaps().unwrap_or(shown));
            }
        }
        self.page.ids.extend(PageIds::from_html(&rst::raw_html(text)).ids);
    }

    fn add_markdown(&mut self, outline: &Outline) {
        for heading in outline.headings.iter().filter(|heading| !heading.is_html) {
            let (title, has_role) = myst_title(heading, role_text);
            let has_text_only = heading.pieces.iter().all(|piece| matches!(piece, Piece::Text(_) | Piece::Code(_)));
            let is_clear = has_text_only && !has_role && !heading.prose().any(|text| text.contains(['{', '$']));
            self.add(heading.at, &title, is_clear);
            // Older Markdown parsers for Sphinx, and newer versions of MyST, may give this id too.
            self.page.add_heading(heading, slug::myst(&title), Certainty::Possible);
            if !is_clear {
                self.page.add_unclear(&format!("*{}*", heading.text_with_gaps()));
            }
        }
        self.page.ids.extend(PageIds::from_html(outline).ids);
    }

    fn add(&mut self, at: usize, title: &str, is_clear: bool) {
        let id = slug::docutils(title);
        if id.is_empty() || !self.taken.insert(id.clone()) {
            // The section gets a serial number such as `id3`, from a counter that footnotes and links use too.
            self.page.add_unclear("id");
            return;
        }
        self.page.add(Noun::Heading, at, id, if is_clear { Certainty::Certain } else { Certainty::Likely });
    }
}

/// The text of a heading, and whether it has a role such as ``{class}`Kiln` ``.
fn myst_title(heading: &Heading, role_text: fn(&str, &str) -> String) -> (String, bool) {
    let (mut title, mut has_role) = (String::new(), false);
    for piece in &heading.pieces {
        match piece {
            Piece::Text(text) => title.push_str(text),
            Piece::Code(body) => match title.strip_suffix('}').and_then(|before| before.rsplit_once('{')) {
                Some((before, role)) => (title, has_role) = (format!("{before}{}", role_text(role, body)), true),
                None => title.push_str(body),
            },
            _ => {}
        }
    }
    (title, has_role)
}

/// What a role shows when the id is made, which is before any reference is resolved.
fn role_text(role: &str, body: &str) -> String {
    if ["pep", "rfc"].contains(&role) {
        return own_title(body).map_or_else(|| format!("{role} {body}"), str::to_owned);
    }
    let last_part = || body.strip_prefix('~')?.rsplit('.').next();
    own_title(body).or_else(last_part).unwrap_or(body).to_owned()
}

/// Any other role may be an extension's, which can show any text.
fn is_known(role: &str) -> bool {
    let known = regex!(
        r"(?x) ^(?:py:|c:|std:)? (?: mod | class | func | meth | attr | data | exc | obj | const | type | macro | member
        | ref | doc | term | option | envvar | keyword | pep | rfc | code | literal | file | program | command | kbd
        | strong | emphasis | dfn )$"
    );
    known.is_match(role)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain(page: PageIds) -> Vec<String> {
        page.ids.into_iter().filter(|id| id.certainty == Certainty::Certain).map(|id| id.name).collect()
    }

    #[test]
    fn a_role_gives_its_text_and_a_repeat_gets_a_number_that_is_not_known() {
        let text = ":class:`~kiln.Door` use\n=======\n\n:issue:`7` fix\n-------\n\nDoor use\n--------\n";
        let page = in_site(&SourceFile::whole("a.rst", text.into()));
        assert!(page.unclear.iter().any(|title| title.may_give("id")));
        assert_eq!(certain(page), ["door-use"]);
    }

    #[test]
    fn a_markdown_link_names_a_heading_otherwise_than_the_site_does() {
        let source = SourceFile::whole("a.md", "# 2. What's new\n### Deep".into());
        assert_eq!(certain(in_site(&source)), ["what-s-new", "deep"]);
        assert_eq!(certain(in_markdown_links(&source, Some(2))), ["2-whats-new"]);
    }
}
