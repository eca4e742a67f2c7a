//! A built site in an artifact: the files of a zip, or one tar file, compressed or not, as GitHub Pages takes.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::analysis::model::limits;
use crate::analysis::site::{Site, SiteFile};
use crate::analysis::text::{paths, regex};

const ZIP_START: &[u8] = b"PK";
const GZIP_START: &[u8] = b"\x1f\x8b";

/// Nothing is written to disk. An error is of the kind `FileTooLarge` for a limit, and any other means damage.
pub(super) fn read(bytes: &[u8]) -> io::Result<Site> {
    if bytes.starts_with(GZIP_START) {
        return read_tar(&tar_root(MultiGzDecoder::new(bytes))?, MultiGzDecoder::new(bytes));
    }
    if !bytes.starts_with(ZIP_START) {
        return read_tar(&tar_root(bytes)?, bytes);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let only_name = if archive.len() == 1 { name_of(archive.by_index(0)?.name_raw()) } else { String::new() };
    if regex!(r"\.(?:tar\.gz|tgz)$").is_match(&only_name) {
        let root = tar_root(MultiGzDecoder::new(archive.by_index(0)?))?;
        return read_tar(&root, MultiGzDecoder::new(archive.by_index(0)?));
    }
    if paths::extension(&only_name) == Some("tar") {
        let root = tar_root(archive.by_index(0)?)?;
        return read_tar(&root, archive.by_index(0)?);
    }
    read_zip(archive)
}

fn read_zip(mut archive: ZipArchive<Cursor<&[u8]>>) -> io::Result<Site> {
    let (mut site, mut has_hidden_file) = (Site::default(), false);
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = name_of(entry.name_raw());
        has_hidden_file |= name.split('/').any(|part| part.starts_with('.'));
        if !entry.is_dir() {
            add(&mut site, name, entry.is_file().then_some(entry))?;
        }
    }
    // `upload-artifact` drops every name that starts with a dot, unless `include-hidden-files` is set.
    site.lacks_hidden_files = !has_hidden_file;
    Ok(site)
}

/// The site's folder in a tar file, with a final slash. It is `public/` after `tar -cf site.tar public`, whose first
/// entry is the folder that holds all the others. It is empty where the site's files are at the top.
fn tar_root(tar: impl Read) -> io::Result<String> {
    let mut archive = tar::Archive::new(tar.take(limits::UNPACKED_ARTIFACT.bytes));
    // Whatever is wrong with an entry is reported when the site is read.
    let mut entries = archive.entries()?.map_while(Result::ok);
    let Some(first) = entries.next().filter(|first| first.header().entry_type().is_dir()) else {
        return Ok(String::new());
    };
    let root = format!("{}/", name_of(&first.path_bytes()));
    let holds_all = entries.all(|entry| name_of(&entry.path_bytes()).starts_with(&root));
    Ok(if holds_all { root } else { String::new() })
}

fn read_tar(root: &str, tar: impl Read) -> io::Result<Site> {
    let (mut site, mut limited) = (Site::default(), tar.take(limits::UNPACKED_ARTIFACT.bytes + 1));
    let outcome = tar::Archive::new(&mut limited).entries().and_then(|mut entries| {
        entries.try_for_each(|entry| {
            let entry = entry?;
            let (name, kind) = (name_of(&entry.path_bytes()), entry.header().entry_type());
            if kind.is_dir() {
                return Ok(());
            }
            add(&mut site, name.strip_prefix(root).unwrap_or(&name).to_owned(), kind.is_file().then_some(entry))
        })
    });
    // A tar file that the limit has cut short looks damaged, or even whole, so the limit is checked first.
    limits::UNPACKED_ARTIFACT.check(limits::UNPACKED_ARTIFACT.bytes + 1 - limited.limit())?;
    outcome.map(|()| site)
}

fn name_of(raw: &[u8]) -> String {
    paths::normalise(&String::from_utf8_lossy(raw))
}

/// An entry without content is a link. An entry whose name leads outside the site is no part of it.
fn add(site: &mut Site, path: String, content: Option<impl Read>) -> io::Result<()> {
    if paths::is_absolute(&path) || path.starts_with("../") {
        return Ok(());
    }
    site.add(match content {
        Some(content) => SiteFile::read(path, || Ok(content))?,
        None => SiteFile::symbolic_link(path),
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::analysis::model::address::{Address, Addresses, Existence, Missing};
    use crate::analysis::model::lines::Head;
    use crate::analysis::repo::Tree;
    use crate::analysis::site::ServedSite;

    fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn has(archive: &[u8], page: &str) -> Existence {
        let site = read(archive).unwrap();
        ServedSite::new(&site, None, &Tree::<Head>::new(None, None)).has(&Address::new(page, Some("a")))
    }

    #[test]
    fn an_entry_that_leads_outside_is_no_page() {
        let page = b"<p id=a>";
        let zip = zipped(&[("guide\\index.html", page), ("../up.html", page), ("/top.html", page)]);
        assert_eq!(has(&zip, "guide/"), Existence::Yes);
        for page in ["up.html", "../up.html", "top.html", "/top.html"] {
            assert_eq!(has(&zip, page), Existence::No(Missing::Page), "{page}");
        }
    }

    #[test]
    fn the_tar_for_github_pages_is_opened_and_its_links_are_not_followed() {
        let mut tar = tar::Builder::new(Vec::new());
        let mut header = tar::Header::new_gnu();
        header.set_size(8);
        tar.append_data(&mut header, "./index.html", &b"<p id=a>"[..]).unwrap();
        header.set_size(0);
        header.set_entry_type(tar::EntryType::Symlink);
        tar.append_link(&mut header, "./latest", "../elsewhere").unwrap();
        let tar = tar.into_inner().unwrap();
        for archive in [zipped(&[("artifact.tar", &tar)]), tar] {
            assert_eq!([has(&archive, ""), has(&archive, "latest/a.html")], [Existence::Yes, Existence::Unknown]);
        }
    }

    #[test]
    fn a_compressed_tar_is_opened_from_the_folder_that_was_packed() {
        for (folder, page) in [("./", "./guide/index.html"), ("build/html/", "build/html/guide/index.html")] {
            let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
            let mut header = tar::Header::new_gnu();
            header.set_size(0);
            header.set_entry_type(tar::EntryType::Directory);
            tar.append_data(&mut header, folder, io::empty()).unwrap();
            header.set_size(8);
            header.set_entry_type(tar::EntryType::Regular);
            tar.append_data(&mut header, page, &b"<p id=a>"[..]).unwrap();
            let packed = tar.into_inner().unwrap().finish().unwrap();
            assert!(read(&packed[..packed.len() / 2]).is_err());
            for archive in [zipped(&[("site.tar.gz", &packed)]), packed] {
                assert_eq!(has(&archive, "guide/"), Existence::Yes);
                assert_eq!(has(&archive, ".well-known/a.txt"), Existence::No(Missing::Page));
            }
        }
    }

    #[test]
    fn an_upload_without_any_hidden_file_cannot_show_that_one_is_missing() {
        let (page, hidden) = (("index.html", &b"<p id=a>"[..]), (".nojekyll", &b""[..]));
        assert_eq!(has(&zipped(&[page]), ".well-known/a.txt"), Existence::Unknown);
        assert_eq!(has(&zipped(&[page, hidden]), ".well-known/a.txt"), Existence::No(Missing::Page));
    }
}
