//! Decides how much one viewer sees of each person, so that nobody hides the lesson.
//!
//! All of it is worked out from the point between the eyes, so both see the same.

use super::fade::Fade;
use super::marks::{self, Mark};
use super::sightlines::{Sightlines, half_extent};
use super::{Avatar, TAG_SIZE, figure, head};
use crate::avatar::Side;
use crate::document::{Id, PersonId};
use crate::geometry::Bounds;
use crate::parameter::Param;
use crate::scene::{DrawList, Scene};
use glam::{Vec2, Vec3};

/// Metres from the eyes. Someone's head starts to fade at the second, and is gone by the first.
const PERSONAL_SPACE: [f32; 2] = [0.35, 0.55];
/// Metres. Of two people whose heads are nearer than this, as after a gathering, one is drawn.
const SAME_PLACE: f32 = 0.2;
/// Metres that a part keeps clear of the lesson: to stay, which allows for both eyes, and to return.
const MARGINS: [f32; 2] = [0.04, 0.12];
/// Seconds for which a part must be out of the way before it returns.
const RETURN_DELAY: f32 = 0.5;
/// When more students than this point at once, nobody could tell their rays apart.
const MOST_RAYS: usize = 3;
/// Metres. A teacher's hand stays if it is this near the lesson, and a metre from the viewer.
const AT_THE_LESSON: f32 = 0.45;

/// How much of one person is drawn. With no viewer, that is all of them.
pub(super) struct Fading {
    pub body: Fade,
    pub tag: Fade,
    pub arms: [Fade; 2],
    pub hands: [Fade; 2],
    pub rays: Fade,
    pub marks: [Mark; 2],
    /// The places that they hold in this frame.
    held: [Option<Vec3>; 2],
    /// Whether they hold something that this viewer is not shown, such as their own copy.
    holds_unseen: bool,
}

impl Default for Fading {
    fn default() -> Self {
        Self {
            body: Fade::WHOLE,
            tag: Fade::WHOLE,
            arms: [Fade::WHOLE; 2],
            hands: [Fade::WHOLE; 2],
            rays: Fade::WHOLE,
            marks: Default::default(),
            held: [None; 2],
            holds_unseen: false,
        }
    }
}

/// The person that a frame is drawn for.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub eye: Vec3,
    pub hides_people: bool,
    /// What they point at, if they teach.
    pub pointer: Option<Vec3>,
}

impl Scene {
    /// Adds the people to a draw list that holds the lesson, as far as they leave it in view.
    /// `holds` says who has the lock of which object's parameter.
    pub(crate) fn draw_people<'a>(
        &mut self,
        viewer: Viewer,
        holds: impl Iterator<Item = (PersonId, Id, &'a Param)>,
        list: &mut DrawList,
    ) {
        let has_company = self.world.query_mut::<&Avatar>().into_iter().any(|it| !it.is_me);
        if has_company {
            let sightlines = self.sightlines(viewer, list);
            self.find_holds(holds);
            self.fade_people(viewer, &sightlines);
            marks::draw(&self.world, viewer.eye, sightlines.solid_angle(), list);
        }
        super::draw(&self.world, list);
        viewer.pointer.into_iter().for_each(|spot| marks::own_pointer(spot, viewer.eye, list));
    }

    fn sightlines(&self, viewer: Viewer, list: &DrawList) -> Sightlines {
        let mut sightlines = Sightlines::new(viewer.eye, &self.world, list);
        let mut avatars = self.world.query::<&Avatar>();
        let pointers =
            avatars.iter().filter(|it| it.teaches && !it.is_me).flat_map(Avatar::targets);
        let handles = self.grips.iter().map(|grip| grip.handle.position);
        for point in handles.chain(pointers.flatten()).chain(viewer.pointer) {
            sightlines.add(Bounds::of([point]).grown(0.04));
        }
        sightlines
    }

    fn find_holds<'a>(&self, holds: impl Iterator<Item = (PersonId, Id, &'a Param)>) {
        let mut people = self.world.query::<(&Avatar, &mut Fading)>();
        for (_, fading) in &mut people {
            (fading.held, fading.holds_unseen) = ([None; 2], false);
        }
        drop(people);
        for (holder, id, param) in holds {
            let mut people = self.world.query::<(&Avatar, &mut Fading)>();
            let Some((avatar, fading)) = people.iter().find(|it| it.0.id == holder) else {
                continue;
            };
            // Side by side, a copy is no longer where its holder's hand is.
            let is_shown = self.shows(id) && !self.is_overview();
            let Some(placed) = self.world_from(id).filter(|_| is_shown) else {
                fading.holds_unseen = true;
                continue;
            };
            let grip = self.grips.iter().find(|it| it.id == id && it.handle.param == *param);
            let place = grip.map(|grip| grip.handle.position);
            let place = place.unwrap_or_else(|| avatar.reach_nearest(placed.translation.into()));
            if !fading.held.contains(&Some(place))
                && let Some(free) = fading.held.iter_mut().find(|held| held.is_none())
            {
                *free = Some(place).filter(|place| place.is_finite());
            }
        }
    }

    fn fade_people(&self, viewer: Viewer, sightlines: &Sightlines) {
        let has_ray = |(avatar, fading): &(&Avatar, &Fading)| {
            let is_student = !avatar.is_me && !avatar.teaches;
            is_student && !fading.holds_unseen && avatar.targets() != [None; 2]
        };
        let rays = self.world.query::<(&Avatar, &Fading)>().iter().filter(has_ray).count();
        for (avatar, fading) in &mut self.world.query::<(&Avatar, &mut Fading)>() {
            if avatar.is_me {
                continue;
            }
            let (head, rank) = (avatar.skeleton.head.position, |it: &Avatar| (!it.teaches, it.id));
            let is_covered = self.world.query::<&Avatar>().iter().any(|other| {
                rank(other) < rank(avatar)
                    && other.skeleton.head.position.distance_squared(head) < SAME_PLACE.powi(2)
            });
            fading.fade_figure(avatar, viewer, !is_covered, sightlines);
            fading.fade_marks(avatar, !viewer.hides_people && rays <= MOST_RAYS);
        }
    }
}

impl Fading {
    fn fade_figure(&mut self, avatar: &Avatar, viewer: Viewer, alone: bool, lines: &Sightlines) {
        let (skeleton, scale) = (&avatar.skeleton, avatar.skeleton.proportions.scale());
        let [gone, whole] = PERSONAL_SPACE;
        let room = (skeleton.head.position.distance(viewer.eye) - gone) / (whole - gone);
        let follow = |fade: &mut Fade, allowed: bool, parts: &[(Vec3, Vec2)]| {
            let margin = MARGINS[usize::from(!fade.is_wanted())];
            let blocks = |&(center, half): &(Vec3, Vec2)| lines.is_blocked_by(center, half, margin);
            fade.follow(allowed && !parts.iter().any(blocks), RETURN_DELAY, avatar.elapsed);
            fade.limit(room);
            fade.is_wanted()
        };
        let ball = |center: Vec3, radius: f32| (center, Vec2::splat(radius * scale));

        let down = (skeleton.hips - skeleton.chest.position).normalize_or(Vec3::NEG_Y) * scale;
        let torso = |along: f32, radius| ball(skeleton.chest.position + down * along, radius);
        let head = ball(skeleton.head.point(head::CENTER * scale), 0.15);
        let [left, right] = Side::BOTH.map(|side| ball(figure::lowered(skeleton, side).goal, 0.1));
        let body = [head, torso(0.14, 0.24), torso(0.42, 0.16), left, right];
        let shown = follow(&mut self.body, alone && !viewer.hides_people && room >= 1.0, &body);
        let tag = (avatar.tag_position(), half_extent(&avatar.name, TAG_SIZE, None));
        follow(&mut self.tag, shown, &[tag]);

        for (side, arm) in skeleton.arms.into_iter().enumerate() {
            let (wrist, palm) = (arm.wrist.position, avatar.palm(side));
            let bones = [arm.shoulder, wrist].map(|end| ball(end.midpoint(arm.elbow), 0.12));
            follow(&mut self.arms[side], shown, &[bones[0], bones[1], ball(palm, 0.11)]);
            if avatar.teaches {
                let (away, distance) = (palm - viewer.eye).normalize_and_length();
                let beyond = ball(palm + away * AT_THE_LESSON, 0.11);
                let is_at_lesson = distance > 1.0 && lines.is_blocked_by(palm, beyond.1, 0.0);
                let allowed = self.arms[side].is_wanted() || is_at_lesson && !viewer.hides_people;
                let parts = if self.arms[side].is_wanted() { &[][..] } else { &[beyond] };
                follow(&mut self.hands[side], allowed, parts);
            } else {
                self.hands[side] = self.arms[side];
            }
        }
    }

    /// A mark stands in for an arm or a ray that is not drawn.
    fn fade_marks(&mut self, avatar: &Avatar, may_point: bool) {
        // A teacher has a larger pointer in place of a ray.
        let points = may_point && !self.holds_unseen && !avatar.teaches;
        let has_rays = points && avatar.targets() != [None; 2];
        // The delay covers the time from a grab to its grant, before which it looks like pointing.
        self.rays.follow(has_rays, 0.25, avatar.elapsed);
        let has_arms = self.arms.iter().all(|arm| arm.is_wanted());
        let is_plain = has_arms && (points || avatar.teaches);
        for (side, mark) in self.marks.iter_mut().enumerate() {
            let is_lost = points && self.held == [None; 2] && !self.arms[side].is_wanted();
            let held = self.held[side].filter(|_| !is_plain);
            mark.follow(held, avatar.targets()[side].filter(|_| is_lost), avatar.elapsed);
        }
    }
}

impl Avatar {
    fn palm(&self, side: usize) -> Vec3 {
        let scale = self.skeleton.proportions.scale();
        figure::wrist(self.skeleton.arms[side]).point(Vec3::NEG_Z * 0.08 * scale)
    }

    /// Where they have hold of an object that stands at `origin`, and has no handle for the lock.
    fn reach_nearest(&self, origin: Vec3) -> Vec3 {
        let is_near = |palm: &Vec3| palm.distance(origin) < 0.5;
        let reach = |side: usize| self.targets()[side].or(Some(self.palm(side)).filter(is_near));
        let nearer = |a: &Vec3, b: &Vec3| a.distance(origin).total_cmp(&b.distance(origin));
        (0..2).filter_map(reach).min_by(nearer).unwrap_or(origin)
    }
}
