//! A pick among many surfaces finds what searching every one of them finds.

use crate::random::{Random, SHAPES};
use lissom::document::{Assets, Document};
use lissom::geometry::{Form, PathKind, Source};
use lissom::glam::Affine3A;
use lissom::prelude::*;
use lissom::scene::{Ray, Scene};

/// The same objects spawned, in a document, and as forms to search one by one.
struct Crowd {
    spawned: Scene,
    shared: Scene,
    forms: Vec<(Form, Affine3A)>,
}

impl Crowd {
    fn new(objects: Vec<Object>) -> Self {
        let (mut spawned, mut shared) = (Scene::new(), Scene::new());
        let form = |it: &Object| {
            let source = Source::Generated(it.shape.generated().unwrap());
            (Form::new(source, &it.deform, 0.0), it.transform.matrix())
        };
        let forms = objects.iter().map(form).collect();
        objects.iter().for_each(|object| _ = spawned.spawn(object.clone()));
        shared.sync(&Document::new(Settings::default(), objects).unwrap(), &Assets::new());
        [&mut spawned, &mut shared].into_iter().for_each(|scene| scene.update(0.0));
        Self { spawned, shared, forms }
    }

    fn some_vertex(&self, random: &mut Random) -> Vec3 {
        let (form, placed) = &self.forms[random.between(0.0, self.forms.len() as f32) as usize];
        let template = form.grid(form.rest_bounds().size().length() / 50.0).unwrap().template();
        placed.transform_point3(form.apply(&random.choose(&template.vertices)).position)
    }

    /// Says whether the ray hit.
    fn check_ray(&self, ray: Ray) -> bool {
        let expected = least(self.forms.iter().filter_map(|form| cast(form, ray)));
        assert_same(self.spawned.pick_entity(ray, |_| true).map(|it| it.distance), expected, ray);
        assert_same(self.shared.pick(ray, |_| true).map(|it| it.distance), expected, ray);
        expected.is_some()
    }

    /// Gives the distance of what was touched.
    fn check_touch(&self, at: Vec3, reach: f32) -> Option<f32> {
        let expected = least(self.forms.iter().filter_map(|form| touch(form, at, reach)));
        let spawned = self.spawned.touch_entity(at, reach, |_| true).map(|it| it.distance);
        let shared = self.shared.touch(at, reach, |_| true).map(|it| it.distance);
        [spawned, shared].into_iter().for_each(|found| assert_same(found, expected, (at, reach)));
        expected
    }
}

fn least(all: impl Iterator<Item = f32>) -> Option<f32> {
    all.min_by(f32::total_cmp)
}

fn cast((form, placed): &(Form, Affine3A), ray: Ray) -> Option<f32> {
    let inward = placed.inverse();
    let (direction, stretch) = inward.transform_vector3(ray.direction).normalize_and_length();
    Some(form.raycast(None, inward.transform_point3(ray.origin), direction)? / stretch)
}

fn touch(one @ (form, placed): &(Form, Affine3A), origin: Vec3, reach: f32) -> Option<f32> {
    // No object here is scaled to less than a half.
    let nearest = form.nearest(None, placed.inverse().transform_point3(origin), 4.0 * reach);
    let distance = nearest.map(|point| placed.transform_point3(point).distance(origin));
    distance.filter(|&distance| distance <= reach).or_else(|| {
        let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let all: Option<Vec<_>> =
            directions.map(|direction| cast(one, Ray { origin, direction })).collect();
        least(all?.into_iter())
    })
}

#[track_caller]
fn assert_same(found: Option<f32>, expected: Option<f32>, query: impl std::fmt::Debug) {
    let error = found.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
    assert!(error.abs() < 1e-5, "{found:?} is not {expected:?} for {query:?}");
}

fn towards(aim: Vec3, origin: Vec3) -> Ray {
    Ray { origin, direction: (aim - origin).normalize() }
}

fn placed(shape: Shape, random: &mut Random) -> Object {
    let scale = (random.vector(0.5) + 1.1) * vec3(random.choose(&[1.0, -1.0]), 1.0, 1.0);
    Object::from(shape).position(random.vector(0.5)).rotation(random.vector(180.0)).scale(scale)
}

fn streamline(kind: PathKind, random: &mut Random) -> Tube {
    let (mut at, mut heading) = (random.vector(0.3), random.vector(1.0));
    let points = (0..12).map(|_| {
        heading = (heading + random.vector(0.8) - at).normalize();
        at += heading * random.between(0.02, 0.2);
        at
    });
    Tube::along(Path::new(kind, points)).radius(0.002)
}

#[test]
fn the_point_of_a_mitre_is_picked() {
    let [a, b, c] = [Vec3::ZERO, Vec3::Y, vec3(0.6, 0.0, 0.0)];
    let paths = [
        Path::polyline([a, b, c]),
        Path::through([a, b, b, c]),
        Path::bezier([a, a, b, b, b, c, c]),
    ];
    for path in paths {
        let shapes: [Shape; 3] = [
            Tube::along(path.clone()).radius(0.05).into(),
            Ribbon::along(path.clone()).into(),
            Sweep::new(Sweep::default().profile, path).into(),
        ];
        for shape in shapes {
            let aim = b + vec3(-0.043, 0.155, 0.0);
            assert!(Crowd::new(vec![shape.into()]).check_ray(towards(aim, aim + Vec3::Z)));
        }
    }
}

#[test]
fn rays_and_touches_in_a_tangle_of_streamlines() {
    let mut random = Random::ordinary(0);
    let kinds = [PathKind::Through, PathKind::Polyline].into_iter().cycle().take(300);
    let crowd = Crowd::new(kinds.map(|kind| streamline(kind, &mut random).into()).collect());
    let (mut hits, mut touches) = (0, 0);
    for miss in [0.001, 0.005, 1.0].into_iter().cycle().take(90) {
        let aim = crowd.some_vertex(&mut random) + random.vector(miss);
        hits += u32::from(crowd.check_ray(towards(aim, random.vector(1.5))));
        touches += u32::from(crowd.check_touch(aim, random.choose(&[0.003, 0.03])).is_some());
    }
    assert!((45..85).contains(&hits) && (30..80).contains(&touches), "{hits} and {touches} of 90");
}

/// Alone, so that no other surface hides one that is wrongly ruled out.
#[test]
fn every_kind_of_shape_however_it_is_placed() {
    let (mut hits, mut enclosed) = (0, 0);
    let keys = SHAPES.into_iter().chain(["tube"; 12]).chain(["ribbon"; 4]);
    for (seed, key) in (0..240).zip(keys.cycle()) {
        let mut random = Random::ordinary(seed);
        let object = placed(random.shape(key), &mut random);
        let object = if seed % 7 == 0 { object.deformed(random.dressed("bend")) } else { object };
        let crowd = Crowd::new(vec![object]);
        for _ in 0..6 {
            let aim = crowd.some_vertex(&mut random) + random.vector(0.01);
            hits += u32::from(crowd.check_ray(towards(aim, random.vector(2.0))));
            let reach = random.choose(&[0.001, 0.01]);
            enclosed += u32::from(crowd.check_touch(aim, reach).is_some_and(|far| far > reach));
        }
    }
    assert!(hits > 700 && enclosed > 30, "{hits} hits and {enclosed} enclosed, of 1440");
}

#[test]
fn a_ribbon_that_is_thicker_than_it_is_wide() {
    let ribbon = Ribbon::along(Path::through([[0.0, -1.0, 0.0], [0.0, 1.0, 0.0]]));
    let crowd = Crowd::new(vec![ribbon.width(0.01).thickness(0.4).into()]);
    assert!(crowd.check_ray(towards(vec3(0.0, 0.1, 0.18), vec3(1.0, 0.1, 0.18))));
}

#[test]
fn a_ray_at_the_centre_line_of_a_long_thin_tube_meets_its_wall() {
    let mut random = Random::ordinary(1);
    let tube = streamline(PathKind::Through, &mut random).radius(0.0005);
    let crowd = Crowd::new(vec![tube.into()]);
    for (center, across, ..) in crowd.forms[0].0.frames(200).skip(1).take(198) {
        let hit = crowd.spawned.pick_entity(towards(center, center + 0.003 * across), |_| true);
        assert!(hit.is_some_and(|it| (it.distance - 0.0025).abs() < 1e-4), "{hit:?} at {center}");
    }
}

#[test]
fn a_pick_sees_a_shape_that_has_just_been_spawned_or_changed() {
    let (mut scene, line) = (Scene::new(), |x| Path::through([[x, -1.0, 0.0], [x, 1.0, 0.0]]));
    let at = |scene: &Scene, x: f32| {
        let ray = Ray { origin: vec3(x, 0.0, 2.0), direction: Vec3::NEG_Z };
        let touched = scene.touch_entity(Vec3::X * x, 0.05, |_| true).map(|hit| hit.entity);
        assert_eq!(scene.pick_entity(ray, |_| true).map(|hit| hit.entity), touched);
        touched
    };
    let tube = scene.spawn(Tube::along(line(0.0)));
    assert_eq!(at(&scene, 0.0), Some(tube));
    scene.update(0.0);
    *scene.world().get::<&mut Shape>(tube).unwrap() = Ribbon::along(line(1.0)).into();
    assert_eq!([0.0, 1.0].map(|x| at(&scene, x)), [None, Some(tube)]);
    scene.world_mut().despawn(tube).unwrap();
    assert_eq!(at(&scene, 1.0), None);
}

#[test]
fn a_filter_lets_a_ray_through_and_a_steady_pick_allocates_nothing() {
    let mut scene = Scene::new();
    let tube = |z: u8| Object::from(Tube::default()).position([0.0, -0.5, f32::from(z)]);
    let tubes: Vec<_> = (0..100).map(|z| scene.spawn(tube(z))).collect();
    scene.update(0.0);
    let ray = Ray { origin: Vec3::Z * 100.0, direction: Vec3::NEG_Z };
    assert_eq!(scene.pick_entity(ray, |it| it != tubes[99]).unwrap().entity, tubes[98]);
    let counted = allocation_counter::measure(|| {
        assert_eq!(scene.pick_entity(ray, |_| true).unwrap().entity, tubes[99]);
        assert_eq!(scene.touch_entity(Vec3::Z * 7.1, 50.0, |_| true).unwrap().entity, tubes[7]);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn shapes_and_queries_that_make_no_sense_hide_nothing_and_hit_nothing() {
    let mut scene = Scene::new();
    let odd = [vec![], vec![Vec3::X], vec![Vec3::X; 5], vec![Vec3::X, Vec3::NAN, Vec3::INFINITY]];
    for (&kind, points) in
        PathKind::ALL.iter().flat_map(|kind| odd.iter().map(move |it| (kind, it)))
    {
        for closed in [false, true] {
            let path = Path::new(kind, points.clone()).closed(closed);
            scene.spawn(Object::from(Tube::along(path)).position([0.0, 0.0, -5.0]));
        }
    }
    let ball = scene.spawn(Sphere::default());
    scene.update(0.0);
    let pick = |origin, direction| scene.pick_entity(Ray { origin, direction }, |_| true);
    assert_eq!(pick(Vec3::Z, Vec3::NEG_Z).unwrap().entity, ball);
    assert_eq!(scene.touch_entity(Vec3::Z, f32::INFINITY, |_| true).unwrap().entity, ball);
    assert_eq!(
        [pick(Vec3::Z, Vec3::ZERO), pick(Vec3::Z, Vec3::NAN), pick(Vec3::NAN, Vec3::Z)],
        [None; 3]
    );
    assert_eq!(scene.touch_entity(Vec3::NAN, 1.0, |_| true), None);
}
