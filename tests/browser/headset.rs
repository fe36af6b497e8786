//! WebXR, with Meta's emulator and with stand-ins for what that leaves out.

mod layers;
mod panel;
pub mod wearer;

use crate::rig::{self, Browser, HOSE, Host, PanelUser, TIP, View, wait_for};
use lissom::avatar::{Pose, Side, wrist_from_grip};
use lissom::glam::{Mat4, Quat, Vec3};
use lissom::net::Link;
use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;
use wearer::{LEFT, RIGHT, Ray};

const HEAD: Vec3 = Vec3::new(0.0, 1.6, 0.0);

/// Someone with an emulated headset, who has opened a scene's exported file from disk.
fn opened(scene: &str, options: Value) -> (Browser, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    let mut export = Command::new(env!("CARGO_BIN_EXE_lissom"));
    export.args(["export", "scene.toml", "-o", "scene.html"]).current_dir(&folder);
    assert!(export.status().unwrap().success());
    let mut browser = Browser::chromium(640, 320);
    browser.wear(options);
    browser.open(&format!("file://{}/scene.html", folder.path().display()));
    browser.until("the scene", |view| !view.handles.is_empty());
    (browser, folder)
}

fn near(a: Vec3, b: Vec3) -> bool {
    a.distance(b) < 1e-3
}

fn held(view: &View) -> bool {
    view.tip().holder.is_some()
}

/// Takes the tip with the right controller, and moves it.
#[track_caller]
fn drag(browser: &mut Browser, to: Vec3) {
    let tip = browser.button(RIGHT, "squeeze", 0.0).tip().position;
    browser.hold_at(RIGHT, tip);
    browser.button(RIGHT, "squeeze", 1.0);
    browser.until("the grab", held);
    browser.hold_at(RIGHT, to);
    browser.until("the drag", |view| near(view.tip().position, to));
}

#[track_caller]
fn click(browser: &mut Browser, controller: &str, button: &str) -> View {
    browser.button(controller, button, 1.0);
    browser.button(controller, button, 0.0)
}

#[test]
fn controllers_drag_undo_teleport_and_choose_a_tool_at_the_wrist() {
    let (mut quest, _folder) = opened(HOSE, json!({}));
    quest.enter("VR");
    assert_eq!(quest.evaluate::<f32>("xr.activeSession.frameRate"), 72.0);
    let to = Vec3::new(0.25, 1.7, -0.7);
    drag(&mut quest, to);
    quest.until_shown("headset-controller", |picture| rig::orange(picture) > 400);
    let pulses: Vec<(String, f32, f32)> = quest.evaluate("device.pulses");
    assert_eq!(pulses.last(), Some(&("right".into(), 0.5, 30.0)), "the grab is felt");
    assert!(!held(&quest.button(RIGHT, "squeeze", 0.0)));
    assert!(near(click(&mut quest, LEFT, "x-button").tip().position, TIP));
    assert!(near(click(&mut quest, RIGHT, "b-button").tip().position, to));

    Ray(&mut quest).look_at_wrist().tap("Ribbon").lower_wrist();
    assert_eq!(quest.settle().tool, "Ribbon");

    // A stick's forward is negative.
    quest.place(RIGHT, Vec3::new(0.3, 1.0, -0.3), Quat::IDENTITY);
    quest.act(&format!("{RIGHT}.updateAxes('thumbstick', 0, -1)"));
    let head = quest.act(&format!("{RIGHT}.updateAxes('thumbstick', 0, 0)")).people[0].head;
    let flight = 7.5 * (2.0f32 / 9.81).sqrt();
    assert!(near(head.unwrap(), HEAD + Vec3::new(0.3, 0.0, -0.3 - flight)), "{head:?}");

    // A new session has another origin, and the person is where they were.
    let before = quest.place("xr", Vec3::new(1.0, 1.6, -2.0), Quat::from_rotation_y(2.0));
    quest.leave();
    quest.until_shown("headset-left", |picture| rig::orange(picture) > 100);
    assert_eq!(quest.evaluate::<f32>("document.querySelector('canvas').offsetTop"), 0.0);
    quest.act("xr.position.set(0.3, 1.6, 0.1); xr.quaternion.set(0, 0, 0, 1)");
    let (before, after) = (&before.people[0], &quest.enter("VR").people[0]);
    assert!(near(after.head.unwrap(), before.head.unwrap()), "{after:?}");
    assert!(near(after.forward.unwrap(), before.forward.unwrap()), "{after:?}");
}

/// The poses of spaces of the right input source, in the room of the first seat.
fn locate(browser: &mut Browser, spaces: &str) -> Vec<Pose> {
    let matrices: Vec<Mat4> = browser.evaluate(&format!(
        "xr.activeSession.requestReferenceSpace('local-floor').then((floor) => new Promise((then) =>
           xr.activeSession.requestAnimationFrame((_, frame) => {{
             const source = [...frame.session.inputSources].find((it) => it.handedness === 'right');
             then({spaces}.map((space) => [...frame.getPose(space, floor).transform.matrix]));
           }})))"
    ));
    matrices.iter().map(|it| Pose::new(it.w_axis.truncate(), Quat::from_mat4(it))).collect()
}

#[test]
fn others_see_the_wrists_of_controllers_and_of_hands_and_a_pinch_drags() {
    let host = Host::serve(HOSE);
    let mut quest = Browser::chromium(640, 320);
    quest.wear(json!({}));
    quest.join(&host.link(), "Quinn");
    // A teacher would take Quinn's place at the origin.
    let mut ben = Link::join(&host.address, &host.code.parse().unwrap(), "Ben", |_| {}).unwrap();
    let mut until_wrist = |wrist: Pose| {
        wait_for("the wrist", || {
            ben.pump();
            let quinn = ben.others().next()?;
            let hand = quinn.presence?.hands[Side::Right as usize]?;
            let agrees = near(hand.wrist.position, wrist.position)
                && hand.wrist.orientation.angle_between(wrist.orientation) < 0.01;
            agrees.then_some((quinn.id, hand))
        })
    };
    quest.enter("VR");
    quest.place(RIGHT, Vec3::new(0.2, 1.3, -0.4), Quat::IDENTITY);
    let grip = locate(&mut quest, "[source.gripSpace]")[0];
    let (id, holding) = until_wrist(wrist_from_grip(Side::Right, grip));
    // Whatever our own sums say: a right hand that points ahead has its back to the right.
    assert!((holding.wrist.orientation * Vec3::Y).x > 0.9 && holding.wrist.forward().z < -0.8);

    quest.act("xr.primaryInputMode = 'hand'");
    let hand = "xr.hands.right";
    let joints = "['wrist', 'thumb-tip', 'index-finger-tip', 'middle-finger-phalanx-proximal']
        .map((name) => source.hand.get(name))";
    quest.place(hand, Vec3::new(0.2, 1.3, -0.4), Quat::IDENTITY);
    let [wrist, thumb, index, knuckle] = locate(&mut quest, joints)[..] else { panic!() };
    let (_, open) = until_wrist(wrist);
    assert!(open.wrist.forward().dot((knuckle.position - wrist.position).normalize()) > 0.95);

    // The ray points away from the tip, so only the fingers can take it.
    let from_ray = thumb.position.midpoint(index.position) - Vec3::new(0.2, 1.3, -0.4);
    let down = Quat::from_rotation_x(-1.2);
    quest.place(hand, TIP - down * from_ray, down);
    quest.act(&format!("{hand}.updatePinchValue(1)"));
    quest.until("the pinch", held);
    quest.place(hand, Vec3::new(0.1, 1.55, -0.4), Quat::IDENTITY);
    let [wrist, thumb, index, _] = locate(&mut quest, joints)[..] else { panic!() };
    let between = thumb.position.midpoint(index.position);
    quest.until("the drag", |view| near(view.tip().position, between));
    assert!(until_wrist(wrist).1.curls[1] > open.curls[1] + 0.1, "the index finger bends");
    quest.until_shown("headset-pinch", |picture| rig::orange(picture) > 400);
    let view = quest.act(&format!("{hand}.updatePinchValue(0)"));
    assert!(
        !held(&view) && near(view.tip().position, between),
        "parting the fingers moves nothing"
    );
    wait_for("the save", || near(rig::tip_of(&host.saved()[0]), between).then_some(()));

    quest.leave();
    quest.enter("AR");
    quest.place(hand, Vec3::new(0.3, 1.2, -0.3), Quat::IDENTITY);
    assert_eq!(until_wrist(locate(&mut quest, joints)[0]).0, id, "it is the same person");
}

#[test]
fn a_menu_a_lost_head_or_a_lost_context_lets_go_and_a_recentre_does_not() {
    let options = layers::stand_in("framebuffer", json!({ "losesContext": true }));
    let (mut quest, _folder) = opened(HOSE, options);
    quest.act("device.refusal = 'SecurityError'");
    quest.ask_to_enter("VR");
    quest.until_text("#banner", "allow it in this site's settings");
    quest.act("device.refusal = undefined");
    quest.enter("VR");
    assert_eq!(quest.evaluate::<String>("document.querySelector('#banner').textContent"), "");

    let breaks = [
        ("device.show('visible-blurred')", "device.show('visible')"),
        ("device.show('hidden')", "device.show('visible')"),
        ("device.tracked = false", "device.tracked = true"),
        ("xr.controllers.right.connected = false", "xr.controllers.right.connected = true"),
    ];
    for (index, (lose, regain)) in breaks.into_iter().enumerate() {
        let to = Vec3::new(0.1 * index as f32, 1.4, -0.6);
        drag(&mut quest, to);
        let view = quest.act(lose);
        assert!(!held(&view) && view.headset && near(view.people[0].head.unwrap(), HEAD), "{lose}");
        quest.hold_at(RIGHT, to + Vec3::X * 0.02);
        let view = quest.act(regain);
        assert!(!held(&view) && near(view.tip().position, to), "{regain}");
    }

    quest.act("xr.primaryInputMode = 'hand'");
    let wrists = quest.act("device.handsLost = true").people[0].wrists;
    assert_eq!(wrists, [None; 2], "a hand whose joints are lost is no controller");
    quest.act("xr.primaryInputMode = 'controller'");

    drag(&mut quest, TIP);
    quest.place("xr", HEAD + Vec3::X * 0.4, Quat::IDENTITY);
    let view = quest.act("xr.recenter()");
    assert!(
        held(&view) && near(view.tip().position, TIP) && near(view.people[0].head.unwrap(), HEAD)
    );

    quest.act(
        "globalThis.loser = lissom.view.gl.getExtension('WEBGL_lose_context'); loser.loseContext()",
    );
    quest.until_text("#banner", "press Enter VR again");
    assert!(!held(&quest.until("the window's frames", |view| !view.headset)));
    assert!(quest.evaluate::<bool>("!xr.activeSession"));
    quest.act("loser.restoreContext()");
    quest.enter("VR");
    layers::until_eyes(&mut quest, "headset-restored", |eye| layers::orange(eye).len() > 100);
}

#[test]
fn a_touch_a_gaze_and_a_quests_bare_hand_each_have_one_button() {
    let phone = json!({
        "mono": true,
        "lacks": ["local-floor"],
        "config": { "interactionMode": "screen-space" },
    });
    let (mut phone, _folder) = opened(HOSE, layers::stand_in("framebuffer", phone));
    phone.act("device.sources = []");
    assert!(near(phone.enter("AR").people[0].head.unwrap(), HEAD), "the floor is guessed");
    let eyes = layers::until_eyes(&mut phone, "headset-phone", |it| layers::orange(it).len() > 100);
    assert_eq!(eyes.len(), 1);

    // Each ray is from the eyes, which are the origin of this space.
    let ray = |to: Vec3| {
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, (to - HEAD).normalize());
        json!(Mat4::from_quat(turn))
    };
    let sources = [
        "targetRayMode: 'screen', handedness: 'none', profiles: ['generic-touchscreen']",
        "targetRayMode: 'transient-pointer', handedness: 'none', profiles: []",
        // Its fifth button is the menu gesture, and must not undo.
        "targetRayMode: 'tracked-pointer', handedness: 'left', profiles: ['oculus-hand', 'generic-hand'],
         gamepad: { mapping: 'xr-standard', axes: [], buttons: [1, 0, 0, 0, 1].map((value) => ({ value })) }",
    ];
    let mut tip = TIP;
    for source in sources {
        phone.act(&format!(
            "device.sources = [{{ {source}, targetRaySpace: {{ matrix: new Float32Array({}) }} }}];
             device.select('selectstart', device.sources[0])",
            ray(tip)
        ));
        phone.until(source, held);
        tip = HEAD + Quat::from_rotation_y(0.15) * (tip - HEAD);
        phone.act(&format!("device.sources[0].targetRaySpace.matrix.set({})", ray(tip)));
        let view = phone.act("device.select('selectend', device.sources.pop())");
        assert!(!held(&view) && near(view.tip().position, tip), "{source}: {:?}", view.tip());
    }

    let down = Quat::from_rotation_x(-1.5);
    phone.act(&format!("xr.quaternion.set(...{})", json!(down)));
    let is_clear = |eye: &image::RgbaImage| eye.rows().skip(100).flatten().all(|it| it.0 == [0; 4]);
    layers::until_eyes(&mut phone, "headset-no-body", is_clear);
}

#[test]
fn over_http_a_quest_is_led_to_https_and_a_phone_is_left_alone() {
    let host = Host::serve(HOSE);
    let visit = |agent: &str, width: u32, height: u32| {
        let viewport = json!({ "width": width, "height": height });
        let options =
            json!({ "viewport": viewport, "userAgent": agent, "ignoreHTTPSErrors": true });
        let mut browser = Browser::chromium_with(options);
        // Loopback counts as secure. The test in `lan.rs` has a real address, and the real warning.
        browser.run(
            "await context.addInitScript(() => {
               if (location.protocol !== 'http:') return;
               delete Navigator.prototype.xr;
               Object.defineProperty(window, 'isSecureContext', { value: false });
             })",
        );
        browser.wear(json!({}));
        browser.join(&host.link(), &format!("Seat {width}"));
        browser.settle();
        browser.screenshot(&format!("headset-http-{width}"));
        browser
    };
    let is_explained = "return page.getByText('connection is not private').isVisible()";

    let mut phone = visit("Mozilla/5.0 (Linux; Android 14) Chrome/140 Mobile", 360, 640);
    assert!(!phone.get::<bool>(is_explained));
    phone.ask_to_enter("VR");
    assert!(phone.get::<bool>(is_explained));
    phone.screenshot("headset-http-asked");
    phone.run("await page.getByRole('button', { name: 'Not now' }).click()");
    assert!(!phone.get::<bool>(is_explained));
    drop(phone);

    let mut quest = visit("Mozilla/5.0 (X11; Linux x86_64; Quest 3) OculusBrowser/40 VR", 900, 560);
    assert!(quest.get::<bool>(is_explained));
    quest.run("await page.getByRole('button', { name: 'Continue' }).click()");
    quest.run("await page.waitForURL(/^https:/)");
    assert_eq!(quest.enter("VR").people[0].name, "Seat 900");
    assert_eq!(quest.evaluate::<String>("location.href"), host.link().replace("http:", "https:"));
}
