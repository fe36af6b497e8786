//! Tubes that are packed without their frames, which only those that are drawn as rings need.

use super::{Form, Variant};
use crate::geometry::rail::{CUBIC_ROWS, RAIL_HEADER_ROWS, Rail, RailOptions, Start};
use crate::geometry::shape::ShapeKind;
use crate::geometry::{Frame, Spacing, Tube};
use glam::{Mat3, Vec4};

impl Form {
    /// Becomes a tube with no stack. If its traits say that it then lacks its frames, its bounds and
    /// detail are right, but its rows are fit only for a strip and for [`Variant::add_frames`].
    #[inline(always)]
    pub(crate) fn build_lazily(&mut self, tube: &Tube) {
        self.restart();
        let surface = tube.pack_lazily(&mut self.rows);
        self.finish(surface, &[], 0.0);
    }
}

impl Variant {
    /// The variant of a tube once it has been given its frames.
    pub(crate) const FRAMED: Self = Self { shape: ShapeKind::Tube as u32, stack: 0 };

    /// The shape that reads the same rows and grids as this one, but leaves out any joins.
    pub(crate) fn unjoined_shape(self) -> u32 {
        match ShapeKind::ALL.get(self.shape as usize) {
            Some(ShapeKind::JoinedTube) => ShapeKind::Tube as u32,
            Some(ShapeKind::JoinedRibbon) => ShapeKind::Ribbon as u32,
            _ => self.shape,
        }
    }

    /// Appends what [`Form::build`] would give for a tube of this variant that lacks its frames.
    pub(crate) fn add_frames(self, form: &[Vec4], rows: &mut Vec<Vec4>) {
        let (head, first, segments, closed) = if self == Self::FRAMED {
            let Rail { segments, closed, .. } = Rail::read(&form[2..]);
            (form[1], 2 + RAIL_HEADER_ROWS, segments as usize, closed)
        } else {
            (Vec4::new(form[3].w, 0.0, 0.0, 1.0), 1, 1, false)
        };
        let (cubics, rest) = form[first..].split_at(CUBIC_ROWS * segments);
        let options = RailOptions {
            frame: Frame::Follow,
            spacing: Spacing::Parameter,
            rail_from_path: Mat3::IDENTITY,
            start: Start::Turned,
            radius: head.x,
            measured: false,
        };
        let start = rows.len();
        rows.extend([form[0], head]);
        options.pack_cubics(cubics, closed, rows);

        // The radii and the colours come after the table.
        let radii_at = rows.len() - start;
        rows[start + 1].z = (radii_at - 1) as f32;
        if form[0].z != 0.0 {
            rows[start].z += (radii_at + rest.len() - form.len()) as f32;
        }
        rows.extend_from_slice(rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::pattern::Color;
    use crate::geometry::{Path, PathKind};
    use glam::{Affine3A, Vec3};

    #[test]
    fn a_tube_that_is_given_its_frames_later_is_the_same_tube() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let kind = [PathKind::Bezier, PathKind::Through][random.usize(..2)];
            let points = (0..[4, 4, 7, 19][random.usize(..4)])
                .map(|_| Vec3::new(random.f32(), random.f32(), random.f32()));
            let path = Path::new(kind, points).closed(random.u8(..4) == 0);
            let tube = Tube::along(path)
                .radii([0.01, 0.03, 0.02][..3 * random.usize(..2)].to_vec())
                .colors([Color::BLACK, Color::WHITE][..random.usize(..3)].to_vec());
            let (whole, mut lazy) = (Form::new((&tube).into(), &[], 0.0), Form::default());
            lazy.build_lazily(&tube);
            if whole.variant().shape == ShapeKind::JoinedTube as u32 {
                // A tube with corners is never a strip, so it gets its frames at once.
                assert_eq!(lazy, whole);
                continue;
            }
            assert!(lazy.traits(&Affine3A::IDENTITY).lacks_frames);
            assert_eq!((lazy.bounds(), lazy.grid(1e-3)), (whole.bounds(), whole.grid(1e-3)));

            let mut framed = Form { rows: Vec::new(), ..whole.clone() };
            lazy.variant().add_frames(&lazy.rows, &mut framed.rows);
            for vertex in whole.grid(0.01).unwrap().template().vertices {
                assert_eq!(framed.apply(&vertex), whole.apply(&vertex), "{tube:?}");
            }
        }
    }
}
