//! The web page of a room or of an exported scene: one template, and what is put into it.

#[cfg(feature = "app")]
mod embedded;

pub(crate) use crate::formats::names::is_page;
#[cfg(feature = "app")]
pub(crate) use embedded::Embedded;

use crate::document::{Assets, Document};
use crate::formats::{FileSet, Result, Source};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

/// A scene that is to be put in a page of its own, with no room.
pub(crate) struct ScenePage {
    title: String,
    files: FileSet,
}

impl ScenePage {
    /// The comments and paths of the scene's own file are left out, as a page is for handing on.
    pub fn new(document: &Document, assets: &Assets) -> Result<Self> {
        let title = document.settings().title.clone().unwrap_or_else(|| "A Lissom scene".into());
        Ok(Self {
            title,
            files: FileSet::of("scene.toml", document, assets, &mut Source::default())?,
        })
    }

    /// `page` is any page of ours, and `module` is its client, compressed with gzip.
    pub fn into_html(self, page: &str, module: &[u8]) -> String {
        let client = format!("data:application/gzip;base64,{}", BASE64_STANDARD.encode(module));
        let files = self.files.0.into_iter().map(|(name, it)| (name, BASE64_STANDARD.encode(it)));
        fill(
            page,
            &self.title,
            &Content { client, size: size_of_gzipped(module), files: files.collect() },
        )
    }
}

/// What the page's script is told. `web/src/dom.ts` reads it.
#[derive(Serialize)]
struct Content {
    /// The URL of the compiled client.
    client: String,
    /// Its bytes once it is decompressed, for showing progress.
    size: u32,
    /// The scene's files in Base64, with the scene first. A room's page has none.
    files: Vec<(String, String)>,
}

/// A gzip file ends with it.
fn size_of_gzipped(bytes: &[u8]) -> u32 {
    bytes.last_chunk().map_or(0, |end| u32::from_le_bytes(*end))
}

/// Replaces the title and the content of a page, which may have had others.
fn fill(page: &str, title: &str, content: &Content) -> String {
    let title = crate::room::plain_text(title, 200);
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // JSON has this character only within strings, where it could otherwise end the element.
    let content = serde_json::json!(content).to_string().replace('<', "\\u003c");
    let page = replace_between(page, "<title>", "</title>", &title);
    replace_between(
        &page,
        r#"<script id="content" type="application/json">"#,
        "</script>",
        &content,
    )
}

fn replace_between(page: &str, open: &str, close: &str, text: &str) -> String {
    let parts =
        page.split_once(open).and_then(|(head, rest)| Some((head, rest.split_once(close)?.1)));
    parts.map_or_else(|| page.into(), |(head, tail)| [head, open, text, close, tail].concat())
}
