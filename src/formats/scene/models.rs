//! Checks what an object says of its model, once that has been read.

use crate::document::rig::Posture;
use crate::document::{Model, Object};
use crate::geometry::PerAxis;
use crate::parameter::{Invalid, to_millimetre};
use glam::Vec3;

/// A model that is longer than this many metres was probably not drawn in them.
const LONGEST: f32 = 20.0;

/// Gives each limb the points that it lacks. The result is a warning, if there is need of one.
pub(crate) fn complete(
    object: &mut Object,
    model: &Model,
    is_stl: bool,
) -> Result<Option<String>, Invalid> {
    place_limbs(object, model)?;
    if let Some(playback) = &object.play.0 {
        let Some(rig) = model.rig.as_ref().filter(|rig| !rig.clips.is_empty()) else {
            return Ok(Some(
                "`play` does nothing, as this model has no animation that can be played".into(),
            ));
        };
        rig.clips_named(playback.clip.as_deref()).map_err(|it| Invalid::new("play", it))?;
    }
    let is_as_drawn = object.fit.is_none()
        && object.parent.is_none()
        && object.transform.scale == PerAxis(Vec3::ONE);
    let longest = if is_stl && is_as_drawn { model.bounds().size().max_element() } else { 0.0 };
    Ok((longest > LONGEST).then(|| {
        format!(
            "this model is {longest:.0} m long; if it is in millimetres with z up, as most for \
             printing are, add `scale = 0.001` or a `fit`, and `up = \"z\"`"
        )
    }))
}

fn place_limbs(object: &mut Object, model: &Model) -> Result<(), Invalid> {
    for (index, chain) in object.ik.iter_mut().enumerate() {
        let complaint =
            |problem: String| Invalid::new("joints", problem).inside(index).inside("ik");
        let Some(rig) = &model.rig else {
            return Err(complaint("names joints, but the model has no skin".into()));
        };
        let nodes = rig.chain(&chain.joints).map_err(complaint)?;
        let (upright, mut posture) =
            (model.upright(object.up.unwrap_or_default(), true), Posture::default());
        rig.animate(&[], 0.0, &upright.turn, &mut posture);
        let (scale, offset) = upright.placement(object.fit);
        let [root, middle, end] = nodes.map(|node| posture.position(node) * scale + offset);
        let outward = (middle - root).reject_from(end - root).normalize_or(Vec3::NEG_Z);
        chain.target.get_or_insert(end.map(to_millimetre));
        chain.pole.get_or_insert((middle + outward * root.distance(middle)).map(to_millimetre));
    }
    Ok(())
}
