//! Hands the tags and text of a page to a [`PageBuilder`].
//!
//! The tokenizer's own emitters copy every attribute, which takes half as long again as keeping only those below.

use std::convert::Infallible;

use html5gum::{Emitter, Error, State, Tokenizer};

use super::builder::PageBuilder;
use super::tag::{Attribute, Tag};

#[derive(Default)]
struct HtmlReader {
    page: PageBuilder,
    tag: Tag,
    is_end_tag: bool,
    attribute_name: Vec<u8>,
    /// The attribute whose value is being read, if it is one to keep.
    attribute: Option<Attribute>,
    /// The element whose content is not HTML, such as `script`.
    raw_element: Vec<u8>,
}

pub(super) fn read(html: &str) -> PageBuilder {
    let mut reader = HtmlReader { page: PageBuilder::for_page(html), ..HtmlReader::default() };
    let Ok(()) = Tokenizer::new_with_emitter(html, &mut reader).finish();
    reader.page
}

impl HtmlReader {
    fn start(&mut self, is_end_tag: bool) {
        self.tag.name.clear();
        self.tag.present = 0;
        self.is_end_tag = is_end_tag;
    }
}

impl Emitter for &mut HtmlReader {
    type Token = Infallible;

    fn emit_string(&mut self, text: &[u8]) {
        self.page.text(text);
    }

    fn init_start_tag(&mut self) {
        self.start(false);
    }

    fn init_end_tag(&mut self) {
        self.start(true);
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.tag.name.extend_from_slice(part);
    }

    fn init_attribute(&mut self) {
        self.attribute_name.clear();
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        self.attribute_name.extend_from_slice(part);
    }

    fn init_attribute_value(&mut self) {
        // Of two attributes with one name, a browser keeps the first.
        self.attribute =
            Attribute::named(&self.attribute_name, &self.tag.name).filter(|&it| self.tag.present & 1 << it as u16 == 0);
        if let Some(attribute) = self.attribute {
            self.tag.present |= 1 << attribute as u16;
            self.tag.values[attribute as usize].clear();
        }
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        if let Some(attribute) = self.attribute {
            self.tag.values[attribute as usize].extend_from_slice(part);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        if self.is_end_tag {
            self.page.end_tag(&self.tag.name);
            return None;
        }
        self.page.start_tag(&self.tag);
        // A redirect may sit in `<noscript>`.
        if self.tag.name == b"noscript" {
            return None;
        }
        let state = html5gum::naive_next_state(&self.tag.name)?;
        self.raw_element.clone_from(&self.tag.name);
        Some(state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.tag.name == self.raw_element
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn emit_current_comment(&mut self) {}
    fn emit_current_doctype(&mut self) {}
    fn emit_current_processing_instruction(&mut self) {}
    fn emit_eof(&mut self) {}
    fn emit_error(&mut self, _: Error) {}
    fn init_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn set_self_closing(&mut self) {}
}
