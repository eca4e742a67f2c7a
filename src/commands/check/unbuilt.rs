//! Judges docs that have no build, from their sources alone.

use anyhow::Result;

use super::change::ChangeCopies;
use super::sides::Session;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::Report;
use crate::analysis::pipeline::{self, Evidence, Mode};
use crate::local::{dependents, hosting};

pub(super) fn judge(session: &Session, config: Config, change: ChangeCopies) -> Result<Report> {
    let scope = session.scope;
    tracing::info!("nothing to build; comparing the links of {} with {}", scope.head_name(), scope.base_name());
    let mut evidence = Evidence {
        mode: Mode::NoBuild,
        patch: Some(change.patch),
        config,
        fail_on: session.fail_on,
        checkout_name: dependents::name_of(&scope.checkout.top),
        ..Evidence::default()
    };
    hosting::add_to(&mut evidence, &scope.checkout, &scope.baseline, &change.sources)?;
    evidence.dependents = dependents::read(session.dependents, &evidence, &change.sources);
    Ok(pipeline::compare(&evidence, Some(&change.sources)).report)
}
