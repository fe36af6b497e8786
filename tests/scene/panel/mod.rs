//! The panel in a headset, in virtual time.

#[allow(dead_code, reason = "the suites with real devices use the rest")]
#[path = "../../browser/rig/panel.rs"]
mod by_caption;
mod commands;
mod cost;
mod hands;
mod hints;

use crate::person::{BENCH, LEFT, RIGHT};
use by_caption::{Panel, PanelUser};
use lissom::avatar::Pose;
use lissom::client::{Client, Frame};
use lissom::document::Object;
use lissom::glam::{Quat, Vec2, Vec3};
use lissom::interact::{HandInput, HeadsetInput, Input, Pulse, look_at};
use lissom::jobs::Jobs;
use lissom::net::Link;
use lissom::panel::{EntryKind, Platform};
use lissom::scene::Scene;
use lissom::session::MemoryRoom;
use std::path::{Path, PathBuf};
use std::{ffi::OsString, rc::Rc, time::Duration};

const FRAME: Duration = Duration::from_millis(40);
const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);

/// Someone in a headset, with a shell that notes each command and touches no disk.
struct Wearer {
    room: Rc<MemoryRoom>,
    client: Client,
    input: Input,
    frame: Frame,
    shell: Shell,
    /// Whether they press with a fingertip, and not by a ray.
    pokes: bool,
    side: usize,
    /// As `Debug` writes them.
    commands: Vec<String>,
    pulses: Vec<Pulse>,
    /// Someone else, whose frames run along.
    company: Option<Box<Wearer>>,
}

impl Wearer {
    fn hosting(scene: &str) -> Self {
        let opened = crate::opened(scene);
        let room = Rc::new(MemoryRoom::new(opened.document, opened.assets));
        Self::new(room.host("Ada"), room)
    }

    /// With the panel pinned beside their view.
    fn at_bench() -> Self {
        let mut ada = Self::hosting(BENCH);
        ada.pin();
        ada
    }

    fn new(link: Link, room: Rc<MemoryRoom>) -> Self {
        let (mut input, mut headset) = (Input::default(), HeadsetInput::default());
        headset.head = Some(Pose::new(EYES, Quat::IDENTITY));
        input.headset = Some(headset);
        let mut client = Client::with_scene(link, Scene::with_jobs(Jobs::inline()));
        let frame = client.step(room.now(), &input);
        let (shell, commands, pulses, company) = Default::default();
        let mut wearer = Self {
            room,
            client,
            input,
            frame,
            shell,
            pokes: false,
            side: RIGHT,
            commands,
            pulses,
            company,
        };
        wearer.lower(RIGHT).run(3);
        wearer
    }

    fn run(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            if self.client.panel_is_due() {
                for command in self.client.lay_out_panel(self.client.overview(), &mut self.shell) {
                    self.commands.push(format!("{command:?}"));
                    self.client.command(command);
                }
            }
            self.room.advance(FRAME);
            self.frame = self.client.step(self.room.now(), &self.input);
            if let Some(other) = &mut self.company {
                other.frame = other.client.step(self.room.now(), &other.input);
            }
            self.pulses.extend(self.frame.haptics[RIGHT]);
        }
        self
    }

    fn headset(&mut self) -> &mut HeadsetInput {
        self.input.headset.as_mut().unwrap()
    }

    /// Changes the hand that acts, and runs a frame.
    fn hand(&mut self, change: impl FnOnce(&mut HandInput)) -> &mut Self {
        let side = self.side;
        change(self.headset().hands[side].get_or_insert_default());
        self.run(1)
    }

    fn place_hand(&mut self, in_room: Pose) -> &mut Self {
        let pose = self.frame.world_from_tracking.inverse() * in_room;
        self.hand(|hand| (hand.grip, hand.aim, hand.wrist) = (pose, pose, pose))
    }

    fn lower(&mut self, side: usize) -> &mut Self {
        let pose = Pose::new(Vec3::Y, Quat::from_rotation_x(-1.5));
        let hand = self.headset().hands[side].get_or_insert_default();
        (hand.grip, hand.aim, hand.wrist, hand.fingertip) = (pose, pose, pose, None);
        self.run(2)
    }

    fn look_at_wrist(&mut self) -> &mut Self {
        let head = self.headset().head.unwrap();
        let watch = Pose::new(Vec3::new(0.0, -0.1, -0.4), Quat::from_rotation_x(1.4));
        self.headset().hands[LEFT].get_or_insert_default().wrist = head * watch;
        self.run(5)
    }

    fn pin(&mut self) -> &mut Self {
        self.look_at_wrist().tap("Pin").lower(LEFT)
    }

    fn point_at(&mut self, panel: &Panel, at: Vec2) -> &mut Self {
        self.place_hand(look_at(panel.in_front(at + 100.0, 0.3), panel.in_front(at, 0.0)))
    }

    /// Holds the fingertip some metres in front of a place, with the ray pointing elsewhere.
    fn finger_at(&mut self, panel: &Panel, at: Vec2, height: f32) -> &mut Self {
        let tip = self.frame.world_from_tracking.inverse().point(panel.in_front(at, height));
        let pose = Pose::new(tip + Vec3::NEG_Y * 0.1, Quat::from_rotation_x(-1.5));
        self.hand(|hand| {
            (hand.grip, hand.aim, hand.wrist) = (pose, pose, pose);
            (hand.fingertip, hand.one_button) = (Some(tip), true);
        })
    }

    fn trigger(&mut self, amount: f32) -> &mut Self {
        self.hand(|hand| hand.trigger = amount)
    }

    fn object(&self, name: &str) -> &Object {
        let document = self.client.link().document();
        document.get(document.named(name).unwrap_or_else(|| panic!("no `{name}`"))).unwrap()
    }

    fn report(&self) -> serde_json::Value {
        serde_json::from_str(&self.client.report(&self.input)).unwrap()
    }

    fn texts(&self) -> String {
        self.frame.draw_list.texts.iter().map(|text| &*text.text).collect()
    }
}

impl PanelUser for Wearer {
    fn panel(&mut self) -> Option<Panel> {
        serde_json::from_value(self.run(3).report()["panel"].take()).unwrap()
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        let last = path[path.len() - 1];
        if self.pokes {
            self.finger_at(panel, path[0], 0.04);
            path.iter().for_each(|at| _ = self.finger_at(panel, *at, -0.01).run(1));
            self.finger_at(panel, last, 0.04).run(2);
        } else {
            self.point_at(panel, path[0]).trigger(1.0);
            path.iter().for_each(|at| _ = self.point_at(panel, *at).run(1));
            self.trigger(0.0).run(2);
        }
    }
}

/// A machine with one folder, which holds a scene and a model.
#[derive(Default)]
struct Shell {
    is_page: bool,
}

const FILES: [&str; 2] = ["old.toml", "cup.glb"];

impl Platform for Shell {
    fn is_page(&self) -> bool {
        self.is_page
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        let is_file = FILES.iter().any(|name| path.ends_with(name));
        path.extension().map_or(Some(EntryKind::Folder), |_| is_file.then_some(EntryKind::File))
    }

    fn read_folder(&self, _: &Path) -> std::io::Result<(PathBuf, Vec<(EntryKind, OsString)>)> {
        Ok(("/scenes".into(), FILES.map(|name| (EntryKind::File, name.into())).into()))
    }
}
