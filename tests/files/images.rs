//! Images, against the `image` crate and what their own encoders were given.

use crate::support::{Folder, assert_says};
use crate::writers::{sample, samples};
use image::{ColorType, DynamicImage, ImageFormat, Rgba32FImage};
use lissom::files::{self, decode_image};

#[test]
fn every_kind_of_png_and_jpeg_decodes_as_it_does_elsewhere() {
    use ColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgba8, Rgba16};
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Rgba32FImage::from_fn(37, 21, |_, _| [(); 4].map(|()| random.f32()).into());
    let noise = DynamicImage::from(noise);
    let pngs = [L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16].map(|it| (ImageFormat::Png, it));
    for (format, color) in pngs.into_iter().chain([L8, Rgb8].map(|it| (ImageFormat::Jpeg, it))) {
        let converted: DynamicImage = match color {
            L8 => noise.to_luma8().into(),
            La8 => noise.to_luma_alpha8().into(),
            Rgb8 => noise.to_rgb8().into(),
            Rgba8 => noise.to_rgba8().into(),
            L16 => noise.to_luma16().into(),
            La16 => noise.to_luma_alpha16().into(),
            Rgb16 => noise.to_rgb16().into(),
            _ => noise.to_rgba16().into(),
        };
        let mut bytes = Vec::new();
        converted.write_to(std::io::Cursor::new(&mut bytes), format).unwrap();
        let expected = image::load_from_memory(&bytes).unwrap().into_rgba8().into_raw();
        assert!(decode_image(&bytes).unwrap().rgba == expected, "{format:?} in {color:?}");
    }
}

#[test]
fn a_palette_keeps_its_transparency() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&[1, 2, 3, 4, 5, 6]);
    encoder.set_trns(&[7]);
    encoder.write_header().unwrap().write_image_data(&[0b0100_0000]).unwrap();
    assert_eq!(decode_image(&bytes).unwrap().rgba, [1, 2, 3, 7, 4, 5, 6, 255]);
}

#[test]
fn other_formats_are_named() {
    let starts: [(&[u8], _); 6] = [
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (b"\0\0\0\x1cftypavif", "AVIF"),
        (b"v/1\x01", "OpenEXR"),
        (b"II*\0", "TIFF"),
        (b"BM6", "BMP"),
        (b"P6\n", "PNM"),
    ];
    for (start, name) in starts {
        assert_says(decode_image(start).unwrap_err(), &format!("in the {name} format"));
    }
}

/// The pixels that `samples/make.mjs` encodes.
fn ramps(has_alpha: bool) -> Vec<u8> {
    let pixel =
        |x: u8, y: u8| [40 + 4 * x, 200 - 6 * y, 90, 255 - 3 * (x + y) * u8::from(has_alpha)];
    (0..21).flat_map(|y| (0..38).flat_map(move |x| pixel(x, y))).collect()
}

#[test]
fn webp_and_ktx2_give_the_pixels_that_were_encoded() {
    let folder = Folder::new();
    for (name, most_error) in [
        ("ramps.webp", 2.0),
        ("ramps-alpha.webp", 2.0),
        ("ramps-alpha-lossless.webp", 0.0),
        ("ramps-etc1s.ktx2", 5.0),
        ("ramps-alpha-etc1s.ktx2", 5.0),
        ("ramps-uastc.ktx2", 2.0),
        ("ramps-alpha-uastc-zstd.ktx2", 3.0),
    ] {
        let opened = files::open(folder.write(name, sample(name))).unwrap();
        let (image, expected) =
            (opened.images.values().next().unwrap(), ramps(name.contains("alpha")));
        assert_eq!((image.width, image.height), (38, 21));
        let squares =
            image.rgba.iter().zip(&expected).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
        let error = (squares.sum::<f64>() / expected.len() as f64).sqrt();
        assert!(error <= most_error, "{name} is out by {error}");
    }
}

/// A sample with numbers written over its header.
pub fn ktx2_with(name: &str, at: usize, numbers: &[u32]) -> Vec<u8> {
    let mut bytes = sample(name);
    bytes[at..][..4 * numbers.len()].copy_from_slice(bytemuck::cast_slice(numbers));
    bytes
}

#[test]
fn a_ktx2_of_plain_bytes_is_read_the_right_way_up() {
    let mut bytes = ktx2_with("ramps-uastc.ktx2", 12, &[43, 1, 1, 2]);
    let (end, keys) = (bytes.len() as u32, b"\x12\0\0\0KTXorientation\0ru\0\0\0");
    bytes[56..64].copy_from_slice(bytemuck::cast_slice(&[end + 8, keys.len() as u32]));
    bytes[80..96].copy_from_slice(bytemuck::cast_slice(&[end, 0, 8, 0]));
    bytes.extend([&[1, 2, 3, 4, 5, 6, 7, 8], &keys[..]].concat());
    assert_eq!(decode_image(&bytes).unwrap().rgba, [5, 6, 7, 8, 1, 2, 3, 4]);
}

#[test]
fn a_ktx2_of_another_kind_is_named() {
    let refusal =
        |at, number| decode_image(&ktx2_with("ramps-uastc.ktx2", at, &[number])).unwrap_err();
    assert_says(refusal(12, 145), "KTX2 image in neither ETC1S nor UASTC");
    assert_says(refusal(36, 6), "several faces");
    assert_says(refusal(20, 9000), "9000 × 21 pixels");
    assert_says(refusal(20, 80), "do not match its size");
}

#[test]
fn radiance_is_clipped_to_srgb() {
    let light =
        |x: usize| image::Rgb([if x % 200 < 150 { 0.5 } else { 0.0 }, 0.215 * (x % 2) as f32, 2.0]);
    for width in [4, 200] {
        let (pixels, mut bytes) = ((0..2 * width).map(light).collect::<Vec<_>>(), Vec::new());
        image::codecs::hdr::HdrEncoder::new(&mut bytes).encode(&pixels, width, 2).unwrap();
        let image = decode_image(&bytes).unwrap();
        assert_eq!((image.width as usize, image.height), (width, 2));
        for (found, given) in image.rgba.chunks(4).zip(pixels) {
            let expected = [0, 1].map(|at| if given[at] > 0.0 { [188, 124][at] } else { 0 });
            assert_eq!(found, [expected[0], expected[1], 255, 255]);
        }
    }
}

#[test]
fn a_gltf_may_require_a_webp_or_a_basis_texture() {
    let first_pixel = |path| {
        let opened = files::open(path).unwrap();
        assert_eq!(opened.warnings, [""; 0]);
        let appearance = &opened.models.values().next().unwrap().parts[0].appearance;
        appearance.color_texture.as_ref().unwrap().image.rgba[..4].to_vec()
    };
    assert_eq!(first_pixel(samples().join("card.gltf")), [230, 120, 30, 255]);

    let (folder, basis) = (Folder::new(), sample("ramps-uastc.ktx2"));
    folder.write("orange.ktx2", &basis);
    let text = String::from_utf8(sample("card.gltf")).unwrap();
    let text = text.replace("EXT_texture_webp", "KHR_texture_basisu").replace("webp", "ktx2");
    assert_eq!(first_pixel(folder.write("a.gltf", text)), decode_image(&basis).unwrap().rgba[..4]);
}

#[cfg(all(feature = "app", feature = "system-tests"))]
#[test]
fn a_card_with_a_webp_texture_is_drawn_in_its_colour() {
    let (folder, card) =
        (Folder::new(), crate::command::model_scene(&samples().join("card.gltf"), ""));
    folder.write("s.toml", format!("view = {{ eye = [0, 0, 2], look_at = [0, 0, 0] }}\n{card}"));
    crate::command::lissom(&folder, &["render", "s.toml", "-o", "a.png", "--size", "64x48"])
        .unwrap();
    let seen = image::open(folder.path("a.png")).unwrap().into_rgb8()[(32, 24)].0;
    assert!(seen.iter().zip([230, 120, 30]).all(|(a, b)| a.abs_diff(b) <= 2), "{seen:?}");
}
