//! A renderer under validation, and short ways to fill a draw list and to read a picture.

#[path = "logged.rs"]
pub mod logged;

use lissom::document::{Appearance, Camera, Color, Image, Settings, Shading, View};
use lissom::geometry::{Deformer, Form, Generated, Mesh, Source, Vertex};
use lissom::glam::{Affine3A, UVec2, Vec2, Vec3};
use lissom::gpu::{Gpu, Request, validation_messages, vk};
use lissom::render::{Eye, Options, Renderer, Statistics};
use lissom::scene::{DrawList, Item, Scene};
use std::sync::Arc;

/// When it is dropped, validation must have been silent and the allocator must be empty.
pub struct Stage {
    pub renderer: Renderer,
    pub list: DrawList,
    pub camera: Camera,
    pub size: UVec2,
    pub statistics: Statistics,
    _audit: Audit,
}

struct Audit(Gpu);

impl Drop for Audit {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.0.allocations(), (0, 0), "the allocator is not empty");
            assert_eq!(validation_messages(), 0, "validation reported a fault");
        }
    }
}

impl Stage {
    /// A black void, seen from 2 m along +Z. At z = 0 the view runs from −1 to 1 each way.
    pub fn new() -> Self {
        Self::limited(|_| ())
    }

    /// The same, on a GPU that passes for a lesser one.
    pub fn limited(lower_limits: fn(&mut vk::PhysicalDeviceLimits)) -> Self {
        logged::listen();
        let mut request = Request::default();
        (request.validate, request.lower_limits) = (true, lower_limits);
        let gpu = Gpu::new(&request).unwrap_or_else(|error| panic!("{error}"));
        let mut stage = Self {
            renderer: Renderer::new(&gpu, Options::pictures()).unwrap(),
            list: DrawList::default(),
            camera: Camera::default().eye(Vec3::Z * 2.0).fov(2.0 * 0.5f32.atan().to_degrees()),
            size: UVec2::splat(128),
            statistics: Statistics::default(),
            _audit: Audit(gpu),
        };
        stage.settings().floor.visible = false;
        stage.settings().sky.background = Some(Color::BLACK);
        stage.settings().sun.shadows = false;
        stage
    }

    /// The default sky, floor and shadows, seen from `eye`.
    pub fn outdoors(eye: Vec3, look_at: Vec3) -> Self {
        let mut stage = Self::new();
        *stage.settings() = Settings::default();
        stage.camera = Camera::default().eye(eye).look_at(look_at).fov(50.0);
        stage.size = UVec2::splat(256);
        stage
    }

    pub fn settings(&mut self) -> &mut Settings {
        Arc::make_mut(&mut self.list.settings)
    }

    pub fn add(&mut self, item: Item) -> &mut Item {
        self.list.items.push(item);
        self.list.items.last_mut().unwrap()
    }

    /// Lists what a scene draws, under the stage's own sky, sun and floor.
    pub fn show(&mut self, scene: &Scene, views: &[View]) {
        let settings = self.list.settings.clone();
        scene.draw(views, &mut self.list);
        self.list.settings = settings;
    }

    pub fn eye(&self) -> Eye {
        Eye::of(&self.camera, self.size)
    }

    pub fn shoot(&mut self, name: &str) -> Shot {
        self.shoot_from(&[self.eye()], name)
    }

    pub fn shoot_from(&mut self, eyes: &[Eye], name: &str) -> Shot {
        let target = self.renderer.offscreen(self.size, eyes.len() as u32).unwrap();
        self.statistics = self.renderer.draw(&self.list, eyes, &target).unwrap();
        let image = self.renderer.read(&target).unwrap();
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("gpu");
        std::fs::create_dir_all(&folder).unwrap();
        lissom::files::write_png(&image, folder.join(format!("{name}.png"))).unwrap();
        Shot { image, eye: eyes[0], size: self.size }
    }
}

pub struct Shot {
    pub image: Image,
    eye: Eye,
    size: UVec2,
}

impl Shot {
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let start = 4 * (y * self.image.width + x) as usize;
        self.image.rgba[start..start + 3].try_into().unwrap()
    }

    /// The pixel of the first eye that shows a point.
    pub fn at(&self, world: Vec3) -> [u8; 3] {
        let clip = self.eye.clip_from_world(1.0).project_point3(world).truncate();
        assert!(clip.abs().max_element() < 1.0, "{world} is out of view");
        let UVec2 { x, y } = ((clip + 1.0) / 2.0 * self.size.as_vec2()).as_uvec2();
        self.pixel(x, y)
    }

    pub fn green(&self, world: Vec3) -> i32 {
        self.at(world)[1].into()
    }

    /// The linear green of each pixel, with its middle.
    pub fn light(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let width = self.image.width;
        (0..).zip(self.image.rgba.chunks(4)).map(move |(index, pixel)| {
            (UVec2::new(index % width, index / width).as_vec2() + 0.5, linear(pixel[1]))
        })
    }

    pub fn total_light(&self) -> f32 {
        self.light().map(|(_, light)| light).sum()
    }

    /// The mean difference of a channel, in bytes.
    pub fn difference(&self, other: &Shot) -> f32 {
        let pairs = self.image.rgba.iter().zip(&other.image.rgba);
        let sum: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        sum as f32 / (0.75 * self.image.rgba.len() as f32)
    }
}

pub fn linear(byte: u8) -> f32 {
    Color::from_srgb(Vec3::splat(f32::from(byte) / 255.0)).linear().x
}

/// Checks a pixel against a linear colour, to within so many bytes.
#[track_caller]
pub fn assert_shows(pixel: [u8; 3], color: Vec3, within: f32) {
    let expected = Color::from_linear(color).srgb() * 255.0;
    let found = Vec3::from_array(pixel.map(f32::from));
    assert!(found.abs_diff_eq(expected.round(), within), "{pixel:?} should be {expected:.1}");
}

pub fn look(shading: Shading, color: Vec3) -> Appearance {
    let mut look = Appearance::default();
    (look.shading, look.color) = (shading, color.extend(1.0));
    look
}

pub fn unlit(color: Vec3) -> Appearance {
    look(Shading::Unlit, color)
}

pub fn shape(shape: &dyn Generated, stack: &[Deformer], at: Vec3, look: Appearance) -> Item {
    let form = Form::new(Source::Generated(shape), stack, 0.0);
    Item::new(Arc::new(form), Affine3A::from_translation(at), Arc::new(look))
}

pub fn model(mesh: Arc<Mesh>, stack: &[Deformer], at: Vec3, look: Appearance) -> Item {
    let source = Source::Mesh { bounds: mesh.bounds(), scale: 1.0, offset: Vec3::ZERO };
    let form = Arc::new(Form::new(source, stack, 0.0));
    let mut item = Item::new(form, Affine3A::from_translation(at), Arc::new(look));
    item.mesh = Some(mesh);
    item
}

/// A square that faces +Z, cut `cuts` times each way, with u to the right and v up.
pub fn sheet(side: f32, cuts: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for (i, j) in (0..=cuts).flat_map(|j| (0..=cuts).map(move |i| (i, j))) {
        let uv = UVec2::new(i, j).as_vec2() / cuts as f32;
        let plain = Vertex::new(((uv - 0.5) * side).extend(0.0), Vec3::Z);
        mesh.vertices.push(Vertex { uv, du: Vec3::X * side, dv: Vec3::Y * side, ..plain });
        if i < cuts && j < cuts {
            let (a, d) = (j * (cuts + 1) + i, (j + 1) * (cuts + 1) + i);
            mesh.triangles.extend([[a, a + 1, d + 1], [a, d + 1, d]]);
        }
    }
    mesh
}

pub fn square(side: f32, at: Vec3, look: Appearance) -> Item {
    model(Arc::new(sheet(side, 1)), &[], at, look)
}

pub fn image(size: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Arc<Image> {
    let rgba = (0..size * size).flat_map(|index| texel(index % size, index / size)).collect();
    Arc::new(Image { width: size, height: size, rgba })
}
