//! Where the panel is: over the left wrist while that is looked at as a watch is, or pinned.

use crate::avatar::Pose;
use crate::interact::camera::{heading_of, look_at};
use crate::interact::locomotion::floor_pose;
use glam::{Quat, Vec3};

/// Metres from the wrist up to the panel's foot.
const ABOVE_WRIST: f32 = 0.06;
/// From the foot to the part that is turned square to the eyes.
const MIDDLE: Vec3 = Vec3::new(0.0, 0.2, 0.0);
/// From the eyes to the foot of a panel that has just been pinned: within reach, and clear of what
/// is straight ahead.
const BESIDE: Vec3 = Vec3::new(-0.28, -0.3, -0.44);
/// The cosine of the angle, and the metres, within which it is in view.
const IN_VIEW: f32 = 0.6;
const FARTHEST: f32 = 2.5;

/// Its poses are in tracking space, so a pinned panel comes along on a teleport.
#[derive(Clone, Default)]
pub(super) struct Placement {
    world_from_tracking: Pose,
    /// Absent in a frame with no headset.
    head: Option<Pose>,
    pinned: Option<Pose>,
    /// It comes before `pinned`.
    on_wrist: Option<Pose>,
}

impl Placement {
    pub fn in_world(&self) -> Option<Pose> {
        Some(self.world_from_tracking * self.head.and(self.on_wrist.or(self.pinned))?)
    }

    pub fn is_on_wrist(&self) -> bool {
        self.on_wrist.is_some()
    }

    pub fn is_in_view(&self) -> bool {
        self.head.zip(self.on_wrist.or(self.pinned)).is_some_and(|(head, pose)| sees(head, pose))
    }

    /// The head, turned to the right until the panel stands beside its view as a pinned one does.
    /// None unless it looks at the panel.
    pub fn head_turned_past(&self) -> Option<Pose> {
        let (head, panel) = self.head.zip(self.on_wrist.or(self.pinned))?;
        let bearing = |offset: Vec3| heading_of(offset).x;
        let seen = floor_pose(head).inverse().point(panel.position);
        let turn = Quat::from_rotation_y(bearing(seen) - bearing(BESIDE));
        let is_in_the_way = sees(head, panel) && bearing(seen).abs() < bearing(BESIDE);
        is_in_the_way.then(|| Pose::new(head.position, turn * head.orientation))
    }

    pub fn hide(&mut self) {
        (self.head, self.on_wrist) = (None, None);
    }

    /// While it `is_in_use`, it holds still although the wrist does not.
    pub fn follow(
        &mut self,
        world_from_tracking: Pose,
        (head, wrist): (Pose, Option<Pose>),
        jumped: bool,
        is_in_use: bool,
    ) {
        (self.world_from_tracking, self.head) = (world_from_tracking, Some(head));
        self.pinned = self.pinned.map(|pose| if jumped { beside(head) } else { pose });
        if is_in_use && !jumped {
            return;
        }
        // One that is pinned out of sight comes to the wrist, so that the tools are always there.
        let is_open = self.on_wrist.is_some();
        let is_wanted = is_open || !self.pinned.is_some_and(|pose| sees(head, pose));
        self.on_wrist = wrist.filter(|_| is_wanted).and_then(|it| over_wrist(head, it, is_open));
    }

    pub fn toggle_pin(&mut self) {
        self.pinned = self.on_wrist.take().and(self.head).map(beside);
    }

    pub fn pin_where_it_is(&mut self) {
        self.pinned = self.on_wrist.take().or(self.pinned);
    }

    /// Pins it facing the eyes, with a point of its own at a point of the world.
    pub fn carry(&mut self, local: Vec3, held: Vec3) {
        let Some((head, pose)) = self.head.zip(self.on_wrist.take().or(self.pinned)) else {
            return;
        };
        let held = self.world_from_tracking.inverse().point(held);
        let middle = held + pose.orientation * (MIDDLE - local);
        let orientation = look_at(head.position, middle).orientation;
        self.pinned = Some(Pose::new(held - orientation * local, orientation));
    }
}

/// It takes a more deliberate look to open than to keep open.
fn over_wrist(head: Pose, wrist: Pose, is_open: bool) -> Option<Pose> {
    let towards_eyes = (head.position - wrist.position).try_normalize()?;
    let pose = facing(head, wrist.position + Vec3::Y * ABOVE_WRIST);
    let turned = (wrist.orientation * Vec3::Y).dot(towards_eyes);
    let gaze = head.forward().dot(-towards_eyes);
    let shows = match is_open {
        true => turned > 0.45 && (gaze > 0.7 || sees(head, pose)),
        false => turned > 0.8 && gaze > 0.92,
    };
    shows.then_some(pose)
}

fn beside(head: Pose) -> Pose {
    facing(head, head.position + floor_pose(head).orientation * BESIDE)
}

fn facing(head: Pose, foot: Vec3) -> Pose {
    Pose::new(foot, look_at(head.position, foot + MIDDLE).orientation)
}

fn sees(head: Pose, panel: Pose) -> bool {
    let (towards, distance) = (panel.point(MIDDLE) - head.position).normalize_and_length();
    distance < FARTHEST
        && head.forward().dot(towards) > IN_VIEW
        && panel.forward().dot(towards) > 0.2
}
