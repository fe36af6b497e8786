//! Seeded shapes and stacks. They are made from each type's own list of parameters, so a new
//! deformer or a new parameter is tested without a change here.

use fastrand::Rng;
use lissom::document::Shape;
use lissom::geometry::{Curve, Deformer, DeformerKind, Lattice, Mask, Mesh, Path, PathKind};
use lissom::geometry::{Profile, Region, Revolve, Ribbon, Sweep, Transform, Tube, Vertex};
use lissom::glam::{Vec2, Vec3};
use lissom::parameter::{Entry, Kind, Parameters, Value};
use serde::de::DeserializeOwned;
use serde_json::json;
use std::f32::consts::TAU;

/// The key of each shape that the vertex shader generates.
pub const SHAPES: [&str; 9] =
    ["tube", "ribbon", "revolve", "box", "sphere", "cylinder", "torus", "plane", "sweep"];

/// The variant that `{ key = {} }` stands for.
pub fn plain<T: DeserializeOwned>(key: &str) -> T {
    serde_json::from_value(json!({ key: {} })).unwrap()
}

pub struct Random {
    rng: Rng,
    extreme: bool,
}

impl Random {
    /// Gives numbers such as people use, on shapes about a metre across.
    pub fn ordinary(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), extreme: false }
    }

    /// Gives any valid number, and often a limit, zero or a value near a threshold.
    pub fn extreme(seed: u64) -> Self {
        Self { extreme: true, ..Self::ordinary(seed) }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.rng.f32()
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    fn near(&mut self, usual: f32, signed: bool) -> f32 {
        let sign = if signed { self.choose(&[1.0, 1.0, -1.0]) } else { 1.0 };
        if self.extreme && self.rng.bool() {
            let any = 10f32.powf(self.between(-9.0, 6.0));
            return sign * self.choose(&[0.0, 0.0, 1e-40, 1e-20, 1e-6, 1.0, 1e6, usual, any, any]);
        }
        if usual == 0.0 { self.between(-0.3, 0.3) } else { usual * sign * self.between(0.5, 1.6) }
    }

    /// Changes each parameter, unless that would break a rule.
    fn shaken<T: Parameters>(&mut self, mut thing: T, kept: &[&str]) -> T {
        for Entry { param, value, limits, kind, .. } in thing.entries() {
            let value = match (value, kind) {
                _ if param.keys().any(|key| kept.contains(&key)) => continue,
                (Value::Number(usual), _) => Value::Number(self.near(usual, limits.min < 0.0)),
                (Value::Whole(usual), _) => Value::Whole(usual + self.rng.u32(..3)),
                (Value::Flag(_), _) => Value::Flag(self.rng.bool()),
                (_, Kind::Choice(words)) => Value::Choice(self.rng.u8(..words.len() as u8)),
                _ => continue,
            };
            _ = thing.set(&param, limits.clamp(value));
        }
        thing.validate().unwrap();
        thing
    }

    /// An open or closed path of any kind, which climbs as it wanders.
    pub fn path(&mut self) -> Path {
        let (kind, closed) = (self.choose(PathKind::ALL), self.rng.u8(..4) == 0);
        let count = match kind {
            PathKind::Bezier if closed => self.choose(&[4, 6, 7]),
            PathKind::Bezier => self.choose(&[4, 4, 7]),
            _ => self.rng.usize(2..7),
        };
        let mut points: Vec<Vec3> = Vec::new();
        for index in 0..count {
            let usual = self.vector(0.3) + Vec3::Y * (1.5 * index as f32 / count as f32);
            points.push(match self.extreme {
                true if index > 0 && self.rng.u8(..3) == 0 => self.choose(&points),
                true => Vec3::from_array(usual.to_array().map(|part| self.near(part, true)))
                    .clamp(Vec3::splat(-1e6), Vec3::splat(1e6)),
                false => usual,
            });
        }
        let path = Path::new(kind, points).closed(closed);
        if kind == PathKind::Through && !closed && self.rng.bool() {
            return path.start_direction(self.vector(1.0)).end_direction(self.vector(1.0));
        }
        path
    }

    /// A ragged star, either way round, with some of its points written twice.
    pub fn outline(&mut self, radius: f32) -> Vec<Vec2> {
        let (count, way) = (self.rng.usize(3..10), self.choose(&[1.0, -1.0]));
        let mut points = Vec::new();
        for index in 0..count {
            let turns = way * (index as f32 + self.between(0.0, 0.3)) / count as f32;
            let point = Vec2::from_angle(turns * TAU) * radius * self.between(0.4, 1.0);
            points.extend(vec![point; self.choose(&[1, 1, 1, 2])]);
        }
        points
    }

    const PATH_KEYS: [&str; 4] = ["bezier", "through", "polyline", "closed"];

    pub fn shape(&mut self, key: &str) -> Shape {
        let count = self.rng.usize(2..6);
        let shape = match key {
            "tube" => {
                let radii = vec![0.04; self.choose(&[0, 0, 1, count])];
                Tube::along(self.path()).radii(radii).segments(self.choose(&[None, Some(7)])).into()
            }
            "ribbon" => Ribbon::along(self.path()).segments(self.choose(&[None, Some(7)])).into(),
            "revolve" => {
                let heights: Vec<_> = (1..=count).map(|step| step as f32 / count as f32).collect();
                Revolve::new(&vec![0.2; count], &heights)
                    .along(self.choose(&[None, Some(7)]))
                    .into()
            }
            "sweep" => {
                let scales = vec![1.0; self.choose(&[0, 0, count])];
                let sweep = Sweep::new(self.outline(0.06), self.path()).scales(scales);
                let shape = sweep.segments(self.choose(&[None, Some(7)])).into();
                // Shaking its points one by one would make it cross itself.
                let own = [if self.extreme { "closed" } else { "profile" }];
                return self.shaken(shape, &[&Self::PATH_KEYS[..], &own].concat());
            }
            _ => plain(key),
        };
        self.shaken(shape, &Self::PATH_KEYS)
    }

    /// A `revolve` or a `ribbon` with a thickness. The profile may have poles and corners.
    pub fn shell(&mut self, key: &str) -> Shape {
        let usual = self.choose(&[0.003, 0.02, 0.1]);
        let thickness = self.near(usual, false).min(1e6);
        match self.shape(key) {
            Shape::Ribbon(ribbon) => ribbon.thickness(thickness).into(),
            Shape::Revolve(mut revolve) => {
                let mut points: Vec<_> = revolve.profile.points().collect();
                points.sort_by(|a, b| a.y.total_cmp(&b.y));
                let (last, corner) = (points.len() - 1, self.rng.usize(..points.len()));
                points[self.choose(&[0, last])].x *= self.choose(&[0.0, 1.0]);
                points.splice(corner..corner, vec![points[corner]; self.choose(&[0, 1])]);
                let (radii, heights): (Vec<_>, Vec<_>) = points.iter().map(|p| (p.x, p.y)).unzip();
                revolve.profile = Profile::new(&radii, Some(&heights));
                revolve.thickness(thickness).into()
            }
            _ => panic!("a {key} has no thickness"),
        }
    }

    /// A deformer of one kind, with no mask, in the object's own axes.
    pub fn deformer(&mut self, key: &str) -> Deformer {
        let deformer = match key {
            "curve" => {
                let range = self.choose(&[None, Some([-0.4, 0.7])]);
                Curve::along(self.path()).range(range).into()
            }
            "lattice" => {
                let mut lattice = Lattice::new([(); 3].map(|()| self.rng.u32(1..=4)));
                lattice.cage.offsets_mut().fill_with(|| self.vector(0.15));
                lattice.min = self.choose(&[None, Some(Vec3::splat(-0.4))]);
                lattice.into()
            }
            _ => plain::<Deformer>(key),
        };
        let kept = [&Self::PATH_KEYS[..], &["offsets"]].concat();
        self.shaken(deformer, &kept).placed(Transform::default())
    }

    pub fn mask(&mut self, key: &str) -> Mask {
        self.shaken(plain(key), &[])
    }

    pub fn space(&mut self) -> Transform {
        self.shaken(Transform::default(), &[]).rotation(self.vector(180.0))
    }

    /// A deformer of one kind, which may have a mask and axes of its own.
    pub fn dressed(&mut self, key: &str) -> Deformer {
        let (deformer, region) = (self.deformer(key), self.choose(Region::KEYS));
        let deformer = if self.rng.bool() { deformer.placed(self.space()) } else { deformer };
        if self.rng.bool() { deformer.masked(self.mask(region)) } else { deformer }
    }

    pub fn stack(&mut self, depth: usize) -> Vec<Deformer> {
        let keys: Vec<_> = (0..depth).map(|_| self.choose(DeformerKind::built_in_keys())).collect();
        keys.into_iter().map(|key| self.dressed(key)).collect()
    }

    /// Loose vertices that face any way, in the cube of side 1 about the origin.
    pub fn cloud(&mut self, count: usize) -> Mesh {
        let vertex = |_| Vertex {
            uv: Vec2::new(self.rng.f32(), self.rng.f32()),
            ..Vertex::new(self.vector(0.5), self.vector(1.0).normalize())
        };
        Mesh { vertices: (0..count).map(vertex).collect(), triangles: Vec::new() }
    }
}
