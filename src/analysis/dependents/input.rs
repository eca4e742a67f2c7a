//! What is known of the change whose effect on other repositories is judged.

use crate::analysis::explain::Explainer;
use crate::analysis::links::LinkEvidence;

pub(crate) struct DependentsInput<'e, 'a> {
    pub(crate) evidence: LinkEvidence<'e>,
    pub(crate) explainer: &'e Explainer<'a>,
    /// This repository's name, where its URL is not known.
    pub(crate) checkout_name: Option<&'e str>,
}
