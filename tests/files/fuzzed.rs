//! What must hold for any bytes that are given as a model or an image. `scripts/fuzz files` runs it.

use crate::writers::*;
use lissom::files::{self, Progress};

/// Whether it decodes as a model. If it does, it must be fit to draw.
pub fn survives(bytes: &[u8]) -> bool {
    let Ok(model) = files::decode_model(bytes, &Progress::default()) else { return false };
    for mesh in model.parts.iter().map(|part| &part.mesh) {
        assert!(mesh.triangles.as_flattened().iter().all(|&i| (i as usize) < mesh.vertices.len()));
        for v in &mesh.vertices {
            assert!(
                v.position.is_finite() && v.uv.is_finite() && v.normal.is_normalized(),
                "{v:?}"
            );
            assert!(v.du.is_finite() && v.dv.is_finite() && v.tangent().is_finite(), "{v:?}");
        }
    }
    true
}

/// Whether it decodes as anything. XML is put in an archive, whose checksum would hide any change.
pub fn check(bytes: &[u8]) -> bool {
    if bytes.starts_with(b"<") {
        let image = flat_jpeg(&[9], &[]);
        let others = [("a.jpg", &image[..]), ("b.model", bytes), (PRUSA_VOLUMES, bytes)];
        return survives(&three_mf(bytes, &others));
    }
    let Ok(image) = files::decode_image(bytes) else { return survives(bytes) };
    assert_eq!(image.rgba.len(), 4 * image.width as usize * image.height as usize);
    true
}

pub const PRUSA_VOLUMES: &str = "Metadata/Slic3r_PE_model.config";

/// Sound files of every kind, by name.
pub fn seeds() -> Vec<(String, Vec<u8>)> {
    let names = std::fs::read_dir(samples()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.filter_map(|name| name.into_string().ok()).collect();
    names.retain(|name| name.starts_with("ring-") || name.starts_with("ramps"));
    names.sort();
    let mut seeds: Vec<_> = names.into_iter().map(|name| (name.clone(), sample(&name))).collect();
    let mut add = |name: &str, bytes: Vec<u8>| seeds.push((name.into(), bytes));

    let all = "float x, double y, short z, float nx, float ny, float nz, uchar red, uchar green, uchar blue";
    let rows = ["0 0 0 0 0 1 9 9 9", "2 0 0 0 0 1 0 0 0", "1 1 0 0 0 1 0 0 0", "1 3 0 0 1 0 1 2 3"];
    let vertices = ("vertex", all, &rows[..]);
    let faces = "list uchar int vertex_indices, list uchar float texcoord, int texnumber";
    let splat =
        "float x, float y, float z, float f_dc_0, float f_dc_1, float f_dc_2, float opacity";
    for format in PLY_FORMATS {
        let faces = ("face", faces, &["4 0 1 2 3 0 0", "3 0 1 2 6 0 0 1 0 0 1 -1"][..]);
        let strips = ("tristrips", "list int int vertex_indices", &["8 0 1 2 3 -1 0 2 1"][..]);
        let edges = ("edge", "int vertex1, int vertex2", &["0 1", "1 3"][..]);
        for table in [faces, strips, edges] {
            add(&format!("{format} {}.ply", table.0), ply(format, &[vertices, table]));
        }
        add("splats.ply", ply(format, &[("vertex", splat, &["0 0 0 1 0 0 2", "1 0 0 0 0 1 1"])]));
    }

    let resources = format!(
        r##"<basematerials id="5"><base displaycolor="#ff000080"/></basematerials>
        <texture2d id="6" path="/a.jpg" tilestyleu="mirror"/>
        <texture2dgroup id="7" texid="6"><tex2coord u="0" v="1"/></texture2dgroup>
        <multiproperties id="8" pids="5 7"><multi pindices="0 0"/></multiproperties>
        <object id="1" pid="8" pindex="0">{}</object><object id="2"><components>
        <component objectid="1" p:path="/b.model" transform="1 0 0 0 -1 0 0 0 1 9 0 0"/></components>
        <volume firstid="1" lastid="2"><metadata key="volume_type" value="Other"/></volume></object>"##,
        WEDGE.replacen(r#"v3="3""#, r#"v3="3" pid="7" p1="0" p2="0""#, 1)
    );
    let part =
        model_part(r#"unit="inch" requiredextensions="p""#, &resources, r#"<item objectid="2"/>"#);
    add("a.3mf", three_mf(&part, &[("b.model", part.as_bytes())]));
    add("a.xml", part.into());

    add("loose.obj", b"v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nl 1/1 2 -1\np 3 1\nf 1 2 3\n".into());
    add("far.obj", b"v 5e6 0 0.5\nvn 0 1 0\nv 5e6 1 0\nvn 1 0 0\nv 5e6 0 1\nvn 0 0 1\n".into());
    let rows = b"\x02\x02\0\x08\x88\x01\x02\x01\x02\x86\x03\x88\x09\x88\x80\x09\x09\x09\x81\x01\x01\x01\x07";
    add("a.hdr", [&b"#?RADIANCE\n\n+Y 2 +X 8\n"[..], rows].concat());
    let turned = segment(0xe1, &[&b"Exif\0\0"[..], &exif(6, false)].concat());
    add("p3.jpg", flat_jpeg(&[90, 20, 200], &[turned, icc_segment(&display_p3())]));
    add("grey.jpg", flat_jpeg(&[90], &[icc_segment(&linear_grey_profile())]));
    add("inks.jpg", flat_jpeg(&[9; 4], &[adobe_segment(2), icc_segment(&grey_inks_profile())]));
    seeds
}
