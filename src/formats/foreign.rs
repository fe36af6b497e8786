//! Recognises formats that cannot be read, so that a message can name them.

use super::error::{Error, Result, refuse};

/// The endings of model formats that have to be converted first.
pub(super) const MODEL_EXTENSIONS: &[&str] = &[
    "3dm", "3ds", "abc", "amf", "blend", "c4d", "dae", "drc", "dwg", "dxf", "e57", "f3d", "fbx",
    "fcstd", "ifc", "iges", "igs", "ksplat", "las", "laz", "lwo", "ma", "max", "mb", "off", "pcd",
    "scad", "skp", "sldasm", "sldprt", "splat", "spz", "step", "stp", "usd", "usda", "usdc",
    "usdz", "vox", "vrml", "vtk", "wrl", "x3d", "xyz",
];

/// Why the bytes are no model that can be read, if they begin like another kind of file.
pub(super) fn as_model(bytes: &[u8]) -> Option<Error> {
    let problem = match (model_format(bytes), sure_image_format(bytes)) {
        (Some(format), _) => format!("it is {}", unreadable_model(format)),
        (_, Some(format)) => format!("it is an image ({format}), not a model"),
        _ if [&b"\x1f\x8b"[..], b"Rar!", b"7z\xbc\xaf"].iter().any(|it| bytes.starts_with(it)) => {
            "it is a compressed archive; unpack it, or export the model as GLB, OBJ or STL".into()
        }
        _ => return None,
    };
    Some(Error::new(problem))
}

/// Why bytes that are in no format that is read cannot be an image.
pub(super) fn as_image(bytes: &[u8]) -> Error {
    Error::new(match image_format(bytes) {
        Some(format) => format!("it is {}", unreadable_image(format)),
        None => "it is not a PNG, JPEG, WebP, KTX2 or HDR image; save it as PNG or JPEG".into(),
    })
}

fn unreadable_model(format: &str) -> String {
    format!("in the {format} format, which cannot be read; export it as GLB, OBJ or STL")
}

fn unreadable_image(format: &str) -> String {
    let better = if format == "OpenEXR" { "Radiance HDR (.hdr)" } else { "PNG or JPEG" };
    format!("an image in the {format} format, which cannot be read; save it as {better}")
}

/// Why the bytes are no scene, if they begin like a model or an image that cannot be read.
pub(super) fn as_scene(bytes: &[u8]) -> Option<String> {
    let model = |format| format!("this is a model {}", unreadable_model(format));
    let image = |format| format!("this is {}", unreadable_image(format));
    model_format(bytes).map(model).or_else(|| sure_image_format(bytes).map(image))
}

fn model_format(bytes: &[u8]) -> Option<&'static str> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let head = head.trim_start_matches('\u{feff}').trim_start();
    let mut statements = head.lines().filter(|line| !line.starts_with('#'));
    let first_word = statements.find_map(|line| line.split_whitespace().next()).unwrap_or_default();
    let signatures = [
        ("#usda", "USDA"),
        ("PXR-USDC", "USDC"),
        ("Kaydara FBX", "FBX"),
        ("; FBX", "FBX"),
        ("ISO-10303-21", "STEP"),
        ("BLENDER", "Blender"),
        ("DRACO", "Draco"),
        ("#VRML", "VRML"),
        ("LASF", "LAS"),
    ];
    match first_word {
        "OFF" | "COFF" | "NOFF" | "CNOFF" | "STOFF" => Some("OFF"),
        _ if head.starts_with('<') && head.contains("<COLLADA") => Some("COLLADA"),
        _ if head.starts_with('<') && head.contains("<X3D") => Some("X3D"),
        _ => signatures.iter().find(|(start, _)| head.starts_with(start)).map(|(_, name)| *name),
    }
}

/// Where each image format has its signature.
const IMAGE_SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"\xabKTX 11\xbb", "KTX"),
    (0, b"8BPS", "Photoshop"),
    (4, b"ftyphei", "HEIC"),
    (4, b"ftypavi", "AVIF"),
    (4, b"ftypmif1", "HEIF"),
    (4, b"JXL \r\n", "JPEG XL"),
    (0, b"GIF87a", "GIF"),
    (0, b"GIF89a", "GIF"),
    (0, b"MM\0*", "TIFF"),
    (0, b"II*\0", "TIFF"),
    (0, b"v/1\x01", "OpenEXR"),
    (0, b"qoif", "QOI"),
    (0, b"farbfeld", "Farbfeld"),
];

fn sure_image_format(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    IMAGE_SIGNATURES.iter().find(|(at, mark, _)| has(*at, mark)).map(|(.., name)| *name)
}

/// The name of the image format that the bytes begin like, unless that can be read.
pub(super) fn image_format(bytes: &[u8]) -> Option<&'static str> {
    // These are so short that a key, or the header of a binary STL, could begin with them.
    sure_image_format(bytes).or(match bytes {
        [b'B', b'M', ..] => Some("BMP"),
        [0xff, 0x0a, ..] => Some("JPEG XL"),
        [b's', b'B', 0x13, 0, ..] => Some("Basis"),
        [b'D', b'D', b'S', b' ', ..] => Some("DDS"),
        [0, 0, 1, 0, ..] => Some("ICO"),
        [b'P', b'1'..=b'7', ..] => Some("PNM"),
        _ => None,
    })
}

/// Refuses UTF-16 text, which has that byte-order mark, or a zero in each second byte.
pub(super) fn check_not_utf16(bytes: &[u8]) -> Result<()> {
    // This reaches past the header of a binary STL, which may hold any text.
    let (pairs, _) = bytes[..bytes.len().min(128)].as_chunks::<2>();
    let is_ascii_at = |at: usize| pairs.iter().all(|pair| pair[at] != 0 && pair[1 - at] == 0);
    if matches!(pairs, [[0xff, 0xfe] | [0xfe, 0xff], ..])
        || pairs.len() >= 4 && (is_ascii_at(0) || is_ascii_at(1))
    {
        refuse!("it is UTF-16 text; save it as UTF-8");
    }
    Ok(())
}
