//! Rewrites a link so that it leads to another address, in the form in which its author wrote it.

use super::destination::Destination;
use crate::analysis::model::address::Address;
use crate::analysis::model::address::stem;
use crate::analysis::text::{paths, percent_decoded};

/// `start` is the folder from which a relative link starts.
pub(super) fn respell(written: &str, start: &str, now: &Destination, meant: &Address) -> Option<String> {
    let old = &now.address().filter(|_| !written.contains(['\n', '\\']))?.page;
    let (front, _) = written.split_once('#').unwrap_or((written, ""));
    let (path, query) = front.split_at_checked(front.find('?').unwrap_or(front.len()))?;
    let new = match now {
        Destination::Site(..) => in_same_style(old, &meant.page),
        _ => format!("{}{}", meant.page, if path.ends_with('/') { "/" } else { "" }),
    };
    let path = if *old == meant.page {
        path.to_owned()
    } else if path.starts_with('/') || path.contains("://") {
        let decoded = percent_decoded(path);
        let root = decoded.trim_end_matches('/').strip_suffix(old.trim_end_matches('/'))?;
        format!("{}/{new}", root.trim_end_matches('/')).replace(' ', "%20")
    } else {
        let relative = paths::relative_to(start, &new).replace(' ', "%20");
        let keeps_dot = relative.is_empty() || path.starts_with("./") && !relative.starts_with("../");
        format!("{}{relative}", if keeps_dot { "./" } else { "" })
    };
    let anchor = meant.anchor.as_ref().map(|anchor| format!("#{anchor}")).unwrap_or_default();
    Some(format!("{path}{query}{anchor}")).filter(|respelled| respelled != written)
}

/// A link to `a/index.html` or to `a` keeps that form. A link to a source file gets the page's own.
fn in_same_style(old: &str, new: &str) -> String {
    let is_folder = new.is_empty() || new.ends_with('/');
    match paths::file_name(old) {
        "index.html" if is_folder => format!("{new}index.html"),
        name if !name.is_empty() && !name.contains('.') && (is_folder || new.ends_with(".html")) => {
            stem(new).to_owned()
        }
        _ => new.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_keeps_its_form() {
        let respelled = |written, old| {
            let now = Destination::Site(0, Address::new(old, None));
            respell(written, "a/here", &now, &Address::new("b/new/", written.split_once('#').map(|(_, id)| id)))
                .unwrap()
        };
        assert_eq!(respelled("../old/#x", "a/old/"), "../../b/new/#x");
        assert_eq!(respelled("/site/a/old?q=1", "a/old"), "/site/b/new?q=1");
        assert_eq!(
            respelled("https://e.org/a/o%20ld/index.html", "a/o ld/index.html"),
            "https://e.org/b/new/index.html"
        );
    }
}
