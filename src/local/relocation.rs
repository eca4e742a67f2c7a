//! Points paths into the real checkout at a copy. Left alone, they would make both sides build the same files.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use regex::Regex;

pub(super) struct Relocation {
    /// The checkout's top as git gives it, and as the shell does if it got there through a symbolic link.
    pub(super) spellings: Vec<PathBuf>,
    pub(super) copy: PathBuf,
    any_spelling: Regex,
}

impl Relocation {
    pub(super) fn new(real: &Path, copy: &Path) -> Result<Self> {
        let current = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
        let linked = current.ancestors().find(|it| *it != real && it.canonicalize().is_ok_and(|it| it == real));
        let spellings: Vec<_> = [real].into_iter().chain(linked).map(Path::to_owned).collect();
        let pattern =
            |top: &PathBuf| top.to_string_lossy().split('/').map(regex::escape).collect::<Vec<_>>().join(r"[/\\]");
        let any_spelling = Regex::new(&spellings.iter().map(pattern).collect::<Vec<_>>().join("|"))?;
        Ok(Self { spellings, copy: copy.to_owned(), any_spelling })
    }

    /// A full path as seen from the top of the real checkout, if it leads there.
    pub(super) fn inside<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.spellings.iter().find_map(|top| path.strip_prefix(top).ok())
    }

    /// For a command, the value of a variable or a script.
    pub(super) fn text(&self, text: &str) -> String {
        let (mut result, mut done) = (String::new(), 0);
        for top in self.tops_in(text) {
            result.extend([text.get(done..top.start).unwrap_or_default(), &self.copy.to_string_lossy()]);
            done = top.end;
        }
        result + text.get(done..).unwrap_or_default()
    }

    /// The paths into the real checkout that a text names, from its top.
    pub(super) fn paths_in<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.tops_in(text).filter_map(|top| text.get(top.end..)?.strip_prefix(['/', '\\'])?.split(ends_path).next())
    }

    /// What the copy of the symbolic link at `link` is to lead to.
    pub(super) fn link_target(&self, link: &Path, target: &Path) -> PathBuf {
        let (mut reached, mut stays_inside) = (link.parent().unwrap_or(link).to_owned(), target.is_relative());
        for part in target.components() {
            match part {
                Component::ParentDir => drop(reached.pop()),
                Component::CurDir => {}
                _ => reached.push(part),
            }
            stays_inside &= self.inside(&reached).is_some();
        }
        if stays_inside {
            return target.to_owned();
        }
        self.inside(&reached).map_or_else(|| reached.clone(), |rest| self.copy.join(rest))
    }

    fn tops_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.any_spelling.find_iter(text).map(|found| found.range()).filter(|top| {
            let (before, after) = (text.get(..top.start).unwrap_or_default(), text.get(top.end..).unwrap_or_default());
            let starts_path = before.is_empty() || before.ends_with(['=', '(', '[']) || before.ends_with("#!");
            let follows_another =
                before.ends_with(|last| last != ')' && ends_path(last)) || before.ends_with("file://");
            (starts_path || follows_another)
                && after.chars().next().is_none_or(|it| ends_path(it) || "/\\".contains(it))
        })
    }
}

fn ends_path(character: char) -> bool {
    character.is_whitespace() || "\"'`:;,)".contains(character)
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    fn relocation() -> Relocation {
        Relocation::new(Path::new("/w/kiln"), Path::new("/copy")).unwrap()
    }

    #[test]
    fn only_whole_paths_into_the_checkout_are_moved() {
        assert_eq!(relocation().text("/w/kiln:/w/kiln/bin --in=/w/kiln"), "/copy:/copy/bin --in=/copy");
        let others = "/w/kilns /home/w/kiln $(TOP)/w/kiln";
        assert_eq!(relocation().text(others), others);
    }

    #[test]
    fn a_link_leads_to_the_same_place_but_never_into_the_checkout() {
        let target = |target: &str| relocation().link_target(Path::new("/w/kiln/docs/link"), Path::new(target));
        assert_eq!(target("../README"), Path::new("../README"));
        assert_eq!(target("/w/kiln/src"), Path::new("/copy/src"));
        assert_eq!(target("../../kiln/src"), Path::new("/copy/src"));
        assert_eq!(target("../../theme"), Path::new("/w/theme"));
    }
}
