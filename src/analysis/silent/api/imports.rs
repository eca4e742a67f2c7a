//! The import statements of one Python module.

use std::collections::HashMap;

use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, regex};

/// What a module imports.
#[derive(Default)]
pub(super) struct Imports {
    /// By the name that the import binds: the other module, and the name in it unless the module itself is meant.
    pub(super) named: HashMap<String, (String, Option<String>)>,
    /// The modules in `from … import *`.
    pub(super) starred: Vec<String>,
    /// The module makes up names as it runs.
    pub(super) is_dynamic: bool,
}

pub(super) fn imports(source: &SourceFile<'_>, own_name: &str) -> Imports {
    let statement = regex!(
        r"(?m)^[ \t]*(?:from +(?<dots>\.*)(?<module>[\w.]*) +)?import +(?<names>\((?:[^)#]|#.*)*\)|(?:\\\r?\n|[^\n#])+)"
    );
    let dynamic = regex!(
        r"(?m)^(?:def )?__getattr__|(?:globals|locals|vars)\(\)|sys\.modules|__path__|declare_namespace|lazy_?(?:import|module|loader)|Lazy"
    );
    let mut imports = Imports { is_dynamic: dynamic.is_match(source.text()), ..Imports::default() };
    for found in statement.captures_iter(source.text()) {
        let dots = group(&found, "dots").len();
        let mut module: Vec<_> = if dots == 0 { Vec::new() } else { own_name.split('.').collect() };
        let levels_up = dots - usize::from(dots > 0 && source.path.contains("__init__."));
        module.truncate(module.len().saturating_sub(levels_up));
        module.extend(group(&found, "module").split('.').filter(|part| !part.is_empty()));
        let module = module.join(".");
        let names = regex!(r"#.*|[()\\]").replace_all(group(&found, "names"), " ");
        for item in names.split(',') {
            let words: Vec<_> = item.split_whitespace().collect();
            let (Some(&name), Some(&alias)) = (words.first(), words.last()) else { continue };
            if name == "*" {
                imports.starred.push(module.clone());
            } else if found.name("module").is_some() {
                imports.named.insert(alias.to_owned(), (module.clone(), Some(name.to_owned())));
            } else {
                // `import a.b` binds `a`, and `import a.b as c` binds `c` to `a.b`.
                let top = name.split('.').next().unwrap_or(name);
                let (bound, module) = if name == alias { (top, top) } else { (alias, name) };
                imports.named.insert(bound.to_owned(), (module.to_owned(), None));
            }
        }
    }
    imports
}
