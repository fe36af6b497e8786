//! What is made of an entity's shape, stack and material, and kept from frame to frame.

use super::assets::{AssetCache, Loaded, Preparation, Prepared, PreparedPart};
use super::components::{ModelOptions, Shared, Stack};
use super::environment::Environment;
use super::labels::Measured;
use super::pool::Pool;
use super::posing::{Poser, Posing};
use super::slide::{self, Slide};
use super::{MeshMaterial, ModelPart};
use crate::avatar;
use crate::document::rig::duration;
use crate::document::{Appearance, Asset, Limb, Object, Play, Shape};
use crate::geometry::{Bounds, Deformer, Form, Mesh, Path, PickTree, Source, Sphere, Tube};
use crate::glsl::Program;
use glam::{Affine3A, Vec3, Vec4};
use hecs::World;
use std::sync::{Arc, OnceLock};

/// One draw's worth of an entity.
#[derive(Clone)]
pub(super) struct Piece {
    pub form: Arc<Form>,
    pub mesh: Option<Arc<Mesh>>,
    pub tree: Option<Arc<PickTree>>,
    pub part: Option<Arc<ModelPart>>,
    pub appearance: Arc<Appearance>,
    pub object_from_piece: Affine3A,
}

impl Piece {
    fn new(tree: Option<&Arc<PickTree>>, appearance: Arc<Appearance>) -> Self {
        Self {
            form: Arc::default(),
            mesh: tree.map(|tree| tree.mesh().clone()),
            tree: tree.cloned(),
            part: None,
            appearance,
            object_from_piece: Affine3A::IDENTITY,
        }
    }
}

/// A point that follows an object: as it was written, and where it came to lie.
pub(super) struct Followed {
    pub offset: Vec3,
    pub resolved: Vec3,
}

/// What has been made of an entity's components.
#[derive(Default)]
pub(super) struct Surface {
    pub pieces: Vec<Piece>,
    /// Its own colour, if its pieces have an appearance that others share.
    pub tint: Option<Vec4>,
    pub program: Option<Arc<Program>>,
    /// What a label says, as draw lists share it.
    pub text: Arc<str>,
    pub measured: Measured,
    /// The shape without its stack, made when a teaching view first shows it.
    pub rest: OnceLock<Option<Arc<Form>>>,
    /// In the order of `each_follower`.
    pub followed: Vec<Followed>,
    pool: Pool<Form>,
    fit: Option<f32>,
    /// The model that has been loaded or has failed, and how it is prepared.
    model_key: Option<(Asset, Preparation)>,
    model: Option<Arc<Prepared>>,
    /// Once its model has been posed.
    poser: Option<Box<Poser>>,
    slide: Option<Box<Slide>>,
    pub environment: Option<(Asset, Arc<Environment>)>,
    /// The material of the pieces, once they have all its images.
    material: Option<MeshMaterial>,
    /// Whether the forms are those of the document's description.
    is_as_described: bool,
}

impl Surface {
    /// That of a generated shape, for one frame.
    pub fn transient(
        shape: &Shape,
        stack: &[Deformer],
        material: &MeshMaterial,
        time: f64,
    ) -> Self {
        let shared = material.instance().filter(|_| shape.generated().is_some());
        let pieces =
            shared.iter().map(|(_, item, _)| Piece::new(None, item.appearance.clone())).collect();
        let mut surface = Self { pieces, tint: Some(material.tint()), ..Self::default() };
        surface.shape(shape, stack, time);
        surface
    }

    /// Notes that the document's description has changed.
    pub fn forget_shape(&mut self) {
        self.is_as_described = false;
        self.followed.clear();
    }

    /// Whether it has the model that it was last asked for.
    pub fn has_model(&self) -> bool {
        self.model_key.is_some() && !self.pieces.is_empty()
    }

    /// The box around the undeformed shape, in the object's space.
    pub fn rest_bounds(&self) -> Bounds {
        let of = |piece: &Piece| piece.form.rest_bounds().transformed(&piece.object_from_piece);
        self.pieces.iter().map(of).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The same, once it is deformed.
    pub fn bounds(&self) -> Option<Bounds> {
        let of = |piece: &Piece| piece.form.bounds().transformed(&piece.object_from_piece);
        self.pieces.iter().map(of).reduce(Bounds::union)
    }

    /// The length in seconds of the longest clip that this would play.
    pub fn duration(&self, Play(playback): &Play) -> Option<f32> {
        let rig = self.model.as_ref()?.rig.as_ref()?;
        rig.clips_named(playback.as_ref()?.clip.as_deref()).ok().map(duration)
    }

    /// Its shape as it is posed, without its stack.
    pub fn undeformed(&self, shape: &Shape) -> Option<Form> {
        let mut form = Form::new(self.source(shape)?, &[], 0.0);
        complete(&mut form, self.model.as_deref(), self.poser.as_deref());
        Some(form)
    }

    /// What the stack deforms, for shapes that have one.
    fn source<'a>(&self, shape: &'a Shape) -> Option<Source<'a>> {
        let Some(model) = &self.model else { return shape.generated().map(Source::Generated) };
        let (scale, offset) = model.upright.placement(self.fit);
        Some(Source::Mesh { bounds: model.upright.bounds, scale, offset })
    }

    /// Says whether the model is still on its way.
    fn load(
        &mut self,
        wanted: Option<(&Asset, Preparation)>,
        shared: Option<&Object>,
        assets: &mut AssetCache,
    ) -> bool {
        if self.model_key.as_ref().map(|(asset, how)| (asset, *how)) == wanted {
            return false;
        }
        let loaded = wanted.map_or(Loaded::Failed, |(asset, how)| assets.model(asset, how, shared));
        let is_waiting = matches!(loaded, Loaded::Waiting);
        // The last model stays until the next has come, or a shared mesh would blink at each change.
        match loaded {
            Loaded::Ready(model) => self.model = Some(model),
            Loaded::Failed => self.model = None,
            Loaded::Waiting => {}
        }
        self.model_key = wanted.filter(|_| !is_waiting).map(|(asset, how)| (asset.clone(), how));
        self.material.take_if(|_| !is_waiting);
        is_waiting
    }

    /// As with a model, the last picture stays until the next has come.
    fn load_slide(&mut self, shape: &Shape, shared: Option<&Object>, assets: &mut AssetCache) {
        let wanted = if let Shape::Slide(asset) = shape { Some(asset) } else { None };
        if self.slide.as_ref().map(|slide| &slide.asset) == wanted {
            return;
        }
        self.slide = match wanted.map(|asset| (asset, assets.image(asset, shared))) {
            Some((_, Loaded::Waiting)) => return,
            Some((asset, Loaded::Ready(image))) => Some(Box::new(Slide::new(asset, image))),
            _ => None,
        };
        self.material = None;
    }

    fn load_environment(
        &mut self,
        shape: &Shape,
        shared: Option<&Object>,
        assets: &mut AssetCache,
    ) {
        let wanted = if let Shape::Environment(asset) = shape { Some(asset) } else { None };
        if self.environment.as_ref().map(|(asset, _)| asset) == wanted {
            return;
        }
        self.environment = match wanted.map(|asset| (asset, assets.environment(asset, shared))) {
            Some((_, Loaded::Waiting)) => return,
            Some((asset, Loaded::Ready(environment))) => Some((asset.clone(), environment)),
            _ => None,
        };
    }

    fn pose(&mut self, posing: Option<&Posing>, time: f64) {
        let rigged = self.model.as_ref().and_then(|it| Some((it.rig.as_deref()?, &it.upright)));
        let Some(rigged) = rigged else { return self.poser = None };
        // The last model stays until the next has come, and so may outlast its posing.
        let none = Posing::default();
        self.poser.get_or_insert_default().update(rigged, posing.unwrap_or(&none), self.fit, time);
    }

    /// Keeps the packed stack, which is more work than the pose.
    fn replace_pose(&mut self) {
        let (Some(poser), [first, others @ ..]) = (&self.poser, &mut self.pieces[..]) else {
            return;
        };
        self.rest.take();
        let before = first.form.clone();
        let form = self.pool.writable(&mut first.form);
        form.copy_without_pose(&before);
        poser.add_to(form);
        others.iter_mut().for_each(|piece| piece.form = first.form.clone());
    }

    fn apply_material(
        &mut self,
        count: usize,
        material: &MeshMaterial,
        shared: Option<&Object>,
        assets: &mut AssetCache,
    ) {
        let (own, mut is_complete) = (material.get(), true);
        let mut over = |base: &Appearance| {
            let (appearance, has_images) = assets.appearance(&own, base, shared);
            is_complete &= has_images;
            appearance
        };
        self.pieces = match (&self.slide, &self.model) {
            (Some(slide), _) => {
                // A `color` tints the picture, where it would replace a model's.
                let mut appearance = over(&slide.appearance);
                Arc::make_mut(&mut appearance).color_texture =
                    slide.appearance.color_texture.clone();
                vec![Piece::new(None, appearance)]
            }
            (_, Some(model)) => {
                let piece = |PreparedPart { appearance, tree, origin }: &PreparedPart| Piece {
                    part: Some(origin.clone()),
                    ..Piece::new(Some(tree), over(appearance))
                };
                model.parts.iter().map(piece).collect()
            }
            _ => vec![Piece::new(None, over(&Appearance::default())); count],
        };
        self.material = is_complete.then(|| material.clone());
    }

    fn shape(&mut self, shape: &Shape, stack: &[Deformer], time: f64) {
        self.rest.take();
        if let Shape::Limb(limb) = shape {
            return pose_limb(limb, &mut self.pieces, &mut self.pool);
        }
        if let (Some(slide), [piece]) = (&self.slide, &mut self.pieces[..]) {
            piece.object_from_piece = slide::UPRIGHT;
            return self.pool.writable(&mut piece.form).build(
                Source::Generated(&slide.plane),
                &[],
                0.0,
            );
        }
        let Some(mut source) = self.source(shape) else { return };
        let Some((first, others)) = self.pieces.split_first_mut() else { return };
        first.object_from_piece = Affine3A::IDENTITY;
        // A far model's origin is added after its object's position, which may well cancel it.
        if let (Source::Mesh { offset, .. }, None, []) = (&mut source, self.fit, stack) {
            first.object_from_piece = Affine3A::from_translation(std::mem::take(offset));
        }
        let form = self.pool.writable(&mut first.form);
        form.build(source, stack, time);
        complete(form, self.model.as_deref(), self.poser.as_deref());
        for piece in others {
            (piece.form, piece.object_from_piece) = (first.form.clone(), first.object_from_piece);
        }
    }
}

/// Gives a model's form its pose, or else room for any lines that reach beyond its faces.
fn complete(form: &mut Form, model: Option<&Prepared>, poser: Option<&Poser>) {
    match (poser, model.map(|it| &it.upright)) {
        (Some(poser), _) => poser.add_to(form),
        (_, Some(upright)) if upright.whole != upright.bounds => form.enclose(upright.whole),
        _ => {}
    }
}

/// Two bones and three joints.
const LIMB_PIECES: usize = 5;

fn pose_limb(limb: &Limb, pieces: &mut [Piece], pool: &mut Pool<Form>) {
    let Ok(bones) = avatar::Limb::new(limb.upper, limb.lower) else { return };
    let reach = bones.reach(Vec3::ZERO, limb.target.at, limb.pole.at);
    let joints = [(Vec3::ZERO, 1.0), (reach.joint, 0.8), (reach.end, 0.6)];
    let (balls, rods) = pieces.split_at_mut(joints.len());
    for (piece, (center, size)) in balls.iter_mut().zip(joints) {
        let ball = Sphere::default().radius(1.25 * size * limb.radius);
        pool.writable(&mut piece.form).build(Source::Generated(&ball), &[], 0.0);
        piece.object_from_piece = Affine3A::from_translation(center);
    }
    for (piece, &[(from, thick), (to, thin)]) in rods.iter_mut().zip(joints.array_windows()) {
        let rod = Tube::along(Path::straight(from, to))
            .radii(vec![thick * limb.radius, thin * limb.radius]);
        pool.writable(&mut piece.form).build(Source::Generated(&rod), &[], 0.0);
    }
}

/// Rebuilds what has changed. Only the document's objects have a description to compare with.
pub(super) fn build(world: &mut World, assets: &mut AssetCache, time: f64) {
    type Optional<'a> = (Option<&'a Shared>, Option<&'a ModelOptions>, Option<&'a Posing>);
    type Built<'a> = (&'a mut Surface, &'a Shape, &'a Stack, &'a MeshMaterial, Optional<'a>);
    for (surface, shape, Stack(stack), material, (shared, options, posing)) in
        world.query_mut::<Built>()
    {
        let shared = shared.map(|shared| &*shared.object);
        let ModelOptions { fit, subdivide, up } = options.copied().unwrap_or_default();
        let model = match shape {
            Shape::Model(asset) => {
                let (is_subdivided, is_posed) = (subdivide && !stack.is_empty(), posing.is_some());
                Some((asset, Preparation { is_subdivided, is_posed, up: up.unwrap_or_default() }))
            }
            _ => None,
        };
        if surface.load(model, shared, assets) {
            assets.request_images(material.base(), shared);
        }
        surface.load_slide(shape, shared, assets);
        surface.load_environment(shape, shared, assets);
        if let Shape::Label(label) = shape
            && *surface.text != *label.text
        {
            surface.text = label.text.as_str().into();
        }
        let count = match shape {
            Shape::Model(_) => surface.model.as_ref().map_or(0, |model| model.parts.len()),
            Shape::Slide(_) => surface.slide.is_some().into(),
            Shape::Limb(_) => LIMB_PIECES,
            _ => shape.generated().is_some().into(),
        };
        if count == 0 {
            surface.pieces.clear();
            continue;
        }
        let has_material = surface.pieces.len() == count
            && surface.material.as_ref().is_some_and(|it| it.is(material));
        if !has_material {
            surface.apply_material(count, material, shared, assets);
        }
        let is_as_described = shared.is_some_and(|it| {
            (&it.shape, &it.deform, it.fit) == (shape, stack, fit)
                && posing.is_none_or(|own| (&own.play, &own.ik) == (&it.play, &it.ik))
        });
        if !(has_material && is_as_described && surface.is_as_described)
            || surface.pieces[0].form.animated()
        {
            (surface.is_as_described, surface.fit) = (is_as_described, fit);
            surface.pose(posing, time);
            surface.shape(shape, stack, time);
        } else if posing.is_some_and(Posing::is_running) {
            surface.pose(posing, time);
            surface.replace_pose();
        }
    }
}
