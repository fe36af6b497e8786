//! Meshes and images that a program makes while it runs.

use super::Scene;
use crate::document::{Appearance, Asset, AssetHash, AssetKind, Image, Model, Part};
use crate::formats::{self, limits};
use crate::geometry::Mesh;
use crate::parameter::Invalid;
use glam::Vec4;
use std::panic::Location;
use std::sync::Arc;

impl Scene {
    /// Makes a mesh into a model for this person's entities, which shows in this same frame.
    ///
    /// It may be called in every frame. The asset lasts while an entity shows it, and otherwise
    /// until this same line of your code adds another in a later frame. So what is added once can
    /// be kept for later, and what is added again and again does not pile up. Using an asset that
    /// has gone logs a warning.
    ///
    /// Both sides of the mesh are drawn. Like any model, it is subdivided before it is deformed:
    /// give `subdivide(false)` to an object whose mesh changes often.
    ///
    /// ```
    /// use lissom::{geometry::Mesh, prelude::*, scene::Scene};
    ///
    /// let mut scene = Scene::new();
    /// let saddle = scene.add_mesh(Mesh::surface([32, 32], |u, v| [u, u * v, -v])?)?;
    /// scene.spawn(Object::from(saddle).position([0.0, 1.0, -1.0]));
    /// # Ok::<(), lissom::parameter::Invalid>(())
    /// ```
    #[track_caller]
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<Asset, Invalid> {
        mesh.validate()?;
        *self.unsettled.get_mut() = true;
        Ok(self.assets.add_model(model_of(mesh), Location::caller()))
    }

    /// Makes an image into a `texture` or `normal_map` for this person's entities. It shows as soon
    /// and lasts as long as what [`add_mesh`](Self::add_mesh) gives.
    #[track_caller]
    pub fn add_image(&mut self, image: Image) -> Result<Asset, Invalid> {
        check_image(&image)?;
        *self.unsettled.get_mut() = true;
        Ok(self.assets.add_image(image, Location::caller()))
    }

    /// The bytes that a room would carry for an asset. A path is read now, on this thread.
    #[cfg_attr(not(feature = "core"), allow(dead_code, reason = "only a client shares"))]
    pub(crate) fn encoded(
        &mut self,
        asset: &Asset,
        kind: AssetKind,
    ) -> formats::Result<(AssetHash, Arc<[u8]>)> {
        self.assets.encoded(asset, kind)
    }
}

/// The model that decoding its GLB would give, so that it looks the same to everyone in a room.
fn model_of(mut mesh: Mesh) -> Model {
    let mut appearance =
        Appearance { two_sided: true, v_runs_down: true, is_urgent: true, ..Appearance::default() };
    for vertex in &mut mesh.vertices {
        (vertex.uv.y, vertex.dv) = (1.0 - vertex.uv.y, -vertex.dv);
        if vertex.color != [u16::MAX; 4] {
            appearance.color = Vec4::ONE;
        }
    }
    let part = Part { mesh: Arc::new(mesh), appearance: Arc::new(appearance) };
    Model { parts: vec![part], ..Model::default() }
}

fn check_image(&Image { width, height, ref rgba }: &Image) -> Result<(), Invalid> {
    let most = limits::IMAGE_SIDE;
    for (key, side) in [("width", width), ("height", height)] {
        if !(1..=most).contains(&side) {
            return Err(Invalid::new(key, format!("is {side}, but must be from 1 to {most}")));
        }
    }
    let (found, wanted) = (rgba.len(), 4 * width as usize * height as usize);
    if found != wanted {
        let problem = format!("has {found} bytes, but {width} × {height} pixels take {wanted}");
        return Err(Invalid::new("rgba", problem));
    }
    Ok(())
}

#[cfg(all(test, feature = "render"))]
mod tests {
    use super::*;
    use crate::document::{Assets, Document, Object, Settings};
    use crate::scene::{DrawList, Item};

    /// What the first frame shows of a room with this object.
    fn first_frame(scene: &mut Scene, object: &Object, assets: &Assets) -> Option<Item> {
        let mut list = DrawList::default();
        scene.sync(&Document::new(Settings::default(), [object.clone()]).unwrap(), assets);
        scene.update(0.0);
        scene.draw(&[], &mut list);
        list.items.pop()
    }

    #[test]
    fn its_maker_sees_an_encoded_asset_at_once_and_as_others_decode_it() {
        let (mut maker, pixel) = (Scene::new(), Image { width: 1, height: 1, rgba: vec![9; 4] });
        let mut mesh = Mesh::surface([2, 2], |u, v| [u, v, u * v]).unwrap();
        mesh.vertices[0].color[0] = 0;
        let (mesh, image) = (maker.add_mesh(mesh).unwrap(), maker.add_image(pixel).unwrap());
        assert!(maker.encoded(&mesh, AssetKind::Image).unwrap_err().problem().contains("a mesh"));
        let encoded = [(&mesh, AssetKind::Model), (&image, AssetKind::Image)]
            .map(|(asset, kind)| maker.encoded(asset, kind).unwrap());
        let [mesh, image] = [0, 1].map(|index| Asset::Hash(encoded[index].0));
        let object = Object::from(mesh).normal_map(image);

        let own = first_frame(&mut maker, &object, &Assets::new()).unwrap();
        let mut other = Scene::with_jobs(crate::jobs::Jobs::inline());
        let decoded = first_frame(&mut other, &object, &encoded.into()).unwrap();
        let look = |Item { appearance: it, mesh, .. }: Item| {
            let (mesh, image) = (mesh.unwrap(), it.normal_texture.clone().unwrap().image);
            let corners =
                mesh.triangles.as_flattened().iter().map(|&at| mesh.vertices[at as usize]);
            let corners: Vec<_> = corners.map(|it| (it.position, it.uv, it.color)).collect();
            (corners, image, it.color, it.roughness, it.two_sided, it.v_runs_down)
        };
        assert_eq!(look(own), look(decoded));
    }

    #[test]
    fn a_named_model_is_encoded_once_and_a_missing_one_is_refused() {
        let mut scene = Scene::new();
        let mut encode = |name: &str| scene.encoded(&name.into(), AssetKind::Model);
        let [(hash, bytes), (_, again)] = [(); 2].map(|()| encode("builtin:pencil").unwrap());
        assert!(Arc::ptr_eq(&bytes, &again) && hash.0 == *blake3::hash(&bytes).as_bytes());
        assert!(encode("missing.glb").unwrap_err().problem().contains("no such file"));
    }
}
