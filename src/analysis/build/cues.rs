//! Finds the cues that start a tool's parser. A parser is asleep until a line holds one of its cues, and one search
//! covers all sleeping parsers.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use regex::Regex;

use crate::analysis::text::{compile, regex};
use crate::analysis::tool::{LogFormat, log_formats};

/// Every line that [`reports_failure`] holds one of these.
const FAILURES: &[&str] = &[": *** ", "npm error ", "npm ERR! "];

/// A tool's name, and how its messages are read.
type NamedFormat = (&'static str, &'static LogFormat);

pub(super) struct Cues {
    asleep: Vec<NamedFormat>,
    search: Rc<[Regex]>,
    /// The searches compiled so far, keyed by the names of the sleeping tools. A job has many commands, and most wake
    /// the same tools.
    compiled: HashMap<Vec<&'static str>, Rc<[Regex]>>,
    /// `false` while the current block is known to hold no cue.
    may_follow: bool,
}

impl Cues {
    pub(super) fn new() -> Self {
        let asleep: Vec<_> = log_formats().collect();
        Self { search: search_for(&asleep), asleep, compiled: HashMap::new(), may_follow: true }
    }

    pub(super) fn look_ahead(&mut self, text: &str) {
        self.may_follow = self.finds_cue(text);
    }

    pub(super) fn expect_any(&mut self) {
        self.may_follow = true;
    }

    #[inline(always)]
    pub(super) fn are_in(&self, line: &str) -> bool {
        self.may_follow && self.finds_cue(line)
    }

    fn finds_cue(&self, text: &str) -> bool {
        self.search.iter().any(|part| part.is_match(text))
    }

    pub(super) fn wake(&mut self, line: &str) -> Vec<NamedFormat> {
        let woken =
            self.asleep.extract_if(.., |(_, format)| format.cues.iter().any(|cue| line.contains(cue))).collect();
        self.update();
        woken
    }

    pub(super) fn put_all_to_sleep(&mut self) {
        if self.asleep.len() < log_formats().count() {
            self.asleep = log_formats().collect();
            self.update();
            self.expect_any();
        }
    }

    fn update(&mut self) {
        let names = self.asleep.iter().map(|(name, _)| *name).collect();
        self.search = Rc::clone(self.compiled.entry(names).or_insert_with(|| search_for(&self.asleep)));
    }
}

/// A plain log has no exit status, but the program that ran the build may say that it failed.
pub(super) fn reports_failure(line: &str) -> bool {
    // make[1]: *** [Makefile:4: html] Error 2
    regex!(r"^(?:g?make(?:\[[0-9]+\])?: \*\*\* |npm (?:error|ERR!) )").is_match(line)
}

fn search_for(tools: &[NamedFormat]) -> Rc<[Regex]> {
    /// The vectorised search takes this many texts at most. One search for more is slower than two for fewer.
    const MAX_TEXTS: usize = 64;
    let cues: BTreeSet<_> = tools.iter().flat_map(|(_, format)| format.cues).chain(FAILURES).collect();
    let cues: Vec<_> = cues.into_iter().map(|cue| regex::escape(cue)).collect();
    let part_size = cues.len().div_ceil(cues.len().div_ceil(MAX_TEXTS));
    cues.chunks(part_size).map(|part| compile(&part.join("|"))).collect()
}
