//! Finds free space in view for a new object.

use crate::avatar::Pose;
use crate::document::{Document, Object, Shape};
use crate::geometry::{Bounds, Form, Source};
use crate::interact::camera::heading_of;
use crate::scene::{Ray, Scene};
use glam::{Vec2, Vec3};

/// The part of the view that is searched, on a plane one metre ahead. A phone sees all of it, and
/// a desk's drawer covers none.
const VIEW: [Vec2; 2] = [Vec2::new(-0.3, -0.45), Vec2::new(0.5, 0.35)];
const BEST: Vec2 = Vec2::new(0.0, -0.1);
const STEPS: usize = 9;
/// Multiples of the best distance, in the order that they are tried.
const DEPTHS: [f32; 3] = [1.0, 0.7, 1.6];
/// Metres round an object whose size is not known yet.
const UNKNOWN_REACH: f32 = 0.2;

/// Where a new object may stand.
pub(in crate::interact) struct Region {
    pub eye: Pose,
    /// The best, in metres. A large object stands further off.
    pub distance: f32,
    /// Whether a headset's panel takes up the left of the view.
    pub keeps_right: bool,
}

/// Stands an object where it is seen whole and touches nothing.
pub(in crate::interact) fn place(
    object: &mut Object,
    Region { eye, distance, keeps_right }: Region,
    document: &Document,
    scene: &Scene,
) {
    // A solid keeps square to the world, where the gizmo's axes are. Text faces its maker.
    let step = if object.shape.generated().is_some() { 90.0 } else { 15.0 };
    let yaw = (heading_of(eye.forward()).x.to_degrees() / step).round() * step;
    (object.transform.position, object.transform.rotation.y) = (Vec3::ZERO, yaw + 0.0);
    let bounds = own_bounds(object).transformed(&object.transform.matrix());
    let reach = bounds.size().max_element() / 2.0;

    let (distance, mut spots) = (distance.max(2.5 * reach), spots());
    spots.retain(|spot| !keeps_right || spot.x > -1e-3);
    spots.sort_by(|a, b| a.distance(BEST).total_cmp(&b.distance(BEST)));
    let middles = DEPTHS.iter().flat_map(|depth| {
        spots.iter().map(move |spot| eye.point(spot.extend(-1.0) * depth * distance))
    });
    let mut middles = middles.map(|it| it.with_y(it.y.max(bounds.size().y / 2.0)));

    let unbuilt = document.objects().filter(|(id, _)| {
        scene.bounds(*id).is_none() && (scene.entity(*id).is_none() || scene.shows(*id))
    });
    let unbuilt: Vec<_> = unbuilt
        .map(|(id, it)| own_bounds(it).transformed(&document.world_from(id)).grown(reach))
        .collect();
    let is_free = |middle: &Vec3| {
        let (direction, distance) = (*middle - eye.position).normalize_and_length();
        let nearer = scene.pick(Ray { origin: eye.position, direction }, |_| true);
        unbuilt.iter().all(|it| middle.cmplt(it.min).any() || middle.cmpgt(it.max).any())
            && nearer.is_none_or(|hit| hit.distance > distance)
            && scene.touch(*middle, 1.2 * reach, |_| true).is_none()
    };
    let first = middles.clone().next().unwrap_or_default();
    let middle = middles.find(is_free).unwrap_or(first);
    object.transform.position = ((middle - bounds.center()) * 100.0).round() / 100.0 + 0.0;
}

fn spots() -> Vec<Vec2> {
    let share = |step: usize| step as f32 / (STEPS - 1) as f32;
    let spot = |index| {
        VIEW[0] + (VIEW[1] - VIEW[0]) * Vec2::new(share(index % STEPS), share(index / STEPS))
    };
    (0..STEPS * STEPS).map(spot).collect()
}

/// About the box that an object will fill, from its description alone.
fn own_bounds(object: &Object) -> Bounds {
    let half = match (&object.shape, object.shape.generated(), object.fit) {
        (_, Some(shape), _) => {
            return Form::new(Source::Generated(shape), &object.deform, 0.0).bounds();
        }
        (Shape::Model(_), _, Some(fit)) => {
            return Bounds::of([Vec3::new(-0.5, 0.0, -0.5) * fit, Vec3::new(0.5, 1.0, 0.5) * fit]);
        }
        (Shape::Slide(_), ..) => Vec3::new(0.8, 0.5, 0.0),
        _ => Vec3::new(1.0, 0.25, 0.25) * UNKNOWN_REACH,
    };
    Bounds::of([-half, half])
}
