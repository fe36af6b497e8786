//! Decides which surfaces a pick must search, and searches the nearest of them first.
//!
//! Any shape may change between two picks, and all may in every frame. So nothing is kept that would
//! have to be rebuilt, such as a tree: each pick reads every [`Hull`] once.

use super::picking::{Found, Query, Ray};
use crate::geometry::{Corners, Hull};
use glam::{Affine3A, Mat3A, Vec3A};
use std::borrow::Borrow;

/// How many candidates are gathered before they are searched. What is found rules out most of the rest.
const BATCH: usize = 8;

/// The search for one query, among candidates of any kind.
pub(super) struct BroadPhase<T> {
    /// The query's space has its start at the origin, and a ray along +Z.
    origin: Vec3A,
    query_from_world: Mat3A,
    /// None for a ray.
    reach: Option<f32>,
    /// Each with the least distance that it can have.
    waiting: [(f32, Option<T>); BATCH],
    count: usize,
    best: Option<(T, Found)>,
    /// The distance of the best.
    limit: f32,
}

impl<T: Copy> BroadPhase<T> {
    /// None for a ray with no direction.
    pub fn new(query: Query) -> Option<Self> {
        let (origin, query_from_world, reach) = match query {
            Query::Along(Ray { origin, direction }) => {
                let z = Vec3A::from(direction).try_normalize()?;
                let (x, y) = z.any_orthonormal_pair();
                // Distances count in lengths of the direction.
                (origin, Mat3A::from_cols(x, y, z).transpose() / direction.length(), None)
            }
            Query::Near(point, reach) => (point, Mat3A::IDENTITY, Some(reach.max(0.0))),
        };
        Some(Self {
            origin: origin.into(),
            query_from_world,
            reach,
            waiting: [(0.0, None); BATCH],
            count: 0,
            best: None,
            limit: f32::INFINITY,
        })
    }

    /// The map from an object's space to the query's, for its hull.
    #[inline]
    pub fn query_from(&self, world_from_object: &Affine3A) -> Affine3A {
        Affine3A {
            matrix3: self.query_from_world * world_from_object.matrix3,
            translation: self.query_from_world * (world_from_object.translation - self.origin),
        }
    }

    /// The least distance of a surface with these parts, unless it cannot be the best.
    #[inline]
    pub fn least<'a, Parts>(&self, parts: Parts) -> Option<f32>
    where
        Parts: IntoIterator<Item: Borrow<Hull<'a>>> + Clone,
    {
        let within = |min: Vec3A, max: Vec3A| {
            let all = parts.clone().into_iter();
            all.filter_map(|hull| hull.borrow().least(Corners { min, max })).reduce(f32::min)
        };
        let Some(reach) = self.reach else {
            return within(Vec3A::ZERO, Vec3A::new(0.0, 0.0, self.limit));
        };
        let near = Vec3A::splat(reach.min(self.limit));
        // The corners of that box are further off than what lies just outside it.
        within(-near, near).map(|least| least.min(reach)).or_else(|| {
            // A surface that is out of reach still counts if it closes round the point.
            let is_met = |far: Vec3A| within(far.min(Vec3A::ZERO), far.max(Vec3A::ZERO)).is_some();
            let is_met_both_ways = |axis| is_met(axis * f32::MAX) && is_met(axis * f32::MIN);
            (self.limit > reach && Vec3A::AXES.into_iter().all(is_met_both_ways)).then_some(reach)
        })
    }

    /// Takes a candidate, which `exactly` can search.
    pub fn add(&mut self, least: f32, candidate: T, exactly: impl Fn(T) -> Option<Found>) {
        self.waiting[self.count] = (least, Some(candidate));
        self.count += 1;
        if self.count == BATCH {
            self.search(exactly);
        }
    }

    /// The nearest candidate, and what was found on it.
    pub fn finish(mut self, exactly: impl Fn(T) -> Option<Found>) -> Option<(T, Found)> {
        self.search(exactly);
        self.best
    }

    fn search(&mut self, exactly: impl Fn(T) -> Option<Found>) {
        let waiting = &mut self.waiting[..std::mem::take(&mut self.count)];
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(least, candidate) in &*waiting {
            if let Some(candidate) = candidate.filter(|_| least < self.limit)
                && let Some(found @ (_, distance)) = exactly(candidate)
                && distance < self.limit
            {
                (self.best, self.limit) = (Some((candidate, found)), distance);
            }
        }
    }
}
