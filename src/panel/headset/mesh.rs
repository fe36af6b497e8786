//! egui's triangles as items of a draw list: opaque cards, and the picture just in front of them.

use super::on_surface;
use crate::avatar::Pose;
use crate::document::{Alpha, Appearance, Color, Image, Shading, Texture, Wrap};
use crate::geometry::{Form, Mesh, Source, Vertex};
use crate::interact::in_metres;
use crate::panel::style::PAPER;
use crate::scene::{DrawList, Item, Style};
use egui::epaint::{self, ClippedPrimitive, Primitive};
use egui::{Color32, ColorImage, Rect, TextureId};
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;

/// Metres from the picture back to its cards.
const BACKING_DEPTH: f32 = 0.001;
/// Points that a card is drawn in by, to lie within its rounded corners.
const BACKING_INSET: f32 = 3.0;

pub(super) struct Picture {
    paper: Arc<Appearance>,
    ink: Arc<Appearance>,
    items: Vec<Item>,
}

impl Default for Picture {
    fn default() -> Self {
        let paper = Arc::new(Appearance { two_sided: true, ..unlit() });
        Self { ink: paper.clone(), paper, items: Vec::new() }
    }
}

impl Picture {
    pub fn set_atlas(&mut self, atlas: &ColorImage) {
        let [width, height] = atlas.size.map(|side| side as u32);
        let rgba = atlas.pixels.iter().flat_map(|texel| [255, 255, 255, texel.a()]).collect();
        let image = Arc::new(Image { width, height, rgba });
        let color_texture = Some(Texture { wrap: [Wrap::Clamp; 2], ..image.into() });
        self.ink = Arc::new(Appearance {
            alpha: Alpha::Blend,
            color_texture,
            v_runs_down: true,
            ..unlit()
        });
    }

    pub fn set_triangles(&mut self, primitives: &[ClippedPrimitive], cards: &[[Vec2; 2]]) {
        let mut picture = Mesh::default();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive
                && mesh.texture_id == TextureId::default()
            {
                append(mesh, *clip_rect, &mut picture);
            }
        }
        let parts = [(backing(cards), &self.paper), (picture, &self.ink)];
        let shown = parts.into_iter().filter(|(mesh, _)| !mesh.triangles.is_empty());
        self.items = shown.map(|(mesh, look)| item(mesh, look.clone())).collect();
    }

    pub fn draw(&self, pose: Pose, list: &mut DrawList) {
        let placed = |item: &Item| Item { world_from_object: pose.matrix(), ..item.clone() };
        list.items.extend(self.items.iter().map(placed));
    }
}

fn unlit() -> Appearance {
    let (shading, color) = (Shading::Unlit, glam::Vec4::ONE);
    Appearance { shading, color, is_urgent: true, ..Appearance::default() }
}

fn item(mesh: Mesh, look: Arc<Appearance>) -> Item {
    let form = Arc::new(Form::new(Source::mesh(&mesh), &[], 0.0));
    Item {
        mesh: Some(Arc::new(mesh)),
        style: Style::Layered,
        casts_shadow: false,
        ..Item::new(form, Affine3A::IDENTITY, look)
    }
}

/// The picture writes no depth, so this is what hides the scene, and what is seen from behind.
fn backing(cards: &[[Vec2; 2]]) -> Mesh {
    let mut mesh = Mesh::default();
    for &[min, max] in cards {
        let (min, max, first) =
            (min + BACKING_INSET, max - BACKING_INSET, mesh.vertices.len() as u32);
        for corner in [min, min.with_y(max.y), max, max.with_y(min.y)] {
            let position = in_metres(corner).with_z(-BACKING_DEPTH);
            mesh.vertices.push(Vertex { color: linear(PAPER), ..Vertex::new(position, Vec3::Z) });
        }
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|index| first + index)));
    }
    mesh
}

/// A window clips with a scissor, which a panel at an angle cannot, so the triangles are cut.
fn append(from: &epaint::Mesh, clip: Rect, to: &mut Mesh) {
    let first = to.vertices.len() as u32;
    to.vertices.extend(from.vertices.iter().map(convert));
    for indices in from.indices.as_chunks::<3>().0 {
        let corners = indices.map(|index| from.vertices[index as usize]);
        // A surface's colours are not premultiplied, so an edge must fade out in its own.
        if let Some(solid) = corners.iter().find(|corner| corner.color.a() > 0) {
            for (index, _) in indices.iter().zip(corners).filter(|(_, it)| it.color.a() == 0) {
                let [red, green, blue, _] = linear(solid.color);
                to.vertices[(first + index) as usize].color = [red, green, blue, 0];
            }
        }
        // egui winds them either way.
        let (along, across) = (corners[1].pos - corners[0].pos, corners[2].pos - corners[0].pos);
        let is_reversed = along.x * across.y > along.y * across.x;
        let wound = |[a, b, c]: [u32; 3]| if is_reversed { [a, c, b] } else { [a, b, c] };
        if corners.iter().all(|corner| clip.contains(corner.pos)) {
            to.triangles.push(wound(indices.map(|index| first + index)));
            continue;
        }
        let (polygon, hub) = (clipped(corners.into(), clip), to.vertices.len() as u32);
        to.vertices.extend(polygon.iter().map(convert));
        let fan = (2..polygon.len() as u32).map(|last| wound([hub, hub + last - 1, hub + last]));
        to.triangles.extend(fan);
    }
}

/// The part of a convex polygon that is in a rectangle, by Sutherland and Hodgman's method.
fn clipped(mut polygon: Vec<epaint::Vertex>, Rect { min, max }: Rect) -> Vec<epaint::Vertex> {
    for (axis, edge, side) in [(0, min.x, 1.0), (0, max.x, -1.0), (1, min.y, 1.0), (1, max.y, -1.0)]
    {
        let inside = |corner: &epaint::Vertex| side * (corner.pos[axis] - edge);
        let mut kept = Vec::new();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (inside(from), inside(to));
            kept.extend((here >= 0.0).then_some(*from));
            if (here >= 0.0) != (there >= 0.0) {
                let share = here / (here - there);
                kept.push(epaint::Vertex {
                    pos: from.pos.lerp(to.pos, share),
                    uv: from.uv.lerp(to.uv, share),
                    color: from.color.lerp_to_gamma(to.color, share),
                });
            }
        }
        polygon = kept;
    }
    polygon
}

fn convert(&epaint::Vertex { pos, uv, color }: &epaint::Vertex) -> Vertex {
    Vertex {
        position: in_metres(on_surface(pos)),
        normal: Vec3::Z,
        uv: Vec2::new(uv.x, uv.y),
        du: Vec3::X,
        dv: Vec3::Y,
        color: linear(color),
    }
}

fn linear(color: Color32) -> [u16; 4] {
    static LEVELS: std::sync::LazyLock<[u16; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|level| (Color([level as u8; 3]).linear().x * 65535.0).round() as u16)
    });
    let [red, green, blue, alpha] = color.to_srgba_unmultiplied();
    let [red, green, blue] = [red, green, blue].map(|level| LEVELS[usize::from(level)]);
    [red, green, blue, u16::from(alpha) * 257]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interact::METRES_PER_POINT;
    use egui::pos2;

    #[test]
    fn triangles_are_cut_to_their_clip_and_all_face_the_eyes() {
        let mut square = epaint::Mesh::default();
        square.add_colored_rect(Rect { min: pos2(0.0, 0.0), max: pos2(100.0, 100.0) }, PAPER);
        square.indices.swap(0, 1);
        let mut cut = Mesh::default();
        append(&square, Rect { min: pos2(20.0, -5.0), max: pos2(70.0, 60.0) }, &mut cut);
        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| cut.vertices[index as usize].position);
            (b - a).cross(c - a).z / 2.0 / METRES_PER_POINT.powi(2)
        };
        assert!((cut.triangles.iter().map(area).sum::<f32>() - 50.0 * 60.0).abs() < 0.5);
    }
}
