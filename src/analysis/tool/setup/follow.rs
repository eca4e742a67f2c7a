//! Follows a shell script into the scripts and tasks that it starts, to see which commands it comes to.
//!
//! Nothing is run, and no condition is evaluated. The result is what the script may run.

use std::collections::{HashMap, HashSet};

use regex::Captures;

use super::project::ProjectFiles;
use super::tasks::{self, Call};
use crate::analysis::text::{group, paths, regex};

/// Tasks that start each other are followed to this depth.
const MAX_DEPTH: usize = 12;
/// Variables that name each other could otherwise grow without bound.
const MAX_COMMAND_LENGTH: usize = 4000;

pub(crate) struct Follower<'a> {
    project: &'a ProjectFiles<'a>,
    variables: HashMap<String, String>,
    /// The folder and the text of each task that has been entered.
    seen: HashSet<(String, String)>,
    reached: String,
    /// The reached commands that start no task.
    programs: String,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(project: &'a ProjectFiles<'a>) -> Self {
        let variables = HashMap::from([("MAKE".to_owned(), "make".to_owned())]);
        Self { project, variables, seen: HashSet::new(), reached: String::new(), programs: String::new() }
    }

    /// Sets a variable. The assignment is listed with the commands, since the variable may hold a tool's options.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.reached += &format!("{name}={}\n", value.replace('\n', " "));
        self.variables.insert(name.to_owned(), value.to_owned());
    }

    /// Every command that is reached, one a line and without quotes. A `cd` from the top comes before each command
    /// whose folder matters: a docs tool, git, and whatever publishes.
    pub(crate) fn follow(mut self, script: &str, folder: &str) -> String {
        self.script(script, folder, 0);
        self.reached
    }

    /// The commands that a script comes to in the end, without those that only start a task or another script.
    pub(crate) fn programs(mut self, script: &str, folder: &str) -> String {
        self.script(script, folder, 0);
        self.programs
    }

    fn script(&mut self, script: &str, folder: &str, depth: usize) {
        let mut folder = folder.to_owned();
        // A command goes on after a backslash, and so does a list of arguments in Python or JavaScript.
        let script = regex!(r"\\\r?\n|(?<open>[,(\[])\s*\n").replace_all(script, "$open ");
        for line in script.lines().filter(|line| !regex!(r"^\s*(@?#|//)").is_match(line)) {
            for command in regex!(r"&&|\|\|?|;|\s#.*").split(line) {
                let words = words(&self.expanded(command));
                let text = words.join(" ");
                match words.as_slice() {
                    [] => {}
                    [change, to, ..] if change == "cd" || change == "pushd" => folder = paths::join(&folder, to),
                    _ if only_mentions(&text) => {}
                    _ => self.command(&words, &text, &folder, depth),
                }
            }
        }
    }

    fn command(&mut self, words: &[String], text: &str, folder: &str, depth: usize) {
        let is_docs_tool = super::all().any(|tool| tool.is_run_by(text));
        if !is_docs_tool && !is_publishing(text) && !regex!(r"^(\w+ )*git ").is_match(text) {
            self.reached.extend([text, "\n"]);
        } else if !is_docs_tool || !is_in_tests(text, folder) {
            self.reached += &format!("cd {folder}\n{text}\n");
        }
        let assignments = words.iter().filter_map(|word| word.split_once('='));
        self.variables.extend(assignments.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let tasks = tasks::started_by(&Call { project: self.project, words, folder, variables: &self.variables });
        if tasks.iter().all(|task| task.script.trim().is_empty()) {
            self.programs.extend([text, "\n"]);
        }
        for task in tasks {
            if depth < MAX_DEPTH && self.seen.insert((task.folder.clone(), task.script.clone())) {
                for (name, value) in task.defaults {
                    self.variables.entry(name).or_insert(value);
                }
                self.script(&task.script, &task.folder, depth + 1);
            }
        }
    }

    /// An unknown variable stands for nothing, so that `${PREFIX}mkdocs` names its program. The names of
    /// CircleCI's variables stay, so that a caller can see that the script needs them.
    pub(crate) fn expanded(&self, command: &str) -> String {
        // ${{ env.NAME }}, {{NAME}}, $(NAME), ${NAME}, ${NAME:-default}, $NAME
        let variable = regex!(r"\$?\{\{\s*(?:env\.)?([\w.-]+)\s*\}\}|\$[({](\w+)(?::?-(?<default>[^}]*))?[)}]|\$(\w+)");
        let value = |found: &Captures| {
            let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
            let unknown = if name.starts_with("CIRCLE_") { name } else { group(found, "default") };
            self.variables.get(name).map_or(unknown, String::as_str).to_owned()
        };
        // A Makefile's variable may hold other variables, so the replacement is repeated.
        (0..3).fold(command.to_owned(), |text, _| {
            let text = if text.len() > MAX_COMMAND_LENGTH { "" } else { &text };
            // The options in `$(shell sysctl -n hw.ncpu)` are not those of the command around it.
            regex!(r"\$\(\w+ [^()]*\)").replace_all(&variable.replace_all(text, value), "").into_owned()
        })
    }
}

/// Splits a command into words. It reads `make "A=b c"` and `run(["make", "A=b c"])` alike. Make's prefixes `@`, `-`
/// and `+` are left out.
fn words(command: &str) -> Vec<String> {
    let word = regex!(r#"(?:"[^"]*"|'[^']*'|,\w|[^\s,()\[\]`])+"#);
    let words = word.find_iter(command.trim_start().trim_start_matches(['@', '-', '+']));
    words.map(|word| word.as_str().replace(['"', '\''], "")).collect()
}

/// The tests of a theme or an extension run the docs tool too, but not on the project's docs.
fn is_in_tests(command: &str, folder: &str) -> bool {
    regex!(r"(^|[\s=])(\./)?tests?/").is_match(&format!("{folder}/ {command}"))
}

/// Whether a command only names a tool without running it, as an installation or an `echo` does.
fn only_mentions(command: &str) -> bool {
    regex!(
        r"(?x) ^(echo|printf?|console\.\w+|which|command\ -v|type|import|from|cp|mv|rm|mkdir|ls|cat|grep|sed)\b
        | \b(apt|apt-get|apk|brew|cargo|choco|conda|dnf|gem|go|mamba|npm|pacman|pip[3x]?|poetry|session|snap|uv|yarn|yum)
          \b(\ -\S+|\ tool)*[\ .](b?install|add|sync)(\s|$)
        | \s--(version|help)$"
    )
    .is_match(command)
}

/// Whether one of the commands sends something away from the machine, or commits it.
pub(crate) fn is_publishing(commands: &str) -> bool {
    let publishes = regex!(
        r"(?x) (^|\s) (gh-deploy|ghp-import|scp|twine\ upload|git\ (push|commit)|aws\ s3|rsync\ .*\w:\S*) (\s|$)
        | (^|npx\ |yarn\ |exec\ |bin/) gh-pages\ -
        | (^|[\s/:]) (deploy|publish) (\s|$)"
    );
    // These words are also names of folders, as in `hugo -d publish`, and `dotnet publish` only builds.
    let only_builds = regex!(r"\s(-d|-o|--(dest|out)[\w-]*)[ =]\S+|\bdotnet publish\b|#.*");
    commands
        .lines()
        .any(|command| !command.starts_with("cd ") && publishes.is_match(&only_builds.replace_all(command, " -")))
}
