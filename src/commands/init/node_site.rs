//! A site that a Node package builds with a generator for which xref-guard has no rules.

use serde_json::{Value, json};

use super::job::run;
use super::workflow::set_up_node;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::follow::{Follower, is_publishing};
use crate::analysis::tool::setup::node::{
    is_named_for_docs_build, is_plain_script_name, node_preparation, node_script,
};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::site_signs::{runs_other_generator, site_package};

/// The path to upload after [`NodeSite::saving_step`].
pub(super) const SAVED_SITE: &str = "${{ runner.temp }}/docs-site";

pub(super) struct NodeSite<'a> {
    pub(super) package: ProjectFile<'a>,
    /// The command that builds, from the top.
    build: String,
    /// `None` where the build writes the whole site to a folder.
    pub(super) server: Option<Server>,
    /// The site asks GitHub for things such as stars and releases, and needs the job's token to read those.
    reads_token: bool,
}

/// The program that serves a built site. Paths start at the package's folder.
pub(super) struct Server {
    /// It listens on the port in the variable `PORT`.
    command: &'static str,
    /// The folders whose files have addresses of the same names. They show the pages that no link leads to.
    folders: &'static str,
    /// The path below which the site is served, without a last slash.
    base_path: String,
}

impl<'a> NodeSite<'a> {
    /// `sign` is a file that shows a site.
    pub(super) fn find(project: &ProjectFiles<'a>, sign: Option<ProjectFile>) -> Option<Self> {
        let (package, names) = site_package(project, sign)?;
        let plain = names.iter().filter(|name| is_plain_script_name(name));
        let scripts = plain.map(|name| {
            let build = node_script(project, package.folder(), name);
            (name, Follower::new(project).follow(&build, ""), build)
        });
        // Of the scripts that come to the generator, the one with the plainest name most likely prepares the pages too.
        let (_, commands, build) = scripts.min_by_key(|(name, commands, _)| {
            let is_named_for_docs = is_named_for_docs_build(name);
            (is_publishing(commands), !runs_other_generator(commands), !is_named_for_docs, *name != "build", name.len())
        })?;
        let mut own_files = project.files().filter(|file| paths::is_below(file.path, package.folder()));
        let reads_token = own_files.any(|file| !file.path.starts_with('.') && file.text.contains("env.GITHUB_TOKEN"));
        Some(Self { package, build, server: server(project, package, &commands), reads_token })
    }

    pub(super) fn build_steps(&self, project: &ProjectFiles) -> Vec<Value> {
        let mut steps = vec![set_up_node(project, self.package.folder(), None)];
        steps.extend(node_preparation(project, self.package).iter().map(|command| run(command)));
        steps.push(json!({"run": self.build, "env": {"GITHUB_TOKEN": self.token()}}));
        steps
    }

    fn token(&self) -> Option<&'static str> {
        self.reads_token.then_some("${{ github.token }}")
    }

    /// Whether a folder holds the parts of this site's server, as `.next` does, rather than the site's pages.
    pub(super) fn has_server_in(&self, folder: &str) -> bool {
        let inside = paths::relative_to(self.package.folder(), folder);
        self.server.is_some() && inside.starts_with('.') && !inside.starts_with("..")
    }

    /// The step that saves the server's answers as a folder. `None` for a site that needs no server.
    pub(super) fn saving_step(&self) -> Option<Value> {
        let Server { command, folders, base_path } = self.server.as_ref()?;
        Some(json!({
            "name": "Save the site as a folder",
            "shell": "python",
            "working-directory": format!("./{}", self.package.folder()),
            "env": {"SERVER": command, "FOLDERS": folders, "BASE_PATH": base_path, "PORT": 4319, "GITHUB_TOKEN": self.token()},
            "run": include_str!("save_site.py").replace('\r', ""),
        }))
    }
}

/// `commands` are those that the build comes to.
fn server(project: &ProjectFiles, package: ProjectFile, commands: &str) -> Option<Server> {
    let settings = |name: &str| {
        let mut files = project.files().filter(|file| file.folder() == package.folder());
        files.find(|file| paths::without_extension(file.name()) == name).map(ProjectFile::code).unwrap_or_default()
    };
    let (command, folders, settings) = if regex!(r"\bnext build\b").is_match(commands) {
        ("npx next start", "public .next/server/app .next/server/pages", settings("next.config"))
    } else if regex!(r"\b(?:nuxt|nuxi) build\b").is_match(commands) {
        ("npx nuxt preview", ".output/public", settings("nuxt.config"))
    } else if package.text.contains("\"@sveltejs/kit\"") && commands.contains("vite build") {
        ("npx vite preview --port $PORT", "static .svelte-kit/output/prerendered/pages", settings("svelte.config"))
    } else {
        return None;
    };
    let writes_folder = regex!(r#"["']export["']|adapter-static|\b(?:next export|(?:nuxt|nuxi) generate)\b"#);
    if writes_folder.is_match(&settings) || writes_folder.is_match(commands) {
        return None;
    }
    let base = regex!(r#"\b(?:basePath|baseURL|base)\s*:\s*["'](?<path>/[\w./-]*)["']"#).captures(&settings);
    let base_path = base.map_or("", |found| group(&found, "path")).trim_end_matches('/').to_owned();
    Some(Server { command, folders, base_path })
}
