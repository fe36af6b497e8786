//! Decides whether the shadow map is drawn for the view, drawn whole, or kept as it is.
//!
//! While anything that casts a shadow moves, only the shadows that can be in view are drawn. Once
//! all is still, the whole map is drawn, and it then serves wherever the viewer looks.

use super::shadow::ShadowFit;

/// All that a whole map depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Content {
    pub fit: ShadowFit,
    /// A hash of the versions of the casters and of the models' levels.
    pub casters: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coverage {
    InView,
    Whole,
    Kept,
}

#[derive(Default)]
pub(super) struct ShadowCache {
    /// Of the latest plan.
    latest: Option<(Content, Coverage)>,
    /// The work of drawing all of that content, once it is known.
    whole_work: Option<u64>,
}

impl ShadowCache {
    pub fn width(&self) -> f32 {
        self.latest.map_or(0.0, |(content, _)| content.fit.width)
    }

    /// `cull` lists the casters for a coverage, and gives their work. A map is kept only if the
    /// `budget` could pay for it, or the budget would coarsen one view in some frames and not others.
    pub fn choose(
        &mut self,
        content: Content,
        budget: u64,
        mut cull: impl FnMut(Coverage) -> u64,
    ) -> Coverage {
        let last = self.latest.filter(|latest| latest.0 == content).map(|latest| latest.1);
        self.whole_work.take_if(|_| last.is_none());
        let mut coverage = match last.filter(|_| self.whole_work.is_none_or(|it| it <= budget)) {
            None => Coverage::InView,
            Some(Coverage::Kept) => Coverage::Kept,
            Some(_) => Coverage::Whole,
        };
        if coverage == Coverage::Whole && *self.whole_work.insert(cull(coverage)) > budget {
            coverage = Coverage::InView;
        }
        if coverage == Coverage::InView {
            cull(coverage);
        }
        self.latest = Some((content, coverage));
        coverage
    }

    /// Notes that the latest plan's shadow pass was drawn with nothing missing.
    pub fn keep(&mut self) {
        if let Some((_, coverage @ Coverage::Whole)) = &mut self.latest {
            *coverage = Coverage::Kept;
        }
    }
}
