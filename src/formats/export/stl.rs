//! Binary STL.

use super::contents::{Contents, nothing_to_export};
use super::print::Bed;
use glam::Vec3;
use std::io::{self, BufWriter, Read, Seek, Write};

/// Without a `bed`, it is in the scene's own space.
pub(super) fn write(
    contents: &Contents,
    bed: Option<Bed>,
    spool: impl Read + Write + Seek,
    file: &mut dyn Write,
) -> io::Result<()> {
    let (mut facets, mut count) = (BufWriter::with_capacity(1 << 16, spool), 0_usize);
    let mut add = |corners| {
        count += 1;
        facet(corners, &mut facets)
    };
    if let Some(bed) = bed {
        bed.for_each(contents, |_, welded| welded.corners().try_for_each(&mut add))?;
    } else {
        for object in &contents.objects {
            for part in &object.parts {
                let Some(mesh) = contents.mesh(object.name, part)? else { continue };
                mesh.corners().try_for_each(&mut add)?;
            }
        }
    }
    if count == 0 {
        return Err(nothing_to_export());
    }
    let mut spool = facets.into_inner()?;
    spool.rewind()?;
    file.write_all(&[0; 80])?;
    file.write_all(&u32::try_from(count).map_err(io::Error::other)?.to_le_bytes())?;
    io::copy(&mut spool, file).map(drop)
}

fn facet(corners: [Vec3; 3], to: &mut impl Write) -> io::Result<()> {
    let [a, b, c] = corners.map(|corner| corner + 0.0);
    let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero();
    for vector in [normal.as_vec3(), a, b, c] {
        to.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
    }
    to.write_all(&[0; 2])
}
