//! Puts an edited curve back into its object, and keeps all that is numbered by its points.

use super::{Curve, Role};
use crate::document::{Color, Object, Shape};
use crate::geometry::{Path, PathKind, Profile};
use crate::parameter::Param;

impl Curve {
    /// The full name that its list of points would have as a path of this kind.
    pub(super) fn list_as(&self, kind: PathKind) -> Param {
        match self.list.as_str().rsplit_once('.') {
            Some((outer, key)) if key != "profile" => Param::from(outer).join(kind.word()),
            _ => self.list.clone(),
        }
    }

    /// Gives `object` these points in place of this curve's. `origins` has each one's former index.
    pub(super) fn write(&self, path: Path, origins: &[Option<usize>], object: &mut Object) {
        let before = object.clone();
        let mut renamed: Vec<_> = self.lists().map(|it| (it.clone(), it)).collect();
        renamed[0].1 = self.list_as(path.kind);
        let flat = || path.points.iter().map(|point| point.at.truncate());
        let smooth = path.kind == PathKind::Through;
        match (self.role, &mut object.shape) {
            (Role::Revolved, Shape::Revolve(shape)) => {
                let (radii, heights): (Vec<_>, Vec<_>) =
                    flat().map(|it| (it.x.max(0.0), it.y)).unzip();
                (shape.profile, shape.smooth) = (Profile::new(&radii, Some(&heights)), smooth);
            }
            (Role::Swept, Shape::Sweep(shape)) => {
                (shape.profile, shape.smooth) = (flat().collect(), smooth)
            }
            (Role::Deformer(index), _) => {
                object.deform[index].path_mut().into_iter().for_each(|it| *it = path.clone())
            }
            (_, shape) => {
                let in_step = self.keep_lists_in_step(origins, shape);
                renamed.extend(in_step.into_iter().map(|it| (it.clone(), it)));
                shape.path_mut().into_iter().for_each(|it| *it = path.clone());
            }
        }
        object.keep_controls(&before, |param| {
            let Some((old, new)) = renamed.iter().find(|(old, _)| old.contains(&param)) else {
                return Some(param);
            };
            let mut inside = param.keys().skip(old.keys().count());
            let Some(was) = inside.next() else { return Some(new.clone()) };
            let now = origins.iter().position(|origin| *origin == was.parse().ok())?;
            Some(inside.fold(new.join(now), |name, key| name.join(key)))
        });
    }

    /// A list with an entry for each point gains and loses entries with them. Gives those lists' names.
    fn keep_lists_in_step(&self, origins: &[Option<usize>], shape: &mut Shape) -> Vec<Param> {
        let key = Param::from(shape.key());
        let (sizes, colors) = match shape {
            Shape::Tube(it) if !self.is_bezier() => {
                (Some(("radii", &mut it.radii)), &mut it.colors)
            }
            Shape::Sweep(it) if !self.is_bezier() => {
                (Some(("scales", &mut it.scales)), &mut it.colors)
            }
            Shape::Ribbon(it) if !self.is_bezier() => (None, &mut it.colors),
            _ => return Vec::new(),
        };
        // A new point's entry lies between those of its neighbours.
        let sources = || {
            (0..origins.len()).map(|index| {
                let earlier = origins[..=index].iter().rev().find_map(|it| *it);
                let later = origins[index..].iter().find_map(|it| *it);
                [earlier.or(later), later.or(earlier)].map(Option::unwrap_or_default)
            })
        };
        let mut names = Vec::new();
        if let Some((name, sizes)) = sizes.filter(|(_, sizes)| sizes.len() == self.len()) {
            *sizes = sources().map(|[a, b]| sizes[a].midpoint(sizes[b])).collect();
            names.push(key.join(name));
        }
        if colors.len() == self.len() {
            let mixed = |[a, b]: [usize; 2]| colors[a].srgb().midpoint(colors[b].srgb());
            *colors = sources().map(mixed).map(Color::from_srgb).collect();
            names.push(key.join("colors"));
        }
        names
    }
}
