//! One spelling for each meaning, as `lissom check --json` prints it.

use super::VERSION;
use crate::document::{
    Appearance, Color, Document, Material, Object, Settings, Shading, Shape, View,
};
use crate::geometry::pattern::{Pattern, PerDimension};
use crate::geometry::{Axis, DeformerKind};

/// The scene with every default filled in. Scenes that mean the same give the same text.
pub fn canonical_json(document: &Document) -> String {
    #[derive(serde::Serialize)]
    struct Whole {
        version: u32,
        #[serde(flatten)]
        settings: Settings,
        object: Vec<Object>,
    }
    let mut settings = Settings::clone(document.settings());
    sort_views(&mut settings.show);
    settings.step.iter_mut().for_each(|step| sort_views(&mut step.show));
    let object = document.objects().map(|(_, object)| plain(object)).collect();
    serde_json::to_string_pretty(&Whole { version: VERSION, settings, object })
        .expect("descriptions have only text for keys")
}

fn plain(written: &Object) -> Object {
    let mut object = written.clone();
    sort_views(&mut object.show);
    object.steps.sort_unstable();
    object.steps.dedup();
    let animated = object.animate.iter_mut().map(|animation| &mut animation.parameter);
    for name in animated.chain(object.sliders.0.iter_mut().map(|slider| &mut slider.parameter)) {
        if let Ok(entry) = written.controlled(name) {
            *name = entry.param.to_string();
        }
    }
    object.formulas = written.canonical_formulas();
    let is_model = matches!(object.shape, Shape::Model(_));
    object.subdivide |= !is_model;
    object.up.take_if(|up| *up == Axis::Y);
    let material = &mut object.material;
    settle_lighting(material);
    if !is_model && !matches!(object.shape, Shape::Slide(_)) {
        drop_idle_overrides(material);
    }

    material.paint.iter_mut().for_each(|paint| shorten_pattern(&mut paint.pattern));
    if let Some(bump) = &mut material.bump {
        shorten_pattern(&mut bump.pattern);
        shorten(&mut bump.bumpiness);
    }
    if let Shape::Label(label) = &mut object.shape {
        label.align = Some(label.alignment());
    }
    if let Shape::Pattern(pattern) = &mut object.shape {
        shorten_pattern(pattern);
    }
    for deformer in &mut object.deform {
        if let DeformerKind::Displace(displace) = &mut deformer.kind {
            shorten_pattern(&mut displace.pattern);
        }
    }
    object
}

fn sort_views(views: &mut Vec<View>) {
    views.sort_by_key(|view| view.word());
    views.dedup();
}

/// `unlit` and `shading` overlap.
fn settle_lighting(material: &mut Material) {
    (material.unlit, material.shading) = match (material.unlit, material.shading) {
        (Some(true), _) | (None, Some(Shading::Unlit)) => (Some(true), None),
        (Some(false), Some(Shading::Unlit)) => (None, Some(Shading::Physical)),
        (_, Some(shading)) => (None, Some(shading)),
        unchanged => unchanged,
    };
}

/// Only a model or a slide has a material of its own, so elsewhere an override by the usual value does nothing.
fn drop_idle_overrides(material: &mut Material) {
    let usual = Appearance::default();
    material.unlit.take_if(|unlit| !*unlit);
    material.shading.take_if(|shading| *shading == usual.shading);
    material.metallic.take_if(|metallic| *metallic == usual.metallic);
    material.roughness.take_if(|roughness| *roughness == usual.roughness);
    material.emission.take_if(|emission| *emission == Color::BLACK);
    material.emission_strength.take_if(|strength| *strength == 1.0);
    material.opacity.take_if(|opacity| *opacity == usual.color.w);
    material.two_sided.take_if(|two_sided| *two_sided == usual.two_sided);
    material.normal_strength.take_if(|strength| *strength == usual.normal_strength);
}

fn shorten_pattern(pattern: &mut Pattern) {
    shorten(&mut pattern.layer.frequency);
    shorten(&mut pattern.velocity);
    pattern.curl.iter_mut().for_each(|curl| shorten(&mut curl.layer.frequency));
}

fn shorten(numbers: &mut PerDimension) {
    *numbers = match *numbers {
        PerDimension::Two(two) if two.x == two.y => two.x.into(),
        PerDimension::Three(three) if three.x == three.y && three.y == three.z => three.x.into(),
        differing => differing,
    };
}
