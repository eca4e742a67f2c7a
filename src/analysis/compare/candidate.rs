//! A place of either side, described in the head's terms so that the two can be compared.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

use super::side_places::SidePlaces;
use crate::analysis::build::{Build, runs};
use crate::analysis::locate::{Placed, Spot};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::Key;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::name::Name;
use crate::analysis::text::{paths, words};

/// In a long line, only this many bytes on either side of the reference are compared.
const CONTEXT: usize = 200;

pub(super) struct Candidate<'a> {
    pub(super) key: &'a Key<'a>,
    /// The file that holds the place, and the one that the tool names, both by their names after the change.
    path: Option<&'a str>,
    pub(super) named_file: Option<&'a str>,
    /// The place's line and the one that the tool printed, if both revisions have that line.
    line: Option<Line<Head>>,
    printed_line: Option<Line<Head>>,
    has_printed_line: bool,
    /// The place is known by its line, or the change edits no line that could be it.
    pub(super) is_pinned_down: bool,
    /// The target as the author wrote it, if it was found in the sources.
    pub(super) written: Option<&'a str>,
    line_text: Option<&'a str>,
    words_before: NearbyWords<'a>,
    words_after: NearbyWords<'a>,
    pub(super) owner: Option<&'a str>,
    pub(super) lacks_owner: bool,
    pub(super) is_in_renamed_file: bool,
    /// The change renames or deletes a file that the target is named after, such as an anchor's page.
    pub(super) names_moved_file: bool,
    /// The two sides ran different versions of the tool.
    pub(super) is_upgraded: bool,
    pub(super) has_patch: bool,
    /// The whole text of the file is at hand, before and after the change.
    pub(super) is_in_known_file: bool,
    pub(super) is_markup: bool,
    /// The change adds or removes the place's line.
    pub(super) is_touched: bool,
    pub(super) may_have_moved: bool,
    pub(super) is_repeat: bool,
    pub(super) is_paired: bool,
}

/// Something in which two places may agree.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// The tool, the kind and the target; for any other warning, the gist of its message.
    Key,
    /// The tool, and whether the warning is about a reference.
    Sort,
    Kind,
    /// The target's words, whatever their case and separators: `Guide/Install.md` and `guide/install`.
    TargetWords,
    /// The last part of a target, or the first two words of any other message.
    Stem,
    Written,
    File,
    /// The file without its extension.
    Page,
    NamedFile,
    Line,
    PrintedLine,
    /// The printed line. Two warnings that both lack a line also count as equal in this feature.
    PrintedLineIfAny,
    LineText,
    /// The line's text before and after the target.
    RestOfLine,
    WordsBefore,
    WordsAfter,
    Owner,
    /// The last part of the owner's name.
    Member,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum FeatureValue<'c> {
    Key(&'c Key<'c>),
    Sort(&'c str, bool),
    Kind(Option<Kind>),
    Name(Name),
    Text(&'c str),
    Words(Vec<&'c str>),
    Line(Line<Head>),
    Absent,
}

impl Feature {
    /// `None` if the feature is unknown, so that the place agrees with no other in it.
    pub(super) fn of<'c>(self, it: &'c Candidate<'_>) -> Option<FeatureValue<'c>> {
        let text = &*it.key.text;
        match self {
            Self::Key => Some(FeatureValue::Key(it.key)),
            Self::Sort => Some(FeatureValue::Sort(it.key.tool, it.is_reference())),
            Self::Kind => Some(FeatureValue::Kind(it.key.kind)),
            Self::TargetWords => Some(FeatureValue::Name(Name::path(&text.to_lowercase()))),
            Self::Stem if it.is_reference() => Some(FeatureValue::Name(Name::path(&it.key.kind?.name(text).key()))),
            Self::Stem => Some(FeatureValue::Words(text.split(' ').take(2).collect())),
            Self::Written => it.written.map(FeatureValue::Text),
            Self::File => Some(it.path.map_or(FeatureValue::Absent, FeatureValue::Text)),
            Self::Page => Some(it.path.map(paths::without_extension).map_or(FeatureValue::Absent, FeatureValue::Text)),
            Self::NamedFile => it.named_file.map(FeatureValue::Text),
            Self::Line => it.line.map(FeatureValue::Line),
            Self::PrintedLineIfAny if !it.has_printed_line => Some(FeatureValue::Absent),
            Self::PrintedLine | Self::PrintedLineIfAny => it.printed_line.map(FeatureValue::Line),
            Self::LineText => it.line_text.map(FeatureValue::Text),
            Self::RestOfLine => {
                it.line_text?.split_once(it.written?).map(|rest| FeatureValue::Words(vec![rest.0, rest.1]))
            }
            Self::WordsBefore => it.words_before.clone().map(FeatureValue::Words),
            Self::WordsAfter => it.words_after.clone().map(FeatureValue::Words),
            Self::Owner => it.owner.map(FeatureValue::Text),
            Self::Member => it.owner.map(member).map(FeatureValue::Text),
        }
    }
}

impl Candidate<'_> {
    pub(super) fn is_reference(&self) -> bool {
        self.key.kind.is_some()
    }
}

impl fmt::Display for Candidate<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` in {}", self.key.text, self.path.unwrap_or("an unknown file"))
    }
}

/// What differs between the sides as a whole.
pub(super) struct Differences<'a> {
    patch: Option<&'a Patch>,
    /// The words on the lines that the change removes from the files that stay.
    removed_words: OnceCell<HashSet<&'a str>>,
    /// The last parts of the names of the files that the change renames or deletes.
    old_names: HashSet<String>,
    upgraded_tools: HashSet<&'a str>,
}

impl<'a> Differences<'a> {
    pub(super) fn new(patch: Option<&'a Patch>, base: &'a [Build], head: &'a [Build]) -> Self {
        let moved = patch.into_iter().flat_map(Patch::files).filter(|change| change.old_path != change.new_path);
        let versions = |builds| runs(builds).map(|run| (&*run.tool, &run.version)).collect::<HashMap<_, _>>();
        let (before, after) = (versions(base), versions(head));
        let upgraded = after.into_iter().filter(|(tool, new)| before.get(tool).is_some_and(|old| old != new));
        Self {
            patch,
            removed_words: OnceCell::new(),
            old_names: moved.filter_map(|change| Some(Name::path(change.old_path.as_deref()?).key())).collect(),
            upgraded_tools: upgraded.map(|(tool, _)| tool).collect(),
        }
    }

    /// Whether the patch shows that no line with the name's last part was edited.
    fn leaves_alone(&self, name: &Name) -> bool {
        let Some(patch) = self.patch else { return false };
        let removed = self.removed_words.get_or_init(|| {
            let rows = patch.files().iter().filter(|change| !change.is_whole_file()).flat_map(|change| &change.rows);
            rows.filter(|row| row.edit == Edit::Removed).flat_map(|row| words(&row.text)).collect()
        });
        !words(name.last()).all(|word| removed.contains(word))
    }
}

pub(super) fn all<'a, V: Revision>(places: &SidePlaces<'a, '_, V>, change: &Differences<'_>) -> Vec<Candidate<'a>> {
    let tree = places.side.tree;
    let in_head = |path| name_in_head(path, tree);
    let kept = |path: Option<&str>, line: Option<Line<V>>| match tree.change(path?) {
        Some(change) => V::kept(change, line?),
        None => Some(Line::new(line?.get())),
    };
    let describe = |placed: &Placed<'a, V>| {
        let (entry, spot) = (placed.entry, placed.spot.as_ref());
        let name = entry.key.kind.map(|kind| kind.name(&entry.key.text));
        let names_moved_file =
            name.iter().flat_map(Name::parents).any(|parent| change.old_names.contains(&parent.key()));
        let source = placed.path.and_then(|path| tree.source(path));
        // If only the end of a renamed file's path is known, the file's lines cannot be looked up in the patch.
        let is_named_in_part = placed.path.is_some_and(|path| in_head(path) != path && tree.change(path).is_none());
        let (words_before, words_after) = spot.map(neighbours).unwrap_or_default();
        Candidate {
            key: &entry.key,
            path: placed.path.map(in_head),
            named_file: entry.file.as_deref().map(in_head),
            line: kept(placed.path, placed.line),
            printed_line: kept(entry.file.as_deref(), placed.printed),
            has_printed_line: placed.printed.is_some(),
            is_pinned_down: placed.line.is_some() && !is_named_in_part
                || name.as_ref().is_some_and(|name| change.leaves_alone(name)),
            written: spot.map(Spot::written),
            line_text: spot.map(|spot| around(spot, spot.source.line_around(spot.span.start)).trim()),
            words_before,
            words_after,
            owner: entry.warning.origin.owner.as_deref(),
            lacks_owner: placed.lacks_owner,
            is_in_renamed_file: placed.path.is_some_and(|path| in_head(path) != path),
            names_moved_file,
            is_upgraded: change.upgraded_tools.contains(entry.key.tool),
            has_patch: change.patch.is_some(),
            is_in_known_file: change.patch.is_some() && source.is_some_and(|source| !source.is_fragment()),
            is_markup: spot.is_some_and(|spot| spot.is_markup),
            is_touched: placed.is_touched(tree),
            may_have_moved: !(places.cannot_have_moved)(placed),
            is_repeat: placed.is_repeat,
            is_paired: false,
        }
    };
    places.places.iter().map(describe).collect()
}

/// A file's name after the change. Without the sources, a path may start from the docs folder, and the result then does
/// too.
fn name_in_head<'a, V: Revision>(path: &'a str, tree: &'a Tree<'a, V>) -> &'a str {
    let by_tail = || if tree.is_whole() { None } else { tree.paths_ending_with(path).first().copied() };
    let full = if tree.has(path) { path } else { by_tail().unwrap_or(path) };
    let renamed = tree.successor(full);
    renamed.and_then(|renamed| renamed.strip_prefix(full.strip_suffix(path)?)).unwrap_or(path)
}

/// `heat` of `kiln.Kiln.heat`, `Kiln::heat` and `Kiln#heat`.
pub(super) fn member(owner: &str) -> &str {
    owner.rsplit(['.', ':', '#']).next().unwrap_or(owner)
}

/// As much of `range` as lies near the spot.
fn around<'a>(spot: &Spot<'a>, range: std::ops::Range<usize>) -> &'a str {
    let text = spot.source.text();
    let start = text.ceil_char_boundary(range.start.max(spot.span.start.saturating_sub(CONTEXT)));
    spot.source.slice(start..text.floor_char_boundary(range.end.min(spot.span.end + CONTEXT)))
}

type NearbyWords<'a> = Option<Vec<&'a str>>;

/// The three words on either side within the paragraph, which survive rewrapping and a change of markup.
fn neighbours<'a>(spot: &Spot<'a>) -> (NearbyWords<'a>, NearbyWords<'a>) {
    const WORDS: usize = 3;
    let is_text = |line: &&str| !line.trim().is_empty();
    let before = around(spot, 0..spot.span.start).trim_end_matches(|character: char| !character.is_whitespace());
    let mut lines = before.rsplit('\n');
    let before = lines.next().into_iter().chain(lines.take_while(is_text)).flat_map(|line| words(line).rev());
    let after =
        around(spot, spot.span.end..usize::MAX).trim_start_matches(|character: char| !character.is_whitespace());
    let mut lines = after.split('\n');
    let after = lines.next().into_iter().chain(lines.take_while(is_text)).flat_map(words);
    let enough = |words: Vec<&'a str>| (words.len() == WORDS).then_some(words);
    (enough(before.take(WORDS).collect()), enough(after.take(WORDS).collect()))
}
