//! Binary STL.

use super::contents::{Contents, nothing_to_export};
use std::io::{self, BufWriter, Read, Seek, Write};

pub(super) fn write(
    contents: &Contents,
    spool: impl Read + Write + Seek,
    file: &mut dyn Write,
) -> io::Result<()> {
    let (mut facets, mut count) = (BufWriter::with_capacity(1 << 16, spool), 0);
    for object in &contents.objects {
        for part in &object.parts {
            let Some(mesh) = contents.mesh(object.name, part)? else { continue };
            count += mesh.triangles.len();
            for corners in mesh.corners() {
                let [a, b, c] = corners.map(|corner| corner + 0.0);
                let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero();
                for vector in [normal.as_vec3(), a, b, c] {
                    facets.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
                }
                facets.write_all(&[0; 2])?;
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
