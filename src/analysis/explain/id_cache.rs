//! The projects and the heading ids that have been read already.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::analysis::language::ids::PageIds;
use crate::analysis::tool::addresses::DocsProject;

/// A tool's name, and the address of a page's text in memory, which tells the page's two revisions apart.
pub(super) type PageKey = (&'static str, usize);

#[derive(Default)]
pub(super) struct IdCache {
    /// The head's projects, by their tool's name.
    pub(super) projects: RefCell<HashMap<&'static str, Vec<DocsProject>>>,
    pub(super) pages: RefCell<HashMap<PageKey, Option<Rc<PageIds>>>>,
}
