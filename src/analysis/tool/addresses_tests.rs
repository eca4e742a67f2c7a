//! What each generator's configuration says about its site, and how a redirect is added to it.

use super::TOOLS;
use super::addresses::{DocsProject, Output, Reading};
use crate::analysis::language::written::Syntax;
use crate::analysis::testing::TextFiles;

/// The first file is the configuration.
fn project(files: &[(&str, &str)]) -> DocsProject {
    let mut readers = TOOLS.iter().filter_map(|tool| tool.addressing).filter(|it| (it.is_configuration)(files[0].0));
    readers.find_map(|addressing| (addressing.read)(files[0].0, &TextFiles::new(files), &[])).unwrap()
}

fn addresses(configuration: &[(&str, &str)], pages: &[&str]) -> String {
    let files: Vec<_> = configuration.iter().copied().chain(pages.iter().map(|page| (*page, ""))).collect();
    let project = project(&files);
    let address = |source: &&str| project.pages.iter().find(|page| page.source == *source);
    pages.iter().map(|page| address(page).map_or("-", |page| &page.address)).collect::<Vec<_>>().join(" ")
}

fn redirects(files: &[(&str, &str)]) -> Vec<String> {
    let all = project(files).redirects;
    all.iter().map(|forward| format!("{} {}", forward.from, forward.to.as_deref().unwrap_or("?"))).collect()
}

/// The file that gets a redirect between two pages, each a source and an address.
fn with_redirect(files: &[(&str, &str)], pages: [(&str, &str); 2]) -> Option<String> {
    let [old, new] = pages.map(|(source, address)| Output { source: source.into(), address: address.into() });
    let insertion = project(files).conventions.insert_redirect(&old, &new, &TextFiles::new(files))?;
    Some(insertion.applied_to(files.iter().find(|(path, _)| *path == insertion.path).unwrap().1))
}

#[test]
fn mkdocs_settings_are_read_by_their_meaning() {
    let rows = [
        ("site_description: a blog in i18n", "posts/a/ b.de/"),
        ("use_directory_urls: no", "posts/a.html b.de.html"),
        ("plugins: [{blog: {blog_dir: .}}]", "- b.de/"),
        ("plugins:\n  i18n:\n    languages: [{locale: en, default: true}, {locale: de}]", "posts/a/ de/b/"),
        ("exclude_docs: |\n  # drafts\n  posts/\n", "- b.de/"),
    ];
    for (settings, expected) in rows {
        let text = format!("site_name: K\n{settings}");
        assert_eq!(addresses(&[("mkdocs.yml", &text)], &["docs/posts/a.md", "docs/b.de.md"]), expected, "{settings}");
    }
}

#[test]
fn mkdocs_inherits_through_several_files() {
    let files = [
        ("mkdocs.yml", "INHERIT: a/b.yml\nplugins:\n  search: {}"),
        ("a/b.yml", "INHERIT: c.yml\nsite_name: K"),
        ("a/c.yml", "docs_dir: m\nplugins:\n  redirects:\n    redirect_maps: {old.md: new.md#part}"),
    ];
    assert_eq!(addresses(&files, &["m/new.md"]), "new/");
    assert_eq!(redirects(&files), ["old/ new/#part"]);
    assert_eq!(project(&files).address_settings, [("a/c.yml".to_owned(), 1)]);
}

#[test]
fn a_setting_that_only_the_build_knows_makes_a_missing_page_doubtful() {
    let rows = [
        ("mkdocs.yml", "site_name: K\nuse_directory_urls: !ENV [FLAT, true]", "use_directory_urls"),
        ("conf.py", "root_doc = 'a'\nhtml_file_suffix = suffix()", "html_file_suffix"),
        (
            "docusaurus.config.js",
            "export default {presets: [['classic', {docs: {routeBasePath: x}}]]}",
            "routeBasePath",
        ),
        ("antora.yml", "name: kiln\nversion: true", "version"),
    ];
    for (path, text, setting) in rows {
        assert!(project(&[(path, text)]).conventions.doubt_about_missing("a/").unwrap().contains(setting), "{path}");
    }
}

#[test]
fn a_sphinx_redirect_needs_its_extension() {
    let read = |extensions: &str| {
        let text = format!("root_doc = 'a'\nextensions = {extensions}\nredirects = {{'g/old': '../new.html'}}");
        let project = project(&[("conf.py", &text)]);
        (project.redirects.len(), project.conventions.doubt_about_missing("g/old.html").is_some())
    };
    assert_eq!(read("['sphinx_reredirects']"), (1, false));
    assert_eq!(read("['sphinx.ext.todo',  # 'sphinx_reredirects'\n]"), (0, false));
    assert_eq!(read("['acme_bundle']"), (0, true));
}

#[test]
fn docusaurus_routes_follow_each_plugin_and_version() {
    let configuration = "const docs = { routeBasePath: '/', lastVersion: 'current', versions: { 1: { path: 'v1' } } };
        /* routeBasePath: 'no' */
        module.exports = { presets: [['classic', { docs, blog: false }]],
          plugins: [['@docusaurus/plugin-content-docs', { id: 'c', path: 'team', routeBasePath: 'people' }], a && b].filter(Boolean) };";
    let files = [("docusaurus.config.js", configuration), ("versions.json", r#"["2", "1"]"#)];
    let pages =
        ["docs/01-a.md", "versioned_docs/version-2/a.md", "versioned_docs/version-1/a.md", "team/b.md", "blog/c.md"];
    assert_eq!(addresses(&files, &pages), "a/ 2/a/ v1/a/ people/b/ -");
}

#[test]
fn docusaurus_seeks_a_linked_file_in_three_folders() {
    let files = [("w/docusaurus.config.js", "export default { baseUrl: '/k/' }"), ("w/docs/b.md", "")];
    let project = project(&files);
    let read = |url| match project.conventions.read("w/docs/g/a.md", Syntax::Markdown, url, &TextFiles::new(&files)) {
        Reading::Source(address) | Reading::Address(address) => address.page,
        other => format!("{other:?}"),
    };
    let expected = ["w/docs/b.md", "w/docs/b.md", "w/docs/b.md", "w/docs/g/b.md", "docs/b"];
    assert_eq!(["b.md", "/b.md", "@site/docs/b.md", "./b.md", "/k/docs/b"].map(read), expected);
}

#[test]
fn antora_publishes_a_page_below_its_component_version_and_module() {
    let descriptor = ("d/antora.yml", "name: kiln\nversion: '2.0'");
    let pages = ["d/modules/ROOT/pages/a.adoc", "d/modules/care/pages/b.adoc", "d/modules/care/partials/c.adoc"];
    assert_eq!(addresses(&[descriptor], &pages), "kiln/2.0/a.html kiln/2.0/care/b.html -");
    let page = (pages[1], "= B\n:page-aliases: ROOT:old.adoc, \\\n  older\n");
    let expected = ["kiln/2.0/old.html kiln/2.0/care/b.html", "kiln/2.0/care/older.html kiln/2.0/care/b.html"];
    assert_eq!(redirects(&[descriptor, page]), expected);
}

#[test]
fn a_redirect_is_written_in_the_style_of_its_list() {
    let pages = [("docs/a.md", "docs/a.html"), ("docs/g/a.md", "docs/g/a.html")];
    // The new text stands between the two arrows.
    let rows = [
        (
            "mkdocs.yml",
            "site_name: K\nplugins:\n- redirects:\n    redirect_maps:→\n      'a.md': 'g/a.md'←\n      'x.md': 'y.md' # why\n",
        ),
        (
            "zensical.toml",
            "[project]\nsite_name = 'K'\n[project.plugins.redirects.redirect_maps]→\n\"a.md\" = \"g/a.md\"←\n\"x.md\" = \"y.md\"\n",
        ),
        (
            "docs/conf.py",
            "root_doc = 'i'\nextensions = ['myst_parser', 'sphinx_reredirects']\nredirects = {\n  'x': 'y.html',  # why→\n  'a': 'g/a.html',←\n}\n",
        ),
        (
            "docusaurus.config.js",
            "export default { plugins: [['client-redirects', { redirects: [→{ from: '/docs/a', to: '/docs/g/a' }, ←{ to: '/y', from: '/x' }] }]] }",
        ),
    ];
    for (path, marked) in rows {
        let parts: Vec<_> = marked.split(['→', '←']).collect();
        assert_eq!(with_redirect(&[(path, &[parts[0], parts[2]].concat())], pages), Some(parts.concat()), "{path}");
    }
    assert_eq!(with_redirect(&[("mkdocs.yml", "site_name: K")], pages), None);
    assert_eq!(with_redirect(&[("docs/conf.py", "root_doc = 'i'\nredirects = {}")], pages), None);
}

#[test]
fn a_redirect_is_written_for_a_hosted_site() {
    let pages = [("a.md", "a"), ("b.md", "b")];
    let gitbook = [(".gitbook.yaml", "redirects:\n  x: b.md\n"), ("SUMMARY.md", "* [B](b.md)\n"), ("b.md", "")];
    assert_eq!(with_redirect(&gitbook, pages).unwrap(), "redirects:\n  \"a\": \"b.md\"\n  x: b.md\n");

    let front = r#"{"name": "K", "theme": "mint", "navigation": {"pages": ["b"]}, "redirects": ["#;
    let rest = r#"{"source": "/x", "destination": "/b"}]}"#;
    let edited = with_redirect(&[("docs.json", &format!("{front}{rest}")), ("b.md", "")], pages);
    assert_eq!(edited.unwrap(), format!(r#"{front}{{ "source": "/a", "destination": "/b" }}, {rest}"#));
}
