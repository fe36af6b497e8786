//! Images look as they do in a viewer: upright, and converted from their colour spaces.

use crate::support::*;
use crate::writers::*;
use image::metadata::Orientation;
use lissom::document::Color;
use lissom::files::{self, decode_image};
use serde_json::json;

/// A PNG of one row of RGB pixels, with more chunks.
fn tagged_png(samples: &[u8], depth: png::BitDepth, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let (mut bytes, width) = (Vec::new(), samples.len() / 3 / (depth as usize / 8));
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    for &(name, contents) in chunks {
        writer.write_chunk(png::chunk::ChunkType(*name), contents).unwrap();
    }
    writer.write_image_data(samples).unwrap();
    drop(writer);
    bytes
}

fn pixel(rgb: [u8; 3], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    tagged_png(&rgb, png::BitDepth::Eight, chunks)
}

fn profiled(rgb: [u8; 3], profile: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(profile, 1);
    pixel(rgb, &[(b"iCCP", &[b"a\0\0", &packed[..]].concat())])
}

/// The sample WebP with one more chunk.
fn tagged_webp(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u32).to_le_bytes();
    let mut bytes = [&sample("ramps-alpha.webp")[..], name, &length, contents].concat();
    let length = bytes.len() as u32 - 8;
    bytes[4..8].copy_from_slice(&length.to_le_bytes());
    bytes
}

#[track_caller]
fn assert_shows(bytes: Vec<u8>, expected: [u8; 3]) {
    let found = &decode_image(&bytes).unwrap().rgba[..3];
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?}");
}

const LINEAR: (&[u8; 4], &[u8]) = (b"gAMA", &100_000_u32.to_be_bytes());

#[test]
fn a_photo_is_upright_in_each_of_exifs_orientations() {
    let ramp = image::RgbImage::from_fn(5, 3, |x, y| [50 * x as u8, 100 * y as u8, 0].into());
    let mut jpeg = Vec::new();
    ramp.write_to(&mut std::io::Cursor::new(&mut jpeg), image::ImageFormat::Jpeg).unwrap();
    let row = |chunks: &[(&[u8; 4], &[u8])]| {
        tagged_png(&ramp.as_raw()[..15], png::BitDepth::Eight, chunks)
    };
    for code in 1..=8 {
        let exif = exif(code, code % 2 == 0);
        let segment = segment(0xe1, &[b"Exif\0\0", &exif[..]].concat());
        for (plain, tagged) in [
            (jpeg.clone(), [&jpeg[..2], &segment, &jpeg[2..]].concat()),
            (row(&[]), row(&[(b"eXIf", &exif[..])])),
            (sample("ramps-alpha.webp"), tagged_webp(b"EXIF", &exif)),
        ] {
            let (plain, found) = (decode_image(&plain).unwrap(), decode_image(&tagged).unwrap());
            let stored = image::RgbaImage::from_raw(plain.width, plain.height, plain.rgba).unwrap();
            let mut expected = image::DynamicImage::from(stored);
            expected.apply_orientation(Orientation::from_exif(code).unwrap());
            assert!(found.width == expected.width() && found.rgba == expected.as_bytes(), "{code}");
        }
    }
}

// The expected colours are from each space's published matrix and curve.
#[test]
fn profiles_are_converted_to_srgb() {
    assert_shows(profiled([200, 100, 50], &display_p3()), [215, 93, 31]);
    assert_shows(profiled([200, 100, 50], &adobe_rgb()), [227, 100, 42]);
    // That colour as Y, Cb and Cr.
    assert_shows(flat_jpeg(&[124, 86, 182], &[icc_segment(&display_p3())]), [215, 93, 31]);
    assert_shows(flat_jpeg(&[128], &[icc_segment(&linear_grey_profile())]), [188; 3]);
    let stored = decode_image(&sample("ramps-alpha.webp")).unwrap().rgba;
    let as_light = Color::from_linear(Color([stored[0], stored[1], stored[2]]).srgb());
    assert_shows(tagged_webp(b"ICCP", &linear_grey_profile()), as_light.0);
    for harmless in [srgb_profile(), display_p3()[..200].into(), grey_inks_profile()] {
        let image = decode_image(&profiled([3, 100, 250], &harmless)).unwrap();
        assert_eq!(image.rgba, [3, 100, 250, 255]);
    }
}

#[test]
fn a_pngs_own_colour_chunks_count_in_their_order() {
    let p3 = [31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000].map(u32::to_be_bytes);
    assert_shows(pixel([128, 55, 0], &[LINEAR]), [188, 128, 0]);
    assert_shows(pixel([128, 55, 9], &[(b"sRGB", &[0]), LINEAR]), [128, 55, 9]);
    assert_shows(pixel([128, 55, 9], &[(b"gAMA", &45_455_u32.to_be_bytes())]), [128, 55, 9]);
    assert_shows(pixel([200, 100, 50], &[(b"cHRM", p3.as_flattened())]), [215, 93, 31]);
    assert_shows(pixel([200, 100, 50], &[(b"cICP", &[12, 13, 0, 1]), LINEAR]), [215, 93, 31]);

    let wide = |level: u16, chunk| {
        tagged_png([level.to_be_bytes(); 3].as_flattened(), png::BitDepth::Sixteen, &[chunk])
    };
    assert_shows(wide(120, LINEAR), [6; 3]);
    // PQ has 100 cd/m² at 0.508, and HLG has 18% grey at 0.38.
    assert_shows(wide(33_297, (b"cICP", &[9, 16, 0, 1])), [186; 3]);
    assert_shows(wide(24_903, (b"cICP", &[9, 18, 0, 1])), [101; 3]);
}

#[test]
fn inks_are_read_with_or_without_a_profile() {
    // Adobe's files have 255 for no ink, and YCCK holds the inks themselves as if they were RGB.
    assert_shows(flat_jpeg(&[255, 100, 0, 204], &[adobe_segment(0)]), [204, 80, 0]);
    assert_shows(flat_jpeg(&[124, 86, 182, 255], &[adobe_segment(2)]), [55, 155, 205]);
    let press = [adobe_segment(0), icc_segment(&grey_inks_profile())];
    assert_shows(flat_jpeg(&[255; 4], &press), [255; 3]);
    assert_shows(flat_jpeg(&[0, 255, 255, 255], &press), [117; 3]);
    assert_shows(flat_jpeg(&[0; 4], &press), [0; 3]);
}

#[test]
fn normal_maps_and_a_gltfs_textures_keep_their_numbers() {
    let normals = [128, 128, 255, 218, 128, 218, 38, 128, 218];
    let normal_map = tagged_png(&normals, png::BitDepth::Eight, &[LINEAR]);
    assert_eq!(decode_image(&normal_map).unwrap().rgba[..7], [128, 128, 255, 255, 218, 128, 218]);

    let exif = exif(6, true);
    let image =
        tagged_png(&[128, 55, 0, 0, 0, 0], png::BitDepth::Eight, &[LINEAR, (b"eXIf", &exif)]);
    let seen = |texture: &Option<lissom::document::Texture>| {
        texture.as_ref().map(|it| (it.image.width, it.image.rgba[0]))
    };
    let mut file = rich_gltf();
    file.json["images"][0]["bufferView"] = json!(file.view(&image));
    assert_eq!(seen(&decode(file.glb()).parts[0].appearance.color_texture), Some((2, 128)));

    let folder = Folder::new();
    folder.write("a.png", image);
    folder.write("a.mtl", "newmtl a\nmap_Kd a.png\nnorm a.png");
    let opened =
        files::open(folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{TRIANGLE_OBJ}")));
    let appearance = opened.unwrap().models.values().next().unwrap().parts[0].appearance.clone();
    assert_eq!(seen(&appearance.color_texture), Some((2, 188)));
    assert_eq!(seen(&appearance.normal_texture), Some((2, 128)));
}
