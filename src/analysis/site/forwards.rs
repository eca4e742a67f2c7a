//! The redirects that a generator makes itself, ready to be looked up.

use std::collections::HashMap;

use crate::analysis::model::address::{Address, stem};
use crate::analysis::tool::addresses::Forward;

/// Each is tried on every missing address.
const MAX_PREFIXES: usize = 2000;

#[derive(Default)]
pub(super) struct Forwards {
    /// By the stem of the old address.
    exact: HashMap<String, Vec<Forward>>,
    prefixes: Vec<Forward>,
}

impl Forwards {
    pub(super) fn new(all: &[Forward]) -> Self {
        let mut forwards = Self::default();
        for forward in all.iter().cloned() {
            if !forward.from.ends_with('*') {
                forwards.exact.entry(stem(&forward.from).to_owned()).or_default().push(forward);
            } else if forwards.prefixes.len() < MAX_PREFIXES {
                forwards.prefixes.push(forward);
            }
        }
        forwards
    }

    pub(super) fn of(&self, page: &str) -> Option<&Forward> {
        // A redirect from `a.html` or `a/` is a file, which answers only the addresses that any such file does.
        let answers = |forward: &&Forward| {
            let from = forward.from.trim_start_matches('/');
            let is_file = from.ends_with('/') || from.ends_with(".html");
            !is_file || Address::new(page, None).files().contains(&Address::new(from, None).files().swap_remove(0))
        };
        let covers = |forward: &&Forward| {
            format!("{page}/").starts_with(forward.from.trim_start_matches('/').trim_end_matches('*'))
        };
        self.exact.get(stem(page)).into_iter().flatten().find(answers).or_else(|| self.prefixes.iter().find(covers))
    }
}
