//! The configuration file.

use anyhow::{Result, anyhow};
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;
use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::limits;
use crate::analysis::text::regex;

/// xref-guard's configuration, by default in `.github/xref-guard.yml`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "xref-guard configuration"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    /// Findings to leave out. Every key that an entry gives must match.
    #[serde(deserialize_with = "list::<2000, _, _>")]
    pub(crate) ignore: Vec<Ignore>,
    /// Globs for the files that the docs build reads. By default, everything.
    #[serde(deserialize_with = "list::<500, _, _>")]
    pub(crate) paths: Vec<PathGlob>,
    /// Whether a log with no sign of a docs tool is a clean build.
    pub(crate) quiet_build: bool,
    /// A label that makes the check pass on a pull request that carries it.
    pub(crate) waiver_label: Option<String>,
    /// Whether to check the links that no log reports. By default, true.
    pub(crate) links: bool,
    /// Where the docs are published. By default, the address in the docs tool's configuration.
    #[serde(deserialize_with = "site_url")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(crate) site_url: Option<SiteUrl>,
    /// What to do when a change takes a page or an anchor off the site with no redirect.
    pub(crate) removed: OnRemoved,
    /// The repositories that link into these docs, each as `OWNER/NAME`. At most 100.
    #[serde(deserialize_with = "list::<{ limits::MAX_DEPENDENTS }, _, _>")]
    pub(crate) dependents: Vec<RepositoryName>,
    /// The shell command with which `xref-guard check` builds the docs. The action never runs it.
    pub(crate) build: Option<String>,
    /// Broken-reference messages of other tools.
    #[serde(deserialize_with = "list::<20, _, _>")]
    pub(crate) patterns: Vec<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OnRemoved {
    Report,
    Fail,
    Ignore,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, remote = "Self")]
pub(crate) struct Ignore {
    /// A glob for the target, in which `*` matches anything.
    target: Option<TextGlob>,
    /// A glob for the file that holds the reference, in which `*` stays in one folder and `**` does not.
    path: Option<PathGlob>,
    /// A glob for the tool's name.
    tool: Option<TextGlob>,
    /// Why, for the next reader.
    reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Pattern {
    /// The tool's name in reports.
    pub(crate) name: String,
    /// Matches one line of the log, with the named group `target`, and optionally `path` and `line`.
    #[serde(deserialize_with = "message_regex")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub(crate) regex: Regex,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
struct TextGlob(
    #[serde(deserialize_with = "glob::<false, _>")]
    #[cfg_attr(test, schemars(with = "String"))]
    GlobMatcher,
);

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct PathGlob(
    #[serde(deserialize_with = "glob::<true, _>")]
    #[cfg_attr(test, schemars(with = "String"))]
    GlobMatcher,
);

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct RepositoryName(
    #[serde(deserialize_with = "repository_name")]
    #[cfg_attr(test, schemars(with = "String"))]
    String,
);

impl RepositoryName {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            ignore: Vec::new(),
            paths: Vec::new(),
            quiet_build: false,
            waiver_label: None,
            links: true,
            site_url: None,
            removed: OnRemoved::Report,
            dependents: Vec::new(),
            build: None,
            patterns: Vec::new(),
        }
    }
}

impl Config {
    /// An error names the line.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        limits::CONFIGURATION.check(bytes.len() as u64)?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let config: Option<Self> = serde_yaml::from_str(&text).map_err(|error| {
            // The library leaves the place out of its message when that is the very start.
            match error.location() {
                Some(place) if !error.to_string().contains(" at line ") => anyhow!("{error} at line {}", place.line()),
                _ => anyhow!(error),
            }
        })?;
        Ok(config.unwrap_or_default())
    }

    /// Whether the docs build reads this file, as far as `paths` says.
    pub(crate) fn docs_read(&self, path: &str) -> bool {
        !self.has_paths() || self.paths.iter().any(|glob| glob.0.is_match(path))
    }

    pub(crate) fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }
}

impl Ignore {
    pub(crate) fn matches(&self, tool: &str, target: Option<&str>, path: Option<&str>) -> bool {
        self.keys()
            .into_iter()
            .zip([target, path, Some(tool)])
            .all(|((_, glob), value)| glob.is_none_or(|glob| value.is_some_and(|value| glob.is_match(value))))
    }

    /// The entry, much as it is written.
    pub(crate) fn describe(&self) -> String {
        let globs = self.keys().into_iter().filter_map(|(key, glob)| Some(format!("{key}: {}", glob?.glob())));
        globs.chain(self.reason.iter().map(|reason| format!("reason: {reason}"))).collect::<Vec<_>>().join(", ")
    }

    fn keys(&self) -> [(&'static str, Option<&GlobMatcher>); 3] {
        [
            ("target", self.target.as_ref().map(|glob| &glob.0)),
            ("path", self.path.as_ref().map(|glob| &glob.0)),
            ("tool", self.tool.as_ref().map(|glob| &glob.0)),
        ]
    }
}

// Values are checked inside visitors, since only there does an error get the value's own line.

impl<'de> Deserialize<'de> for Ignore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entry;
        impl<'de> de::Visitor<'de> for Entry {
            type Value = Ignore;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("an entry such as `target: \"vendor-*\"`")
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Ignore, M::Error> {
                let entry = Ignore::deserialize(de::value::MapAccessDeserializer::new(map))?;
                if entry.keys().iter().all(|(_, glob)| glob.is_none()) {
                    return Err(de::Error::custom("this entry would ignore everything; give a target, path or tool"));
                }
                Ok(entry)
            }
        }
        deserializer.deserialize_map(Entry)
    }
}

/// YAML's aliases can repeat a costly entry at no cost in size, so the limit on the file is not enough.
fn list<'de, const MAX_ENTRIES: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct Bounded<T>(usize, Vec<T>);
    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<S: de::SeqAccess<'de>>(mut self, mut entries: S) -> Result<Vec<T>, S::Error> {
            while let Some(entry) = entries.next_element()? {
                if self.1.len() == self.0 {
                    return Err(de::Error::custom(format!("the list is longer than the limit of {} entries", self.0)));
                }
                self.1.push(entry);
            }
            Ok(self.1)
        }
    }
    deserializer.deserialize_seq(Bounded(MAX_ENTRIES, Vec::new()))
}

struct Parsed<T>(fn(&str) -> Result<T>);

impl<T> de::Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        const MAX_LENGTH: usize = 1000;
        if text.len() > MAX_LENGTH {
            return Err(E::custom(format!("the value is longer than the limit of {MAX_LENGTH} bytes")));
        }
        self.0(text).map_err(E::custom)
    }
}

fn glob<'de, const IS_PATH: bool, D: Deserializer<'de>>(deserializer: D) -> Result<GlobMatcher, D::Error> {
    deserializer.deserialize_str(Parsed(|text| {
        let glob = GlobBuilder::new(text).literal_separator(IS_PATH).build()?;
        // Compiling a single glob panics where its expression is too large; a set reports that.
        globset::GlobSet::new([&glob])?;
        Ok(glob.compile_matcher())
    }))
}

fn site_url<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SiteUrl>, D::Error> {
    deserializer.deserialize_str(Parsed(|text| text.parse().map(Some)))
}

/// The name becomes a part of a request's path, so it must not lead to any other route.
fn repository_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    deserializer.deserialize_str(Parsed(|text| {
        let is_name = regex!(r"(?-u)^[\w-]+/[\w.-]*[\w-][\w.-]*$").is_match(text);
        anyhow::ensure!(is_name, "expected a repository as OWNER/NAME, such as acme/handbook");
        Ok(text.to_owned())
    }))
}

fn message_regex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    deserializer.deserialize_str(Parsed(|text| {
        let regex = Regex::new(text)?;
        anyhow::ensure!(
            regex.capture_names().any(|name| name == Some("target")),
            "the regex has no `(?<target>…)` group"
        );
        Ok(regex)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Config::parse(text.as_bytes()).unwrap_err().to_string()
    }

    #[test]
    fn every_error_names_its_line() {
        for (text, line) in [
            ("ignor: []", 1),
            ("paths: []\nquiet-build: perhaps", 2),
            ("ignore:\n  - target: a\n  - targt: b", 3),
            ("ignore:\n  - target: a\n  - reason: all", 3),
            ("ignore:\n  - tool: a\n    path: '['", 3),
            ("links: true\nsite-url: docs.example.org", 2),
            ("links: true\nremoved: warn", 2),
            ("dependents:\n  - acme/handbook\n  - handbook", 3),
            ("dependents:\n  - acme/..", 2),
            ("patterns:\n  - name: a\n    regex: 'no group'", 3),
        ] {
            assert!(error(text).contains(&format!("line {line}")), "{text}: {}", error(text));
        }
    }

    #[test]
    fn too_many_dependents_are_refused() {
        let list = |length| format!("dependents: [{}]", vec!["acme/handbook"; length].join(", "));
        assert!(Config::parse(list(100).as_bytes()).is_ok());
        assert!(error(&list(101)).contains("dependents: the list is longer than the limit of 100"));
    }

    #[test]
    fn a_file_of_comments_is_the_default() {
        assert!(Config::parse(b"# nothing yet\n").unwrap().docs_read("any/file"));
    }

    #[test]
    fn an_entry_matches_only_when_all_its_keys_do() {
        let config = Config::parse(b"ignore: [{target: 'old/*', path: 'docs/*'}]").unwrap();
        assert!(config.ignore[0].matches("sphinx", Some("old/a/b"), Some("docs/a.rst")));
        assert!(!config.ignore[0].matches("sphinx", Some("old/a"), Some("docs/deep/a.rst")));
        assert!(!config.ignore[0].matches("sphinx", None, Some("docs/a.rst")));
    }

    #[test]
    fn the_published_schema_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/config.schema.json");
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(Config)).unwrap() + "\n";
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs_err::write(path, &schema).unwrap();
        }
        assert_eq!(fs_err::read_to_string(path).unwrap(), schema, "run the tests with UPDATE_DOCS=1");
    }
}
