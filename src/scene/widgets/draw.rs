//! Draws faces with unlit boxes and discs, which all widgets share.

use super::face::{Face, Slab};
use crate::document::{Appearance, Color, Facing, Shading};
use crate::geometry::{Cuboid, Cylinder, Form, Generated, Source};
use crate::scene::{DrawList, Item, Text};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// The thickness of a layer, in metres.
const LAYER: f32 = 0.001;
/// Captions lie in front of every slab.
const CAPTION_LAYER: f32 = 2.0;

pub(in crate::scene) struct Painter {
    cube: Arc<Form>,
    disc: Arc<Form>,
    unlit: Arc<Appearance>,
}

impl Default for Painter {
    fn default() -> Self {
        let form = |shape: &dyn Generated| Arc::new(Form::new(Source::Generated(shape), &[], 0.0));
        let unlit = Appearance { shading: Shading::Unlit, color: Vec4::ONE, ..Default::default() };
        Self {
            cube: form(&Cuboid::default().size(2.0)),
            disc: form(&Cylinder::default().radius(1.0).height(2.0)),
            unlit: Arc::new(unlit),
        }
    }
}

impl Painter {
    pub(super) fn face(&self, face: &Face, world_from_face: Affine3A, list: &mut DrawList) {
        face.slabs.iter().for_each(|(slab, color)| self.slab(*slab, *color, world_from_face, list));
        list.texts.extend(face.captions.iter().map(|caption| Text {
            world_from_text: world_from_face
                * Affine3A::from_translation(caption.center.extend(CAPTION_LAYER * LAYER)),
            facing: Facing::Fixed,
            plate: Vec4::ZERO,
            ..Text::new(caption.text.clone(), Vec3::ZERO, caption.size)
        }));
    }

    /// Two boxes that cross, and a disc in each corner. They overlap, but in one flat colour.
    pub(super) fn slab(&self, slab: Slab, color: Color, place: Affine3A, list: &mut DrawList) {
        let Slab { center, half, radius, layer } = slab;
        let (inner, thickness) = (half - radius, 0.4 * LAYER);
        let mut add = |form: &Arc<Form>, size: Vec3, turn: Quat, offset: Vec2| {
            let at = (center + offset).extend(layer * LAYER);
            let own = Affine3A::from_scale_rotation_translation(size, turn, at);
            list.items.push(Item {
                tint: color.linear().extend(1.0),
                casts_shadow: layer < -2.0,
                ..Item::new(form.clone(), place * own, self.unlit.clone())
            });
        };
        for half in [half.with_x(inner.x), half.with_y(inner.y)] {
            if half.min_element() > 0.0 {
                add(&self.cube, half.extend(thickness), Quat::IDENTITY, Vec2::ZERO);
            }
        }
        let signs = |reach: f32| if reach > 0.0 { &[-1.0, 1.0][..] } else { &[0.0] };
        let facing = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        for (&x, &y) in
            signs(inner.x).iter().flat_map(|x| signs(inner.y).iter().map(move |y| (x, y)))
        {
            add(&self.disc, Vec3::new(radius, thickness, radius), facing, inner * Vec2::new(x, y));
        }
    }
}
