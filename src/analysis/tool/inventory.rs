//! What a tool says about the names by which one docs project refers to another's pages, labels and objects.

use std::ops::Range;

use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;

/// How a tool's projects publish their names, and use those of other projects.
#[derive(Debug)]
pub(crate) struct NameSharing {
    pub(crate) settings: fn(configuration: &str, files: &dyn Files) -> SharingSettings,
    /// The references in a file that another project may resolve. Code samples hold none.
    pub(crate) references: fn(&SourceFile<'_>) -> Vec<NameReference>,
    /// The name of the page that is made from a file.
    pub(crate) page_name: fn(configuration: &str, path: &str) -> String,
    /// The names that a file gives to places in the page with the given name.
    pub(crate) names_in: fn(&SharingSettings, page: &str, &SourceFile<'_>) -> Vec<PublishedName>,
    /// What an entry of a built inventory is, by its role. `None` if no reference is judged against such an entry.
    pub(crate) kind_of_entry: fn(role: &str) -> Option<Kind>,
}

#[derive(Debug, Default)]
pub(crate) struct SharingSettings {
    pub(crate) project_name: Option<String>,
    /// The other projects that this one refers to.
    pub(crate) mappings: Vec<Mapping>,
    /// Code or an extension may add further mappings.
    pub(crate) computes_mappings: bool,
    /// The kinds of names that are also looked up in other projects when the reference has no prefix.
    pub(crate) needs_no_prefix: Vec<Kind>,
    pub(crate) title_labels: TitleLabels,
}

#[derive(Debug)]
pub(crate) struct Mapping {
    pub(crate) prefix: String,
    /// `None` if code computes the address.
    pub(crate) url: Option<SiteUrl>,
}

/// Whether the title of each section is a label too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TitleLabels {
    #[default]
    None,
    Plain,
    /// The page's name stands before the title.
    WithPage,
}

#[derive(Clone, Debug)]
pub(crate) struct NameReference {
    /// The target as it is written, which may begin with a prefix and a colon.
    pub(crate) span: Range<usize>,
    pub(crate) kind: Kind,
    /// The prefix, where the reference gives it apart from the target.
    pub(crate) prefix: Option<String>,
    /// The reference asks other projects only, and never its own.
    pub(crate) is_external: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct PublishedName {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    /// What the name belongs to, in a word for people.
    pub(crate) noun: &'static str,
    pub(crate) path: String,
    pub(crate) line: Option<u32>,
}
