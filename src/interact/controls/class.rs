//! Following the lesson, and touring the class's work.

use super::Controls;
use crate::avatar::{Hand, Pose, Presence, Side};
use crate::document::View;
use crate::interact::camera::{DeskCamera, look_at};
use crate::interact::command::{ClassCommand, Tool};
use crate::interact::{DeskInput, guide::Guide, locomotion::floor_pose, seats::standing_at};
use crate::room::{Order, Role, Showing};
use crate::session::Link;
use glam::{Vec2, Vec3};

/// From the floor under the eyes, apart from the height, which is from the eyes.
const RAISED_WRIST: Vec3 = Vec3::new(-0.24, 0.28, 0.0);

/// What one person has of the lesson, apart from what the room says.
#[derive(Default)]
pub(super) struct ClassControls {
    pub guide: Guide,
    /// The work that a teacher looks at while the class sees its own, and in which step.
    touring: (u32, Showing),
    /// This person's teaching views and the class's.
    pub views: Vec<View>,
    has_hand_raised: bool,
}

impl ClassControls {
    pub fn showing<'a>(&'a self, link: &'a Link) -> &'a Showing {
        let (step, toured) = &self.touring;
        match &link.class().class.showing {
            Showing::Own if link.role() == Role::Teacher && *step == link.step() => toured,
            shown => shown,
        }
    }
}

impl Controls {
    /// The copies of exercises that this person sees.
    pub fn showing<'a>(&'a self, link: &'a Link) -> &'a Showing {
        self.class.showing(link)
    }

    /// Whether a desk's view follows the lesson, if there is anything to follow.
    pub fn is_following(&self, link: &Link) -> Option<bool> {
        self.class.guide.is_following(link)
    }

    /// A headset's view is its wearer's, so only the window's camera is ever moved.
    pub(super) fn follow_class(&mut self, desk: Option<&DeskInput>, elapsed: f32, link: &Link) {
        let class = &link.class().class;
        self.class.has_hand_raised = class.hands.contains(&link.me());
        self.class.views.clone_from(&self.views);
        self.class.views.extend(class.views.iter().filter(|view| !self.views.contains(view)));
        if self.tools.author != link.name() {
            self.tools.author = link.name().into();
        }
        let is_idle = self.in_headset || self.interactors[Side::Right as usize].is_idle();
        let goes = self.tools.tool() == Tool::Teleport;
        let steers = |it: &DeskInput| {
            goes && it.pointer.iter().any(|pointer| pointer.down)
                || [it.orbit, it.pan, it.look] != [Vec2::ZERO; 3]
                || it.walk != Vec3::ZERO
                || it.scroll != 0.0 && is_idle
        };
        if desk.is_some_and(steers) && link.document().settings().interface.locomotion {
            self.class.guide.follow(false);
        }
        // A view that moved would drag whatever the pointer holds along with it.
        let (eye, aspect) = (self.desk_eye(), desk.map_or(0.0, |desk| desk.aspect));
        if is_idle && let Some(eye) = self.class.guide.advance(link, eye, aspect, elapsed) {
            self.desk.camera = DeskCamera::at(eye);
        }
    }

    /// The body of someone at a desk.
    pub(super) fn desk_presence(&self) -> Presence {
        let head = match self.place {
            // Or a whole class would stand on one spot.
            Some((place, Role::Student)) if self.class.guide.has_camera => standing_at(place),
            _ => self.desk_eye(),
        };
        let mut presence = self.desk.presence(head, &self.interactors[Side::Right as usize]);
        if self.class.has_hand_raised {
            let at = floor_pose(head).point(RAISED_WRIST) + Vec3::Y * head.position.y;
            let upwards = look_at(Vec3::ZERO, Vec3::Y).orientation;
            let wrist = Pose::new(at, floor_pose(head).orientation * upwards);
            presence.hands[Side::Left as usize] = Some(Hand::at(wrist).curls([0.0; 5]));
        }
        presence
    }

    pub(super) fn class_command(&mut self, command: ClassCommand, link: &mut Link) {
        match command {
            ClassCommand::Act(act) => link.act(act),
            ClassCommand::Follow(follows) => self.class.guide.follow(follows),
            ClassCommand::Look(showing) => {
                if link.class().class.showing != Showing::Own {
                    link.teach(Order::Show(showing.clone()));
                }
                self.class.touring = (link.step(), showing);
            }
            ClassCommand::Tour(by) => {
                let (work, shown) = (link.document().work_in_step(link.step()), self.showing(link));
                let at =
                    work.iter().position(|it| *shown != Showing::All && shown.includes(it, None));
                let to = at.map_or(by.min(0), |at| at as isize + by);
                if let Some(to) = to.checked_rem_euclid(work.len() as isize) {
                    let next = Showing::WorkOf(work[to as usize].owners[0].clone());
                    self.class_command(ClassCommand::Look(next), link);
                }
            }
            ClassCommand::Share(shares) => {
                self.class.touring = (link.step(), self.showing(link).clone());
                link.teach(Order::Show(if shares {
                    self.class.touring.1.clone()
                } else {
                    Showing::Own
                }));
            }
        }
    }
}
