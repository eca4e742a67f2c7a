//! Finds the files whose rules count for a site. A repository may hold other sites and apps, each with its own rules.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::host::Host;
use super::{apache, firebase, netlify, next, vercel};
use crate::analysis::model::address::{SiteUrl, stem};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};

const NEXT_FILES: &[&str] = &["next.config.js", "next.config.mjs", "next.config.ts", "next.config.mts"];
/// More files of one name than a real repository has for one site.
const MAX_FILES: usize = 50;
const NOT_PUBLISHED: &str = "the build does not seem to copy that file into the site";

/// What is known of a site's place in the repository and on its server.
pub(crate) struct Deployment<'a> {
    pub(crate) url: Option<&'a SiteUrl>,
    /// The path of the site's root on its server, with a slash at either end.
    pub(crate) root: &'a str,
    /// The files for which [`is_published_rule_file`] holds.
    pub(crate) rule_files: Vec<RuleFile<'a>>,
    /// Whether the site's sources are in a folder of the repository, or below it.
    pub(crate) has_sources_in: &'a dyn Fn(&str) -> bool,
    /// Whether the site may be the work of a web framework, whose configuration then has rules too.
    pub(crate) may_be_app: bool,
}

/// A file of rules that is published with the site.
pub(crate) struct RuleFile<'a> {
    /// From the site's root.
    pub(crate) address: &'a str,
    /// What messages call the file.
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
}

pub(super) struct OtherList {
    pub(super) path: String,
    /// The stem of each word that may be an address.
    pub(super) addresses: HashSet<String>,
}

/// Whether a host reads the file that has this path within a site.
pub(crate) fn is_published_rule_file(address: &str) -> bool {
    address == "_redirects" || paths::file_name(address) == ".htaccess"
}

/// Whether a file's name says that it holds redirects, in any form.
pub(crate) fn lists_redirects(path: &str) -> bool {
    let name = paths::file_name(path);
    ["netlify.toml", "vercel.json", "firebase.json", "_redirects", ".htaccess"].contains(&name)
        || NEXT_FILES.contains(&name)
        || is_other_list(name)
}

fn is_other_list(name: &str) -> bool {
    let names = regex!(
        r"(?i-u)redirects?\.(?:txt|csv|jsonl?|ya?ml|toml|[cm]?js|ts|conf|map)$|^(?:staticwebapp\.config\.json|vercel\.ts|nginx\.conf|Caddyfile)$"
    );
    names.is_match(name)
}

pub(super) fn other_lists(files: &dyn Files) -> Vec<OtherList> {
    let lists = files.paths().iter().filter(|path| is_other_list(paths::file_name(path))).take(MAX_FILES);
    let read = |path: &&str| {
        let lines = files.text(path)?.lines().filter(|line| !regex!(r"^\s*(?:#|//)").is_match(line));
        let words = lines.flat_map(|line| regex!(r"[\w./%-]*\w/?").find_iter(line));
        let addresses = words.map(|word| stem(word.as_str()).to_owned()).collect();
        Some(OtherList { path: (*path).to_owned(), addresses })
    };
    lists.filter_map(read).collect()
}

pub(super) fn hosts(site: &Deployment<'_>, files: &dyn Files) -> Vec<Host> {
    // These services read none of the files.
    let domain = site.url.and_then(|url| url.url().host_str()).unwrap_or_default();
    if [".github.io", ".readthedocs.io"].iter().any(|service| domain.ends_with(service)) {
        return Vec::new();
    }
    let finder = RuleFinder { site, files };
    let mut hosts = Vec::new();
    hosts.extend(finder.netlify());
    hosts.extend(finder.vercel());
    hosts.extend(finder.firebase());
    hosts.extend(finder.next());
    hosts.extend(finder.apache());
    hosts.extend(finder.unpublished());
    hosts
}

struct RuleFinder<'a> {
    site: &'a Deployment<'a>,
    files: &'a dyn Files,
}

impl<'a> RuleFinder<'a> {
    /// The files of these names in the site's own folder or above it, the nearest first.
    fn beside(&self, names: &[&str]) -> impl Iterator<Item = (&'a str, Value)> {
        let named = names.iter().flat_map(|name| self.files.ending_with(name)).take(MAX_FILES);
        let mut found: Vec<_> = named.filter(|path| (self.site.has_sources_in)(paths::folder(path))).collect();
        found.sort_by_key(|path| Reverse(path.matches('/').count()));
        found.into_iter().map(|path| (path, settings::read(self.files, path)))
    }

    /// Whether the folder that a file publishes is this site's. `None` if no files of the repository tell.
    fn publishes_site(&self, file: &str, output: &str) -> Option<bool> {
        let output = paths::join(paths::folder(file), output);
        let project = project_of(&output);
        if (self.site.has_sources_in)(project) {
            return Some(true);
        }
        let prefix = format!("{project}/");
        self.files.paths().iter().any(|path| path.starts_with(&prefix)).then_some(false)
    }

    fn netlify(&self) -> Option<Host> {
        let published = self.site.rule_files.iter().find(|file| file.address == "_redirects");
        let configured = self.beside(&["netlify.toml"]).find(|(path, settings)| {
            let folders = ["base", "publish"].map(|key| settings.get("build").get(key).text().unwrap_or_default());
            // `publish` starts from `base`, though older files repeat that.
            let output = if folders[1].starts_with(folders[0]) { folders[1].to_owned() } else { folders.join("/") };
            self.publishes_site(path, &output) != Some(false)
        });
        if published.is_none() && configured.is_none() {
            return None;
        }
        let mut host = netlify::host();
        if let Some(file) = published {
            netlify::add_lines(&mut host, file.name, file.text, self.site.url);
        }
        if let Some((path, settings)) = configured {
            netlify::add_tables(&mut host, path, &settings, self.site.url);
        }
        Some(host)
    }

    fn vercel(&self) -> Option<Host> {
        let (path, settings) = self.beside(&["vercel.json"]).find(|(path, settings)| {
            self.publishes_site(path, settings.get("outputDirectory").text().unwrap_or_default()) != Some(false)
        })?;
        Some(vercel::host(path, &settings))
    }

    fn firebase(&self) -> Option<Host> {
        self.beside(&["firebase.json"]).find_map(|(path, settings)| {
            let targets = settings.get("hosting").one_or_many();
            let publishes_site = |target: &Value| {
                let output = target.get("public").text().or(target.get("source").text());
                self.publishes_site(path, output.unwrap_or_default())
            };
            let certain = targets.iter().find(|target| publishes_site(target) == Some(true));
            let target = certain.or_else(|| targets.iter().find(|target| publishes_site(target).is_none()))?;
            Some(firebase::host(path, target))
        })
    }

    fn next(&self) -> Option<Host> {
        if !self.site.may_be_app {
            return None;
        }
        let (path, export) = self.beside(NEXT_FILES).next()?;
        next::host(path, &export)
    }

    fn apache(&self) -> Option<Host> {
        let mut files: Vec<_> =
            self.site.rule_files.iter().filter(|file| file.address.ends_with(".htaccess")).collect();
        if files.is_empty() {
            return None;
        }
        // A folder's own file is asked before those above it.
        files.sort_by_key(|file| Reverse(file.address.len()));
        let mut host = apache::host();
        for file in files {
            let folder = format!("{}{}", self.site.root, file.address.trim_end_matches(".htaccess"));
            apache::add_file(&mut host, file.name, file.text, &folder);
        }
        Some(host)
    }

    /// A file beside the sources that is not in the site, but that a later step of the deployment may copy there.
    fn unpublished(&self) -> Vec<Host> {
        let mut hosts = Vec::new();
        for name in ["_redirects", ".htaccess"] {
            if self.site.rule_files.iter().any(|file| paths::file_name(file.address) == name) {
                continue;
            }
            for path in self.files.ending_with(name).into_iter().take(MAX_FILES) {
                if !(self.site.has_sources_in)(project_of(paths::folder(path))) {
                    continue;
                }
                let text = self.files.text(path).unwrap_or_default();
                let mut host = if name == "_redirects" { netlify::host() } else { apache::host() };
                match name {
                    "_redirects" => netlify::add_lines(&mut host, path, text, self.site.url),
                    _ => apache::add_file(&mut host, path, text, self.site.root),
                }
                hosts.push(if self.is_copied(path) { host } else { host.doubted(NOT_PUBLISHED) });
            }
        }
        hosts
    }

    /// Whether a command of the build copies the file: `docusaurus build && cp _redirects build`.
    fn is_copied(&self, path: &str) -> bool {
        let names = ["netlify.toml", "package.json", "Makefile"];
        let scripts =
            [paths::folder(path), ""].into_iter().flat_map(|folder| names.map(|name| paths::join(folder, name)));
        let copy = regex!(r"(?m)^[^#\n]*\b(?:cp|mv|rsync)(?: +-\w+)* +(?<source>\S+) +\S");
        let mut commands =
            scripts.filter_map(|script| self.files.text(&script)).flat_map(|text| copy.captures_iter(text));
        commands.any(|found| paths::file_name(&found["source"]) == paths::file_name(path))
    }
}

/// A folder without the parts that name a build's output or its static files: `web` for `web/build/html`.
fn project_of(folder: &str) -> &str {
    let output =
        regex!(r"(?:^|/)(?:_?(?:build|site|static|extra)|dist|out|output|public|book|target|www|\.\w+)(?:/|$)");
    output.find(folder).and_then(|found| folder.get(..found.start())).unwrap_or(folder)
}
