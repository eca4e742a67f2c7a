//! Takes out of a step what a pull request's build must do without: publishing, and secrets.

use serde_json::Value;

use super::job::follower;
use crate::analysis::text::regex;
use crate::analysis::tool::setup::follow::is_publishing;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::analysis::tool::setup::values::{merged, text};

/// A script, cut at its first command that publishes.
pub(super) struct CutScript {
    /// What comes before that command. It is `None` where the command is inside a block, such as an `if`.
    pub(super) front: Option<String>,
    pub(super) command: String,
    /// What the command starts with to run in the project's environment, as in `uv run `.
    pub(super) runner: String,
}

/// `None` for a step that runs no command that publishes.
pub(super) fn cut_script(project: &ProjectFiles, job: &Value, step: &Value) -> Option<CutScript> {
    let script = text(&step["run"]);
    let commands = regex!(r"(?m)(^|&&\s*)(?<command>(?<runner>\w+ run( --[\w-]+( [a-z]{1,4}\b)?)* )?(\\\n|[^\n&])*)");
    // A task may be named `publish` and only build, so what counts is the programs that it comes to.
    let publishes = |command: &str| {
        let (follower, folder) = follower(project, job, step);
        is_publishing(command) && is_publishing(&follower.programs(command, &folder))
    };
    let found = commands.captures_iter(&script).find(|found| publishes(&found["command"]))?;
    let is_in_block = found["command"].starts_with([' ', '\t']);
    let front = script.get(..found.get(0)?.start())?.trim_end().trim_end_matches('\\').trim_end();
    Some(CutScript {
        front: (!is_in_block).then(|| front.to_owned()),
        command: found["command"].to_owned(),
        runner: found.name("runner").map_or("", |runner| runner.as_str()).to_owned(),
    })
}

/// Whether a step uses an action that publishes, writes to the repository, or signs in somewhere.
pub(super) fn is_publishing_action(step: &Value) -> bool {
    let action = text(&step["uses"]).to_lowercase();
    let name = action.split('@').next().unwrap_or_default();
    let writes = regex!(
        r"^[^.$].*(deploy|publish|release|upload|gh-pages|github-pages|login|token|credentials|/auth|commit|push|comment|preview|pull-request)"
    );
    writes.is_match(name) && !regex!("install|download|setup").is_match(name)
}

/// Whether a step's script holds a secret, or reads a variable that does.
pub(super) fn script_needs_secret(job: &Value, step: &Value) -> bool {
    let (script, variables) = (text(&step["run"]), merged([&job["env"], &step["env"]]));
    let mut read = regex!(r"(?:\$\{?|\benv\.)(?<name>\w+)").captures_iter(&script);
    has_secret(&step["run"]) || read.any(|found| variables.get(&found["name"]).is_some_and(has_secret))
}

/// The job's own token is no secret here, since the new job gives it read access only.
pub(super) fn has_secret(yaml: &Value) -> bool {
    regex!(r"\bsecrets\.").is_match(&regex!(r"(?i)secrets\.GITHUB_TOKEN").replace_all(&yaml.to_string(), ""))
}

/// Takes the secrets out of `env`.
pub(super) fn without_secrets(yaml: &Value) -> Value {
    let mut yaml = yaml.clone();
    if let Some(variables) = yaml.get_mut("env").and_then(Value::as_object_mut) {
        variables.retain(|_, value| !has_secret(value));
    }
    yaml
}
