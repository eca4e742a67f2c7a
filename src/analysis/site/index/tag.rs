//! An HTML tag, with only the attributes that matter for links and anchors.

#[derive(Clone, Copy)]
pub(super) enum Attribute {
    Href,
    Id,
    Name,
    Src,
    Srcset,
    Poster,
    Data,
    Style,
    Rel,
    HttpEquiv,
    Class,
    Content,
}

#[derive(Default)]
pub(super) struct Tag {
    /// In lower case.
    pub(super) name: Vec<u8>,
    /// One bit for each [`Attribute`] that the tag has.
    pub(super) present: u16,
    pub(super) values: [Vec<u8>; Attribute::Content as usize + 1],
}

impl Attribute {
    pub(super) fn named(name: &[u8], element: &[u8]) -> Option<Self> {
        Some(match name {
            // Nearly every element has a class, and only that of a role matters.
            b"class" if element == b"code" => Self::Class,
            b"href" | b"xlink:href" => Self::Href,
            b"id" => Self::Id,
            b"name" => Self::Name,
            b"src" => Self::Src,
            b"srcset" => Self::Srcset,
            b"poster" => Self::Poster,
            b"data" => Self::Data,
            b"style" => Self::Style,
            b"rel" => Self::Rel,
            b"http-equiv" => Self::HttpEquiv,
            b"content" => Self::Content,
            _ => return None,
        })
    }
}

impl Tag {
    pub(super) fn has_attributes(&self) -> bool {
        self.present != 0
    }

    /// The `style` attribute, if it calls a function. Highlighted code has very many that only set a colour.
    pub(super) fn style_with_call(&self) -> Option<&str> {
        let style = Attribute::Style;
        if self.present & 1 << style as u16 == 0 || !self.values[style as usize].contains(&b'(') {
            return None;
        }
        self.get(style)
    }

    pub(super) fn get(&self, attribute: Attribute) -> Option<&str> {
        let is_present = self.present & 1 << attribute as u16 != 0;
        is_present.then(|| str::from_utf8(&self.values[attribute as usize]).ok()).flatten()
    }
}
