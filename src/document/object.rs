//! One thing in a scene.

use super::checks::{check_count, check_name};
use super::shaders::shader_files_mut;
use super::{Animation, Asset, AssetKind, CopyOf, Each, Formulas, Material, Shape, Sliders, Step};
use super::{IkChain, Play};
use crate::geometry::{Axis, Deformer, Path, Point, Transform};
use crate::parameter::{Entry, Invalid, Param, Parameters, Value, choices, controlled, parameters};

choices! {
    /// A teaching view.
    pub enum View {
        /// The edges of the triangles.
        #[default]
        Wireframe = "wireframe",
        /// Normals and tangents.
        Normals = "normals",
        /// The moving frame along each curve.
        Frames = "frames",
        /// The control polygon of each curve.
        Polygon = "polygon",
        /// The texture coordinates, as a coloured chequer.
        Uv = "uv",
        /// The undeformed shape, as a ghost.
        Rest = "rest",
    }
}

choices! {
    /// Who may change an object in a room.
    pub enum Editors {
        /// Anyone may change, move or delete it.
        #[default]
        Anyone = "anyone",
        /// Only a teacher may. Whoever hosts is one.
        Teacher = "teacher",
    }
}

parameters! {
    /// A shape with its place, look, deformers and controls: one `[[object]]` of a scene file.
    pub struct Object {
        /// Unique in its scene. Other objects refer to it by this.
        name: Option<String> = None;
        /// The name of the object whose space it stands in.
        parent: Option<String> = None;
        /// Applied in order, in its own space.
        deform: Vec<Deformer> = Vec::new();
        /// Whether the points of its shape and deformers can be grabbed.
        handles: bool = false;
        /// Whether it can be grabbed whole, to move, turn and scale it.
        movable: bool = false;
        /// The parameters that get a control in the world: a slider, a toggle or a choice.
        sliders: Sliders = Sliders::default();
        /// The numbers that change over time.
        animate: Vec<Animation> = Vec::new();
        /// The numbers and points that are formulas of others and of time, by parameter.
        formulas: Formulas = Formulas::default();
        /// The formulas that a label's text shows as `{=name}`, by name.
        fields: Formulas = Formulas::default();
        /// The teaching views that it shows.
        show: Vec<View> = Vec::new();
        /// Whether a coarse model that is deformed is first subdivided enough to bend smoothly.
        subdivide: bool = true;
        /// Scales a model to this many metres on its longest side, and stands it on its origin.
        fit: Option<f32> = None, within 1e-4..=1e4, start |_| 0.5;
        /// The axis that is up in a model's file, if not y. It is turned upright before it is fitted.
        up: Option<Axis> = None, start |_| Axis::Z;
        /// Plays a model's animation: `true` for its first clip, a clip's name, or a table.
        play: Play = Play::default(), start |_| true;
        /// The limbs of a model's skin that reach for targets.
        ik: Vec<IkChain> = Vec::new();
        /// The name of whoever drew it in the air. Such a stroke can be erased.
        drawn_by: Option<String> = None;
        /// Whether each person has this widget to themselves: its value, and its clicks.
        private: Option<bool> = None;
        /// Who may change it. By default anyone may, but of a widget or a value only what it holds.
        edit: Option<Editors> = None;
        /// The name of the one person, apart from teachers, who may change it.
        owner: Option<String> = None;
        /// The numbers of the steps that show it and its children, from 1. With none, all do.
        steps: Vec<u32> = Vec::new(), within 1..=Step::MOST;
        /// Gives each person or group a copy of it and its children, to work on and hand in.
        each: Option<Each> = None;
        /// Whose copy of an exercise it is. A room writes this.
        copy: Option<CopyOf> = None;
    }
    inline {
        /// What it is.
        shape: Shape;
        /// Where it stands.
        transform: Transform;
        /// How it looks.
        material: Material;
    }
    completed by Object::complete_defaults;
    checked by Object::check_rules;
}

impl<S: Into<Shape>> From<S> for Object {
    fn from(shape: S) -> Self {
        Self { shape: shape.into(), ..Self::default() }
    }
}

impl Object {
    /// The most sliders, and the most animations.
    pub const MOST_CONTROLS: usize = 64;
    /// In characters. It also bounds titles, captions and the names of clips and joints.
    pub(crate) const LONGEST_NAME: usize = 200;

    /// The paths of its shape and deformers.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.shape.path().into_iter().chain(self.deform.iter().filter_map(Deformer::path))
    }

    /// The name of the object that each of its following points follows, in order.
    pub fn followed(&self) -> impl Iterator<Item = &str> {
        let limb = match &self.shape {
            Shape::Limb(limb) => Some([&limb.target, &limb.pole]),
            _ => None,
        };
        let in_paths = self.paths().flat_map(|path| path.points().iter().chain(path.directions()));
        limb.into_iter()
            .flatten()
            .chain(in_paths)
            .filter_map(|point: &Point| point.follow.as_deref())
    }

    /// The models, images and shaders that it uses.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let model = match &self.shape {
            Shape::Model(file) | Shape::Slide(file) | Shape::Environment(file) => Some(file),
            _ => None,
        };
        let images = self.material.texture.iter().chain(&self.material.normal_map);
        model.into_iter().chain(images).chain(self.shaders().map(|used| &used.shader.file))
    }

    /// The same, each with its key in a scene file, to change them.
    pub fn assets_mut(&mut self) -> impl Iterator<Item = (Param, AssetKind, &mut Asset)> {
        let keys: Vec<_> = self.shaders().map(|used| used.param().join("file")).collect();
        let Material { texture, normal_map, paint, bump, .. } = &mut self.material;
        let shape = self.shape.key();
        let (model, image, named) = match &mut self.shape {
            Shape::Model(model) => (Some(model), None, None),
            Shape::Slide(image) | Shape::Environment(image) => (None, Some(image), None),
            Shape::Pattern(pattern) => (None, None, Some(pattern)),
            _ => (None, None, None),
        };
        let shaders = keys.into_iter().zip(shader_files_mut(&mut self.deform, paint, bump, named));
        let slots = [
            ("model", AssetKind::Model, model),
            (shape, AssetKind::Image, image),
            ("texture", AssetKind::Image, texture.as_mut()),
            ("normal_map", AssetKind::Image, normal_map.as_mut()),
        ];
        slots
            .into_iter()
            .filter_map(|(key, kind, asset)| Some((key.into(), kind, asset?)))
            .chain(shaders.map(|(key, file)| (key, AssetKind::Shader, file)))
    }

    fn complete_defaults(&mut self, given: &[&str]) {
        self.place_slide(given);
        self.complete_clip_time();
    }

    fn check_rules(&self) -> Result<(), Invalid> {
        check_name("name", &self.name)?;
        check_name("drawn_by", &self.drawn_by)?;
        check_name("owner", &self.owner)?;
        check_count("deform", self.deform.len(), Deformer::MOST)?;
        check_count("sliders", self.sliders.len(), Self::MOST_CONTROLS)?;
        check_count("animate", self.animate.len(), Self::MOST_CONTROLS)?;
        check_count("show", self.show.len(), View::ALL.len())?;
        check_count("steps", self.steps.len(), Step::MOST as usize)?;
        if self.each.is_some() && self.copy.is_some() {
            return Err(Invalid::new("each", "is on a `copy`; remove one of the two"));
        }
        self.check_model_keys()?;
        if self.private.is_some() && !self.shape.is_widget() {
            let problem = "applies only to a `button`, `toggle`, `choice` or `slider`";
            return Err(Invalid::new("private", problem));
        }
        self.check_slide()?;
        if !self.deform.is_empty() && !self.shape.is_deformable() {
            return Err(Invalid::new(
                "deform",
                "needs a shape or a `model`, and cannot bend a `label` or a `limb`",
            ));
        }
        self.check_patterns()?;
        for (index, slider) in self.sliders.iter().enumerate() {
            self.check_control(&slider.parameter).map_err(|e| e.inside(index).inside("sliders"))?;
        }
        for (index, animation) in self.animate.iter().enumerate() {
            self.check_number(&animation.parameter)
                .map_err(|e| e.inside(index).inside("animate"))?;
        }
        self.check_formulas()
    }

    /// What a control for the parameter that `name` means shows.
    pub(crate) fn controlled(&self, name: &str) -> Result<Entry, String> {
        controlled(self, name)
    }

    fn check_control(&self, name: &str) -> Result<(), Invalid> {
        match self.controlled(name).map(|entry| entry.value) {
            Ok(Value::Flag(_) | Value::Choice(_)) => Ok(()),
            Ok(_) => self.check_number(name),
            Err(problem) => Err(misnamed(name, &problem)),
        }
    }

    fn check_number(&self, name: &str) -> Result<(), Invalid> {
        let problem = match self.find(name) {
            Ok(entry) if entry.value.number().is_some() => return Ok(()),
            Ok(entry) => {
                format!("is not one number; for a point, name a part: `{}.x`", entry.param)
            }
            Err(problem) => problem,
        };
        Err(misnamed(name, &problem))
    }
}

fn misnamed(name: &str, problem: &str) -> Invalid {
    Invalid::new("parameter", format!("is `{}`, which {problem}", name.escape_debug()))
}
