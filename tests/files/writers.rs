//! Small PLY, 3MF and image files, written without Lissom's help.

/// One of the files in `samples`.
pub fn sample(name: &str) -> Vec<u8> {
    let path = samples().join(name);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

pub fn samples() -> std::path::PathBuf {
    // The fuzzer's package is one folder down.
    let package = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut folders = package.ancestors().map(|folder| folder.join("tests/files/samples"));
    folders.find(|folder| folder.is_dir()).unwrap()
}

pub const PLY_FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// A PLY file. Each table is its name, its properties parted by commas, and its rows as text.
pub fn ply(format: &str, tables: &[(&str, &str, &[&str])]) -> Vec<u8> {
    let (mut header, mut body) = (format!("ply\nformat {format} 1.0\n"), Vec::new());
    for (name, properties, rows) in tables {
        header += &format!("element {name} {}\n", rows.len());
        header.extend(properties.split(", ").map(|property| format!("property {property}\n")));
        for row in *rows {
            if format == "ascii" {
                body.extend(format!("{row}\n").bytes());
                continue;
            }
            let mut numbers = row.split(' ').map(|word| word.parse::<f64>().unwrap());
            let mut write = |kind: &str| {
                let number = numbers.next().unwrap();
                let mut bytes = match kind {
                    "uchar" => vec![number as u8],
                    "short" => (number as i16).to_le_bytes().into(),
                    "ushort" => (number as u16).to_le_bytes().into(),
                    "int" => (number as i32).to_le_bytes().into(),
                    "float" => (number as f32).to_le_bytes().into(),
                    _ => number.to_le_bytes().into(),
                };
                if format == "binary_big_endian" {
                    bytes.reverse();
                }
                body.extend(bytes);
                number as usize
            };
            for property in properties.split(", ") {
                match property.split(' ').collect::<Vec<_>>()[..] {
                    ["list", length, item, _] => (0..write(length)).for_each(|_| _ = write(item)),
                    ref words => _ = write(words[0]),
                }
            }
        }
    }
    [header.as_bytes(), b"end_header\n", &body].concat()
}

/// A ZIP archive. An entry is deflated if it is over 200 bytes.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut bytes, mut directory) = (Vec::new(), Vec::new());
    let word = |number: usize| (number as u32).to_le_bytes();
    for &(name, contents) in entries {
        let (method, packed) = match contents.len() {
            ..=200 => (0, contents.to_vec()),
            _ => (8, miniz_oxide::deflate::compress_to_vec(contents, 1)),
        };
        let crc = rawzip::crc32(contents) as usize;
        let sizes = [crc, packed.len(), contents.len(), name.len()].map(word);
        let header = [&[20, 0, 0, 0, method, 0, 0, 0, 0, 0], sizes.as_flattened()].concat();
        let name = name.as_bytes();
        directory.extend(
            [b"PK\x01\x02\x14\0", &header[..], &[0; 10], &word(bytes.len()), name].concat(),
        );
        bytes.extend([b"PK\x03\x04", &header[..], name, &packed].concat());
    }
    let end = [0, entries.len() * 0x1_0001, directory.len(), bytes.len()].map(word);
    [&bytes[..], &directory, b"PK\x05\x06", end.as_flattened(), &[0; 2]].concat()
}

/// A 3MF mesh: a corner of a box that is 10 along x, 20 along y and 30 along z.
pub const WEDGE: &str = r#"<mesh><vertices>
    <vertex x="0" y="0" z="0"/><vertex x="10" y="0" z="0"/>
    <vertex x="0" y="2e1" z="0"/><vertex x="0" y="0" z="30.0"></vertex>
    </vertices><triangles>
    <triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
    <triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/>
    </triangles></mesh>"#;

/// The XML of a 3MF model part.
pub fn model_part(attributes: &str, resources: &str, build: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" {attributes}
        xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">
        <resources>{resources}</resources><build>{build}</build></model>"#
    )
}

/// A 3MF file with this root part, and other entries.
pub fn three_mf(root: impl AsRef<[u8]>, others: &[(&str, &[u8])]) -> Vec<u8> {
    let relationships = br#"<Relationships><Relationship Target="/3D/My%20Model.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    zip(&[&[("_rels/.rels", &relationships[..]), ("3D/my model.model", root.as_ref())], others]
        .concat())
}

/// A JPEG segment.
pub fn segment(marker: u8, contents: &[u8]) -> Vec<u8> {
    [&[0xff, marker], &(contents.len() as u16 + 2).to_be_bytes(), contents].concat()
}

pub fn icc_segment(profile: &[u8]) -> Vec<u8> {
    segment(0xe2, &[b"ICC_PROFILE\0\x01\x01", profile].concat())
}

/// Adobe's segment, which says whether the channels are plain (0) or YCCK (2).
pub fn adobe_segment(transform: u8) -> Vec<u8> {
    segment(0xee, &[&b"Adobe\0\x64\0\0\0\0"[..], &[transform]].concat())
}

/// A JPEG of 8 × 8 equal pixels, whose channels hold exactly these samples.
pub fn flat_jpeg(samples: &[u8], segments: &[Vec<u8>]) -> Vec<u8> {
    let channels = 1..=samples.len() as u8;
    let mut bits = String::new();
    for level in samples.iter().map(|&sample| i32::from(sample) - 128) {
        let size = (32 - level.abs().leading_zeros()) as usize;
        let value = format!("{:032b}", level - i32::from(level < 0));
        bits += &format!("{size:04b}{}0", &value[32 - size..]);
    }
    bits += "1111111";
    let byte = |bits: &[u8; 8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit & 1);
    let scan = bits.as_bytes().as_chunks().0.iter().map(byte);
    let frame = channels.clone().flat_map(|id| [id, 0x11, 0]).collect::<Vec<_>>();
    let tables = channels.flat_map(|id| [id, 0]).collect::<Vec<_>>();
    [
        vec![0xff, 0xd8],
        segments.concat(),
        segment(0xdb, &[&[0][..], &[8; 64]].concat()),
        segment(0xc0, &[&[8, 0, 8, 0, 8, samples.len() as u8], &frame[..]].concat()),
        segment(0xc4, &[&[0, 0, 0, 0, 9][..], &[0; 12], &[0, 1, 2, 3, 4, 5, 6, 7, 8]].concat()),
        segment(0xc4, &[&[0x10, 1][..], &[0; 16]].concat()),
        segment(0xda, &[&[samples.len() as u8], &tables[..], &[0, 63, 0]].concat()),
        scan.flat_map(|byte| if byte == 0xff { vec![byte, 0] } else { vec![byte] }).collect(),
        vec![0xff, 0xd9],
    ]
    .concat()
}

/// EXIF data with an orientation, in either byte order.
pub fn exif(orientation: u8, is_big_endian: bool) -> Vec<u8> {
    let pieces: [&[u8]; 3] = match is_big_endian {
        true => [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation], &[0; 6]],
        false => [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation], &[0; 7]],
    };
    pieces.concat()
}

/// An ICC profile. `kind` is its class, its colour space and its connection space.
fn icc(kind: &[u8; 12], tags: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_be_bytes();
    let (mut table, mut data) = (word(tags.len()).to_vec(), Vec::new());
    for (name, contents) in tags {
        let start = 132 + 12 * tags.len() + data.len();
        table.extend([**name, word(start), word(contents.len())].concat());
        data.extend(contents);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    let length = word(128 + table.len() + data.len());
    [&length[..], b"\0\0\0\0\x02\0\0\0", kind, &[0; 12], b"acsp", &[0; 88], &table, &data].concat()
}

fn fixed(kind: &[u8], numbers: &[f64]) -> Vec<u8> {
    let numbers = numbers.iter().flat_map(|it| ((it * 65536.0).round() as i32).to_be_bytes());
    kind.iter().copied().chain(numbers).collect()
}

fn gamma_curve(gamma: f64) -> Vec<u8> {
    fixed(b"para\0\0\0\0\0\0\0\0", &[gamma])
}

fn rgb_profile(colorants: [[f64; 3]; 3], curve: Vec<u8>) -> Vec<u8> {
    let [red, green, blue] = colorants.map(|xyz| fixed(b"XYZ \0\0\0\0", &xyz));
    let curves = [b"rTRC", b"gTRC", b"bTRC"].map(|name| (name, curve.clone()));
    icc(b"mntrRGB XYZ ", &[[(b"rXYZ", red), (b"gXYZ", green), (b"bXYZ", blue)], curves].concat())
}

fn srgb_curve() -> Vec<u8> {
    fixed(b"para\0\0\0\0\0\x03\0\0", &[2.4, 1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045])
}

pub fn srgb_profile() -> Vec<u8> {
    let colorants = [[0.4361, 0.2225, 0.0139], [0.3851, 0.7169, 0.0971], [0.1431, 0.0606, 0.7141]];
    rgb_profile(colorants, srgb_curve())
}

pub fn display_p3() -> Vec<u8> {
    let colorants = [[0.5151, 0.2412, -0.001], [0.292, 0.6922, 0.0419], [0.1571, 0.0666, 0.7841]];
    rgb_profile(colorants, srgb_curve())
}

pub fn adobe_rgb() -> Vec<u8> {
    let colorants = [[0.6097, 0.3111, 0.0195], [0.2053, 0.6257, 0.0609], [0.1492, 0.0632, 0.7446]];
    rgb_profile(colorants, gamma_curve(563.0 / 256.0))
}

pub fn linear_grey_profile() -> Vec<u8> {
    icc(b"mntrGRAYXYZ ", &[(b"kTRC", gamma_curve(1.0))])
}

/// A press whose four inks are all grey: any one of them takes L* from 100 to 50.
pub fn grey_inks_profile() -> Vec<u8> {
    let identity = fixed(b"mft2\0\0\0\0\x04\x03\x02\0", &[1., 0., 0., 0., 1., 0., 0., 0., 1.]);
    let lab = |inks: u32| [0xff00_u16 >> inks.count_ones(), 0x8000, 0x8000];
    let grid: Vec<_> = (0..16).flat_map(lab).collect();
    let numbers = [vec![2, 2], [0, 0xffff].repeat(4), grid, [0, 0xffff].repeat(3)].concat();
    let table = identity.into_iter().chain(numbers.into_iter().flat_map(u16::to_be_bytes));
    icc(b"prtrCMYKLab ", &[(b"A2B0", table.collect())])
}
