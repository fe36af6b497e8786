//! STL, binary and text.

use super::attributes::{bare_vertex, check_positions};
use super::text::{bad_numbers, exact, lines, mistake_at, number, with_point, words};
use super::{normals, origin::origin_of, tangents};
use crate::formats::Progress;
use crate::formats::error::{Error, Result, refuse};
use crate::geometry::Mesh;
use glam::DVec3;
use std::io::{Cursor, Write};

const HEADER: usize = 80;
const FIRST_FACET: usize = HEADER + 4;
const FACET: usize = 50;

/// Whether a file is as long as its count of facets says. A binary file may begin with `solid`.
pub(super) fn is_whole_binary(head: &[u8], length: usize) -> bool {
    claimed_facets(head)
        .is_some_and(|count| FIRST_FACET as u64 + FACET as u64 * count == length as u64)
}

/// The facets of a binary file. One that is too short for its count has none that can be read.
pub(super) fn binary_facets(head: &[u8], length: usize) -> usize {
    let held = length.saturating_sub(FIRST_FACET) / FACET;
    claimed_facets(head).filter(|&claimed| claimed <= held as u64).unwrap_or(0) as usize
}

pub(super) fn text_facets(text: &[u8]) -> usize {
    let starts = lines(text).filter_map(|line| line.trim_ascii_start().get(.."facet".len()));
    starts.filter(|start| start.eq_ignore_ascii_case(b"facet")).count()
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
    // Padding may follow the last facet, but more facets may not.
    let (facets, _) = bytes[FIRST_FACET..].as_chunks::<FACET>();
    if facets[claimed as usize..].iter().any(|facet| facet.iter().any(|&byte| byte != facet[0])) {
        refuse!(
            "it is damaged, or is not a model: as binary STL it claims {claimed} triangles \
             but holds {held}; export it again"
        );
    }
    // The crate would take a header that begins with `solid` for text.
    let mut plain = bytes.to_vec();
    plain[..HEADER].fill(b'\n');
    decode_plain(plain, progress)
}

/// What to measure a text file's vertices from.
pub(super) fn text_origin(text: &str) -> DVec3 {
    origin_of(lines(text.as_bytes()).filter_map(|line| {
        let words: Vec<_> = words(line).take(4).collect();
        words.first()?.eq_ignore_ascii_case(b"vertex").then(|| exact(&words[1..]))?
    }))
}

/// The crate reads one solid in lower case, minds the facet normals that are not used anyway, and
/// names no line in its errors.
pub(super) fn decode_text(text: &str, origin: DVec3, progress: &Progress) -> Result<Mesh> {
    const LINES: [&str; 7] =
        ["facet", "outer", "vertex", "vertex", "vertex", "endloop", "endfacet"];
    let (mut plain, mut read, mut ended) = (b"solid all\n".to_vec(), 0, false);
    let mistake =
        |at: &str, problem: &str| Err(mistake_at(text.as_bytes(), at.as_bytes(), problem));
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        let begins =
            |word: &str| line.get(..word.len()).is_some_and(|w| w.eq_ignore_ascii_case(word));
        let (due, between_facets) = (LINES[read % LINES.len()], read % LINES.len() == 0);
        if !begins(due) {
            ended |= begins("endsolid") || begins("end solid");
            if between_facets && (ended || begins("solid") || begins("color")) {
                ended &= !begins("solid");
                continue;
            }
            return mistake(line, &format!("this line should begin with `{due}`"));
        }
        (read, ended) = (read + 1, false);
        match due {
            "facet" => plain.extend(b"facet normal 0 0 0"),
            "outer" => plain.extend(b"outer loop"),
            "vertex" => write_vertex(text, line, origin, &mut plain)?,
            _ => plain.extend(due.bytes()),
        }
        plain.push(b'\n');
    }
    if !ended {
        return mistake(
            &text[text.trim_end().len()..],
            "the file is cut short here, with no `endsolid`",
        );
    }
    plain.extend(b"endsolid\n");
    decode_plain(plain, progress)
}

fn write_vertex(text: &str, line: &str, origin: DVec3, plain: &mut Vec<u8>) -> Result<()> {
    let (key, numbers) = line.split_at("vertex".len());
    let words: Vec<_> = numbers.split_whitespace().take(16).map(str::as_bytes).collect();
    if words.len() != 3 || !words.iter().all(|word| number(word).is_some_and(f32::is_finite)) {
        return Err(bad_numbers(text.as_bytes(), key.as_bytes(), &words, 3));
    }
    if origin != DVec3::ZERO
        && let Some(point) = exact(&words)
    {
        let [x, y, z] = (point - origin).as_vec3().to_array();
        _ = write!(plain, "vertex {x} {y} {z}");
    } else {
        plain.extend("vertex ".bytes().chain(numbers.bytes().map(with_point)));
    }
    Ok(())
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
