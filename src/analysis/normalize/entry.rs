//! A warning in comparable form.

use std::borrow::Cow;
use std::sync::Arc;

use crate::analysis::build::Build;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::{Kind, Reference, Warning};
use crate::analysis::text::paths;
use crate::analysis::tool::Tool;

/// One place that one or more of a side's runs warn about.
#[derive(Clone)]
pub(crate) struct Entry<'a> {
    pub(crate) key: Key<'a>,
    pub(crate) warning: &'a Warning,
    /// The file that the tool names, from the top of the repository as far as that can be told.
    pub(crate) file: Option<Arc<str>>,
    pub(crate) reporter: &'a Reporter<'a>,
    pub(super) other_reporters: Vec<&'a Reporter<'a>>,
}

/// What a warning says, without its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key<'a> {
    pub(crate) tool: &'a str,
    /// `None` for a warning that is not about a reference.
    pub(crate) kind: Option<Kind>,
    /// The reference's identity, or the gist of any other message.
    pub(crate) text: Cow<'a, str>,
}

/// One run of a tool, with what is needed to compare its warnings.
pub(crate) struct Reporter<'a> {
    /// The run's position among all the runs of its side.
    pub(crate) id: usize,
    pub(crate) build: &'a Build,
    pub(crate) run: &'a Run,
    /// The folder of the build's checkout, with a final slash.
    pub(super) root: Option<String>,
    /// The run's warnings, after its tool has seen the sources and the other tools' warnings.
    pub(super) warnings: Cow<'a, [Warning]>,
}

impl<'a> Reporter<'a> {
    /// Stands for a run that reported nothing, and is none of a side's runs.
    pub(crate) fn silent(build: &'a Build, run: &'a Run) -> Self {
        Self { id: usize::MAX, build, run, root: None, warnings: Cow::Borrowed(&[]) }
    }

    /// For a warning whose paths already start from the top of the repository.
    pub(crate) fn entry(&'a self, warning: &'a Warning) -> Entry<'a> {
        let reference = warning.reference.as_ref();
        let text = reference.map_or(&*warning.message, Reference::identity).into();
        let key = Key { tool: &self.run.tool, kind: reference.map(|reference| reference.kind), text };
        Entry { key, warning, file: warning.origin.file.clone(), reporter: self, other_reporters: Vec::new() }
    }
}

impl<'a> Entry<'a> {
    pub(crate) fn reference(&self) -> Option<&'a Reference> {
        self.warning.reference.as_ref()
    }

    /// The same place, with its warning read as a broken reference.
    pub(crate) fn reread_as(&self, warning: &'a Warning) -> Option<Self> {
        let reference = warning.reference.as_ref()?;
        let key = Key { tool: self.key.tool, kind: Some(reference.kind), text: reference.identity().into() };
        Some(Self { key, warning, ..self.clone() })
    }

    pub(crate) fn tool(&self) -> &'static Tool {
        Tool::of(self.reporter.run)
    }

    pub(crate) fn reporters(&self) -> impl Iterator<Item = &'a Reporter<'a>> + '_ {
        [self.reporter].into_iter().chain(self.other_reporters.iter().copied())
    }

    /// As the tool names it, but without the folder of the checkout.
    pub(crate) fn target(&self) -> Option<&str> {
        let reference = self.reference()?;
        let is_shortened = paths::is_absolute(&reference.target) && !paths::is_absolute(&self.key.text);
        let is_same_file = is_shortened && paths::ends_with(&paths::normalise(&reference.target), &self.key.text);
        Some(if is_same_file && reference.kind == Kind::File { &self.key.text } else { &reference.target })
    }
}
