//! The site that Sphinx builds, as `conf.py` shows it.

use super::heading_ids;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::{Run, Scope};
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, Reading, copies, files_below, matcher, page_address, strings,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == "conf.py", read };

struct Sphinx {
    configuration: String,
    folder: String,
    /// The builder is `dirhtml`.
    pages_are_folders: bool,
    uses_rediraffe: bool,
    myst_anchor_depth: Option<usize>,
    /// The file that `rediraffe_redirects` names in place of a dictionary.
    rediraffe_file: Option<String>,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let code = &*regex!(r"(?m)^[ \t]*#.*").replace_all(files.text(configuration)?, "");
    let folder = paths::folder(configuration);
    let listed = |name| setting(code, name).into_iter().flat_map(strings);
    let rediraffe_file = setting(code, "rediraffe_redirects").filter(|value| value.starts_with(['"', '\'']));
    let sphinx = Sphinx {
        configuration: configuration.to_owned(),
        folder: folder.to_owned(),
        pages_are_folders: builds_folders(files, runs),
        myst_anchor_depth: heading_ids::myst_anchor_depth(code),
        uses_rediraffe: code.contains("rediraffe"),
        rediraffe_file: rediraffe_file.and_then(|value| strings(value).next()).map(|name| paths::join(folder, name)),
    };

    let mut suffixes: Vec<_> = listed("source_suffix").filter_map(|suffix| suffix.strip_prefix('.')).collect();
    if suffixes.is_empty() {
        suffixes.push("rst");
    }
    suffixes.extend(regex!("myst|recommonmark|m2r").is_match(code).then_some("md"));
    suffixes.extend(regex!("nbsphinx|myst_nb").is_match(code).then_some("ipynb"));
    let not_pages = ["exclude_patterns", "templates_path", "html_static_path", "html_extra_path"];
    let not_pages: Vec<_> = not_pages.into_iter().flat_map(listed).map(|pattern| format!("/{pattern}")).collect();
    let is_excluded = matcher(&not_pages.iter().map(String::as_str).collect::<Vec<_>>());
    let is_page = |name: &str| paths::extension(name).is_some_and(|suffix| suffixes.contains(&suffix));
    let sources = files_below(files, folder).filter(|(_, name)| is_page(name) && !is_excluded(name));
    let pages: Vec<_> =
        sources.map(|(path, name)| Output { source: path.to_owned(), address: sphinx.address_of_file(name) }).collect();
    // Other programs have a `conf.py` too.
    if !pages.iter().any(|page| page.address.is_empty()) && !regex!("(?:master|root)_doc").is_match(code) {
        return None;
    }

    let copied = |name, address| listed(name).flat_map(move |from| copies(files, &paths::join(folder, from), address));
    // The log also names the pages that an extension wrote.
    let read = runs.iter().flat_map(|run| match &run.scope {
        Scope::Fresh { read } => Some(read),
        _ => None,
    });
    let generated = read.flatten().map(String::as_str).chain(["genindex", "py-modindex", "search"]);
    let pictures =
        files_below(files, folder).filter(|(_, name)| regex!(r"\.(?:png|jpe?g|gif|svg|webp)$").is_match(name));
    let other_files =
        pictures.map(|(path, _)| format!("_images/{}", paths::file_name(path))).chain(["objects.inv".into()]);
    // `html_baseurl = "https://…"`, also as the default of `os.environ.get`
    let url =
        regex!(r#"(?mR)^html_baseurl *= *(?:os\.[\w.]+\(\s*\S+,\s*)?["'](?<url>[^"'{%\s]+)["'],?\s*\)? *(?:#|$)"#);
    // `redirects = dict(…)`, `redirects.update(…)`, `redirects[old] = …`, `{old: … for old in …}`
    let computed = regex!(r"redirects(?:\s*=\s*(?:[^\s{'\x22]|\{[^{}]*\sfor\s)|\.update|\[)|def \w*redirect");
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![folder.to_owned()],
        url: url.captures(code).and_then(|found| group(&found, "url").parse().ok()),
        pages,
        assets: copied("html_static_path", "_static").chain(copied("html_extra_path", "")).collect(),
        generated: generated.map(|name| sphinx.address(name)).chain(other_files).collect(),
        partials: Vec::new(),
        own_links: Vec::new(),
        redirects: sphinx.redirects(code, files),
        address_settings: Vec::new(),
        computes_redirects: computed.is_match(code),
        conventions: Box::new(sphinx),
    })
}

/// The literal that a name is set to: `source_suffix = ".txt"`, `exclude_patterns: list[str] = […]`, `redirects = {…}`.
fn setting<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    let assignment = regex!(
        r#"(?m)^[ \t\u{feff}]*(?<name>\w+)(?::[^=\n]+)? *= *(?<value>"[^"\n]*"|'[^'\n]*'|\[[^\[\]]*\]|\{(?:[^{}]|\{\w+\})*\})(?<more> *[+%.])?"#
    );
    let found = assignment.captures_iter(code).find(|found| group(found, "name") == name)?;
    Some(group(&found, "value")).filter(|value| found.name("more").is_none() || value.starts_with('['))
}

fn builds_folders(files: &dyn Files, runs: &[&Run]) -> bool {
    let hosted = || {
        let mut settings = [".readthedocs.yaml", ".readthedocs.yml"].into_iter().filter_map(|path| files.text(path));
        settings.any(|text| text.contains("dirhtml"))
    };
    runs.iter().find(|run| run.builder.as_deref() == Some("html")).map_or_else(hosted, |run| run.writes_folders)
}

impl Sphinx {
    fn address(&self, document: &str) -> String {
        page_address(document, self.pages_are_folders)
    }

    fn address_of_file(&self, name: &str) -> String {
        let has_suffix = paths::extension(name).is_some_and(|suffix| ["rst", "md", "txt", "ipynb"].contains(&suffix));
        self.address(if has_suffix { paths::without_extension(name) } else { name })
    }

    fn redirects(&self, code: &str, files: &dyn Files) -> Vec<Forward> {
        let pairs = |name| {
            let entries = regex!(r#"["']([^"'\n]+)["']\s*:\s*f?["']([^"'\n]*)["']"#);
            entries.captures_iter(setting(code, name).unwrap_or_default()).map(|found| found.extract::<2>().1)
        };
        // `old.rst new.rst`, with or without quotes.
        let lines = regex!(r#"(?m)^[ \t]*["']?([^\s"'\#]+)["']?[ \t]+["']?([^\s"']+)"#);
        let file = self.rediraffe_file.as_deref().and_then(|path| files.text(path)).unwrap_or_default();
        let by_file = pairs("rediraffe_redirects").chain(lines.captures_iter(file).map(|found| found.extract::<2>().1));
        let by_file =
            by_file.map(|[old, new]| Forward { from: self.address_of_file(old), to: Some(self.address_of_file(new)) });
        // sphinx-reredirects leads from a document to a URL, which starts at the old page.
        let by_document = pairs("redirects").map(|[old, new]| match old.split_once('*') {
            Some((front, _)) => Forward { from: format!("{front}*"), to: None },
            None => {
                let from = self.address(old);
                let is_relative = !new.contains([':', '#', '$', '{']) && !new.starts_with('/');
                Forward { to: is_relative.then(|| paths::join(paths::folder(&from), new)), from }
            }
        });
        by_file.chain(by_document).collect()
    }
}

impl Conventions for Sphinx {
    fn read(&self, _: &str, syntax: Syntax, _: &str, _: &dyn Files) -> Reading {
        if matches!(syntax, Syntax::Rst | Syntax::Html) { Reading::AsWritten } else { Reading::Unknown }
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        !matches!(syntax, Syntax::Rst | Syntax::Html)
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::in_site(page)
    }

    fn ids_in_source_links(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::in_markdown_links(page, self.myst_anchor_depth)
    }

    fn link_to_label(&self, text: &str, label: &str) -> Option<String> {
        Some(if text.is_empty() { format!(":ref:`{label}`") } else { format!(":ref:`{text} <{label}>`") })
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let [old_name, new_name] = [old, new].map(|page| paths::relative_to(&self.folder, &page.source));
        let configuration = quote(&self.configuration);
        if let Some(file) = &self.rediraffe_file {
            return Redirect { place: quote(file), entry: format!("{old_name:?} {new_name:?}") };
        }
        if self.uses_rediraffe {
            let place = format!("`rediraffe_redirects` in {configuration}");
            return Redirect { place, entry: format!("{old_name:?}: {new_name:?},") };
        }
        let url = paths::relative_to(paths::folder(&old.address), &new.address);
        let url = if url.is_empty() { "./" } else { &url };
        Redirect {
            place: format!("`redirects` in {configuration}, which the extension `sphinx_reredirects` reads"),
            entry: format!("{:?}: {url:?},", paths::without_extension(&old_name)),
        }
    }
}
