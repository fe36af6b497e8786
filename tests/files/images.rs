//! Images, against the `image` crate.

use crate::support::assert_says;
use image::{ColorType, DynamicImage, ImageFormat, Rgba32FImage};
use lissom::files::decode_image;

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
    let starts: [(&[u8], _); 4] = [
        (b"RIFF\x10\0\0\0WEBPVP8 ", "WebP"),
        (b"II*\0", "TIFF"),
        (b"BM6", "BMP"),
        (b"P6\n", "PNM"),
    ];
    for (start, name) in starts {
        assert_says(decode_image(start).unwrap_err(), &format!("in the {name} format"));
    }
}
