use std::io::Write;

use super::*;

fn links(html: &str) -> Vec<String> {
    Page::parse(html.as_bytes()).links().map(String::from).collect()
}

#[test]
fn links_are_read_as_a_browser_reads_them() {
    let html = "<A HREF=' a.html?x&amp;y ' href=no.html><img src=b.png srcset='c.png 1x, d,e.png 2x, f.png'>\
                <link rel=stylesheet href=g.css><noscript><meta http-equiv=Refresh content=\"0; URL='h/'\"></noscript>\
                <a href='i\r\n.html'>";
    assert_eq!(links(html), ["a.html?x&y", "b.png", "c.png", "d,e.png", "f.png", "g.css", "h/", "i.html"]);
}

#[test]
fn comments_scripts_and_other_schemes_hold_no_links() {
    let html = "<!-- <a href=no> --><script>'<a href=no>'</script><textarea><a href=no></textarea>\
                <a href='mailto:a@e.org'><img src='data:image/gif,x'><link rel=alternate href=no><a href=''>";
    assert_eq!(links(html), [""; 0]);
}

#[test]
fn an_id_on_in_or_just_before_a_heading_is_the_headings() {
    let html = "<input id=menu><section id=a><span id=b></span><h2>A<a name=c%C3%A9></a></h2>Text<p id=d>More";
    let page = Page::parse(html.as_bytes());
    let roles: Vec<_> = page.anchors().map(|anchor| (anchor.id, anchor.role)).collect();
    let headings = ["a", "b", "cé"].map(|id| (id, AnchorRole::Heading));
    assert_eq!(roles, [&[("menu", AnchorRole::Other)], &headings[..], &[("d", AnchorRole::Content)]].concat());
}

#[test]
fn a_reworded_heading_keeps_the_hash_of_its_text() {
    let text = |html: &str| Page::parse(html.as_bytes()).anchors().next().unwrap().text;
    let before = text("<h2 id=a>A</h2>\n<p>Some text.</p><h2>Next</h2>One");
    assert_eq!(before, text("<h2 id=b>B</h2><p>Some\ntext.<h2>Next</h2>Two"));
    assert_ne!(before, text("<h2 id=a>A</h2><p>Other text."));
}

#[test]
fn a_page_in_utf16_is_read() {
    let bytes: Vec<_> = "\u{feff}<p id=é>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(Page::parse(&bytes).has_id("é"));
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_declares() {
    let has_id = |start: &str, id: &[u8]| Page::parse(&[start.as_bytes(), b"<p id=", id, b">"].concat()).has_id("é");
    assert!(has_id("<META http-equiv=Content-Type content='text/html; Charset=ISO-8859-1'>", b"\xe9"));
    assert!(has_id("<?xml version='1.0' encoding=\"latin1\"?>", b"\xe9"));
    for start in ["<!-- <meta charset=latin1> -->", "\u{feff}<meta charset=latin1>", "<meta charset=utf-16>"] {
        assert!(has_id(start, "é".as_bytes()), "{start}");
    }
}

#[test]
fn a_pages_extension_may_be_in_capitals() {
    assert!(Site::of(&[("A.HTML", "<p id=a>")]).page("A.HTML").is_some_and(|page| page.has_id("a")));
}

#[test]
fn objects_and_styles_hold_links() {
    let html = "<object data=a.svg></object><p data=no style='color: rgb(0,0,0); background: URL( &quot;b c.png&quot; )'>\
                <style>@import 'd.css'; /* url(no) */ p { content: 'url(no)'; fill: url(#no); --icon: url(no);\
                background: url(e.png), url(data:image/gif,x) }</style>";
    assert_eq!(links(html), ["a.svg", "b c.png", "d.css", "e.png"]);
}

#[test]
fn an_inventory_gives_names_with_spaces_and_expands_dollars() {
    let header = b"# Sphinx inventory version 2\n# Project: K\n# Version: \n# zlib\n".to_vec();
    let mut packed = flate2::write::ZlibEncoder::new(header, flate2::Compression::fast());
    packed
        .write_all(b"kiln py:module 0 api.html#module-$ -\nslow ramp std:term -1 a/#term-x A b\ni std:doc -1  I\n")
        .unwrap();
    let names = inventory::parse(&packed.finish().unwrap()).unwrap();
    let names: Vec<_> = names.iter().map(|it| format!("{} {}={}", it.role, it.name, it.address)).collect();
    assert_eq!(names, ["py:module kiln=api.html#module-kiln", "std:term slow ramp=a/#term-x", "std:doc i="]);
    assert!(inventory::parse(b"not an inventory").unwrap().is_empty());
}

#[test]
fn an_endless_page_is_refused() {
    let error = SiteFile::read("a.html".into(), || Ok(io::repeat(b' '))).err().unwrap();
    assert_eq!(error.to_string(), "the page is larger than the limit of 64 MiB");
}
