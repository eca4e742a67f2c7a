//! Copies the steps that build the docs into the new workflow, without those that publish or hold a secret.

use serde_json::Value;

use super::candidate::{Candidate, LogSource, OwnJob};
use super::job::{Job, Step, is_own_checkout, run};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::docs_projects::is_publishing;
use crate::analysis::tool::setup::project::Project;
use crate::analysis::tool::setup::values::{map_text, merged, text};
use crate::analysis::tool::setup::{Recipe, Role, Setup};

const LEFT_OUT: &str = "add what this needs from an earlier step, which was left out since it uses a secret";
const LACKS_VALUE: &str = "this step needs a value that only its own workflow has; supply that";
const OTHER_FOLDER: &str = "set `path` to the folder that holds the site; this job may put it elsewhere";

/// `site` is the folder that the job's service publishes, where it says so.
pub(super) fn candidate(
    project: &Project,
    job: &Job,
    site: Option<String>,
    doubt: Option<String>,
) -> Option<Candidate> {
    let tools = job.steps.iter().flat_map(|step| &step.tools);
    let tool = *tools.min_by_key(|tool| tool.role == Role::Api).filter(|_| job.yaml.get("uses").is_none())?;
    let builders = || job.steps.iter().enumerate().filter(|(_, step)| step.tools.contains(&tool));
    let (position, builder) = builders().rfind(|(_, step)| !publishes(&step.yaml)).or_else(|| builders().next())?;
    let recipe = tool.config(project, &builder.commands).and_then(|config| tool.recipe(project, config));

    // The steps after a generator's may put its site together.
    let mut later = job.steps.iter().enumerate().skip(position).filter(|_| tool.role == Role::Generator);
    let upload = later.find_map(|(position, step)| Some((position, published_folder(&step.yaml)?)));
    let (before, after) = job.steps.split_at(position);
    let after = after.iter().take(upload.as_ref().map_or(0, |(end, _)| end - position)).skip(1);

    // What another job makes cannot be copied along, and the build of a fixed branch would pass every pull request.
    if job.switches_branch() || before.iter().any(|step| text(&step.yaml["uses"]).contains("download-artifact")) {
        return None;
    }
    let mut steps: Vec<_> = before.iter().filter_map(|step| harmless(job, step, builder)).collect();
    let (build, build_doubt) = without_publishing(project, job, builder, tool, recipe.as_ref())?;
    let at_build = steps.len();
    steps.push(build);
    steps.extend(after.filter_map(|step| harmless(job, step, builder)));
    let steps = without_lost_outputs(steps);
    let settings = settings(&job.yaml);

    let published = site.or(upload.map(|(_, folder)| folder));
    let is_generator = tool.role == Role::Generator;
    let is_site_unsure = is_generator && published.is_none() && may_put_site_elsewhere(job, builder, tool);
    let site = if is_generator { Some(published.or(recipe.and_then(|it| it.site))?) } else { None };
    let lacks_script = before.iter().any(|step| !publishes(&step.yaml) && script_needs_secret(job, step));
    let is_lacking = needs_its_workflow(&settings) || script_needs_secret(job, builder);
    let lacking = steps.iter().position(needs_its_workflow).or(is_lacking.then_some(at_build));
    let doubts = [
        (doubt.or(build_doubt), at_build),
        (lacks_script.then(|| LEFT_OUT.to_owned()), at_build),
        (lacking.map(|_| LACKS_VALUE.to_owned()), lacking.unwrap_or_default()),
        (is_site_unsure.then(|| OTHER_FOLDER.to_owned()), steps.len()),
    ];
    let (doubt, marked) = doubts.into_iter().find(|(doubt, _)| doubt.is_some()).unwrap_or_default();
    let source = LogSource::OwnJob(OwnJob { settings, steps, marked, site });
    let description = format!("its own {} build, copied from {}", tool.name, job.origin);
    let copied = job.steps.iter().take(position + 1);
    let candidate = Candidate::new(source, description, copied.clone().map(|step| step.commands.as_str()).collect());
    Some(Candidate { tools: copied.flat_map(|step| step.tools.clone()).collect(), doubt, ..candidate })
}

/// The step that builds, as it can run on every pull request, and what is in doubt about it.
fn without_publishing(
    project: &Project,
    job: &Job,
    builder: &Step,
    tool: &Setup,
    recipe: Option<&Recipe>,
) -> Option<(Value, Option<String>)> {
    let mut step = without_secrets(&builder.yaml);
    step.as_object_mut()?.retain(|key, _| !["if", "continue-on-error"].contains(&key.as_str()));
    if !publishes(&step) {
        let pushes = regex!(r"\bgit push\b|gh-deploy|ghp-import").is_match(&builder.commands);
        return Some((
            step,
            pushes.then(|| "make sure that this only builds the docs; it may also publish them".into()),
        ));
    }
    let guess =
        format!("write the command that builds the docs without publishing them; this is {}'s usual one", tool.name);
    let script = text(&step["run"]);
    // The script up to the command that publishes, and what that command starts with, as in `uv run`.
    let end = regex!(r"(?m)(^|&&\s*)(?<runner>\w+ run( --[\w-]+( [a-z]{1,4}\b)?)* )?[^\n&]*").captures_iter(&script);
    let Some(last) = end.into_iter().find(|command| is_publishing(&command[0])) else {
        let recipe = recipe?;
        return Some((run(&[recipe.install.join("\n"), recipe.build.clone()?].join("\n")), Some(guess)));
    };
    let kept = script.get(..last.get(0)?.start())?.trim_end();
    let is_whole = !last[0].starts_with([' ', '\t']);
    step["run"] = kept.into();
    if is_whole && Step::new(project, &job.yaml, &step).tools.contains(&tool) {
        return Some((step, None));
    }
    // A recipe's command starts at the top.
    let kept = kept.lines().filter(|line| is_whole && !line.starts_with("cd ")).flat_map(|line| [line, "\n"]);
    let runner = last.name("runner").map_or("", |runner| runner.as_str());
    step["run"] = format!("{}{runner}{}", kept.collect::<String>(), recipe?.build.as_ref()?).into();
    step.as_object_mut()?.retain(|key, _| !["name", "working-directory"].contains(&key.as_str()));
    if job.yaml["defaults"]["run"].get("working-directory").is_some() {
        step["working-directory"] = ".".into();
    }
    Some((step, (!is_whole || !tool.is_run_by(&last[0])).then_some(guess)))
}

fn publishes(step: &Value) -> bool {
    let action =
        regex!(r"^[^.$][^@]*(deploy|publish|release|upload|gh-pages|github-pages|configure-pages|login|token)");
    is_publishing(&text(&step["run"])) || action.is_match(&text(&step["uses"]))
}

fn may_put_site_elsewhere(job: &Job, builder: &Step, tool: &Setup) -> bool {
    let option = regex!(r"\s(-d|-o|--dest(-dir|ination)|--out(put|put-dir|Dir))[ =]");
    tool.calls(&job.commands()).all(|command| option.is_match(command))
        || regex!(r"(?m)(^|&&|;)\s*mv\s").is_match(&text(&builder.yaml["run"]))
        || job.steps.iter().any(|step| is_own_checkout(&step.yaml) && step.yaml["with"].get("path").is_some())
}

/// The folder that a step hands to GitHub Pages.
fn published_folder(step: &Value) -> Option<String> {
    let action = text(&step["uses"]);
    let folder = ["path", "publish_dir", "folder", "FOLDER"].iter().find_map(|key| step["with"][key].as_str());
    let folder = folder.or(action.contains("upload-pages-artifact").then_some("_site"));
    folder.filter(|_| action.contains("pages")).map(paths::normalise)
}

/// `None` for a step that the build of a pull request must do without.
fn harmless(job: &Job, step: &Step, builder: &Step) -> Option<Value> {
    if script_needs_secret(job, step) {
        return None;
    }
    let mut step = step.yaml.clone();
    // The build loses its condition, and so must the steps that prepare it under the same one.
    if step["if"] == builder.yaml["if"] {
        step.as_object_mut()?.remove("if");
    }
    if is_own_checkout(&step) {
        // With a `ref`, every pull request would get a build of that branch.
        let options = step.get_mut("with").and_then(Value::as_object_mut);
        options.into_iter().for_each(|with| with.retain(|key, value| key != "ref" && !has_secret(value)));
    }
    Some(without_secrets(&step)).filter(|step| !publishes(step) && !has_secret(step))
}

/// Whether a step's script holds a secret, or reads a variable that does.
fn script_needs_secret(job: &Job, step: &Step) -> bool {
    let (script, variables) = (text(&step.yaml["run"]), merged([&job.yaml["env"], &step.yaml["env"]]));
    let mut read = regex!(r"(?:\$\{?|\benv\.)(?<name>\w+)").captures_iter(&script);
    has_secret(&step.yaml["run"]) || read.any(|found| variables.get(&found["name"]).is_some_and(has_secret))
}

fn has_secret(yaml: &Value) -> bool {
    regex!(r"\bsecrets\.").is_match(&yaml.to_string().replace("secrets.GITHUB_TOKEN", ""))
}

/// Takes the secrets out of `env`.
fn without_secrets(yaml: &Value) -> Value {
    let mut yaml = yaml.clone();
    if let Some(variables) = yaml.get_mut("env").and_then(Value::as_object_mut) {
        variables.retain(|_, value| !has_secret(value));
    }
    yaml
}

/// An output of a step that was left out, such as the address of the published site, becomes empty.
fn without_lost_outputs(steps: Vec<Value>) -> Vec<Value> {
    let output = regex!(r"\$\{\{\s*steps\.(?<id>[\w-]+)\.outputs\.[\w-]+\s*\}\}");
    let kept = |found: &regex::Captures| {
        if steps.iter().any(|step| step["id"] == found["id"]) { found[0].to_owned() } else { String::new() }
    };
    steps.iter().map(|step| map_text(step, &|text| output.replace_all(text, kept).into_owned())).collect()
}

fn needs_its_workflow(yaml: &Value) -> bool {
    has_secret(yaml) || regex!(r"\b(matrix|needs|inputs)\.\w").is_match(&yaml.to_string())
}

fn settings(job: &Value) -> Value {
    let job = without_secrets(job);
    let mut settings = merged([&job]);
    settings.retain(|key, _| ["container", "defaults", "env", "services"].contains(&key.as_str()));
    // A project's own runners are not for a stranger's pull request.
    let runner =
        job["runs-on"].as_str().filter(|name| regex!(r"^(ubuntu|macos|windows)-(latest|[0-9.]+)$").is_match(name));
    settings.insert("runs-on".to_owned(), runner.unwrap_or("ubuntu-latest").into());
    settings.into()
}
