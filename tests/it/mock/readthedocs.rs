//! Read the Docs: its builds, its two APIs, and the statuses that it posts.

use serde_json::{Value, json};

use super::{PULL, Seen, State};

pub(crate) const SLUG: &str = "widgets";

#[derive(Default)]
pub(crate) struct ReadTheDocs {
    pub(crate) url: String,
    /// A build's id is its position.
    pub(crate) builds: Vec<Build>,
    /// Each with its commit, oldest first.
    pub(crate) statuses: Vec<(String, Value)>,
}

pub(crate) struct Build {
    slug: &'static str,
    pub(crate) version: String,
    commit: String,
    pub(crate) state: &'static str,
    /// Where its pages are served.
    pub(crate) docs_url: Option<String>,
    /// The command, its output and its exit status.
    pub(crate) commands: Vec<(&'static str, String, i32)>,
}

impl State {
    pub(crate) fn start_build(&mut self, slug: &'static str, commit: &str) -> usize {
        let version = if self.repository.is_on_main(commit) { "latest".to_owned() } else { PULL.to_string() };
        let service = &mut self.readthedocs;
        service.builds.push(Build {
            slug,
            version,
            commit: commit.to_owned(),
            state: "triggered",
            docs_url: None,
            commands: Vec::new(),
        });
        service.post(service.builds.len() - 1, "pending", "is in progress!");
        service.builds.len() - 1
    }

    pub(crate) fn finish_build(&mut self, id: usize) {
        let build = &mut self.readthedocs.builds[id];
        let checkout =
            format!("/home/docs/checkouts/readthedocs.org/user_builds/{}/checkouts/{}", build.slug, build.version);
        let log = self.repository.sphinx_log(&build.commit, &checkout);
        let succeeded = log.contains("build succeeded");
        let command = "python -m sphinx -T -b html -d _build/doctrees -D language=en . $READTHEDOCS_OUTPUT/html";
        (build.state, build.commands) = ("finished", vec![(command, log, if succeeded { 0 } else { 2 })]);
        let (state, description) = if succeeded { ("success", "succeeded!") } else { ("failure", "failed!") };
        self.readthedocs.post(id, state, description);
    }

    /// With the status of before June 2026, which does not tell a skip from a success.
    pub(crate) fn skip_build(&mut self, slug: &'static str, commit: &str) {
        let id = self.start_build(slug, commit);
        let build = &mut self.readthedocs.builds[id];
        (build.state, build.commands) =
            ("cancelled", vec![("git diff --quiet -- docs && exit 183", String::new(), 183)]);
        self.readthedocs.post(id, "success", "succeeded!");
    }
}

impl ReadTheDocs {
    pub(crate) fn post(&mut self, id: usize, state: &str, description: &str) {
        let Build { slug, version, commit, .. } = &self.builds[id];
        let link = match state {
            "success" => format!("https://{slug}--{version}.org.readthedocs.build/en/{version}/"),
            _ => format!("{}/projects/{slug}/builds/{id}/", self.url),
        };
        let (context, description) =
            (format!("docs/readthedocs.org:{slug}"), format!("Read the Docs build {description}"));
        if *version == PULL.to_string() {
            let status = json!({ "context": context, "state": state, "description": description, "target_url": link });
            self.statuses.push((commit.clone(), status));
        }
    }

    pub(super) fn serve(&self, seen: &Seen) -> Option<Value> {
        let list = |slug: &str, version: Option<&str>, render: fn(&Build, usize) -> Value| {
            let is_wanted = |build: &Build| {
                let has_commit = seen.query("commit").is_none_or(|commit| build.known_commit() == Some(&commit));
                build.slug == slug && has_commit && version.is_none_or(|version| version == build.version)
            };
            let builds = self.builds.iter().enumerate().rev().filter(|(_, build)| is_wanted(build));
            json!({ "results": builds.map(|(id, build)| render(build, id)).collect::<Vec<_>>() })
        };
        Some(match seen.path().trim_matches('/').split('/').collect::<Vec<_>>().as_slice() {
            ["api", "v2", "build"] => list(&seen.query("project__slug")?, None, Build::in_v2),
            ["api", "v2", "build", id] => self.builds.get(id.parse::<usize>().ok()?)?.in_v2(id.parse().ok()?),
            ["api", "v3", "projects", slug, "builds"] => list(slug, None, Build::in_v3),
            ["api", "v3", "projects", slug, "versions", version, "builds"] => list(slug, Some(version), Build::in_v3),
            ["api", "v3", "projects", _, "versions"] => {
                json!({ "results": [{ "slug": "latest", "verbose_name": "latest", "identifier": "main" }] })
            }
            _ => return None,
        })
    }
}

impl Build {
    fn known_commit(&self) -> Option<&String> {
        (self.state != "triggered" || self.version == PULL.to_string()).then_some(&self.commit)
    }

    fn in_v2(&self, id: usize) -> Value {
        let command = |(text, output, exit): &_| json!({ "command": text, "output": output, "exit_code": exit });
        json!({
            "id": id, "commands": self.commands.iter().map(command).collect::<Vec<_>>(),
            "version": 4711, "version_slug": self.version, "commit": self.known_commit(), "state": self.state,
            "docs_url": self.docs_url, "success": self.commands.iter().all(|(.., status)| *status == 0),
        })
    }

    fn in_v3(&self, id: usize) -> Value {
        json!({ "id": id, "version": self.version, "commit": self.known_commit(), "state": { "code": self.state } })
    }
}
