//! Finds the step with which a job hands on a site. A job that uploads HTML is a docs build, whatever made the HTML.

use serde_json::Value;

use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::setup::is_about_docs;
use crate::analysis::tool::setup::values::text;

/// An artifact that is kept for less time than this is too often gone when it is needed as the baseline.
const MIN_RETENTION_DAYS: u32 = 30;

/// The inputs in which the actions of hosts take the folder to publish, in lower case and with `_` for `-`.
const FOLDER_INPUTS: &[&str] = &[
    "publish_dir",
    "publish_directory",
    "deploy_directory",
    "folder",
    "build_dir",
    "build_directory",
    "source_dir",
    "source_directory",
    "directory",
    "local_dir",
    "path",
];

#[derive(Clone)]
pub(super) struct Upload {
    /// The position of the step in its job.
    pub(super) step: usize,
    /// The folder, from the top of the job's workspace.
    pub(super) folder: String,
    /// The name of the artifact, if the step makes one that lasts long enough to serve as a baseline.
    pub(super) artifact: Option<String>,
}

/// The folder that a step publishes on a host. `commands` are those that the step is seen to run.
pub(super) fn published_folder(step: &Value, commands: &str) -> Option<String> {
    let folder = by_action(step).or_else(|| by_command(commands))?;
    site_folder(&folder)
}

fn by_action(step: &Value) -> Option<String> {
    let action = text(&step["uses"]).to_lowercase();
    let hosts = regex!(r"^[\w-]+/[^@]*(pages|netlify|wrangler|pr-preview|s3-sync|ftp-deploy|push-to-another)");
    if !hosts.is_match(&action) || regex!("configure-pages|build-pages|actions/deploy-pages").is_match(&action) {
        return None;
    }
    let settings = || ["with", "env"].into_iter().filter_map(|key| step[key].as_object()).flatten();
    let input = |wanted: &&str| settings().find(|(key, _)| key.to_lowercase().replace('-', "_") == *wanted);
    // The same actions also push other files, such as a changelog, to a branch that no host serves.
    let branch = ["branch", "publish_branch", "target_branch"].iter().find_map(input).map(|(_, name)| text(name));
    if branch.is_some_and(|name| {
        !regex!(r"pages|site|www|web|html|prod|deploy|publi|^(main|master|docs)$|\$").is_match(&name)
    }) {
        return None;
    }
    let start = ["workingdirectory", "working_directory"].iter().find_map(input).map(|(_, folder)| text(folder));
    let from_top = |folder: String| start.as_ref().map_or(folder.clone(), |start| paths::join(start, &folder));
    if let Some((_, folder)) = FOLDER_INPUTS.iter().find_map(input) {
        return Some(from_top(text(folder)));
    }
    match action.split('@').next() {
        Some("actions/upload-pages-artifact") => Some("_site".to_owned()),
        Some("peaceiris/actions-gh-pages") => Some("public".to_owned()),
        // The action passes a command line on to the host's own program.
        _ => by_command(&format!("{action} {}{}", text(&step["with"]["command"]), text(&step["with"]["args"])))
            .map(from_top),
    }
}

fn by_command(commands: &str) -> Option<String> {
    let publishers = regex!(
        r"(?x) \bpages\ (?:deploy|publish)\ ([^-\s]\S*)
        | \bnetlify.*\ deploy\b.*\ (?:--dir[\ =]|-d\ )(\S+)
        | \bgh-pages(?:\ -.*)?\ (?:--dist[\ =]|-d\ )(\S+)
        | \bghp-import\ (?:.*\ )?([^-\s]\S*)(?:\ -[a-z]+)*$
        | \b(?:aws\ s3\ sync|rsync|scp)(?:\ -.*?)?\ ([\w.][\w./*-]*)\ (?:s3://|\S*[\w@]:)"
    );
    let mut folder = "";
    for line in commands.lines() {
        folder = line.strip_prefix("cd ").unwrap_or(folder);
        let Some(named) = publishers.captures(line).and_then(|found| found.iter().skip(1).flatten().next()) else {
            continue;
        };
        if !paths::is_absolute(named.as_str()) {
            return Some(paths::join(folder, named.as_str()));
        }
    }
    None
}

/// The site that a step uploads as a plain artifact. Names must tell that it is one, since any file can be an artifact.
/// `is_for_site` says that the job or its workflow is named for the docs, or that a later job publishes a site.
pub(super) fn artifact(position: usize, step: &Value, is_for_site: bool) -> Option<Upload> {
    if !text(&step["uses"]).starts_with("actions/upload-artifact@") {
        return None;
    }
    let inputs = &step["with"];
    let name = inputs.get("name").map_or("artifact".to_owned(), text);
    let folder = site_folder(&text(&inputs["path"]))?;
    let is_html = |name: &str| is_about_docs(name) || regex!(r"(?i)html|\bpages\b").is_match(name);
    let is_output = regex!(r"(^|/)_?(public|dist|build|out|output|www)$").is_match(&folder);
    if is_other_than_docs(&name) || folder == "." || !(is_html(&folder) || is_output && (is_for_site || is_html(&name)))
    {
        return None;
    }
    let lasts = inputs
        .get("retention-days")
        .is_none_or(|days| text(days).parse().is_ok_and(|days: u32| days >= MIN_RETENTION_DAYS));
    Some(Upload { step: position, folder, artifact: (lasts && !name.contains("${{")).then_some(name) })
}

/// The path as one folder. It is `None` for a file, for several paths, and for what its name shows to be no docs.
fn site_folder(path: &str) -> Option<String> {
    let parts =
        regex!(r"^(\$\{\{\s*github\.workspace\s*\}\}/)?(?<folder>[^*\n]*?)(/?\*\*?)*(/\.?)?$").captures(path.trim())?;
    let folder = paths::normalise(group(&parts, "folder"));
    let is_file = regex!(r"\.(zip|gz|tgz|tar|xz|html|json|txt|log|md|xml|ya?ml)$").is_match(&folder);
    if is_file || is_other_than_docs(&folder) {
        return None;
    }
    Some(if folder.is_empty() { ".".to_owned() } else { folder })
}

fn is_other_than_docs(name: &str) -> bool {
    regex!(r"(?i)cov(erage)?\b|coverage|report|bench|storybook|playwright|lighthouse|screenshot|latex|pdf|epub|badge|charts?\b|\blogs?\b")
        .is_match(name)
}
