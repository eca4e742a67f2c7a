//! GitHub's API for the repository `acme/widgets`.

use std::hash::{DefaultHasher, Hash, Hasher};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::{OTHER_PULL, PULL, Seen, State};

impl State {
    pub(super) fn serve_github(&mut self, seen: &Seen) -> Option<ResponseTemplate> {
        let route = seen.path().strip_prefix("/repos/acme/widgets/").or(seen.path().strip_prefix('/'))?;
        let sent = serde_json::from_slice(&seen.request.body).unwrap_or_default();
        self.conversation.head.clone_from(&self.repository.head);
        if let Some((status, body)) = self.conversation.answer(seen.request.method.as_str(), route, &sent) {
            return Some(ResponseTemplate::new(status).set_body_json(body));
        }
        match route.split('/').collect::<Vec<_>>().as_slice() {
            ["actions", rest @ ..] => self.serve_actions(rest, seen),
            ["tarball", sha] => Some(self.redirect_to(self.tarball(sha)?)),
            ["contents", path @ ..] => {
                let text = self.repository.find(&seen.query("ref")?)?.files.get(&path.join("/"))?;
                Some(ResponseTemplate::new(200).set_body_string(text))
            }
            route => Some(with_etag(&self.read(route, seen)?, seen)),
        }
    }

    fn read(&self, route: &[&str], seen: &Seen) -> Option<Value> {
        let repository = &self.repository;
        let commit = |sha: &str| json!({ "sha": sha });
        Some(match *route {
            ["pulls"] => self.pulls().collect(),
            ["pulls", number] => self.pulls().find(|pull| pull["number"] == number.parse::<u64>().unwrap())?,
            ["pulls", _, "files"] => json!(
                repository.changed_files(repository.merge_base(&repository.main, &repository.head), &repository.head)
            ),
            ["commits", _, "pulls"] if self.is_from_fork => json!([]),
            ["commits", _, "pulls"] => self.pulls().collect(),
            ["git", "trees", sha] => {
                let entry = |(path, text)| json!({ "path": path, "sha": text, "type": "blob" });
                json!({ "tree": repository.find(sha)?.files.iter().map(entry).collect::<Value>() })
            }
            ["commits"] => repository.history(&seen.query("sha")?).into_iter().map(commit).collect(),
            ["commits", sha, "statuses"] => {
                let newest_first = self.readthedocs.statuses.iter().rev();
                newest_first.filter(|(commit, _)| commit == sha).map(|(_, status)| status.clone()).collect()
            }
            ["git", "commits", sha] => {
                let parents: Value = repository.find(sha)?.parents.iter().map(|parent| commit(parent)).collect();
                json!({ "sha": sha, "parents": parents })
            }
            ["compare", span] => {
                let (base, head) = span.split_once("...")?;
                let (base, head) = (&repository.find(base)?.sha, &repository.find(head)?.sha);
                let (merge_base, behind) = (repository.merge_base(base, head), repository.history(base));
                let ahead = repository.history(head).into_iter().rev().filter(|sha| !behind.contains(sha));
                json!({
                    "base_commit": commit(base), "merge_base_commit": commit(merge_base),
                    "commits": ahead.map(commit).collect::<Value>(),
                    "files": repository.changed_files(merge_base, head),
                })
            }
            _ => return None,
        })
    }

    fn pulls(&self) -> impl Iterator<Item = Value> {
        let mut other = self.pull_json();
        (other["number"], other["base"]["ref"]) = (json!(OTHER_PULL), json!("staging"));
        [self.pull_json()].into_iter().chain((!self.repository.staging.is_empty()).then_some(other))
    }

    /// `base.sha` is where the pull request began, however far the branch has moved.
    pub(super) fn pull_json(&self) -> Value {
        let repository = &self.repository;
        let history = repository.history(&repository.head);
        let head_repository = json!({ "id": if self.is_from_fork { 2 } else { 1 }, "owner": { "login": "acme" } });
        let start = if self.is_closed { history[1] } else { history[history.len() - 1] };
        json!({
            "number": PULL, "state": if self.is_closed { "closed" } else { "open" },
            "head": { "ref": "topic", "sha": repository.head, "repo": head_repository },
            "base": { "ref": "main", "sha": start, "repo": { "id": 1, "default_branch": "main" } },
            "labels": self.labels.iter().map(|name| json!({ "name": name })).collect::<Value>(),
        })
    }

    fn tarball(&self, sha: &str) -> Option<Vec<u8>> {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        let files = &self.repository.find(sha)?.files;
        for (path, text) in files.iter().filter(|(path, _)| !self.export_ignored.contains(&path.as_str())) {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            archive.append_data(&mut header, format!("acme-widgets/{path}"), text.as_bytes()).ok()?;
        }
        archive.into_inner().ok()?.finish().ok()
    }
}

fn with_etag(body: &Value, seen: &Seen) -> ResponseTemplate {
    let mut hasher = DefaultHasher::new();
    body.to_string().hash(&mut hasher);
    let etag = format!("\"{}\"", hasher.finish());
    if seen.header("if-none-match") == Some(&etag) {
        return ResponseTemplate::new(304);
    }
    ResponseTemplate::new(200).insert_header("etag", etag).set_body_json(body)
}
