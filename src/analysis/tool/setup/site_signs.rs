//! The files that show a site, in a repository whose generator xref-guard does not know.

use super::node::is_named_for_docs_build;
use super::project::{ProjectFile, ProjectFiles};
use super::values::{entries, text};
use super::{Role, all, is_about_docs};
use crate::analysis::text::{group, paths, regex};

/// With fewer pages than this, neither the pages nor their front matter are a sign of a site.
const MIN_PAGES_OF_A_SITE: usize = 5;

pub(crate) fn is_page(file: &ProjectFile) -> bool {
    matches!(paths::extension(file.path), Some("md" | "mdx" | "markdown" | "rst"))
}

pub(crate) fn has_many_pages(project: &ProjectFiles) -> bool {
    let is_in_folder = |file: &ProjectFile| file.depth() > 0 && !file.path.starts_with('.');
    project.files().filter(is_page).filter(is_in_folder).count() >= MIN_PAGES_OF_A_SITE
}

/// The Node package that builds a site, and the names of the scripts that may do that. `sign` is a file that shows a site.
pub(crate) fn site_package<'a>(
    project: &ProjectFiles<'a>,
    sign: Option<ProjectFile>,
) -> Option<(ProjectFile<'a>, Vec<String>)> {
    let holds_sign = |package: ProjectFile| {
        sign.is_some_and(|sign| package.depth() == 0 || paths::is_below(sign.path, package.folder()))
    };
    let scripts = |package: ProjectFile| -> Vec<String> {
        let holds_pages = |folder: &str| {
            let folder = paths::join(package.folder(), folder) + "/";
            // A new application has a README in each of its folders.
            project.files().any(|file| is_page(&file) && file.name() != "README.md" && file.path.starts_with(&folder))
        };
        let page_folders =
            ["content", "pages", "posts", "app", "src/content", "src/pages", "src/app", "src/routes", "source"];
        let is_site = holds_sign(package)
            || is_about_docs(paths::file_name(package.folder()))
            || package.folder() == "www"
            || package.depth() > 0 && package.text.contains("gh-pages -")
            || page_folders.into_iter().any(holds_pages);
        let may_build = |name: &str, command: &str| {
            let is_named_so = || name == "build" || is_named_for_docs_build(name);
            name == "docs:build" || is_site && (is_named_so() || runs_other_generator(command))
        };
        let data = package.data();
        let building = entries(&data["scripts"]).filter(|(name, command)| may_build(name, &text(command)));
        building.map(|(name, _)| name.clone()).collect()
    };
    let packages = project.files().filter(|file| file.name() == "package.json" && file.depth() <= 2);
    let with_scripts = packages.map(|package| (package, scripts(package))).filter(|(_, names)| !names.is_empty());
    with_scripts.min_by_key(|(package, _)| {
        let is_around_sign = package.depth() > 0 && holds_sign(*package);
        (!is_around_sign, !is_about_docs(package.folder()), package.depth())
    })
}

/// Whether a command builds a site with a Node program for which xref-guard has no rules of its own.
pub(crate) fn runs_other_generator(commands: &str) -> bool {
    regex!(
        r"(?x) \b (?: vuepress(?:-vite|-webpack)? | gatsby | next | nuxt | nuxi | hexo | rspress | dumi | docz | gridsome | vocs
        | retype | honkit | gitbook | docus ) \ (?: build | generate | g ) \b"
    )
    .is_match(commands)
}

/// A file that shows that the repository's pages are meant for a site generator.
pub(crate) fn generator_sign<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    let in_settings = build_file(project).or_else(|| unread_deployment(project)).or_else(|| build_script(project));
    let in_pages = || page_for_a_generator(project).or_else(|| page_that_github_cannot_show(project));
    in_settings.or_else(|| template(project)).or_else(in_pages)
}

/// Whether anything shows that a generator publishes pages of the repository.
pub(crate) fn shows_generator(project: &ProjectFiles) -> bool {
    generator_sign(project).is_some() || site_package(project, None).is_some()
}

/// A shell script that runs a known generator. Another program may write that generator's configuration.
fn build_script<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    let mut scripts = project.files().filter(|file| file.path.ends_with(".sh") && is_about_docs(file.path));
    scripts.find(|script| {
        let commands = script.code();
        all().any(|setup| setup.role != Role::Api && setup.is_run_by(&commands))
    })
}

/// An HTML template at the top or in the docs folder, in a repository that has a folder of pages beside it.
fn template<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    let template = regex!(
        r"^(?<root>[\w-]+/)?_?(layouts?|templates|themes?|includes)/.*\.(html?|tmpl|njk|liquid|hbs|erb|ejs|j2|vto)$"
    );
    project.files().find(|file| {
        let Some(root) = template.captures(file.path).map(|found| group(&found, "root")) else { return false };
        let has_pages =
            ["content", "posts", "_posts", "pages"].iter().any(|name| project.has(&paths::join(root, name)));
        has_pages || is_about_docs(root)
    })
}

/// The settings of a service that builds and publishes a site in a way that could not be copied.
fn unread_deployment<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    project.files().find(|file| match file.name() {
        // GitHub Pages then serves files as they are, so something else must write the front page.
        ".nojekyll" => !project.has(&paths::join(file.folder(), "index.html")),
        "netlify.toml" => file.data()["build"].get("command").is_some(),
        ".travis.yml" | ".gitlab-ci.yml" => regex!(r"(?m)^pages:|provider:\s*pages").is_match(file.text),
        // Another repository's workflow builds what this one publishes.
        _ => file.is_workflow() && file.text.contains("actions/deploy-pages") && !file.text.contains("upload-pages"),
    })
}

/// A file that only docs with a build have: a manifest in the docs folder, or the settings of a generator or a host.
fn build_file<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    let manifest =
        regex!(r"^(Makefile|Gemfile|requirements\.txt|(Project|pyproject)\.toml|(make|build|conf|config)\.\w+)$");
    let settings = regex!(r"^(_\w+\.ya?ml|\w*conf\.py|docfx\.json|\.?readthedocs\.ya?ml)$");
    // GitHub Pages needs no more than such a file to dress up plain Markdown, whose links work as they do on GitHub.
    let only_picks_theme = |file: &ProjectFile| {
        let is_for_looks =
            |key: &String| regex!("theme$|^(title|description|logo|show_downloads|google_analytics)$").is_match(key);
        file.name() == "_config.yml" && entries(&file.data()).all(|(key, _)| is_for_looks(key))
    };
    // docs/.weave/config.ts
    let in_own_folder = regex!(r"^(?<docs>[\w-]+)/\.[a-z]+/config\.\w+$");
    project.files().find(|file| {
        if let Some(found) = in_own_folder.captures(file.path) {
            return is_about_docs(group(&found, "docs"));
        }
        // Middleman, ExDoc and DocC
        let has_own_sign = file.path == "config.rb" && project.has("source")
            || file.path == "mix.exs" && file.text.contains(":ex_doc")
            || file.path.contains(".docc/");
        if has_own_sign {
            return true;
        }
        if file.depth() > 1 || only_picks_theme(file) {
            return false;
        }
        let is_in_docs = is_about_docs(file.folder());
        is_in_docs && manifest.is_match(file.name()) && !is_page(file)
            || (is_in_docs || file.depth() == 0) && settings.is_match(file.name())
    })
}

/// A page with a title in its front matter, if most pages have one.
fn page_for_a_generator<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    let pages: Vec<_> = project.files().filter(|file| is_page(file) && !file.path.starts_with('.')).collect();
    let has_title = |page: &&ProjectFile| {
        regex!(r"(?i)\A((---|\+\+\+)\r?\n(.+\n)*?|(<!--\s*)?\.\. )?title\s*[:=]").is_match(page.text)
    };
    let titled: Vec<_> = pages.iter().filter(has_title).collect();
    let are_most = titled.len() >= MIN_PAGES_OF_A_SITE && titled.len() * 2 > pages.len();
    if are_most { titled.first().map(|page| **page) } else { None }
}

/// One of several pages that are written in MDX, are named like `a.html.md`, or link to addresses of a site.
fn page_that_github_cannot_show<'a>(project: &ProjectFiles<'a>) -> Option<ProjectFile<'a>> {
    // [a](/guide/setup), [a](./setup.html)
    let address = regex!(r"\]\((?:/[\w-][\w/-]*|[\w./-]+\.html)(?:#[^)]*)?\)");
    let needs_generator =
        |page: &ProjectFile| regex!(r"\.mdx$|\.html\.\w+$").is_match(page.path) || address.is_match(page.text);
    let pages: Vec<_> = project.files().filter(|file| is_page(file) && !file.path.starts_with('.')).collect();
    let for_site: Vec<_> = pages.iter().copied().filter(needs_generator).collect();
    let are_many = for_site.len() >= MIN_PAGES_OF_A_SITE && for_site.len() * 4 > pages.len();
    if are_many { for_site.first().copied() } else { None }
}
