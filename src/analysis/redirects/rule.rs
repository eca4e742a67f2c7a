//! One rule of a host, in a form that all hosts share.

use super::pattern::PathPattern;
use crate::analysis::model::address::Address;

pub(super) struct RedirectRule {
    pub(super) pattern: PathPattern,
    pub(super) action: Action,
    /// The rule applies even where the site has a file for the address.
    pub(super) is_forced: bool,
    /// Why the rule may not apply although its pattern matches, as the end of a sentence.
    pub(super) doubt: Option<&'static str>,
    /// The file that holds the rule.
    pub(super) file: String,
}

/// A destination names the groups of its rule's pattern as `${1}` or `${name}`.
#[derive(Clone)]
pub(super) enum Action {
    /// The browser is sent to the destination.
    Redirect(String),
    /// The destination's content is served under the address that was asked for.
    Rewrite(String),
    /// No later rule is tried: the host answers with the address's own file, or with an error.
    Stop,
    /// Code decides.
    Unknown,
}

/// What one host does with a request.
pub(super) enum Reply {
    NoRule,
    Redirect(Address),
    Elsewhere,
    Doubtful(String),
}

pub(super) const DEPENDS_ON_REQUEST: &str = "it applies only to some requests";
pub(super) const NOT_UNDERSTOOD: &str = "it is written in a form that xref-guard cannot follow";

impl RedirectRule {
    pub(super) fn new(file: &str, pattern: PathPattern, action: Action) -> Self {
        Self { pattern, action, is_forced: false, doubt: None, file: file.to_owned() }
    }

    /// Stands for rules that cannot be read, and may therefore apply to any address.
    pub(super) fn unreadable(file: &str) -> Self {
        Self::new(file, PathPattern::unknown(""), Action::Unknown)
    }

    pub(super) fn forced(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    pub(super) fn conditional(self, is_conditional: bool) -> Self {
        Self { doubt: self.doubt.or(is_conditional.then_some(DEPENDS_ON_REQUEST)), ..self }
    }
}

impl Action {
    /// By the status that the host answers with.
    pub(super) fn with_status(status: &str, destination: String) -> Self {
        match status.chars().next() {
            Some('2') => Self::Rewrite(destination),
            Some('4' | '5') => Self::Stop,
            _ => Self::Redirect(destination),
        }
    }
}
