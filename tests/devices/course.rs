//! The built-in course, taught to bots, a browser and a headset, through a crash, and then collected.

use crate::browsers::{browser, rig::Browser, rig::Finger};
use crate::peer::Peer;
use crate::rig::{self, CLASS, Client, Monado, PanelUser, Program, RIGHT, Ray, near, wait_for};
use lissom::document::{Document, Edit, Id, Object, Shape};
use lissom::glam::{Vec2, Vec3};
use lissom::net::wire::Message;
use lissom::net::{Link, Lock, Order, Status};
use lissom::room::{Act, Notification, Request, ToAuthority, ToReplica};
use std::collections::BTreeMap;

const BOTS: [&str; 4] = ["Bot 1", "Bot 2", "Bot 3", "Bot 4"];
const POLL: u32 = 6;
const CURVE: u32 = 8;
const VASE: u32 = 12;
const LAST: u32 = 15;

struct Class {
    server: Program,
    address: String,
    teacher: Link,
    monado: Monado,
    /// In a native headset.
    hana: Client,
    /// In a browser, with a mouse.
    mo: Browser,
}

fn serve() -> (Program, String) {
    let flags = format!(
        "serve course --listen 127.0.0.1:0 --code {CLASS} --teacher-code teacher --save saved.toml"
    );
    let server = Program::start("server", &Vec::from_iter(flags.split(' ')), |_| {});
    let address = wait_for("the room", || Some(server.stdout().split_once(' ')?.0.to_owned()));
    (server, address)
}

fn object<'a>(scene: &'a Document, name: &str) -> &'a Object {
    scene.get(scene.named(name).unwrap_or_else(|| panic!("there is no `{name}`"))).unwrap()
}

fn attempt(scene: &Document, student: &str) -> Vec<Vec3> {
    rig::points(object(scene, &format!("attempt ({student})")))
}

impl Class {
    fn until<T>(&mut self, what: &str, probe: impl Fn(&Link) -> Option<T>) -> T {
        wait_for(what, || {
            self.teacher.pump();
            probe(&self.teacher).filter(|_| matches!(self.teacher.status(), Status::Joined(_)))
        })
    }

    fn go_to(&mut self, step: u32) {
        while self.teacher.step() < step {
            let next = self.until("the room", |room| Some(room.step() + 1));
            self.teacher.teach(Order::NextStep);
            self.until("the next step", |room| (room.step() == next).then_some(()));
            self.mo.until("the step", |view| view.step == next);
            self.hana.until("the step", |view| view.step == next);
        }
    }

    fn take_pictures(&mut self, name: &str) {
        self.hana.settle();
        self.monado.eyes().save(&format!("course-{name}-in-a-headset"));
        self.mo.screenshot(&format!("course-{name}"));
    }

    /// Once the browser's view has come to the step's.
    fn mos_handle(&mut self, index: usize) -> Vec2 {
        let mut last = None;
        wait_for("the view to rest", || {
            let now = self.mo.settle().handles.get(index)?.window;
            now.filter(|_| std::mem::replace(&mut last, now) == now)
        })
    }

    /// Puts Hana's right hand at a point of the room. The rig moves it in her play area.
    fn reach(&mut self, point: Vec3) {
        let area = self.hana.until("a frame", |_| true).play_area;
        self.monado.hand(RIGHT, area.orientation.inverse() * (point - area.position));
        self.hana.settle();
    }

    fn hana_drags(&mut self, index: usize, by: Vec3) -> Vec3 {
        let from = self.hana.settle().handles[index].position;
        wait_for("the handle", || {
            self.monado.squeeze(RIGHT, 0.0);
            let handle = self.hana.settle().handles[index].position;
            self.reach(handle);
            self.monado.squeeze(RIGHT, 1.0);
            self.hana.settle().handles[index].holder.clone().filter(|holder| holder == "Hana")
        });
        self.reach(from + by);
        self.hana.until("the drag", |view| view.handles[index].position.distance(from + by) < 0.01);
        self.monado.squeeze(RIGHT, 0.0);
        self.hana.settle().handles[index].position
    }

    fn hana_hands_in(&mut self) {
        Ray(&mut self.monado, &mut self.hana).look_at_wrist().tap("Hand in").lower_wrist();
        self.hana.until("her hand-in", |view| view.handed_in == Some(true));
    }

    fn mo_hands_in(&mut self) {
        self.mo.screenshot("course-exercise");
        let panel = Finger(&mut self.mo).until_panel_shows("Hand in");
        self.mo.point_at(panel.in_window(panel.find("Hand in").unwrap().middle()));
        self.mo.settle();
        self.mo.run("await page.mouse.down(); await page.mouse.up()");
        self.mo.until("his hand-in", |view| view.handed_in == Some(true));
    }
}

/// Someone who asks for Hana's name, and whose program sends whatever it likes.
fn try_everyones_work(address: &str) {
    let mut eve = Peer::join(address, "Hana");
    let (scene, name) = loop {
        if let Message::ToReplica(ToReplica::Welcome(room, scene)) = eve.receive() {
            break (scene, room.members.iter().find(|it| it.id == room.me).unwrap().name.clone());
        }
    };
    assert_eq!(name, "Hana 2");
    let is_work = |it: &Object| {
        let name = it.name.as_deref().unwrap_or_default();
        (name.starts_with("attempt") || name.starts_with("Match")) && !name.ends_with("(Hana 2)")
    };
    let targets: Vec<Id> = scene.objects().filter(|(_, it)| is_work(it)).map(|it| it.0).collect();
    assert!(targets.len() >= 2 * (BOTS.len() + 3));
    let mut serial = 0;
    for id in targets {
        let moved = Edit::Set { id, param: "position".into(), value: Vec3::X.into() };
        for edit in
            [moved, Edit::Replace { id, object: Object::default().into() }, Edit::Remove { id }]
        {
            serial += 1;
            eve.send(Message::ToAuthority(ToAuthority::Edit {
                serial,
                under: None,
                edit: edit.into(),
            }));
        }
        eve.send(Message::ToAuthority(ToAuthority::Request(Request::Lock(Lock::whole(id)))));
        let mut refusals = 0;
        while refusals < 4 {
            match eve.receive() {
                Message::ToReplica(ToReplica::Notification(
                    Notification::Rejected(..) | Notification::Refused(..),
                )) => refusals += 1,
                Message::ToReplica(ToReplica::Edited { by: Some((_, made)), edit }) => assert!(
                    edit.id() != Some(id) || edit.param().as_str().starts_with("tube"),
                    "edit {made} was made"
                ),
                Message::ToReplica(ToReplica::Notification(Notification::Held(grant))) => {
                    assert_ne!(grant.lock, Lock::whole(id))
                }
                _ => {}
            }
        }
    }
    // This can be only her own.
    eve.send(Message::ToAuthority(ToAuthority::Request(Request::Act(Act::HandIn {
        step: CURVE,
        done: false,
    }))));
    eve.send(Message::ToAuthority(ToAuthority::Request(Request::Goodbye)));
}

#[test]
fn the_course_is_taught_through_a_crash_and_everyones_work_is_collected_under_their_name() {
    rig::inside(|| {
        let (server, address) = serve();
        let teacher = Link::join(&address, &"teacher".parse().unwrap(), "Teacher", |_| {}).unwrap();
        let monado = Monado::start();
        let arguments = ["join", &address, CLASS, "--headset"];
        let mut hana = Client::start("Hana", &arguments, |it| _ = it.env_remove("DISPLAY"));
        hana.until("her hands", |view| view.wrists()[1].is_some());
        let mut mo = browser([800, 450]);
        mo.join(&format!("http://{address}/#{CLASS}"), "Mo");
        let mut bots =
            Program::start("bots", &["bots", &address, CLASS, "--seconds", "3000"], |_| {});
        let mut class = Class { server, address, teacher, monado, hana, mo };
        class.until("everyone", |room| (room.others().count() == 6).then_some(()));

        class.go_to(4);
        class.mos_handle(0);
        class.take_pictures("de-casteljau");
        class.go_to(POLL);
        let three = class
            .mo
            .settle()
            .widgets
            .iter()
            .find(|it| it.answers == Some(2))
            .unwrap()
            .window
            .unwrap();
        class.mo.point_at(three);
        class.mo.run("await page.mouse.down(); await page.mouse.up()");
        let four =
            class.hana.settle().widgets.iter().find(|it| it.answers == Some(3)).unwrap().position;
        for depth in [0.1, -0.02, 0.1] {
            class.reach(four + Vec3::Z * depth);
        }
        class.until("six answers", |room| match &object(room.document(), "guess").shape {
            Shape::Poll(poll) => (poll.votes.iter().sum::<u32>() == 6).then_some(()),
            _ => None,
        });
        class.take_pictures("poll");

        // Hana has finished a drag, and Mo is in the middle of one, when the server is killed.
        class.go_to(CURVE);
        let hanas = class.hana_drags(1, Vec3::new(0.3, 0.1, 0.0));
        let from = class.mos_handle(2);
        class.mo.drag(from, from - Vec2::X * 0.3);
        let origin =
            class.teacher.document().world_from(class.teacher.document().named("attempt").unwrap());
        let is_hers =
            |scene: &Document| near(origin.transform_point3(attempt(scene, "Hana")[1]), hanas);
        wait_for("the save", || {
            is_hers(&lissom::files::open("saved.toml").ok()?.document).then_some(())
        });
        rig::tool("kill", &["-KILL", &class.server.id()]);
        class.mo.until("the loss", |view| view.status == "Reconnecting");
        let resumed = serve();
        assert_eq!(resumed.1, class.address);
        class.server = resumed.0;
        try_everyones_work(&class.address);
        wait_for("everyone again", || {
            class.teacher.pump();
            class.server.stderr().contains("(7 here)").then_some(())
        });
        class.mo.until("the room", |view| view.status.starts_with("Joined"));
        class.mo.release();
        let mos = class.mo.settle().handles[2].position;
        assert!(mos.x < hanas.x, "his drag was kept: {mos}");
        assert_eq!(class.teacher.step(), CURVE);
        class.mo_hands_in();
        class.hana_hands_in();

        class.go_to(VASE);
        class.hana_drags(2, Vec3::new(0.08, 0.0, 0.0625));
        class.hana_hands_in();
        class.take_pictures("vase");
        class.go_to(LAST);
        bots.interrupt();
        let last = class.until("the room", |room| Some(room.confirmed().clone()));
        class.hana.program.interrupt();
        class.server.interrupt();
        assert!(is_hers(&last) && near(origin.transform_point3(attempt(&last, "Mo")[2]), mos));
        check_collection(&last);
    });
}

fn check_collection(last: &Document) {
    assert!(
        Program::start("collect", &["collect", "saved.toml", "-o", "out"], |_| {}).end().success()
    );
    let mut table = csv::Reader::from_path("out/class.csv").unwrap();
    let rows = table.deserialize().map(|row: Result<BTreeMap<String, String>, _>| row.unwrap());
    let rows: BTreeMap<_, _> = rows.map(|row| (row["name"].clone(), row)).collect();
    assert_eq!(Vec::from_iter(rows.keys()), [&BOTS[..], &["Hana", "Hana 2", "Mo"]].concat());
    let (original, mut seen) = (rig::points(object(last, "attempt")), Vec::new());
    for name in [&BOTS[..], &["Hana", "Mo"]].concat() {
        let work = lissom::files::open(format!("out/{name}.toml")).unwrap().document;
        let (points, row) = (rig::points(object(&work, "attempt")), &rows[name]);
        assert!(
            points == attempt(last, name) && points != original && !seen.contains(&points),
            "{name}"
        );
        seen.push(points);
        let vase = object(last, &format!("vase (group {})", row["group"]));
        assert_eq!(object(&work, "vase").shape, vase.shape);
        assert_eq!(row["handed in: Match the curve"] == "yes", !name.starts_with("Bot"));
        assert_eq!(row["handed in: Vase"] == "yes", row["group"] == rows["Hana"]["group"]);
        assert!(row["minutes"].parse::<f32>().unwrap() > 0.0);
        assert_eq!(image::open(format!("out/{name}.png")).unwrap().height(), 2 * 720);
    }
    let answer = |name: &str| &*rows[name]["How far does the middle of the curve rise?"];
    assert_eq!(["Mo", "Hana", "Hana 2"].map(answer), ["3 cm", "4 cm", ""]);
    std::fs::copy("out/Hana.png", rig::screenshots().join("course-collected.png")).unwrap();
}
