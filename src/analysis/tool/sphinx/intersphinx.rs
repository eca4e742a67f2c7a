//! intersphinx, by which one Sphinx project refers to the names in another's `objects.inv`.

use super::settings::SphinxSettings;
use crate::analysis::language::Noun;
use crate::analysis::language::written::{self, Markup};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::Value;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::inventory::{
    Mapping, NameReference, NameSharing, PublishedName, SharingSettings, TitleLabels,
};

pub(super) static SHARING: NameSharing = NameSharing { settings, references, page_name, names_in, kind_of_entry };

/// A role is sought this many bytes before its target, which leaves room for a long title.
const MAX_ROLE_DISTANCE: usize = 400;

fn settings(configuration: &str, files: &dyn Files) -> SharingSettings {
    let settings = SphinxSettings::read(configuration, files);
    let mapping = settings.get("intersphinx_mapping").usual();
    let computes_mappings = if settings.sets("intersphinx_mapping") {
        mapping.is_incomplete()
    } else {
        settings.may_load_other_extensions()
    };

    let disabled: Vec<_> = settings.list("intersphinx_disabled_reftypes").collect();
    let is_enabled = |domain: &str, role: &str| {
        !disabled.iter().any(|it| ["*", &format!("{domain}:*"), &format!("{domain}:{role}")].contains(it))
    };
    let roles = [(Kind::Label, "std", "label"), (Kind::Term, "std", "term"), (Kind::Object, "py", "*")];
    let enabled = roles.into_iter().filter(|(_, domain, role)| is_enabled(domain, role));
    SharingSettings {
        project_name: settings.get("project").usual().text().map(String::from),
        mappings: mapping.entries().map(|(prefix, value)| mapping_of(prefix, value)).collect(),
        computes_mappings,
        needs_no_prefix: enabled.map(|(kind, ..)| kind).collect(),
        title_labels: title_labels(&settings),
    }
}

/// `"kiln": ("https://kiln.example/en/latest/", None)`
fn mapping_of(prefix: &str, value: &Value) -> Mapping {
    let url = value.usual().items().first().and_then(|url| url.usual().text()?.parse().ok());
    Mapping { prefix: prefix.to_owned(), url }
}

fn title_labels(settings: &SphinxSettings) -> TitleLabels {
    if !settings.lists_extension("sphinx.ext.autosectionlabel") {
        return TitleLabels::None;
    }
    match settings.get("autosectionlabel_prefix_document").flag_or(false) {
        Some(true) => TitleLabels::WithPage,
        _ => TitleLabels::Plain,
    }
}

fn references(source: &SourceFile<'_>) -> Vec<NameReference> {
    let mut references = in_roles(source);
    if Markup::of(source.path) == Some(Markup::Markdown) && source.text().contains("inv:") {
        references.extend(in_myst_links(source));
    }
    references
}

/// ``:ref:`kiln:safety` ``, ``{doc}`Firing <kiln:firing>` ``, ``:external+kiln:py:class:`~kiln.Shelf` ``
fn in_roles(source: &SourceFile<'_>) -> Vec<NameReference> {
    let role = regex!(r"[:{](?:(?<external>external)(?:\+(?<prefix>[\w.-]+))?:)?(?:\w+:)?(?<role>[\w-]+)[:}]$");
    let mut references = Vec::new();
    for mention in source.mentions() {
        let start = source.text().floor_char_boundary(mention.span.start.saturating_sub(MAX_ROLE_DISTANCE));
        let Some((front, _)) = source.slice(start..mention.span.start).rsplit_once('`') else { continue };
        let rest = source.slice(mention.span.end..source.text().len());
        if !rest.trim_start_matches("()").trim_start_matches('>').starts_with('`') {
            continue;
        }
        let last_word = front.rsplit(char::is_whitespace).next().unwrap_or_default();
        let Some(found) = role.captures(last_word) else { continue };
        let kind = match (mention.kind, group(&found, "role")) {
            (Kind::Any, "any") => Kind::Any,
            (Kind::Any, "struct" | "member" | "enum" | "enumerator" | "union" | "macro" | "var") => Kind::Object,
            (kind @ (Kind::Label | Kind::Page | Kind::Term | Kind::Setting | Kind::Object), _) => kind,
            _ => continue,
        };
        references.push(NameReference {
            span: mention.span.clone(),
            kind,
            prefix: found.name("prefix").map(|prefix| prefix.as_str().to_owned()),
            is_external: found.name("external").is_some(),
        });
    }
    references
}

/// `<inv:kiln#safety>`, `[Firing](inv:kiln:std:doc#firing)`
fn in_myst_links(source: &SourceFile<'_>) -> Vec<NameReference> {
    let (_, prose) = written::links_and_prose(source.path, source.text(), Markup::Markdown);
    let link = regex!(r"(?:<|\]\()inv:(?<prefix>[\w.-]*)(?::(?<role>[\w:*]*))?#(?<name>[^\s<>()*]+)[>)]");
    let outside_samples =
        link.captures_iter(source.text()).filter(|found| prose.get(found.get_match().start()) != Some(&b' '));
    let references = outside_samples.filter_map(|found| {
        let role = group(&found, "role");
        let is_whole_role = role.contains(':') && !role.contains('*');
        Some(NameReference {
            span: found.name("name")?.range(),
            kind: if is_whole_role { kind_of_entry(role)? } else { Kind::Any },
            prefix: Some(group(&found, "prefix")).filter(|prefix| !prefix.is_empty()).map(String::from),
            is_external: true,
        })
    });
    references.collect()
}

fn page_name(configuration: &str, path: &str) -> String {
    paths::relative_to(paths::folder(configuration), paths::without_extension(path))
}

fn names_in(settings: &SharingSettings, page: &str, source: &SourceFile<'_>) -> Vec<PublishedName> {
    let names = source.definitions().iter().filter_map(|definition| {
        let (kind, name) = match (definition.kind, definition.noun, settings.title_labels) {
            (kind @ (Kind::Label | Kind::Term | Kind::Setting), ..) => (kind, definition.name.clone()),
            (_, Noun::Heading, TitleLabels::Plain) => (Kind::Label, definition.name.clone()),
            (_, Noun::Heading, TitleLabels::WithPage) => (Kind::Label, format!("{page}:{}", definition.name)),
            _ => return None,
        };
        let line = Some(source.line_of(definition.at));
        Some(PublishedName { kind, name, noun: definition.noun.word(), path: source.path.to_owned(), line })
    });
    names.collect()
}

fn kind_of_entry(role: &str) -> Option<Kind> {
    match role.strip_prefix("std:") {
        Some("label") => Some(Kind::Label),
        Some("doc") => Some(Kind::Page),
        Some("term") => Some(Kind::Term),
        Some("cmdoption" | "envvar" | "confval") => Some(Kind::Setting),
        Some(_) => None,
        None => Some(Kind::Object),
    }
}
