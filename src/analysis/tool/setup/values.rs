//! Reads configuration of any shape. What is absent or of another type counts as empty.

use serde_json::{Map, Value};

/// The entries of a mapping.
pub(crate) fn entries(mapping: &Value) -> impl Iterator<Item = (&String, &Value)> {
    mapping.as_object().into_iter().flatten()
}

/// The items of a list.
pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A scalar as it was written.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The entries of several mappings. Where two have the same key, the later mapping wins.
pub(crate) fn merged<'a>(mappings: impl IntoIterator<Item = &'a Value>) -> Map<String, Value> {
    mappings.into_iter().flat_map(entries).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// A string, or the strings of a list.
pub(crate) fn strings(value: &Value) -> Vec<&str> {
    value.as_array().map_or_else(|| Vec::from_iter(value.as_str()), |list| list.iter().flat_map(strings).collect())
}

/// Rewrites every string in a value.
pub(crate) fn map_text(yaml: &Value, rewrite: &dyn Fn(&str) -> String) -> Value {
    match yaml {
        Value::String(text) => rewrite(text).into(),
        Value::Array(items) => items.iter().map(|item| map_text(item, rewrite)).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), map_text(value, rewrite))).collect(),
        other => other.clone(),
    }
}
