//! rustdoc under Cargo, in the long and the short message format. All that one command prints counts as one run.

mod dialect;
mod setup;

use std::collections::HashSet;

use super::description::{LogFormat, Parser, Tool};
use super::diagnostic::CompilerMessage;
use crate::analysis::model::run::{Ending, Run, Units};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["Documenting ", "  Checking ", "  Generated ", "warning: ", "error: ", "error[E"],
        line_starts: LINE_STARTS,
        parser: || Box::<RustdocParser>::default(),
    }),
    sources: &["rs", "md"],
    resolve: Some(|_, warnings, files| without_crate_names(warnings, files)),
    dialects: Some(dialect::read),
    setups: setup::SETUPS,
    ..Tool::new("rustdoc")
};

const LINE_STARTS: &str = r"(?x)
    # Documenting kiln v0.1.0
    (?:Documenting|Checking|Compiling)\ \S+\ v[0-9] | Finished\ ` | Generated\ \S+index\.html
    # src/lib.rs:1:6: warning, or the long format's two lines
    | [^\s:>]+\.(?:rs|md):[0-9]+:[0-9]+:\ (?:warning|error) | -->\ \S+:[0-9]+:[0-9] | error\[E
    | (?:warning|error):\ (?:unresolved\ link|incompatible\ link|public\ documentation|unknown\ disambiguator|could\ not\ |`)";

#[derive(Default)]
struct RustdocParser {
    is_recognised: bool,
    /// A crate is being documented, and Cargo has not finished.
    is_running: bool,
    has_finished: bool,
    has_failed: bool,
    /// How many warnings the log holds, and the most that Cargo counts for one crate.
    warnings_read: usize,
    warnings_counted: usize,
    /// The workspace's own crates that Cargo has checked, and those that it has begun to document.
    checked: Vec<String>,
    documented: HashSet<String>,
    /// A message in the long format, whose place is on the next line.
    awaiting_place: Option<LoggedWarning>,
    logged: Vec<LoggedWarning>,
    /// The first words of errors that a note shows to be lints. Only a lint's first error has that note.
    denied_lints: HashSet<String>,
    /// The last error that is Cargo's own, such as `could not compile`.
    cargo_error: Option<String>,
}

struct LoggedWarning {
    warning: Warning,
    is_error: bool,
}

impl Parser for RustdocParser {
    fn line(&mut self, line: &str) {
        if let Some(mut logged) = self.awaiting_place.take() {
            let place = line.split_once("--> ").and_then(|(_, place)| origin(place));
            let is_placed = place.is_some();
            logged.warning.origin = place.unwrap_or_default();
            self.keep(logged);
            if is_placed {
                return;
            }
        }
        match CompilerMessage::read(line).filter(|diagnostic| !is_snippet(diagnostic.front)) {
            Some(diagnostic) => self.diagnostic(&diagnostic),
            None => self.progress(line),
        }
    }

    fn held(&self) -> usize {
        self.logged.len()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.line("");
        if !self.is_recognised {
            return Vec::new();
        }
        let ending = self.ending();
        if ending == Ending::Stopped {
            // The warning that stopped a run comes last.
            self.logged.sort_by_key(LoggedWarning::is_denied_reference);
        }
        // A macro repeats its warnings for each use, and a file in two targets for each target.
        let mut seen = HashSet::new();
        let warnings = self.logged.into_iter().map(|logged| logged.warning);
        let warnings =
            warnings.filter(|warning| seen.insert((warning.origin.clone(), warning.message.clone()))).collect();
        let units = Units { begun: self.documented, has_halted: self.has_failed };
        vec![Run { ending, warnings, units, ..Run::default() }]
    }
}

impl RustdocParser {
    fn diagnostic(&mut self, &CompilerMessage { front, is_error, message }: &CompilerMessage<'_>) {
        if is_error && message.starts_with("could not document `") {
            (self.is_recognised, self.has_failed) = (true, true);
            return;
        }
        // `kiln` (lib doc) generated 3 warnings (1 duplicate)
        let summary = regex!(r"^`\S+` \(.*\bdoc\) generated (?<all>[0-9]+) warnings?(?: \((?<repeats>[0-9]+) dup)?");
        if let Some(found) = summary.captures(message) {
            let [all, repeats] = ["all", "repeats"].map(|name| group(&found, name).parse::<usize>().unwrap_or(0));
            self.warnings_counted = self.warnings_counted.max(all.saturating_sub(repeats));
            self.is_recognised = true;
            return;
        }
        self.warnings_read += usize::from(!is_error);
        let place = origin(front);
        let is_short = place.is_some();
        let logged = LoggedWarning { warning: classify(message, place.unwrap_or_default()), is_error };
        if is_short {
            self.keep(logged);
        } else {
            self.awaiting_place = Some(logged);
        }
    }

    fn keep(&mut self, logged: LoggedWarning) {
        self.is_recognised |= logged.warning.reference.is_some();
        if logged.warning.reference.is_some() || logged.warning.origin.file.is_some() {
            self.logged.push(logged);
        } else if logged.is_error && self.is_running {
            self.cargo_error = Some(logged.warning.message);
        }
    }

    fn progress(&mut self, line: &str) {
        // Documenting kiln v0.1.0 (/w/kiln); Finished `dev` profile target(s) in 1s; Generated /w/target/doc/kiln/index.html
        let status = regex!(
            r"(?x) (?:^|\s) (?: (?<verb>Documenting|Checking)\ (?<name>\S+)\ v[0-9]\S*(?<local>\ \((?:/|[A-Z]:))?
            | (?<finished>Finished\ .*target\(s\)) | (?<generated>Generated\ .*[/\\]doc[/\\].*index\.html)
            | (?<lint>the\ lint\ level\ is\ defined\ here|note:\ .*`(?:-D\ |\#\[deny\()) )"
        );
        let Some(found) = status.captures(line) else { return };
        if group(&found, "verb") == "Documenting" {
            (self.is_recognised, self.is_running) = (true, true);
            self.documented.insert(group(&found, "name").to_owned());
        } else if found.name("local").is_some() {
            self.checked.push(group(&found, "name").to_owned());
        } else if found.name("finished").or(found.name("generated")).is_some() {
            self.is_recognised |= found.name("generated").is_some();
            self.has_finished |= self.is_recognised;
            self.is_running = false;
        } else if found.name("lint").is_some()
            && let Some(logged) = self.logged.last()
        {
            self.denied_lints.insert(first_words(&logged.warning.message));
        }
    }

    fn ending(&self) -> Ending {
        if !self.has_failed && !self.is_running {
            let finished = Ending::with_count(self.warnings_counted, self.warnings_read);
            return if self.has_finished { finished } else { Ending::Unknown };
        }
        let mut errors = self.logged.iter().filter(|logged| logged.is_error).map(|logged| &logged.warning);
        let first_error = errors.clone().next().map(|warning| &warning.message);
        let compile_error = errors.find(|warning| !self.is_lint(warning)).map(|warning| &warning.message);
        if let Some(error) = compile_error.or(self.cargo_error.as_ref()) {
            return Ending::Died(error.clone());
        }
        // After a failed crate Cargo starts no other.
        let left_some_out = self.checked.iter().any(|name| !self.documented.contains(name));
        match first_error {
            _ if !self.has_failed => Ending::CutShort,
            None => Ending::Died("could not document a crate".to_owned()),
            Some(_) if !left_some_out => Ending::Complete,
            Some(_) if self.logged.iter().any(LoggedWarning::is_denied_reference) => Ending::Stopped,
            Some(error) => Ending::Died(error.clone()),
        }
    }

    /// Lints run together once a crate has compiled, so a denied one hides no broken link in that crate.
    fn is_lint(&self, warning: &Warning) -> bool {
        // The short format has no notes, so rustdoc's own lints are known by their words.
        let known = regex!(
            r"(?x)^(?: missing\ (?:documentation|code\ example) | no\ documentation\ found | this\ URL\ is\ not | redundant\ explicit\ link
            | (?:unclosed|unopened|invalid\ self-closing)\ (?:quoted\ )?HTML | could\ not\ parse\ code\ block | Rust\ code\ block\ is\ empty
            | unescaped\ backtick | unknown\ attribute\ ` | documentation\ test\ in\ private )"
        );
        warning.reference.is_some()
            || known.is_match(&warning.message)
            || self.denied_lints.contains(&first_words(&warning.message))
    }
}

impl LoggedWarning {
    fn is_denied_reference(&self) -> bool {
        self.is_error && self.warning.reference.is_some()
    }
}

fn classify(message: &str, origin: Origin) -> Warning {
    // unresolved link to `Oven`; `fire` is both a function and a module
    let broken = regex!(
        r"(?x)^(?: (?: unresolved\ link\ to | incompatible\ link\ kind\ for | unknown\ disambiguator
                     | public\ documentation\ for\ `[^`]*`\ links\ to\ private\ item ) \ `([^`]+)`
                 | `([^`]+)`\ (?: is\ both\ an?\  | is\ an?\ [\w\ ]+,\ an?\  | contains\ (?:multiple\ anchors|an\ anchor) ) )"
    );
    match broken.captures(message).and_then(|found| found.get(1).or(found.get(2))) {
        Some(target) => {
            // A prefix such as `crate::` is not part of the item's name.
            let identity = regex!("^(?:(?:crate|self|super|Self)?::)+").replace(target.as_str(), "");
            Warning::broken(Kind::Object, target.as_str(), origin, message).identified_as(identity)
        }
        None => Warning::other(origin, message),
    }
}

/// Removes the name of one of the repository's own crates from the start of each identity, as with `crate::`. Only the
/// manifests show these names.
fn without_crate_names(warnings: &mut [Warning], files: &dyn Files) {
    if warnings.is_empty() || !files.is_whole() {
        return;
    }
    let manifests = files.ending_with("Cargo.toml").into_iter().filter_map(|path| files.text(path));
    let names = manifests.flat_map(|text| regex!(r#"(?m)^name\s*=\s*"(?<name>[^"]+)""#).captures_iter(text));
    let crates: HashSet<_> = names.map(|found| group(&found, "name").replace('-', "_")).collect();
    for reference in warnings.iter_mut().filter_map(|warning| warning.reference.as_mut()) {
        if let Some((_, path)) = reference.identity().split_once("::").filter(|(first, _)| crates.contains(*first)) {
            reference.identity = Some(path.to_owned());
        }
    }
}

/// Reads `file:line:column`. A C compiler writes places the same way, hence the extensions.
fn origin(place: &str) -> Option<Origin> {
    let found = regex!(r"^(?<file>.*\.(?:rs|md|markdown|txt)):(?<line>[0-9]+):(?<column>[0-9]+)(?:: $|\s|$)")
        .captures(place)?;
    let origin = Origin::at(group(&found, "file"), group(&found, "line"));
    Some(Origin { column: group(&found, "column").parse().ok(), ..origin })
}

/// Quoted source and notes can hold the word `error: ` too.
fn is_snippet(front: &str) -> bool {
    regex!(r"^\s*(?:[0-9]+ [|+-] |= (?:note|help): )").is_match(front)
}

fn first_words(message: &str) -> String {
    message.split('`').next().unwrap_or_default().split_whitespace().take(2).collect()
}

#[cfg(test)]
mod tests;
