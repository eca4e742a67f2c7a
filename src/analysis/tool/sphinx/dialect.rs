//! What `conf.py` says about Markdown, and about the references to API objects that Sphinx reports only under `-n`.

use std::collections::{HashMap, HashSet};

use regex::RegexSet;

use super::addresses::ADDRESSING;
use super::checks::NITPICKY;
use super::members;
use super::settings::{FILE_NAME, SphinxSettings};
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Warning;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex, words};
use crate::analysis::tool::dialect::{MarkupDialect, ObjectLinks};

/// This limit bounds the work. No real repository has so many projects.
const MAX_PROJECTS: usize = 50;

pub(super) fn read(files: &dyn Files, runs: &[&Run]) -> Vec<MarkupDialect> {
    let mut dialects = Vec::new();
    for configuration in files.ending_with(FILE_NAME).into_iter().take(MAX_PROJECTS) {
        let Some(project) = (ADDRESSING.read)(configuration, files, runs) else { continue };
        let code = regex!(r"(?m)^[ \t]*#.*").replace_all(files.text(configuration).unwrap_or_default(), "");
        let settings = SphinxSettings::read(configuration, files);
        let pages: Vec<_> = project.pages.into_iter().map(|page| page.source).collect();
        dialects.push(MarkupDialect {
            reads_rst_in_markdown: regex!("m2r|recommonmark|mdinclude").is_match(&code),
            has_default_role: code.contains("default_role") || settings.takes_settings_from_elsewhere(),
            objects: Some(object_links(configuration, &settings, &code, &pages, files, runs)),
            pages,
            ..MarkupDialect::default()
        });
    }
    dialects
}

/// Whether the log reports every reference to a missing API object.
fn reports_objects(code: &str, runs: &[&Run]) -> bool {
    runs.iter().any(|run| !run.only_reads && (switches_nitpicky_on(code) || is_nitpicky(run)))
}

pub(super) fn is_nitpicky(run: &Run) -> bool {
    // An extension may report the misses of its own roles in any case.
    let needs_nitpicky = |warning: &Warning| {
        warning.check == Some(&NITPICKY) && regex!(r"\b(?:py|c|cpp|js):[a-z]").is_match(&warning.message)
    };
    run.command.text.as_deref().is_some_and(switches_nitpicky_on) || run.warnings.iter().any(needs_nitpicky)
}

fn switches_nitpicky_on(text: &str) -> bool {
    text.lines().rev().find_map(NITPICKY.switch) == Some(true)
}

/// `code` is searched for the names of extensions and options, since a mention anywhere is reason enough to be careful.
fn object_links(
    configuration: &str,
    settings: &SphinxSettings,
    code: &str,
    pages: &[String],
    files: &dyn Files,
    runs: &[&Run],
) -> ObjectLinks {
    let mut texts = pages.iter().filter_map(|page| files.text(page));
    ObjectLinks {
        are_reported: reports_objects(code, runs),
        default_members: members::shown_by_default(files),
        generated_packages: generated_packages(code, files),
        documents_c: regex!("breathe|exhale|hawkmoth|c_autodoc|rocm_docs").is_match(code),
        has_other_default_language: matches!(settings.get("primary_domain").text(), Some("c" | "cpp" | "js")),
        shows_inherited_members: code.contains("inherited") || texts.any(|text| text.contains("inherited-members")),
        shows_news_fragments: code.contains("towncrier"),
        is_default_role: matches!(
            settings.get("default_role").text(),
            Some("obj" | "py:obj" | "autolink" | "py:autolink")
        ),
        resolves_more_names: regex!("missing.reference|resolver|type_aliases|qualname_overrides|module::")
            .is_match(code)
            || settings.takes_settings_from_elsewhere(),
        directives_by_role: directives_by_role(paths::folder(configuration), files),
        excused: excused(code),
    }
}

/// Sphinx's own types, and those that `conf.py` or an extension beside it adds.
fn directives_by_role(folder: &str, files: &dyn Files) -> HashMap<String, String> {
    let added = regex!(
        r#"(?x) add_(?:object|crossref)_type\( \s* (?:directivename\s*=\s*)? ["'](?<directive>[\w-]+)["'] ,
        \s* (?:rolename\s*=\s*)? ["'](?<role>[\w-]+)["']"#
    );
    let scripts = files.paths().iter().filter(|path| path.ends_with(".py") && paths::is_below(path, folder));
    let scripts = scripts.filter_map(|path| files.text(path));
    let own =
        scripts.flat_map(|text| added.captures_iter(text)).map(|it| (group(&it, "role"), group(&it, "directive")));
    let all = [("envvar", "envvar"), ("confval", "confval")].into_iter().chain(own);
    all.map(|(role, directive)| (role.to_owned(), directive.to_owned())).collect()
}

/// The packages that AutoAPI or apidoc documents as a whole. The setting is often computed, so a top-level package
/// counts if `conf.py` mentions its name or its folder.
fn generated_packages(code: &str, files: &dyn Files) -> Vec<String> {
    let scripts = ["Makefile", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml"].into_iter();
    let scripts = scripts.flat_map(|name| files.ending_with(name)).filter_map(|path| files.text(path));
    let calls: Vec<_> = scripts.filter(|text| text.contains("apidoc")).collect();
    if calls.is_empty() && !regex!("autoapi|apidoc|autodoc2").is_match(code) {
        return Vec::new();
    }
    let named: HashSet<_> = calls.into_iter().chain([code]).flat_map(words).collect();
    let packages = files.ending_with("__init__.py").into_iter().map(paths::folder);
    let tops = packages.filter(|package| !files.has(&paths::join(paths::folder(package), "__init__.py")));
    let is_named = |package: &&str| named.contains(paths::file_name(package)) || named.contains(paths::folder(package));
    tops.filter(is_named).map(|package| paths::file_name(package).to_owned()).collect()
}

/// The targets in `nitpick_ignore` and `nitpick_ignore_regex`. A target that is not a valid pattern is matched
/// literally.
fn excused(code: &str) -> RegexSet {
    let pair = regex!(r#"\(\s*r?["'][^"'\n]+["']\s*,\s*r?["'](?<target>[^"'\n]+)["']\s*,?\s*\)"#);
    let lists = code.split_once("nitpick_ignore").map_or("", |(_, rest)| rest);
    let patterns = pair.captures_iter(lists).map(|found| {
        let target = group(&found, "target");
        let is_pattern = target.contains(['*', '+', '|', '\\']) && regex::Regex::new(target).is_ok();
        format!("^(?:{})$", if is_pattern { target.to_owned() } else { regex::escape(target) })
    });
    RegexSet::new(patterns).unwrap_or_default()
}
