//! LaTeX, under latexmk or by hand, as it prints to the terminal or to its `.log` file.

mod echoes;
mod pass;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::pass::{Pass, WIDTH};
use super::description::{LogFormat, Parser, Tool};
use crate::analysis::model::run::{Ending, Run, Scope};
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat {
        cues: &["TeX, Version", "LaTeX Warning", "Latexmk: "],
        line_starts: LINE_STARTS,
        parser: || Box::<LatexParser>::default(),
    }),
    sources: &["tex", "bib"],
    drop_echoes: Some(echoes::drop),
    ..Tool::new("latex")
};

const LINE_STARTS: &str = r"(?x)
    # This is pdfTeX, Version 3.141592653
    This\ is\ [\w-]*TeX, | Output\ written\ on | !\ Emergency\ stop | Latexmk:
    # Package natbib Warning: Citation
    | (?:LaTeX|Package\ \w+)\ Warning:";

#[derive(Default)]
struct LatexParser {
    finished: Vec<Run>,
    /// The last pass over each document. Earlier passes also report references that a later pass resolves.
    documents: BTreeMap<Option<Arc<str>>, Pass>,
    pass: Option<Pass>,
    /// The start of a line that TeX broke.
    broken: String,
    /// The folder that `latexmk -cd` has entered.
    folder: String,
    /// How many misses latexmk counts in a pass that was run in batch mode.
    counted: usize,
    /// Latexmk found a document up to date, and so shows nothing of it.
    skipped_a_document: bool,
}

impl Parser for LatexParser {
    fn line(&mut self, line: &str) {
        let opens_pass = line.contains("TeX, Version")
            && regex!(r"This is (?:pdf|Xe|Lua(?:HB)?|e-u?p|u?p)?TeX, Version").is_match(line);
        if opens_pass || ["Output written on", "LaTeX Warning", "Latexmk: "].iter().any(|start| line.starts_with(start))
        {
            self.flush();
        }
        if opens_pass {
            self.close_pass();
            self.pass = Some(Pass::new(Ending::CutShort, &self.folder));
            return;
        }
        if self.broken.is_empty() && self.latexmk_line(line) {
            return;
        }
        self.broken.push_str(line);
        // pdfTeX counts bytes, and the other engines characters. An envelope may have trimmed a final space.
        let is_full = line.len() >= WIDTH && (line.len() == WIDTH || line.chars().count() == WIDTH);
        let is_unfinished = !line.is_empty()
            && self.broken.len() <= 4 * WIDTH
            && self.broken.starts_with("LaTeX Warning")
            && !line.ends_with('.');
        if !is_full && !is_unfinished {
            self.flush();
        }
    }

    fn held(&self) -> usize {
        Run::size_of(self.finished.iter().chain(self.documents.values().chain(&self.pass).map(|pass| &pass.run)))
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.flush();
        self.close_documents();
        if self.skipped_a_document {
            self.finished.iter_mut().for_each(|run| run.scope = Scope::Unknown);
        }
        self.finished
    }
}

impl LatexParser {
    fn flush(&mut self) {
        if self.pass.is_none() && self.broken.starts_with("LaTeX Warning") {
            self.pass = Some(Pass::new(Ending::Unknown, &self.folder));
        }
        if let Some(pass) = &mut self.pass {
            pass.read_destination(&self.broken);
            pass.read_context(&self.broken);
            if matches!(pass.run.ending, Ending::CutShort | Ending::Unknown) {
                pass.read(&self.broken);
            }
        }
        self.broken.clear();
    }

    /// Whether the line was latexmk's own.
    fn latexmk_line(&mut self, line: &str) -> bool {
        let Some(message) = line.strip_prefix("Latexmk: ") else { return self.batch_line(line) };
        self.batch_line(message);
        if let Some(folder) = message.strip_prefix("Changing directory to '") {
            folder.trim_end().trim_end_matches(['\'', '/']).trim_start_matches("./").clone_into(&mut self.folder);
        } else if message.starts_with("Undoing directory change") {
            self.folder.clear();
        } else if message.starts_with("Nothing to do for") {
            self.skipped_a_document = true;
        } else if message.starts_with("All targets") {
            self.close_documents();
        }
        true
    }

    /// In batch mode TeX prints only its banner, and latexmk tells what it finds in the `.log` file.
    fn batch_line(&mut self, line: &str) -> bool {
        let Some(pass) = self.pass.as_mut().filter(|pass| pass.is_silent()) else { return false };
        let signs = regex!(
            r"(?x) ^(?: \ +(?<miss>(?:Reference|Citation)\ [`'].*) | \ And\ [0-9]+\ (?<more>more)\ ---
            | \ +Latex\ failed\ to\ resolve\ (?<count>[0-9]+) | Getting\ log\ file\ '(?<log>.+)'
            | (?<error>Errors,\ so\ I\ did\ not\ complete|Collected\ error\ summary) | All\ targets )"
        );
        let Some(found) = signs.captures(line) else { return false };
        let ending = match pass.run.ending {
            Ending::Capped(_) | Ending::Died(_) => return true,
            _ if found.name("error").is_some() => Ending::Died(line.to_owned()),
            _ if found.name("more").is_some() => Ending::Capped("Run latexmk without `-silent` and batch mode"),
            _ if found.name("miss").is_some() => {
                pass.warning(group(&found, "miss"));
                return true;
            }
            // The pass is over. Only latexmk's summary shows whether it was the last pass.
            _ if found.name("log").is_some() => {
                pass.log_file = Some(paths::join(&self.folder, group(&found, "log")).into());
                Ending::Unknown
            }
            _ => {
                self.counted = self.counted.saturating_add(group(&found, "count").parse().unwrap_or(0));
                Ending::with_count(self.counted, pass.run.warnings.len())
            }
        };
        pass.run.ending = ending;
        true
    }

    fn close_pass(&mut self) {
        let Some(pass) = self.pass.take() else { return };
        self.counted = 0;
        let name = pass.document.clone().or(pass.log_file.clone());
        let earlier = self.documents.remove(&name);
        self.finished.extend(earlier.filter(|earlier| pass.is_unrelated_to(earlier)).map(Pass::finish));
        self.documents.insert(name, pass);
    }

    fn close_documents(&mut self) {
        self.close_pass();
        self.finished.extend(std::mem::take(&mut self.documents).into_values().map(Pass::finish));
    }
}

#[cfg(test)]
mod tests;
