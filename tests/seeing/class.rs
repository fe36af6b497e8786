//! A class in virtual time. Those who are not looking are posed as `lissom bots` poses them.

use lissom::avatar::{Hand, Pose, Presence, Side};
use lissom::client::{Client, Frame};
use lissom::glam::{Quat, Vec3};
use lissom::interact::{DeskInput, HeadsetInput, Input, place_of, seat_pose};
use lissom::jobs::Jobs;
use lissom::scene::{DrawList, Item, Scene, Text};
use lissom::session::{Lock, MemoryRoom, Role};
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(40);
pub const MIDDLE: Vec3 = Vec3::new(0.0, 1.4, -1.5);
pub const BOARD: &str = r##"
[[object]]
name = "board"
box = { size = [1.6, 1, 0.02] }
position = [0, 1.4, -1.5]
color = "#1c7a45"
"##;
/// Has four handles, in front of the board.
pub const CURVE: &str = r##"
[[object]]
name = "curve"
tube = { bezier = [[-0.6, 1.15, -1.45], [-0.25, 1.75, -1.45], [0.2, 1.2, -1.45], [0.55, 1.7, -1.45]], radius = 0.008 }
handles = true
"##;
const NAMES: [&str; 6] = ["Ada", "Benedict", "Chloé", "Dmitri", "Eun-ji", "Farouk"];

pub struct Member {
    pub client: Client,
    /// With none, they are posed.
    pub input: Option<Input>,
    pub frame: Option<Frame>,
    pub target: Option<Vec3>,
    /// Where they stand, if not in their place.
    pub feet: Option<Pose>,
}

pub struct Class {
    pub room: MemoryRoom,
    pub members: Vec<Member>,
}

pub fn desk() -> Option<Input> {
    let (mut input, mut desk) = (Input::default(), DeskInput::default());
    desk.aspect = 16.0 / 9.0;
    input.desk = Some(desk);
    Some(input)
}

pub fn headset(eye_height: f32) -> Option<Input> {
    let (mut input, mut headset) = (Input::default(), HeadsetInput::default());
    headset.head = Some(Pose::new(Vec3::Y * eye_height, Quat::IDENTITY));
    input.headset = Some(headset);
    Some(input)
}

impl Class {
    /// The first is its teacher.
    pub fn new(scene: &str, size: usize) -> Self {
        let document = lissom::files::parse(scene, "test.toml", ".").unwrap().document;
        let room = MemoryRoom::new(document, Default::default());
        let mut class = Self { room, members: Vec::new() };
        for seat in 0..size {
            class.join(if seat == 0 { Role::Teacher } else { Role::Student });
        }
        class
    }

    pub fn join(&mut self, role: Role) -> &mut Member {
        let number = self.members.len();
        let link = self.room.join(&format!("{} {number}", NAMES[number % NAMES.len()]), role);
        let client = Client::with_scene(link, Scene::with_jobs(Jobs::inline()));
        self.members.push_mut(Member { client, input: None, frame: None, target: None, feet: None })
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.room.advance(FRAME);
            let now = self.room.now();
            for member in &mut self.members {
                if let Some(input) = &member.input {
                    member.frame = Some(member.client.step(now, input));
                } else {
                    let presence = member.pose();
                    member.client.link_mut().pump_at(now);
                    member.client.link_mut().publish(presence);
                }
            }
        }
    }
}

impl Member {
    /// Takes one of the handles of the curve, or of their copy of it, and gives its place.
    pub fn hold(&mut self, point: usize) -> Vec3 {
        let link = self.client.link_mut();
        let own = link.document().named(&format!("curve ({})", link.name()));
        let id = own.or(link.document().named("curve")).unwrap();
        let place = link.document().get(id).unwrap().shape.path().unwrap().points()[point].at;
        link.request(&Lock::new(id, &*format!("tube.bezier.{point}")));
        *self.target.insert(place)
    }

    pub fn list(&self) -> &DrawList {
        &self.frame.as_ref().unwrap().draw_list
    }

    pub fn head(&self) -> Pose {
        self.client.link().people().next().unwrap().presence.unwrap().head
    }

    /// Someone at a desk who follows the lesson looks from elsewhere than their head.
    pub fn eye(&self) -> Pose {
        match self.input.as_ref().unwrap().headset {
            Some(_) => self.head(),
            None => self.frame.as_ref().unwrap().desk_eye,
        }
    }

    /// The texts in this person's view that are someone's name.
    pub fn tags_of<'a>(&'a self, other: &'a Member) -> impl Iterator<Item = &'a Text> {
        self.list().texts.iter().filter(|text| *text.text == *other.client.link().name())
    }

    /// The surfaces in this person's view that stand within a distance of a point.
    pub fn items_near(&self, point: Vec3, distance: f32) -> impl Iterator<Item = &Item> {
        let place = |item: &Item| Vec3::from(item.world_from_object.translation);
        self.list().items.iter().filter(move |item| place(item).distance(point) < distance)
    }

    fn pose(&self) -> Presence {
        let link = self.client.link();
        let feet = self.feet.unwrap_or_else(|| seat_pose(place_of(link)));
        let eyes = Vec3::Y * (1.45 + 0.03 * (7 * link.seat() % 11) as f32);
        let hands = Side::BOTH.map(|side| {
            let at_rest = eyes + Vec3::new(0.22 * side.sign(), -0.55, -0.3);
            let mut wrist = feet * Pose::new(at_rest, Quat::IDENTITY);
            let target = self.target.filter(|_| side == Side::Right);
            if let Some(target) = target {
                let shoulder = feet.point(eyes + Vec3::new(0.18, -0.22, 0.08));
                wrist.position = shoulder.move_towards(target, 0.55);
            }
            Some(Hand::at(wrist).pointing_at(target))
        });
        Presence::new(feet * Pose::new(eyes, Quat::IDENTITY), hands).eye_height(eyes.y)
    }
}
