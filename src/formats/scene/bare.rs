//! The scene that a model or a picture opens as.

use super::{Opened, loader::Loader};
use crate::document::rig::{ALL_CLIPS, Posture, duration};
use crate::document::{
    Asset, AssetKind, Camera, Document, Model, Object, Play, Settings, Shape, Upright,
};
use crate::formats::error::{Error, Result};
use crate::formats::{Progress, Resolver, names};
use crate::geometry::{Axis, Bounds, Curve, Deformer, Path, Spacing};
use glam::{DVec3, Quat, Vec3};
use std::collections::HashSet;

/// Where the model's middle goes: a little below the eyes of someone at the origin, within reach.
const MIDDLE: Vec3 = Vec3::new(0.0, 1.5, -0.6);
/// The diagonal of its box, in metres. It fills most of the view from there.
const DIAGONAL: f32 = 0.6;
/// In degrees. The board then fills most of a window.
const SLIDE_FOV: f32 = 45.0;

pub(crate) fn open_bare(
    resolver: &dyn Resolver,
    path: &std::path::Path,
    progress: &Progress,
) -> Result<Opened> {
    let mut loader = Loader::new(resolver, names::folder_of(path));
    let written = path.file_name().unwrap_or_default().to_string_lossy();
    let kind = if super::is_image(path) { AssetKind::Image } else { AssetKind::Model };
    let hash = loader.read(kind, path, &written, progress)?;
    let name = name_of(path);

    let (mut settings, asset) = (Settings::default().title(Some(name.clone())), Asset::Hash(hash));
    let document = |settings, object: Object| {
        Document::new(settings, [object.name(name.clone())])
            .map_err(|it| Error::new(it.to_string()))
    };
    let Some(model) = loader.models.get(&hash).cloned() else {
        let slide = Object::slide(&String::from(asset));
        settings.view = Camera::default().eye(Vec3::Y * slide.transform.position.y).fov(SLIDE_FOV);
        return loader.finish(document(settings, slide)?, None);
    };
    let (shape, size) = (Shape::from(asset), model.upright(Axis::Y, false).bounds.size());
    let bowed = document(settings.clone(), Object { shape: shape.clone(), ..bowed(size) })?;
    let up = up_axis(&names::extension(path), model.bounds());
    settings.view = Camera::default().look_at(MIDDLE);
    let straight = Object { shape, up, ..straight(&model, up) };
    Ok(Opened { bowed: Some(bowed), ..loader.finish(document(settings, straight)?, None)? })
}

/// What the object that shows a file is called.
pub(super) fn name_of(path: &std::path::Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .chars()
        .take(Object::LONGEST_NAME)
        .collect()
}

impl Opened {
    /// The scene that `export` writes. A bare model is bent there.
    #[doc(hidden)]
    #[must_use]
    pub fn for_export(mut self) -> Self {
        Self { document: self.bowed.take().unwrap_or(self.document), ..self }
    }
}

/// These formats do not say. A model mostly stands on its origin, and CAD has z up and small units.
pub(super) fn up_axis(extension: &str, bounds: Bounds) -> Option<Axis> {
    let longest = bounds.size().max_element();
    let ([_, on_y, on_z], is_large) =
        (bounds.min.to_array().map(|it| it.abs() < longest / 100.0), longest > 5.0);
    let is_z_up = match extension {
        "stl" | "ply" if on_y == on_z => is_large,
        "stl" | "ply" => on_z,
        "obj" => is_large && on_z && !on_y,
        _ => false,
    };
    is_z_up.then_some(Axis::Z)
}

/// Some programs write a clip for each thing that moves, and mean them to play together.
pub(super) fn play(model: &Model) -> Play {
    let clips = model.rig.as_ref().map_or(&[][..], |rig| &rig.clips);
    let (mut all, mut seen) = (clips.iter().flat_map(|clip| &clip.channels), HashSet::new());
    match clips.len() {
        2.. if all.all(|channel| seen.insert(channel.property)) => ALL_CLIPS.into(),
        count => (count > 0).into(),
    }
}

/// The size that a model of this size is shown at, the axis of its curve, and the object, which
/// holds it side on to the viewer.
fn stand(size: Vec3) -> (Vec3, Axis, Object) {
    let size =
        size.as_dvec3().try_normalize().map_or(Vec3::splat(0.577), |s| s.as_vec3()) * DIAGONAL;
    let turned = size.z > 1.05 * size.x;
    let lying = if turned { Axis::Z } else { Axis::X };
    let axis = if size.y > 0.95 * size.max_element() { Axis::Y } else { lying };
    let mut object = Object::default().fit(to_millimetres(size).max_element()).handles(true);
    object.transform.position = to_millimetres(MIDDLE - Vec3::Y * size.y / 2.0);
    object.transform.rotation.y = if turned { 70.0 } else { -20.0 };
    (size, axis, object)
}

/// An object whose curve runs through its model along the longest side, and changes nothing yet.
fn straight(model: &Model, up: Option<Axis>) -> Object {
    let play = play(model);
    let upright = model.upright(up.unwrap_or_default(), play.0.is_some());
    let (own, reached) = (upright.bounds, reach(model, &upright, &play));
    let (_, axis, mut object) = stand(reached.size());
    if reached != own {
        let ratio = own.size().max_element() / reached.size().max_element();
        object.fit = object.fit.map(|fit| (fit * ratio).max(1e-4));
        let (scale, offset) = upright.placement(object.fit);
        let turn = Quat::from_rotation_y(object.transform.rotation.y.to_radians());
        object.transform.position =
            to_millimetres(MIDDLE - turn * (reached.center() * scale + offset));
    }
    let (scale, offset) = upright.placement(object.fit);
    // The middle of its surface is inside a body, where that of its box may be between the legs.
    let (mut sum, mut area) = (DVec3::ZERO, 0.0);
    for corners in model.shown_parts().iter().flat_map(|part| part.mesh.corners()) {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let own = (b - a).cross(c - a).length();
        (sum, area) = (sum + (a + b + c) / 3.0 * own, area + own);
    }
    let (along, middle) = (axis.basis().y_axis, reached.center());
    let body =
        if area > 0.0 { upright.turn.transform_point3((sum / area).as_vec3()) } else { middle };
    let center = (body + along * (middle - body).dot(along)) * scale + offset;

    let half = to_millimetres(along * reached.size() * scale / 2.0).max(along * 0.001);
    let path =
        Path::bezier([-3.0, -1.0, 1.0, 3.0].map(|thirds| to_millimetres(half * thirds / 3.0)));
    let length = half.max_element();
    let curve = Curve::along(path).axis(axis).spacing(Spacing::ArcLength).range([-length, length]);
    let mut deformer = Deformer::from(curve);
    deformer.space.position = to_millimetres(center);
    Object { play, ..object.deformed(deformer) }
}

/// The box that must be in view: the model's, or that of its clip if that takes it much further.
fn reach(model: &Model, upright: &Upright, Play(playback): &Play) -> Bounds {
    const MOMENTS: u16 = 32;
    let Some((rig, playback)) = model.rig.as_ref().zip(playback.as_ref()) else {
        return upright.whole;
    };
    let clips = rig.clips_named(playback.clip.as_deref()).unwrap_or_default();
    let (mut posture, mut reached) = (Posture::default(), upright.whole);
    for moment in 0..=MOMENTS {
        let time = duration(clips) * f32::from(moment) / f32::from(MOMENTS);
        rig.animate(clips, time, &upright.turn, &mut posture);
        rig.pack(&upright.turn, &mut posture);
        reached = reached.union(posture.pose().1);
    }
    // A pose's box is loose, so a model that stays where it is would shrink for nothing.
    let goes_far = reached.size().length() > 1.5 * upright.whole.size().length();
    if goes_far && reached.size().is_finite() { reached } else { upright.whole }
}

/// An object that bows a model of this size along its longest side.
fn bowed(size: Vec3) -> Object {
    let (size, axis, object) = stand(size);
    let bow = match axis {
        Axis::Y if size.z > 1.05 * size.x => Vec3::Z,
        Axis::Y => Vec3::X,
        _ => Vec3::Y,
    };
    let along = axis.basis().y_axis;
    let (length, thickness) = (size.dot(along), size.dot(bow));

    // A circular arc of the model's own length. A thick model is bent less, or its inside would fold.
    let half_angle = (50.0 - 25.0 * thickness / length).to_radians();
    let radius = length / (2.0 * half_angle);
    let (sine, cosine) = half_angle.sin_cos();
    let reach = 4.0 / 3.0 * (half_angle / 2.0).tan() * radius;
    let rise = radius * (1.0 - cosine);
    let middle = Vec3::Y * size.y / 2.0;
    let point = |side: f32, back: f32| {
        let (out, up) = (radius * sine - back * cosine, back * sine - rise / 2.0);
        to_millimetres(middle + along * side * out + bow * up)
    };
    let path =
        Path::bezier([point(-1.0, 0.0), point(-1.0, reach), point(1.0, reach), point(1.0, 0.0)]);
    object.deformed(Curve::along(path).axis(axis).spacing(Spacing::ArcLength))
}

/// Round numbers, for whoever reads the saved scene.
fn to_millimetres(metres: Vec3) -> Vec3 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}
