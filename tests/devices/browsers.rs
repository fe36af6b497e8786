//! A native headset shares a room with browsers.

#[allow(dead_code, unused_imports)]
#[path = "../browser/rig/mod.rs"]
pub mod rig;
#[allow(dead_code)]
#[path = "../browser/headset/wearer.rs"]
mod wearer;

use crate::rig::{self as native, Client, HOSE, Monado, Program, TIP, near, wait_for};
use lissom::glam::{Vec2, Vec3};
use rig::Browser;
use serde_json::json;
use std::process::Command;

const NAMES: [&str; 3] = ["Hana", "Mo", "Quinn"];
const HANA: usize = 0;
const MO: usize = 1;
const QUINN: usize = 2;

/// Hana has a native headset, Mo a browser and a mouse, and Quinn a browser in WebXR.
struct Class {
    monado: Monado,
    hana: Client,
    mo: Browser,
    quinn: Browser,
}

/// The tip as one person sees it, and their answers from the room so far.
#[derive(Debug)]
struct Seen {
    holder: Option<String>,
    position: Vec3,
    answers: u32,
}

pub fn browser([width, height]: [u32; 2]) -> Browser {
    let mut node = Command::new(std::env::var("WITH_MONADO").unwrap());
    node.args(["--own-usr", "node"]);
    Browser::start(node, "chromium", json!({ "viewport": { "width": width, "height": height } }))
}

impl Class {
    fn seen(&mut self) -> [Seen; 3] {
        let hana = self.hana.until_fresh("a frame", |_| true);
        let (holder, position) = (hana.tip().holder.clone(), hana.tip().position);
        let [mo, quinn] = [&mut self.mo, &mut self.quinn].map(|browser| {
            let view = browser.until("a frame", |_| true);
            let (holder, position) = (view.tip().holder.clone(), view.tip().position);
            Seen { holder, position, answers: view.grants + view.refusals }
        });
        [Seen { holder, position, answers: hana.grants + hana.refusals }, mo, quinn]
    }

    /// Waits for all three to agree on the holder and on the tip, and gives the tip.
    #[track_caller]
    fn until_agreed(&mut self, holder: Option<usize>, place: impl Fn(Vec3) -> bool) -> Vec3 {
        wait_for("everyone to agree", || {
            let seen = self.seen();
            let holders =
                seen.iter().zip(NAMES).filter(|(it, name)| it.holder.as_deref() == Some(name));
            assert!(holders.count() <= 1, "two hold it at once: {seen:?}");
            let agrees = |it: &Seen| {
                it.holder.as_deref() == holder.map(|person| NAMES[person])
                    && seen.iter().all(|other| near(it.position, other.position))
            };
            (seen.iter().all(agrees) && place(seen[0].position)).then_some(seen[0].position)
        })
    }

    /// Puts a hand, or the pointer, at the tip and moved by so much: in metres, or in the window.
    fn reach(&mut self, person: usize, by: Vec2) -> Option<Vec3> {
        let view = self.mo.settle();
        let to = view.tip().position + by.extend(0.0);
        match person {
            HANA => {
                self.monado.hand(native::RIGHT, to);
                self.hana.settle();
            }
            QUINN => _ = self.quinn.hold_at(wearer::RIGHT, to),
            _ => {
                let at = view.tip().window.unwrap() + by;
                self.mo.point_at(at);
                let view = self.mo.settle();
                return view
                    .tip()
                    .window
                    .filter(|it| it.distance(at) < 0.015)
                    .map(|_| view.tip().position);
            }
        }
        Some(to)
    }

    /// It does not wait, so that several presses can race.
    fn press(&mut self, person: usize, down: bool) {
        let value = f32::from(down);
        match person {
            HANA => self.monado.squeeze(native::RIGHT, value),
            QUINN => {
                _ = self.quinn.evaluate::<bool>(&format!(
                    "!{}.updateButtonValue('squeeze', {value})",
                    wearer::RIGHT
                ))
            }
            _ => {
                self.mo.run(if down { "await page.mouse.down()" } else { "await page.mouse.up()" })
            }
        }
    }

    /// These people go for the tip, and each is answered.
    fn grab(&mut self, people: &[usize]) {
        people.iter().for_each(|&person| _ = self.reach(person, Vec2::ZERO));
        let before = self.seen();
        people.iter().for_each(|&person| self.press(person, true));
        wait_for("a grant or a refusal for each", || {
            let seen = self.seen();
            people.iter().all(|&person| seen[person].answers > before[person].answers).then_some(())
        });
    }

    /// Everyone pulls another way, and the tip goes with the holder alone. Then all let go.
    fn pull(&mut self, holder: usize, by: Vec2) -> Vec3 {
        let before = self.until_agreed(Some(holder), |_| true);
        let others = [HANA, MO, QUINN].into_iter().filter(|&person| person != holder);
        others.clone().for_each(|person| _ = self.reach(person, -by));
        self.until_agreed(Some(holder), |tip| near(tip, before));
        let to = self.reach(holder, by).expect("the tip follows the pointer");
        assert!(to.distance(before) > 0.05);
        self.until_agreed(Some(holder), |tip| near(tip, to));
        others.chain([holder]).for_each(|person| self.press(person, false));
        self.until_agreed(None, |tip| near(tip, to))
    }
}

#[test]
fn a_native_headset_a_mouse_and_webxr_contend_for_one_handle() {
    native::inside(|| {
        let monado = Monado::start_unseen();
        let (mut server, [address, code]) = Program::serve(native::scene(HOSE));
        let link = format!("http://{address}/#{code}");
        let join = ["join", &address, &code, "--headset"];
        let mut hana = Client::start("Hana", &join, |command| _ = command.env_remove("DISPLAY"));
        hana.until("her hands", |view| view.wrists()[1].is_some());
        let (mut mo, mut quinn) = (browser([480, 270]), browser([480, 270]));
        mo.join(&link, "Mo");
        mo.press("h");
        quinn.wear(json!({}));
        quinn.join(&link, "Quinn");
        quinn.enter("VR");
        let mut class = Class { monado, hana, mo, quinn };
        let mut tip = class.until_agreed(None, |tip| near(tip, TIP));

        // Each has it first, and the other two are refused.
        for (first, by) in [(HANA, [0.1, -0.15]), (MO, [-0.1, 0.15]), (QUINN, [0.15, 0.1])] {
            class.grab(&[first]);
            class.until_agreed(Some(first), |at| near(at, tip));
            class.grab(&[(first + 1) % 3, (first + 2) % 3]);
            tip = class.pull(first, by.into());
        }
        class.mo.screenshot("three-at-one-handle");

        // All three go for it at once, and one gets it.
        class.grab(&[HANA, MO, QUINN]);
        let winner = wait_for("a holder", || class.mo.settle().tip().holder.clone());
        let winner = NAMES.iter().position(|name| *name == winner).unwrap();
        tip = class.pull(winner, Vec2::new(-0.1, -0.1));

        let views = [class.mo.settle(), class.quinn.settle()];
        let hana = class.hana.settle();
        let grants = hana.grants + views.iter().map(|view| view.grants).sum::<u32>();
        let refusals = hana.refusals + views.iter().map(|view| view.refusals).sum::<u32>();
        assert_eq!((grants, refusals), (4, 8));
        class.hana.program.interrupt();
        server.interrupt();
        let saved = native::points(&native::saved()[0])[3];
        let tips = [tip, hana.tip().position, views[0].tip().position, views[1].tip().position];
        assert!(tips.iter().all(|&tip| near(tip, saved)), "{tips:?}, and {saved} is saved");
    });
}
