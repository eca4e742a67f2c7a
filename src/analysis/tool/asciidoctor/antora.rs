//! Antora's two log layouts: a line of JSON for each message, or several readable lines.

use serde::Deserialize;

use super::message::AsciidoctorMessage;
use crate::analysis::model::warning::Origin;
use crate::analysis::text::{group, regex};

#[derive(Deserialize)]
struct JsonMessage {
    level: String,
    #[serde(default)]
    name: String,
    msg: String,
    file: Option<JsonFile>,
    #[serde(default)]
    stack: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    file: JsonFile,
}

#[derive(Deserialize)]
struct JsonFile {
    path: String,
    line: Option<u32>,
}

pub(super) fn message(line: &str) -> Option<AsciidoctorMessage> {
    if line.starts_with(r#"{"level":"#) {
        let json: JsonMessage = serde_json::from_str(line).ok()?;
        let places = json.file.into_iter().chain(json.stack.into_iter().map(|frame| frame.file));
        let places = places.map(|place| Origin::at(&place.path, &place.line.unwrap_or(0).to_string())).collect();
        return is_ours(&json.name).then_some(AsciidoctorMessage { level: json.level, text: json.msg, places });
    }
    // [10:00:00.000] ERROR (asciidoctor): target of xref not found: a.adoc
    let readable = regex!(r"\b(?<level>DEBUG|INFO|WARN|ERROR|FATAL) \((?<name>[^()\s]+)\): (?<text>.*\S)");
    let found = readable.captures(line).filter(|found| is_ours(group(found, "name")))?;
    Some(AsciidoctorMessage {
        level: group(&found, "level").to_lowercase(),
        text: group(&found, "text").to_owned(),
        places: Vec::new(),
    })
}

/// Many Node.js programs log through the same library.
fn is_ours(logger: &str) -> bool {
    logger.contains("antora") || logger.contains("asciidoctor")
}

/// Whether the line belongs to the readable message before it.
pub(super) fn read_detail(line: &str, message: &mut AsciidoctorMessage) -> bool {
    //     file: /w/docs/modules/ROOT/pages/a.adoc:3
    let detail = regex!(r"^\s*(?:file: (?<file>.+?)(?::(?<line>[0-9]+))?\s*$|source: |stack:)");
    let Some(found) = detail.captures(line) else { return false };
    if let Some(file) = found.name("file") {
        message.places.push(Origin::at(file.as_str(), group(&found, "line")));
    }
    true
}
