//! Turns two bones of a skeleton so that its third joint reaches for a target.

use super::Rig;
use crate::avatar::Limb;
use glam::{Affine3A, Quat, Vec3};

/// A limb counts as straight while its middle joint stands out by less than this part of its length.
const STRAIGHT: f32 = 0.02;

impl Rig {
    /// The nodes with these names, if each lies below the last, or else what is wrong.
    pub fn chain(&self, names: &[String]) -> Result<[usize; 3], String> {
        let find = |name: &String| {
            self.nodes.iter().position(|node| node.name == *name).ok_or_else(|| {
                let known = self.nodes.iter().map(|node| node.name.as_str());
                let hint = crate::parameter::suggest(name, known.filter(|it| !it.is_empty()));
                format!("names `{}`, but the model has no such joint; {hint}", name.escape_debug())
            })
        };
        let [root, middle, end] = names else { return Err("needs three names".into()) };
        let chain = [find(root)?, find(middle)?, find(end)?];
        let descends =
            |[above, below]: &[usize; 2]| above < below && *below < self.nodes[*above].end;
        match chain.array_windows().all(descends) {
            true => Ok(chain),
            false => Err("must run down one limb, such as shoulder, elbow and wrist".into()),
        }
    }

    /// Moves a chain and all that hangs from it. Without a `pole`, it bends the way that it did.
    pub(super) fn reach(
        &self,
        globals: &mut [Affine3A],
        chain @ [upper, lower, _]: [usize; 3],
        target: Vec3,
        pole: Option<Vec3>,
    ) {
        let joints = |globals: &[Affine3A]| chain.map(|node| Vec3::from(globals[node].translation));
        let [root, middle, end] = joints(globals);
        let lengths = [root.distance(middle), middle.distance(end)];
        let Ok(limb) = Limb::new(lengths[0], lengths[1]) else { return };
        let turn = |globals: &mut [Affine3A], node: usize, rotation: Quat| {
            let pivot = Vec3::from(globals[node].translation);
            let map = Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot);
            globals[node..self.nodes[node].end].iter_mut().for_each(|it| *it = map * *it);
        };

        let swing = arc(end - root, target - root);
        let axis = (target - root).normalize_or(Vec3::Y);
        let bend = (swing * (middle - root)).reject_from_normalized(axis);
        let reach = limb.reach(root, target, pole.map_or(bend, |pole| pole - root));
        // The whole limb rolls, so that its hinge stays a hinge. A straight one has no side to roll.
        let roll = bend.cross(reach.bend).dot(axis).atan2(bend.dot(reach.bend));
        let bent = (bend.length() / (STRAIGHT * (lengths[0] + lengths[1])) - 1.0).clamp(0.0, 1.0);
        turn(globals, upper, Quat::from_axis_angle(axis, roll * bent) * swing);

        let [_, middle, _] = joints(globals);
        turn(globals, upper, arc(middle - root, reach.joint - root));
        let [_, middle, end] = joints(globals);
        turn(globals, lower, arc(end - middle, reach.end - middle));
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    // In an f32, an angle of under about 0.0007 would be taken for none.
    let units = from.as_dvec3().try_normalize().zip(to.as_dvec3().try_normalize());
    units.map_or(Quat::IDENTITY, |(from, to)| glam::DQuat::from_rotation_arc(from, to).as_quat())
}
