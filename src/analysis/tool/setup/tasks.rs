//! What a command starts: a script in the repository, or a task of make, tox, nox, npm and the like.

use std::collections::HashMap;

use serde_json::Value;

use super::project::{ProjectFile, ProjectFiles};
use super::values::{entries, strings};
use crate::analysis::text::{group, paths, regex};

pub(super) const MAKEFILES: &[&str] = &["GNUmakefile", "Makefile", "makefile"];

/// A task runner is looked for among this many words at the start of a command.
const MAX_WORDS_BEFORE_PROGRAM: usize = 12;

/// One command, and where it runs.
pub(super) struct Call<'a> {
    pub(super) project: &'a ProjectFiles<'a>,
    pub(super) words: &'a [String],
    pub(super) folder: &'a str,
    pub(super) variables: &'a HashMap<String, String>,
}

pub(super) struct Task {
    pub(super) script: String,
    pub(super) folder: String,
    /// The variables that the task's file defines. The caller may override them.
    pub(super) defaults: Vec<(String, String)>,
}

/// The tasks that a command starts. Its program may stand behind others, as in `uv run --frozen nox -s docs`.
pub(super) fn started_by(call: &Call) -> Vec<Task> {
    let tasks_at = |(position, word): (usize, &String)| {
        let rest = &Call { words: call.words.get(position + 1..).unwrap_or_default(), ..*call };
        match paths::file_name(word) {
            "make" | "gmake" => rules(rest, "make", MAKEFILES),
            "just" => rules(rest, "just", &["justfile", "Justfile", ".justfile"]),
            "tox" => tox(rest),
            "nox" => functions(rest, "noxfile.py"),
            "invoke" | "inv" => functions(rest, "tasks.py"),
            "npm" | "yarn" | "pnpm" | "bun" | "run-s" | "run-p" | "npm-run-all" => package_scripts(rest),
            runner @ ("hatch" | "pdm" | "pixi" | "poe" | "mise") => listed_tasks(rest, runner),
            _ if position == 0 || call.words.get(position - 1).is_some_and(|before| runs_scripts(before)) => {
                script(rest, word).into_iter().collect()
            }
            _ => Vec::new(),
        }
    };
    call.words
        .iter()
        .enumerate()
        .take(MAX_WORDS_BEFORE_PROGRAM)
        .map(tasks_at)
        .find(|tasks| !tasks.is_empty())
        .unwrap_or_default()
}

fn runs_scripts(word: &str) -> bool {
    regex!(r"^(.*/)?(python[0-9.]*|(ba|z)?sh|node|tsx|source|\.|run|exec|xvfb-run|\w+=.*)$").is_match(word)
}

impl Task {
    fn new(script: String, folder: &str) -> Self {
        Self { script, folder: folder.to_owned(), defaults: Vec::new() }
    }
}

impl<'a> Call<'a> {
    /// The value of the first of these options that is given, as `-C docs` or `--directory=docs`.
    fn option(&self, names: &[&str]) -> Option<&'a str> {
        self.words.iter().enumerate().find_map(|(position, word)| match word.split_once('=') {
            Some((name, value)) => names.contains(&name).then_some(value),
            None if names.contains(&word.as_str()) => self.words.get(position + 1).map(String::as_str),
            None => None,
        })
    }

    /// The words that may name a task.
    fn names(&self) -> impl Iterator<Item = &'a str> {
        let words = self.words.iter().map(String::as_str);
        words.filter(|word| regex!(r"^[\w.][\w.:/-]*$").is_match(word) && word.parse::<u32>().is_err())
    }

    fn folder_after(&self, options: &[&str]) -> String {
        paths::join(self.folder, self.option(options).unwrap_or_default())
    }
}

/// The rules of a Makefile or a justfile. Each prerequisite becomes one more call of the program.
fn rules(call: &Call, program: &str, file_names: &[&str]) -> Vec<Task> {
    const FOLDER: &[&str] = &["-C", "--directory"];
    const FILE: &[&str] = &["-f", "--file"];
    let folder = call.folder_after(FOLDER);
    let mut names = call.option(FILE).into_iter().chain(file_names.iter().copied());
    let Some(file) = names.find_map(|name| call.project.file(&folder, name)) else { return Vec::new() };
    let code = file.code().replace("\\\n", " ");
    // SPHINXOPTS ?= -W
    let definitions = regex!(r"(?m)^(?:export )?(?<name>\w+)[ \t]*[?:]?=[ \t]*(?<value>.*)").captures_iter(&code);
    let defaults: Vec<_> =
        definitions.map(|it| (group(&it, "name").to_owned(), group(&it, "value").to_owned())).collect();
    // `html dirhtml: api`, and the indented lines below it
    let rule = regex!(
        r"(?m)^@?(?<names>[\w%][^:\n]*)::?(?<needs>[^=\n].*)?\n(?<body>(?:[ \t].*\n|\n|ifn?(?:eq|def).*\n|else\n|endif\n)*)"
    );
    let all: Vec<_> = rule.captures_iter(&code).filter(|rule| !group(rule, "names").contains(" =")).collect();
    let named = |target: &str| -> Vec<_> {
        all.iter().filter(|rule| group(rule, "names").split_whitespace().any(|name| name == target)).collect()
    };
    let is_option_value = |word: &str| [call.option(FOLDER), call.option(FILE)].contains(&Some(word));
    let mut targets: Vec<_> = call.names().filter(|word| !is_option_value(word) && *word != file.name()).collect();
    if targets.is_empty() && !call.words.iter().any(|word| word == file.name()) {
        targets.extend(all.first().and_then(|rule| group(rule, "names").split_whitespace().next()));
    }
    let task = |target: &str| {
        let own = Some(named(target)).filter(|rules| !rules.is_empty()).unwrap_or_else(|| named("%"));
        let steps = own.iter().map(|rule| {
            let needs = group(rule, "needs").split('#').next().unwrap_or_default().split_whitespace();
            let needs: String = needs.map(|need| format!("{program} {need}\n")).collect();
            needs + &group(rule, "body").replace("$@", target)
        });
        Task { defaults: defaults.clone(), ..Task::new(steps.collect(), &folder) }
    };
    targets.into_iter().map(task).collect()
}

fn tox(call: &Call) -> Vec<Task> {
    let chosen = call.option(&["-e"]).or_else(|| call.words.iter().find_map(|word| word.strip_prefix("-e")));
    let chosen = chosen.or_else(|| call.variables.get("TOXENV").map(String::as_str)).unwrap_or_default();
    let ini = ["tox.ini", "setup.cfg"].iter().find_map(|name| call.project.file(call.folder, name));
    let ini = ini.map(ProjectFile::code).unwrap_or_default().replace("{toxinidir}", ".").replace("{tox_root}", ".");
    let toml = |name| call.project.file(call.folder, name).map(ProjectFile::data).unwrap_or_default();
    let tables = [toml("tox.toml"), toml("pyproject.toml")["tool"]["tox"].clone()];
    let task = |name: &str| {
        let folder = tox_setting(&ini, name, "changedir") + &tox_setting(&ini, name, "change_dir");
        let in_tables = tables.iter().flat_map(|table| table["env"][name]["commands"].as_array()).flatten();
        let in_tables: String = in_tables.map(|command| strings(command).join(" ") + "\n").collect();
        let script = ["commands_pre", "commands"].map(|key| tox_setting(&ini, name, key)).concat() + &in_tables;
        Task::new(script, &paths::join(call.folder, folder.trim()))
    };
    chosen.split(',').filter(|name| !name.is_empty()).map(task).collect()
}

/// The lines of a setting that apply to an environment, from its own section or else from the common one.
fn tox_setting(ini: &str, environment: &str, key: &str) -> String {
    let factors: Vec<_> = environment.split('-').collect();
    // `docs`, `docs,linkcheck` or `docs{,-clean}`
    let covers = |names: &str| names.split([',', '{', '}']).any(|name| name == environment || factors.contains(&name));
    let sections: Vec<_> = ini.split("\n[").filter_map(|part| part.trim_start_matches('[').split_once("]\n")).collect();
    let own = sections.iter().filter(|(title, _)| title.strip_prefix("testenv:").is_some_and(covers));
    let common = sections.iter().filter(|(title, _)| *title == "testenv");
    let settings = regex!(r"(?m)^(?<key>\w+)[ \t]*=(?<value>.*(?:\n+[ \t].*)*)");
    let found = own.chain(common).flat_map(|(_, body)| settings.captures_iter(body)).find(|it| group(it, "key") == key);
    let lines = found.iter().flat_map(|found| group(found, "value").lines());
    // docs: sphinx-build docs out
    let applying = lines.filter_map(|line| match regex!(r"^\s*(?<names>[\w,{}-]+):\s(?<rest>.*)").captures(line) {
        Some(conditional) => covers(group(&conditional, "names")).then(|| group(&conditional, "rest")),
        None => Some(line),
    });
    applying.flat_map(|line| [line, "\n"]).collect()
}

/// The sessions of nox, or the tasks of invoke.
fn functions(call: &Call, file_name: &str) -> Vec<Task> {
    let Some(file) = call.project.file(call.folder, file_name) else { return Vec::new() };
    call.names()
        .filter_map(|name| python_function(file, name))
        .map(|body| Task::new(without_prose(&body), call.folder))
        .collect()
}

/// The function that serves a command of that name, and the file's other functions that it calls.
fn python_function(file: ProjectFile, name: &str) -> Option<String> {
    let code = file.code();
    let function = regex!(r"(?m)^(?<decorators>(?:@.*\n)*)def (?<name>\w+)(?<body>.*(?:\n+[ \t)].*)*)");
    let all: Vec<_> = function.captures_iter(&code).collect();
    let (spelled, renamed) = (name.replace('-', "_"), format!("name=\"{name}\""));
    let found = all.iter().find(|it| group(it, "name") == spelled || group(it, "decorators").contains(&renamed))?;
    let body = group(found, "body");
    let helpers = all.iter().filter(|it| body.contains(&format!(" {}(", group(it, "name"))));
    Some(helpers.map(|it| group(it, "body")).chain([body]).collect::<Vec<_>>().join("\n"))
}

fn package_scripts(call: &Call) -> Vec<Task> {
    let folder = call.folder_after(&["--prefix", "--cwd", "--dir", "-C"]);
    let member = call.option(&["workspace", "--workspace", "-w", "--filter", "-F"]);
    let package = match member {
        Some(member) => call.project.files().filter(|file| file.name() == "package.json").find(|file| {
            file.folder() == paths::join(&folder, member)
                || file.text.contains(member)
                    && file.data()["name"].as_str().is_some_and(|it| paths::ends_with(it, member))
        }),
        None => call.project.nearest(&folder, "package.json"),
    };
    let Some(package) = package else { return Vec::new() };
    let scripts = &package.data()["scripts"];
    let is_option_value = |name: &str| member == Some(name) && call.names().last() != member || folder == name;
    let names = call.names().filter(|name| !is_option_value(name)).flat_map(|name| [format!("pre{name}"), name.into()]);
    names.filter_map(|name| Some(Task::new(scripts[name].as_str()?.to_owned(), package.folder()))).collect()
}

/// The tasks in a table named `tasks` or `scripts` of the runner's TOML. Hatch calls one as `docs:build`.
fn listed_tasks(call: &Call, runner: &str) -> Vec<Task> {
    let data = |name: &str| call.project.nearest(call.folder, name).map(ProjectFile::data).unwrap_or_default();
    let mut found = Vec::new();
    for table in [&data(&format!("{runner}.toml")), &data("pyproject.toml")["tool"][runner]] {
        for name in call.names() {
            let in_environment = name.split_once(':').map(|(environment, name)| (&table["envs"][environment], name));
            for (table, name) in in_environment.into_iter().chain([(table, name)]) {
                found.extend(tasks_named(table, name).into_iter().map(|task| listed_task(task, runner, call.folder)));
            }
        }
    }
    found
}

fn tasks_named<'a>(table: &'a Value, name: &str) -> Vec<&'a Value> {
    let below = |(key, child): (&String, &'a Value)| match key.as_str() {
        "tasks" | "scripts" => Vec::from_iter(child.get(name)),
        _ => tasks_named(child, name),
    };
    entries(table).flat_map(below).collect()
}

fn listed_task(task: &Value, runner: &str, folder: &str) -> Task {
    let needs = ["depends-on", "depends", "composite", "sequence"].iter().flat_map(|key| strings(&task[key]));
    let needs: String = needs.map(|need| format!("{runner} run {need}\n")).collect();
    let own = match task {
        Value::Object(_) => ["cmd", "run", "shell"].map(|key| strings(&task[key]).join(" ")).join("\n"),
        _ => strings(task).join("\n"),
    };
    Task::new(needs + &own, &paths::join(folder, task["cwd"].as_str().unwrap_or_default()))
}

/// A script of the repository. The call's arguments are written in where the script passes its arguments on.
fn script(call: &Call, path: &str) -> Option<Task> {
    let file = call.project.file(call.folder, path).or_else(|| call.project.file("", path))?;
    let is_shell = regex!(r"\.(ba)?sh$").is_match(file.path) || regex!(r"^#!.*\b(ba|z)?sh\b").is_match(file.text);
    let code = if is_shell {
        file.code()
    } else if file.text.starts_with("#!") || regex!(r"\.(py|[cm]?[jt]s)$").is_match(file.path) {
        // In a script with subcommands, only the function of the called subcommand counts.
        let subcommand = call.names().next().and_then(|name| python_function(file, name));
        without_prose(&subcommand.unwrap_or_else(|| file.code()))
    } else {
        return None;
    };
    // mkdocs "$@", or call(["mkdocs"] + args)
    let passed_on = regex!(r#""?\$[@*]"?|\+ (args\b|sys\.argv\[1:\])"#);
    Some(Task::new(passed_on.replace_all(&code, regex::NoExpand(&call.words.join(" "))).into_owned(), call.folder))
}

/// Takes the block comments and docstrings out of a program.
fn without_prose(code: &str) -> String {
    regex!(r#"(?ms)^\s*(/\*.*?\*/|""".*?""")"#).replace_all(code, "").into_owned()
}
