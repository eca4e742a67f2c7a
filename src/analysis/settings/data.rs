//! YAML, TOML and JSON.
//!
//! The parsers' own value types refuse a key that is written twice. The docs tools accept one, and take the last.

use std::fmt;

use serde::de::{Deserialize, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::value::{Value, ValueKind};

pub(super) fn yaml(text: &str) -> Value {
    // The parser drops a tag that begins with `!!`, and reports one that begins with `!`.
    serde_yaml::from_str(&without_mark(text).replace("!!python/", "!python/")).unwrap_or_else(|_| Value::unknown())
}

pub(super) fn toml(text: &str) -> Value {
    toml::from_str(without_mark(text)).unwrap_or_else(|_| Value::unknown())
}

pub(super) fn json(text: &str) -> Value {
    serde_json::from_str(without_mark(text)).unwrap_or_else(|_| Value::unknown())
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor).map(Self::from)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = ValueKind;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<ValueKind, E> {
        Ok(ValueKind::Null)
    }

    fn visit_none<E>(self) -> Result<ValueKind, E> {
        Ok(ValueKind::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<ValueKind, E> {
        Ok(ValueKind::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<ValueKind, E> {
        Ok(ValueKind::Text(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<ValueKind, E> {
        Ok(ValueKind::Text(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<ValueKind, E> {
        Ok(ValueKind::Text(format!("{number:?}")))
    }

    fn visit_str<E>(self, text: &str) -> Result<ValueKind, E> {
        Ok(ValueKind::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ValueKind, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(ValueKind::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<ValueKind, A::Error> {
        let (mut merged, mut entries) = (Vec::new(), Vec::new());
        while let Some((key, value)) = table.next_entry::<Value, Value>()? {
            match key.text() {
                Some("<<") => {
                    let inherited = value.one_or_many().iter().rev().flat_map(Value::entries);
                    merged.extend(inherited.map(|(key, value)| (key.to_owned(), value.clone())));
                }
                key => entries.push((key.unwrap_or_default().to_owned(), value)),
            }
        }
        merged.append(&mut entries);
        Ok(ValueKind::Table { entries: merged, is_partial: false })
    }

    /// A YAML tag. `!ENV [NAME, fallback]` takes its value from the environment.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<ValueKind, A::Error> {
        let (tag, rest): (String, _) = tagged.variant()?;
        let value: Value = rest.newtype_variant()?;
        Ok(match (tag.as_str(), value.items()) {
            ("ENV", [_, .., fallback]) => ValueKind::Usually(fallback.clone().into()),
            _ => ValueKind::Call(tag, value.into()),
        })
    }
}
