//! One model part of a 3MF package: its objects, their colours, and what is to be built of them.

use super::package::key;
use super::xml::{Element, Tag, tags};
use crate::document::{Color, Wrap};
use crate::formats::error::{Result, refuse};
use crate::formats::import::attributes::{sound_uv, vertex_color};
use crate::formats::import::{Builder, size::check_triangles, text::parse};
use glam::{DAffine3, DVec3, Vec2};
use std::collections::{BTreeMap, HashMap};

/// The most objects, uses of them, groups and images in a package. Each takes more memory than its tag.
const MOST_ENTRIES: usize = 200_000;

#[derive(Default)]
pub(super) struct Part {
    /// The length of its unit, in metres.
    pub unit: f64,
    pub objects: BTreeMap<u32, Object>,
    pub groups: HashMap<u32, Group>,
    pub images: BTreeMap<u32, Image>,
    pub build: Vec<Component>,
}

#[derive(Default)]
pub(super) struct Object {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    pub components: Vec<Component>,
    /// How many triangles it has, or would need to use all its vertices. The lists may be empty.
    pub size: usize,
    /// Whether it only steers a slicer, as a modifier or a support blocker does.
    pub is_hidden: bool,
}

pub(super) struct Triangle {
    pub corners: [u32; 3],
    /// A group, and each corner's place in it.
    pub properties: Option<(u32, [u32; 3])>,
}

/// One use of an object.
pub(super) struct Component {
    /// The key of the part that has the object, if that is not this one.
    pub part: Option<String>,
    pub object: u32,
    pub transform: DAffine3,
}

pub(super) enum Group {
    Colors(Vec<[u16; 4]>),
    Uvs {
        image: u32,
        uvs: Vec<Vec2>,
    },
    /// Mixtures of other groups. Only the first layer is kept.
    Layers {
        group: u32,
        places: Vec<u32>,
    },
}

pub(super) struct Image {
    pub key: String,
    pub wrap: [Wrap; 2],
    pub pixelated: bool,
}

/// A part that is being read.
#[derive(Default)]
struct Reader {
    part: Part,
    object: Option<(u32, Object)>,
    /// The open object's group and place in it, for triangles that give none.
    default: (Option<u32>, Option<u32>),
    /// How many vertices and triangles the open object has.
    counts: (usize, usize),
    group: Option<(u32, Group)>,
}

impl Part {
    /// If the builder wants headers only, vertices and triangles are counted and not kept.
    ///
    /// `entries` counts towards [`MOST_ENTRIES`].
    pub fn read(xml: &[u8], entries: &mut usize, builder: &mut Builder) -> Result<Self> {
        let mut reader = Reader::default();
        tags(xml, |tag| match tag {
            Tag::Open(element) => {
                *entries += usize::from(element.get("id").or(element.get("objectid")).is_some());
                if *entries > MOST_ENTRIES {
                    refuse!("it has over {MOST_ENTRIES} objects and components; join its meshes");
                }
                reader.open(element, builder)
            }
            Tag::Close(name) => reader.close(name),
        })?;
        Ok(reader.part)
    }
}

impl Reader {
    fn open(&mut self, tag: &Element, builder: &mut Builder) -> Result<()> {
        match (tag.name, &mut self.object, &mut self.group) {
            ("vertex", Some((_, object)), _) => {
                self.counts.0 += 1;
                if !builder.headers_only {
                    let (x, y, z) = (tag.number("x")?, tag.number("y")?, tag.number("z")?);
                    object.vertices.push(DVec3::new(x, y, z));
                }
            }
            ("triangle", Some((_, object)), _) => {
                self.counts.1 += 1;
                if !builder.headers_only {
                    object.triangles.push(triangle(tag, self.default)?);
                    if tag.get("paint_color").or(tag.get("mmu_segmentation")).is_some() {
                        builder.warn("the colours painted on it in a slicer are left out".into());
                    }
                }
            }
            ("component", Some((_, object)), _) => object.components.push(component(tag)?),
            ("beamlattice", ..) => {
                builder.warn("its beam lattice is left out; export it as a mesh".into())
            }
            ("item", ..) => self.part.build.push(component(tag)?),
            ("model", ..) => self.part.unit = check_extensions(tag).and_then(|()| unit(tag))?,
            ("object", ..) => {
                let is_hidden = tag.get("type") == Some("other");
                self.object = Some((tag.number("id")?, Object { is_hidden, ..Object::default() }));
                (self.default, self.counts) =
                    ((tag.optional("pid")?, tag.optional("pindex")?), (0, 0));
            }
            ("texture2d", ..) => _ = self.part.images.insert(tag.number("id")?, image(tag)),
            ("basematerials" | "colorgroup", ..) => {
                self.group = Some((tag.number("id")?, Group::Colors(Vec::new())))
            }
            ("texture2dgroup", ..) => {
                let group = Group::Uvs { image: tag.number("texid")?, uvs: Vec::new() };
                self.group = Some((tag.number("id")?, group));
            }
            ("multiproperties", ..) => {
                let group = Group::Layers { group: first_of(tag, "pids")?, places: Vec::new() };
                self.group = Some((tag.number("id")?, group));
            }
            ("base" | "color", _, Some((_, Group::Colors(colors)))) => colors.push(color(tag)?),
            ("tex2coord", _, Some((_, Group::Uvs { uvs, .. }))) => {
                uvs.push(sound_uv(Vec2::new(tag.number("u")?, tag.number("v")?)))
            }
            ("multi", _, Some((_, Group::Layers { places, .. }))) => {
                places.push(first_of(tag, "pindices")?)
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<()> {
        match name {
            "object" if let Some((id, mut object)) = self.object.take() => {
                object.size = self.counts.1.max(self.counts.0 / 3);
                check_triangles(object.size)?;
                self.part.objects.insert(id, object);
            }
            "basematerials" | "colorgroup" | "texture2dgroup" | "multiproperties" => {
                self.part.groups.extend(self.group.take())
            }
            _ => {}
        }
        Ok(())
    }
}

fn triangle(tag: &Element, default: (Option<u32>, Option<u32>)) -> Result<Triangle> {
    let corners = [tag.number("v1")?, tag.number("v2")?, tag.number("v3")?];
    let (group, first) = match tag.optional("p1")? {
        Some(first) => (tag.optional("pid")?.or(default.0), first),
        None => (default.0, default.1.unwrap_or(0)),
    };
    let places = [Some(first), tag.optional("p2")?, tag.optional("p3")?];
    let properties = group.map(|group| (group, places.map(|place| place.unwrap_or(first))));
    Ok(Triangle { corners, properties })
}

fn component(tag: &Element) -> Result<Component> {
    let mut transform = DAffine3::IDENTITY;
    if let Some(written) = tag.get("transform").filter(|written| !written.is_empty()) {
        let numbers = written.split_ascii_whitespace().take(13).map(|it| parse(it.as_bytes()));
        let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
        let numbers = numbers.ok_or_else(|| tag.mistake("a transform that is not 12 numbers"))?;
        transform = DAffine3::from_cols_array(&numbers);
    }
    let part = tag.get("path").filter(|path| !path.is_empty()).map(|path| key(path.as_bytes()));
    Ok(Component { part, object: tag.number("objectid")?, transform })
}

fn unit(tag: &Element) -> Result<f64> {
    Ok(match tag.get("unit").unwrap_or("millimeter") {
        "micron" => 1e-6,
        "millimeter" => 1e-3,
        "centimeter" => 1e-2,
        "inch" => 0.0254,
        "foot" => 0.3048,
        "meter" => 1.0,
        other => return Err(tag.mistake(format_args!("the unknown unit `{other:.40}`"))),
    })
}

/// Refuses an extension without which the model would come out wrong.
fn check_extensions(tag: &Element) -> Result<()> {
    const ALLOWED: [&str; 4] = ["/production/", "/material/", "/slice/", "/trianglesets/"];
    for prefix in tag.get("requiredextensions").unwrap_or_default().split_ascii_whitespace() {
        let address = tag.get(prefix).unwrap_or(prefix);
        if !ALLOWED.iter().any(|name| address.contains(name)) {
            refuse!("it needs the 3MF extension {address:.120}; export it as a plain mesh");
        }
    }
    Ok(())
}

fn color(tag: &Element) -> Result<[u16; 4]> {
    let digits = tag.get("displaycolor").or(tag.get("color")).unwrap_or("#ffffff");
    let digits = digits.trim_start_matches('#');
    let (rgb, alpha) = match (u32::from_str_radix(digits, 16), digits.len()) {
        (Ok(rgb), 6) => (rgb, u8::MAX),
        (Ok(rgba), 8) => (rgba >> 8, rgba as u8),
        _ => return Err(tag.mistake(format_args!("`{digits:.40}` for its colour"))),
    };
    // SolidWorks writes an alpha of zero for parts that are opaque.
    let alpha = if alpha == 0 { 1.0 } else { f32::from(alpha) / 255.0 };
    Ok(vertex_color(Color::hex(rgb).linear().extend(alpha)))
}

fn image(tag: &Element) -> Image {
    let wrap = ["tilestyleu", "tilestylev"].map(|name| match tag.get(name) {
        Some("mirror") => Wrap::Mirror,
        Some("clamp" | "none") => Wrap::Clamp,
        _ => Wrap::Repeat,
    });
    let key = key(tag.get("path").unwrap_or_default().as_bytes());
    Image { key, wrap, pixelated: tag.get("filter") == Some("nearest") }
}

fn first_of(tag: &Element, list: &str) -> Result<u32> {
    let first = tag.get(list).and_then(|all| all.split_ascii_whitespace().next()?.parse().ok());
    first.ok_or_else(|| tag.mistake(format_args!("no `{list}`")))
}
