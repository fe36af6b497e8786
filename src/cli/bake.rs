//! `lissom bake`.

use crate::values;
use anyhow::{Result, anyhow, bail, ensure};
use lissom::document::{Document, Object, Shape};
use lissom::geometry::DeformerKind;
use lissom::geometry::pattern::{self, Bump, Color, Paint, Pattern};
use lissom::glam::{UVec2, Vec2, Vec3};
use lissom::{app, files, jobs::Jobs, parameter::Parameters};
use png::{BitDepth, ColorType};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A pattern's settings, such as 'frequency = 4, octaves = 3', or a scene file or lesson.
    pattern: String,
    /// The PNG file to write. It covers uv, or x and y, from 0 to 1.
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What the image holds.
    #[arg(long, value_enum, default_value_t = Map::Color)]
    map: Map,
    /// The object whose pattern is baked, if the scene has several.
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// In pixels.
    #[arg(long, value_name = "WxH", default_value = "1024x1024", value_parser = values::size)]
    size: UVec2,
    /// The moment of a pattern that animates or slides, in seconds.
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = values::seconds)]
    time: f64,
    /// The colours from lowest to highest, such as '#123,#f80,#fff'.
    #[arg(long, value_name = "COLORS", value_delimiter = ',')]
    ramp: Vec<Color>,
    /// For a normal map: the metres that a height of 1 stands out by.
    #[arg(long, value_name = "M")]
    amount: Option<f32>,
    /// For a normal map: the metres of surface across the image.
    #[arg(long, value_name = "M", default_value_t = 1.0)]
    width: f32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Map {
    /// sRGB, through the ramp.
    #[value(alias = "colour")]
    Color,
    /// Linear grey in 16 bits, from the least height to the greatest.
    Height,
    /// Linear, in tangent space, with green up.
    Normal,
}

/// A pattern, as both colour and relief.
type Uses = (Paint, Bump);

pub fn run(args: Args) -> Result<()> {
    let is_png = args.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{} must end in .png, as that is what is written", args.output.display());
    let width = args.width;
    ensure!((1e-4..=1e4).contains(&width), "--width is {width}, but must be from 0.0001 to 10000");

    let is_inline = args.pattern.contains(['=', '{']) && !Path::new(&args.pattern).exists();
    let (mut paint, mut bump) =
        if is_inline { plain(&parse(&args.pattern)?) } else { find(&args)? };
    if !args.ramp.is_empty() {
        paint.ramp.clone_from(&args.ramp);
    }
    bump.amount = args.amount.unwrap_or(bump.amount);
    // A named pattern may have other dimensions than the `bumpiness` of a bump that uses it.
    paint.validate().and(bump.clone().bumpiness(1.0).validate())?;

    let (pixels, color, depth) = bake(&paint, &bump, &args);
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, args.size.x, args.size.y);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(files::write_atomically(&args.output, |file| file.write_all(&png))?)
}

fn plain(pattern: &Pattern) -> Uses {
    (Paint::default().pattern(pattern.clone()), Bump::default().pattern(pattern.clone()))
}

/// Settings on lines of their own or between commas, or a `pattern = { ... }` from a scene file.
fn parse(typed: &str) -> Result<Pattern> {
    let unreadable = |error: toml::de::Error| anyhow!("the pattern: {}", error.message());
    let typed = typed.trim();
    let braced = if typed.starts_with('{') { typed.to_owned() } else { format!("{{{typed}}}") };
    let mut table =
        typed.parse().map(toml::Value::Table).or_else(|_| braced.parse()).map_err(unreadable)?;
    if table.as_table().is_some_and(|keys| keys.len() == 1 && keys.contains_key("pattern")) {
        table = table["pattern"].clone();
    }
    let pattern: Pattern = table.try_into().map_err(unreadable)?;
    ensure!(pattern.link().is_none(), "for a named pattern, give its scene and --object NAME");
    pattern.validate()?;
    Ok(pattern)
}

fn find(args: &Args) -> Result<Uses> {
    let opened = app::open_scene(Some(Path::new(&args.pattern)))?;
    opened.check_not_read(&args.output)?;
    let patterned = opened.document.objects().enumerate().filter_map(|(index, (_, object))| {
        let name = object.name.clone().unwrap_or_else(|| (index + 1).to_string());
        Some((name, best_for(args.map, object, &opened.document)?))
    });
    let patterned: Vec<(String, Uses)> = patterned.collect();
    let is_wanted = |name: &String| args.object.as_ref().is_none_or(|wanted| wanted == name);
    let wanted: Vec<_> = patterned.iter().filter(|(name, _)| is_wanted(name)).collect();
    let names: Vec<&str> = patterned.iter().take(20).map(|(name, _)| name.as_str()).collect();
    let (scene, choose) =
        (&args.pattern, format!("choose one with --object: {}", names.join(", ")));
    match (&wanted[..], &args.object) {
        ([(_, uses)], _) => Ok(uses.clone()),
        _ if patterned.is_empty() => bail!("{scene} has no `paint`, `bump` or `displace` to bake"),
        ([], Some(name)) => bail!("{scene} has no object `{name}` with a pattern; {choose}"),
        _ => bail!("{scene} has several objects with patterns; {choose}"),
    }
}

/// Whichever of an object's patterns is nearest in kind to the map.
fn best_for(map: Map, object: &Object, scene: &Document) -> Option<Uses> {
    if let Shape::Pattern(pattern) = &object.shape {
        return Some(plain(pattern));
    }
    let uses = |pattern: &Pattern| {
        let named = pattern.link().and_then(|name| scene.get(scene.named(name)?));
        named.and_then(|named| best_for(map, named, scene)).unwrap_or_else(|| plain(pattern))
    };
    let paint = object.material.paint.clone().map(|own| {
        let (paint, bump) = uses(&own.pattern);
        (own.pattern(paint.pattern), bump)
    });
    let bump = object.material.bump.clone().map(|own| {
        let (paint, bump) = uses(&own.pattern);
        (paint, own.pattern(bump.pattern))
    });
    let displace = object.deform.iter().find_map(|deformer| {
        let DeformerKind::Displace(displace) = &deformer.kind else { return None };
        let (paint, bump) = uses(&displace.pattern);
        Some((paint, bump.amount(displace.amount)))
    });
    match map {
        Map::Color => paint.or(displace).or(bump),
        Map::Height => displace.or(bump).or(paint),
        Map::Normal => bump.or(displace).or(paint),
    }
}

fn bake(paint: &Paint, bump: &Bump, args: &Args) -> (Vec<u8>, ColorType, BitDepth) {
    let (mut paint_rows, mut bump_rows) = (Vec::new(), Vec::new());
    paint.pack(args.time, &mut paint_rows);
    bump.pack(args.time, &mut bump_rows);
    // A still image cannot shimmer, so it keeps every octave whose cells fill a pixel.
    let footprint = 0.25 / args.size.min_element() as f32;

    match args.map {
        Map::Color => {
            let color = |at| pattern::paint_color(&paint_rows, at, Vec3::splat(footprint));
            (fill(args.size, |at| Color::from_linear(color(at)).0), ColorType::Rgb, BitDepth::Eight)
        }
        Map::Height => {
            let least = *paint.pattern.range().start();
            let height = |at| pattern::sample(&paint_rows[1..], at, footprint).height();
            let level = |at| (65535.0 * (height(at) - least) / (1.0 - least)).round() as u16;
            (fill(args.size, |at| level(at).to_be_bytes()), ColorType::Grayscale, BitDepth::Sixteen)
        }
        Map::Normal => {
            let metres = args.width * Vec2::new(1.0, args.size.y as f32 / args.size.x as f32);
            let texel = |at| {
                let slopes = pattern::bump_slope(&bump_rows, at, Vec3::splat(footprint)).truncate();
                let normal = (-slopes / metres).extend(1.0).normalize();
                normal.to_array().map(|part| (128.0 + 127.0 * part).round() as u8)
            };
            (fill(args.size, texel), ColorType::Rgb, BitDepth::Eight)
        }
    }
}

/// The bytes of each pixel's middle, with v running up the image, on every core.
fn fill<const N: usize>(size: UVec2, pixel: impl Fn(Vec3) -> [u8; N] + Sync) -> Vec<u8> {
    let [width, height] = size.to_array().map(|side| side as usize);
    let mut pixels = vec![[0; N]; width * height];
    Jobs::default().for_each(pixels.chunks_mut(width).enumerate(), |(y, row)| {
        let v = 1.0 - (y as f32 + 0.5) / height as f32;
        for (x, bytes) in row.iter_mut().enumerate() {
            *bytes = pixel(Vec3::new((x as f32 + 0.5) / width as f32, v, 0.0));
        }
    });
    pixels.into_flattened()
}
