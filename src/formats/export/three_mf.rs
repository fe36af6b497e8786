//! 3MF, as its core specification has it: a ZIP archive that holds the meshes as XML.

use super::{contents::Contents, print::Bed, welded::Welded};
use crate::formats::zip::Archive;
use std::io::{self, Write};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"#;

const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"#;

const MODEL: &str = r#"<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">Lissom</metadata>"#;

pub(super) fn write(contents: &Contents, bed: Bed, file: &mut dyn Write) -> io::Result<()> {
    let mut archive = Archive::new(file);
    for (name, text) in [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS)] {
        archive.add(name, |to| writeln!(to, "{DECLARATION}\n{text}"))?;
    }
    archive.add("3D/3dmodel.model", |to| model(contents, bed, to))?;
    archive.finish().map(drop)
}

fn model(contents: &Contents, bed: Bed, to: &mut dyn Write) -> io::Result<()> {
    writeln!(to, "{DECLARATION}\n{MODEL}\n<resources>")?;
    let mut count = 0;
    bed.for_each(contents, |name, welded| {
        count += 1;
        object(count, name, welded, to)
    })?;
    // A slicer would drop each of several items onto the bed, so they are components of one.
    if count > 1 {
        writeln!(to, r#"<object id="{}" type="model"><components>"#, count + 1)?;
        (1..=count).try_for_each(|id| writeln!(to, r#"<component objectid="{id}"/>"#))?;
        writeln!(to, "</components></object>")?;
        count += 1;
    }
    writeln!(to, "</resources>\n<build><item objectid=\"{count}\"/></build>\n</model>")
}

fn object(id: usize, name: &str, welded: &Welded, to: &mut dyn Write) -> io::Result<()> {
    writeln!(to, r#"<object id="{id}" name="{}" type="model"><mesh><vertices>"#, escaped(name))?;
    for [x, y, z] in welded.positions.iter().map(|position| position.to_array()) {
        writeln!(to, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
    }
    writeln!(to, "</vertices><triangles>")?;
    for [a, b, c] in &welded.triangles {
        writeln!(to, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#)?;
    }
    writeln!(to, "</triangles></mesh></object>")
}

/// Text as the value of an attribute. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    escapes.iter().fold(text.replace(is_forbidden, " "), |text, (c, by)| text.replace(*c, by))
}
