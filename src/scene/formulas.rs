//! The system that sets the numbers that have formulas, and fills in the fields of labels.

use super::MeshMaterial;
use super::animation::{Described, Numbers};
use super::components::{Parent, Stack};
use super::mirror::Mirror;
use super::widgets::is_panel;
use crate::document::{Evaluation, Geometry, Id, Plan, Shape, Store};
use crate::geometry::Transform;
use crate::parameter::{Data, Param, Parameters, Value, descend};
use hecs::World;

#[derive(Default)]
pub(super) struct Formulas {
    plan: Plan,
    evaluation: Evaluation,
}

impl Formulas {
    pub fn evaluate(&mut self, world: &mut World, mirror: &Mirror, time: f64) {
        let document = mirror.document();
        self.plan.update(document);
        self.evaluation.run(&self.plan, document, &mut Entities { world, mirror }, time);
        for id in document.ids_with_formulas() {
            let Some((entity, object)) = mirror.entity(world, id).zip(document.get(id)) else {
                continue;
            };
            let is_row = world.get::<&Parent>(entity).is_ok_and(|it| is_panel(world, it.0));
            match world.query_one_mut::<&mut Shape>(entity) {
                Ok(Shape::Label(label)) => self.evaluation.fill(id, object, &mut label.text),
                // A new number takes memory, and only a panel shows it.
                Ok(Shape::Value(data)) if is_row => {
                    let shown = self.evaluation.held(id, object).map(|it| (it * 1e3).round() / 1e3);
                    if let Some(shown) = shown.filter(|it| data.json().as_f64() != Some(*it)) {
                        *data = Data::new(shown + 0.0);
                    }
                }
                _ => {}
            }
        }
    }
}

/// The components of the document's objects, as animations and this person's own widgets leave them.
struct Entities<'a> {
    world: &'a mut World,
    mirror: &'a Mirror,
}

impl Entities<'_> {
    /// Lends the components that hold a parameter.
    fn with<R>(
        &mut self,
        id: Id,
        param: &Param,
        act: impl FnOnce(&mut Described) -> R,
    ) -> Option<R> {
        let entity = self.mirror.entity(self.world, id)?;
        let ((shape, stack, transform, model, posing), material) =
            self.world.query_one_mut::<(Numbers, &mut MeshMaterial)>(entity).ok()?;
        let mut described = Described { shape, stack, transform, model, posing, material: None };
        if described.part_mut(param.keys().next()?).is_none() {
            described.material = Some(material.get());
        }
        let result = act(&mut described);
        described.material.into_iter().for_each(|changed| material.set(changed));
        Some(result)
    }
}

impl Store for Entities<'_> {
    fn geometry(&mut self, id: Id) -> Option<Geometry<'_>> {
        let entity = self.mirror.entity(self.world, id)?;
        let (shape, Stack(stack), transform) =
            self.world.query_one_mut::<(&Shape, &Stack, &Transform)>(entity).ok()?;
        Some(Geometry { shape, stack, transform })
    }

    fn get(&mut self, id: Id, param: &Param) -> Option<Value> {
        self.with(id, param, |it| descend(it, param)?.value())?
    }

    fn set(&mut self, id: Id, param: &Param, value: Value) -> bool {
        let set = |it: &mut Described| {
            descend(it, param).and_then(|old| old.value()) == Some(value)
                || it.set(param, value).is_ok()
        };
        self.with(id, param, set).unwrap_or_default()
    }
}
