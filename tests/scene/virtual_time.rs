//! Two clients and an authority in virtual time, from scripted input to frame plans.

use crate::person::{BENCH, HOSE_END, RIGHT};
use crate::{assert_near, document};
use lissom::avatar::Pose;
use lissom::client::{Client, Frame};
use lissom::document::Camera;
use lissom::glam::{Quat, UVec2, Vec3, Vec4};
use lissom::interact::{DeskInput, HeadsetInput, Input, Pointer, Pulse, desk_projection};
use lissom::jobs::Jobs;
use lissom::plan::{Capabilities, Draw, Eye, Options, Planner, Resident, Viewport};
use lissom::room::Role;
use lissom::scene::{DrawList, Scene};
use lissom::session::MemoryRoom;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(10);
const LATENCY: Duration = Duration::from_millis(40);
const ASPECT: f32 = 1.5;
const ABOVE: Vec3 = Vec3::new(0.2, 1.8, -1.0);
const BELOW: Vec3 = Vec3::new(0.7, 1.1, -1.0);

/// All that a back end is given to draw the eyes' pass.
#[derive(PartialEq)]
struct Plan {
    visible: usize,
    draws: Vec<Draw>,
    instances: Vec<u8>,
    rows: Vec<Vec4>,
}

impl Plan {
    /// From where the first person sits, in stereo.
    fn of(list: &DrawList) -> Self {
        let size = UVec2::splat(512);
        let eyes = Eye::of(&Camera::default(), size).pair();
        let mut planner = Planner::new(Capabilities::default(), Jobs::inline());
        let plan = planner.plan(
            list,
            Viewport { eyes: &eyes, size, onlooker: false, passthrough: false },
            &Options::pictures(),
        );
        let mut resident = Resident::default();
        resident.update(&plan);
        Self {
            visible: plan.visible,
            draws: plan.eye_pass().to_vec(),
            instances: plan.instance_bytes().flatten().copied().collect(),
            rows: resident.stale(&plan, 0).flat_map(|(_, rows)| rows).copied().collect(),
        }
    }
}

struct Seat {
    client: Client,
    input: Input,
    frame: Frame,
    refusal_pulses: usize,
}

impl Seat {
    fn join(room: &MemoryRoom, name: &str, input: Input) -> Self {
        let scene = Scene::with_jobs(Jobs::inline());
        let mut client = Client::with_scene(room.join(name, Role::Student), scene);
        let frame = client.step(room.now(), &input);
        Self { client, input, frame, refusal_pulses: 0 }
    }

    /// Puts the pointer over a point of the room, or the right hand on it.
    fn reach(&mut self, point: Vec3, holding: bool) {
        if let Some(desk) = &mut self.input.desk {
            let at = desk_projection(self.frame.desk_eye, ASPECT, point);
            desk.pointer = vec![Pointer::new(at, holding)];
        }
        if let Some(headset) = &mut self.input.headset {
            let pose = self.frame.world_from_tracking.inverse() * Pose::new(point, Quat::IDENTITY);
            let hand = headset.hands[RIGHT].get_or_insert_default();
            (hand.grip, hand.aim, hand.wrist, hand.squeeze) = (pose, pose, pose, holding.into());
        }
    }

    fn hose_end(&self) -> Vec3 {
        let grips = self.client.scene().grips().iter();
        grips.map(|it| &it.handle).find(|it| it.param.as_str() == "tube.bezier.3").unwrap().position
    }

    /// The last frame without its handles, avatars and labels, which each sees in their own way.
    fn objects(&self) -> Plan {
        let mut list = DrawList::clone(&self.frame.draw_list);
        // The objects are listed first.
        list.items.truncate(self.client.link().document().len());
        list.texts.clear();
        Plan::of(&list)
    }

    fn report(&self) -> serde_json::Value {
        serde_json::from_str(&self.client.report(&self.input)).unwrap()
    }
}

struct Class {
    room: MemoryRoom,
    /// Ada at a desk, and Ben in a headset.
    seats: [Seat; 2],
}

impl Class {
    fn new() -> Self {
        let room = MemoryRoom::new(document(BENCH), Default::default());
        let (mut desk, mut headset) = (DeskInput::default(), HeadsetInput::default());
        desk.aspect = ASPECT;
        headset.head = Some(Pose::new(Vec3::Y * 1.6, Quat::IDENTITY));
        let mut inputs = [Input::default(), Input::default()];
        (inputs[0].desk, inputs[1].headset) = (Some(desk), Some(headset));
        let [at_a_desk, in_a_headset] = inputs;
        let seats = [Seat::join(&room, "Ada", at_a_desk), Seat::join(&room, "Ben", in_a_headset)];
        room.set_latency(LATENCY);
        let mut class = Self { room, seats };
        class.run(100);
        class
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.room.advance(FRAME);
            for seat in &mut self.seats {
                seat.frame = seat.client.step(self.room.now(), &seat.input);
                seat.refusal_pulses +=
                    usize::from(seat.frame.haptics[RIGHT] == Some(Pulse::REFUSAL));
            }
        }
    }

    /// Takes hold at one point and moves to another, without letting go.
    fn drag(&mut self, seat: usize, from: Vec3, to: Vec3) {
        for step in 0..=30 {
            self.seats[seat].reach(from.lerp(to, step as f32 / 30.0), true);
            self.run(1);
        }
        self.run(100);
    }
}

#[test]
fn one_drags_a_handle_while_the_other_is_refused_and_both_end_with_the_same_picture() {
    for (holder, other, name) in [(0, 1, "Ada"), (1, 0, "Ben")] {
        let mut class = Class::new();
        let before = class.seats[other].objects();
        class.drag(holder, HOSE_END, ABOVE);
        assert_near(class.seats[other].hose_end(), ABOVE, 1e-3);

        class.drag(other, ABOVE, BELOW);
        let refused = &class.seats[other];
        assert_near(refused.hose_end(), ABOVE, 1e-3);
        assert_eq!((refused.refusal_pulses, &refused.report()["refusals"]), (1, &1.into()));
        assert_eq!(refused.client.overview().notices, ["someone else is holding that"]);
        assert!(
            refused.report()["handles"].as_array().unwrap().iter().any(|it| it["holder"] == name)
        );

        class.seats[other].reach(BELOW, false);
        class.seats[holder].reach(ABOVE, false);
        class.run(100);
        for seat in &class.seats {
            assert_near(seat.hose_end(), ABOVE, 1e-5);
            assert_eq!(*seat.client.link().document(), class.room.document());
            assert_eq!(seat.client.link().holders().count(), 0);
            assert!(Plan::of(&seat.frame.draw_list).visible >= 2 + 5, "with their handles");
        }
        let [adas, bens] = class.seats.each_ref().map(Seat::objects);
        assert_eq!(adas.visible, 2, "the hose and the brick");
        assert!(adas == bens && adas != before);
    }
}

#[test]
fn a_notice_lasts_by_the_time_that_the_client_is_given() {
    let mut class = Class::new();
    class.drag(0, HOSE_END, ABOVE);
    class.drag(1, ABOVE, BELOW);
    let shown = |class: &Class| {
        let Seat { client, frame, .. } = &class.seats[1];
        let notices = client.overview().notices;
        frame.draw_list.texts.iter().any(|text| notices.iter().any(|it| **it == *text.text))
    };
    assert!(shown(&class));
    class.run(1000);
    assert!(!shown(&class));
}

#[test]
fn a_frame_is_animated_for_the_time_at_which_it_will_be_seen() {
    let mut class = Class::new();
    let (now, [_, ben]) = (class.room.now(), &mut class.seats);
    let frame = ben.client.step_ahead(now, Duration::from_millis(25), &ben.input);
    assert!((frame.draw_list.time - ben.client.link().time() - 0.025).abs() < 1e-9);
}
