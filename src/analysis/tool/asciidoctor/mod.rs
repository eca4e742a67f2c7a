//! Asciidoctor 2, by itself or under Maven and Gradle, and Antora 3.

mod addresses;
mod antora;
mod checks;
mod components;
mod message;
mod page_names;
mod resources;
mod setup;

use std::collections::HashSet;

use self::checks::IDS;
use self::message::AsciidoctorMessage;
use super::description::{LogFormat, Parser, Tool};
use super::miss;
use crate::analysis::model::run::{Ending, Run, Scope};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat { cues: CUES, line_starts: LINE_STARTS, parser: || Box::<AsciidoctorParser>::default() }),
    sources: &["adoc", "asciidoc", "asc", "ad"],
    resolve: Some(|_, warnings, files| resources::resolve(warnings, files)),
    respell_link: Some(resources::in_other_module),
    addressing: Some(&addresses::ADDRESSING),
    page_names: Some(&page_names::PAGE_NAMES),
    setups: setup::SETUPS,
    ..Tool::new("asciidoctor")
};

const LINE_STARTS: &str = r#"(?x)
    # asciidoctor: WARNING: a.adoc: line 3:
    asciidoctor(?:-\w+)?:\ [A-Z]+:\  | ---\ asciidoctor | Site\ generation\ complete!
    # INFO: possible invalid reference: a
    | [^\s:a-z]+:\ (?:possible\ invalid | \S+:\ line\ [0-9])
    # [10:00:00.000] ERROR (asciidoctor): and its details, or the same as JSON
    | (?:\[[0-9:.]{12}\]\ )? [A-Z]+\ \([^\s()]*a(?:ntora|sciidoctor) | \ {3}(?:file|source|stack):\  | \{"level":""#;

const CUES: &[&str] =
    &["asciidoctor", "antora", "possible invalid reference: ", "include file not found: ", "Site generation complete!"];

#[derive(Default)]
struct AsciidoctorParser {
    run: Option<Run>,
    /// The messages become warnings at the end, since only then is it known whether some were printed twice.
    messages: Vec<AsciidoctorMessage>,
    /// Gradle took a task from its cache.
    skipped_a_task: bool,
    /// A message of Antora's readable log, whose place is on the lines that follow.
    pending: Option<AsciidoctorMessage>,
}

impl Parser for AsciidoctorParser {
    fn line(&mut self, line: &str) {
        if self.pending.as_mut().is_some_and(|message| antora::read_detail(line, message)) {
            return;
        }
        self.flush();
        self.pending = antora::message(line).or_else(|| read_message(line));
        if self.pending.is_none() {
            self.progress(line);
        }
    }

    fn held(&self) -> usize {
        self.messages.len()
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.flush();
        let Some(mut run) = self.run else { return Vec::new() };
        for message in self.messages {
            let references = broken_references(&message);
            match message.level.as_str() {
                "failed" | "fatal" => run.ending = Ending::Died(message.text),
                _ if !references.is_empty() => run.warnings.extend(references),
                "info" | "debug" | "trace" => {}
                _ => run
                    .warnings
                    .push(miss::classify(&message.text, message.places.into_iter().next().unwrap_or_default())),
            }
        }
        if self.skipped_a_task {
            run.scope = Scope::Unknown;
        }
        vec![run]
    }
}

impl AsciidoctorParser {
    fn flush(&mut self) {
        if let Some(message) = self.pending.take() {
            self.run.get_or_insert_default();
            self.messages.push(message);
        }
    }

    /// Reads the progress lines of Antora, Maven and Gradle. Asciidoctor prints none, so only these lines show a run
    /// that had no warnings.
    fn progress(&mut self, line: &str) {
        let signs = regex!(
            r"(?x) (?<done> Site\ generation\ complete! ) | (?<failure> Failed\ to\ execute\ goal\ org\.asciidoctor:.* )
            # --- asciidoctor:3.0.0:process-asciidoc (html) @ manual ---
            | ---\ asciidoctor(?:-maven-plugin)?:\S+:process-asciidoc
            # > Task :docs:asciidoctor FROM-CACHE
            | >\ Task\ \S*:asciidoctor\w* (?<cached>\ FROM-CACHE|\ UP-TO-DATE)? \s*$"
        );
        let Some(found) = signs.captures(line) else { return };
        if found.name("cached").is_some() {
            self.skipped_a_task = true;
            return;
        }
        let run = self.run.get_or_insert_default();
        if found.name("done").is_some() {
            run.ending = Ending::Complete;
        } else if let Some(count) = regex!(r"Found (?<count>[0-9]+) issue").captures(group(&found, "failure")) {
            // With `failIf`, Maven's plugin fails after converting, as a strict build does.
            let counted = group(&count, "count").parse().unwrap_or(0);
            if self.messages.len() < counted {
                run.ending = Ending::with_count(counted, self.messages.len());
            }
            drop_second_printing(&mut self.messages, counted);
        } else if let Some(failure) = found.name("failure") {
            run.ending = Ending::Died(failure.as_str().to_owned());
        }
    }
}

/// Before it fails, Maven's plugin lists the issues that it counts, most often for the second time.
fn drop_second_printing(messages: &mut Vec<AsciidoctorMessage>, counted: usize) {
    let start = messages.len().saturating_sub(counted);
    let (earlier, listed) = messages.split_at(start);
    let earlier: HashSet<_> = earlier.iter().collect();
    if listed.iter().all(|message| earlier.contains(message)) {
        messages.truncate(start);
    }
}

fn read_message(line: &str) -> Option<AsciidoctorMessage> {
    // asciidoctor: WARNING: a.adoc: line 3: tag 'b' not found in include file: c.java
    let named = regex!(r"^asciidoctor(?:-\w+)?: (?<level>DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAILED): (?<rest>.*\S)");
    // AsciidoctorJ logs through Java's logger, without its name, so only the known messages can be told from others'.
    // The level is in the machine's language: `INFOS: possible invalid reference: a`
    let unnamed = regex!(
        r"(?x) ^(?<level>[^\s:a-z]+)\ ?:\ (?<rest> (?:.*:\ line\ [0-9]+:\ )?
        (?:possible\ invalid\ reference|invalid\ footnote\ reference|include\ file\ not|tags?\ '|image\ to\ embed) .*\S )"
    );
    let found = named.captures(line).or_else(|| unnamed.captures(line))?;
    let (level, rest) = (group(&found, "level").to_lowercase(), group(&found, "rest"));
    Some(match regex!(r"^(?<file>.+?): line (?<line>[0-9]+): (?<text>.*)").captures(rest) {
        Some(placed) => {
            let place = Origin::at(group(&placed, "file"), group(&placed, "line"));
            AsciidoctorMessage { level, text: group(&placed, "text").to_owned(), places: vec![place] }
        }
        None => AsciidoctorMessage { level, text: rest.to_owned(), places: Vec::new() },
    })
}

fn broken_references(message: &AsciidoctorMessage) -> Vec<Warning> {
    let text = message.text.as_str();
    let origin = message.places.first().cloned().unwrap_or_default();
    if let Some(found) = regex!(r"^tags? '(?<tags>.+)' not found in include \w+(?:: (?<file>.+))?").captures(text) {
        // Antora files it under the included file, and names the include line below that.
        let (included, origin) = match (found.name("file"), message.places.get(1)) {
            (Some(file), _) => (file.as_str(), origin.clone()),
            (None, including) => (origin.file.as_deref().unwrap_or_default(), including.unwrap_or(&origin).clone()),
        };
        let included = paths::normalise(included);
        let missing =
            |tag| Warning::broken(Kind::Anchor, tag, origin.clone(), text).identified_as(format!("{included}#{tag}"));
        return group(&found, "tags").split(", ").map(missing).collect();
    }
    // target of xref not found: module:page.adoc
    let wordings = regex!(
        r"(?x) ^(?: (?<id> possible\ invalid\ reference ) | (?<footnote> invalid\ footnote\ reference )
        | (?<path> include\ file\ not\ (?:found|readable) | image\ to\ embed\ not\ found\ or\ not\ readable )
        | (?<page> target\ of\ xref(?:\ on\ image)?\ not\ found ) | target\ of\ (?:include|image)\ not\ found
        | (?<start> Start\ page\ specified\ for\ .+?\ (?:not\ found|has\ invalid\ syntax) )
        | Could\ not\ resolve\ nav\ entry\ for\ .+?\ defined\ in\ (?<descriptor>.+?\.yml)\ .* ):\ (?<target>.+)"
    );
    let Some(found) = wordings.captures(text) else { return Vec::new() };
    let (has, target) = (|name| found.name(name).is_some(), group(&found, "target"));
    let broken = |kind| Warning::broken(kind, target, origin.clone(), text);
    vec![if has("id") {
        Warning { check: Some(&IDS), ..broken(Kind::Label) }
    } else if has("footnote") {
        broken(Kind::Footnote)
    } else if has("path") {
        broken(Kind::File).identified_as(paths::normalise(target))
    } else if has("descriptor") {
        Warning::broken(Kind::File, target, Origin::at(group(&found, "descriptor"), ""), text)
    } else if has("page") || has("start") {
        broken(Kind::Page)
    } else {
        broken(Kind::File)
    }]
}

#[cfg(test)]
mod tests;
