//! The scene that a model or a picture opens as.

use super::{Opened, loader::Loader};
use crate::document::{Asset, AssetKind, Camera, Document, Object, Settings};
use crate::formats::error::{Error, Result};
use crate::formats::{Progress, Resolver, names};
use crate::geometry::{Axis, Curve, Path, Spacing};
use glam::Vec3;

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
    let name: String =
        path.file_stem().unwrap_or_default().to_string_lossy().chars().take(200).collect();

    let (mut settings, asset) = (Settings::default().title(Some(name.clone())), Asset::Hash(hash));
    let object = match loader.models.get(&hash) {
        Some(model) => Object { shape: asset.into(), ..arrange(model.bounds().size()) },
        None => {
            let slide = Object::slide(&String::from(asset));
            settings.view =
                Camera::default().eye(Vec3::Y * slide.transform.position.y).fov(SLIDE_FOV);
            slide
        }
    };
    let document = Document::new(settings, [object.name(name)]);
    loader.finish(document.map_err(|invalid| Error::new(invalid.to_string()))?, None)
}

/// An object that holds a model of this size side on to the viewer, bowed along its longest axis.
fn arrange(size: Vec3) -> Object {
    let size =
        size.as_dvec3().try_normalize().map_or(Vec3::splat(0.577), |s| s.as_vec3()) * DIAGONAL;
    let (turned, is_longest) =
        (size.z > 1.05 * size.x, |side: f32| side > 0.95 * size.max_element());
    let (axis, bow) = match (is_longest(size.y), turned) {
        (true, false) => (Axis::Y, Vec3::X),
        (true, true) => (Axis::Y, Vec3::Z),
        (false, false) => (Axis::X, Vec3::Y),
        (false, true) => (Axis::Z, Vec3::Y),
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

    let mut object = Object::default()
        .fit(to_millimetres(size).max_element())
        .deform(vec![Curve::along(path).axis(axis).spacing(Spacing::ArcLength).into()])
        .handles(true);
    object.transform.position = to_millimetres(MIDDLE - middle);
    object.transform.rotation.y = if turned { 70.0 } else { -20.0 };
    object
}

/// Round numbers, for whoever reads the saved scene.
fn to_millimetres(metres: Vec3) -> Vec3 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}
