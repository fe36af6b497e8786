//! STL, binary and text.

use super::{bare_vertex, check_positions, check_triangles, normals, tangents};
use crate::files::Progress;
use crate::files::error::{Error, Result, refuse};
use crate::geometry::Mesh;
use std::io::Cursor;

const HEADER: usize = 80;
const FIRST_FACET: usize = HEADER + 4;
const FACET: usize = 50;

/// Whether the bytes are as long as their count of facets says. A binary file may begin with `solid`.
pub(super) fn is_whole_binary(bytes: &[u8]) -> bool {
    claimed_facets(bytes)
        .is_some_and(|count| FIRST_FACET as u64 + FACET as u64 * count == bytes.len() as u64)
}

fn claimed_facets(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER..)?.first_chunk()?).into())
}

pub(super) fn decode_binary(bytes: &[u8], progress: &Progress) -> Result<Mesh> {
    let held = bytes.len().saturating_sub(FIRST_FACET) / FACET;
    let Some(claimed) = claimed_facets(bytes) else {
        refuse!("it is too short to be a model; copy or export it again");
    };
    if claimed > held as u64 {
        refuse!(
            "it is cut short, or is not a model: as binary STL it claims {claimed} triangles \
             but holds {held}; copy or export it again"
        );
    }
    check_triangles(claimed as usize)?;
    // The crate would take a header that begins with `solid` for text.
    let mut plain = bytes.to_vec();
    plain[..HEADER].fill(b'\n');
    decode_plain(plain, progress)
}

/// The crate reads one solid in lower case, and minds the facet normals that are not used anyway.
pub(super) fn decode_text(text: &str, progress: &Progress) -> Result<Mesh> {
    let (mut plain, mut facets, mut ended) = (b"solid all\n".to_vec(), 0, false);
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        let begins =
            |word: &str| line.get(..word.len()).is_some_and(|w| w.eq_ignore_ascii_case(word));
        if begins("facet") {
            (facets, ended) = (facets + 1, false);
            plain.extend(b"facet normal 0 0 0\n");
        } else if begins("endsolid") || begins("end solid") {
            ended = true;
        } else if !begins("solid") && !begins("color") && !ended {
            plain.extend(
                line.bytes().take(256).map(|byte| byte.to_ascii_lowercase()).chain([b'\n']),
            );
        }
    }
    if !ended {
        refuse!(
            "it is cut short: there is no `endsolid` after facet {facets}; copy or export it again"
        );
    }
    check_triangles(facets)?;
    plain.extend(b"endsolid\n");
    decode_plain(plain, progress)
}

fn decode_plain(plain: Vec<u8>, progress: &Progress) -> Result<Mesh> {
    let solid = stl_io::read_stl(&mut Cursor::new(plain))
        .map_err(|error| Error::new(format!("it is damaged ({error}); export it again")))?;
    progress.reach(1, 2);
    let mut mesh = Mesh {
        vertices: solid.vertices.into_iter().map(|vertex| bare_vertex(vertex.0.into())).collect(),
        triangles: solid.faces.into_iter().map(|face| face.vertices.map(|i| i as u32)).collect(),
    };
    check_positions(&mesh)?;
    normals::smooth(&mut mesh);
    tangents::derive(&mut mesh, tangents::Tangents::Averaged);
    Ok(mesh)
}
