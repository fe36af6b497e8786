//! A mouse, a keyboard and fingers.

use crate::rig::{self, Browser, HOSE, Host, TIP, View, wait_for};
use lissom::glam::{Vec2, Vec3};

fn head(view: &View) -> Vec3 {
    view.people[0].head.unwrap()
}

fn assert_saved(host: &Host, tip: Vec3) {
    wait_for("the save to agree", || {
        (rig::tip_of(&host.saved()[0]).distance(tip) < 1e-3).then_some(())
    });
}

#[test]
fn a_mouse_drags_and_orbits_a_wheel_zooms_and_keys_undo_and_walk() {
    let host = Host::serve(HOSE);
    let mut ada = Browser::chromium(800, 500);
    let from = ada.join(&host.link(), "Ada").tip().window.unwrap();
    let to = from + Vec2::new(0.3, 0.25);
    ada.drag(from, to);
    let seen = ada.release();
    assert!(seen.tip().window.unwrap().distance(to) < 0.01);
    assert_eq!((seen.grants, seen.refusals), (1, 0));
    assert_saved(&host, seen.tip().position);
    ada.press("Control+z");
    assert_saved(&host, TIP);

    let start = head(&ada.settle());
    ada.run("await page.mouse.wheel(0, -200)");
    let zoomed = head(&ada.until("a zoom", |view| head(view).z < start.z - 0.1));
    ada.run("await page.keyboard.down('s')");
    ada.until("a step back", |view| head(view).z > zoomed.z + 0.1);
    ada.run("await page.keyboard.up('s'); await page.mouse.down({ button: 'right' })");
    ada.point_at(to - Vec2::X * 0.2);
    ada.until("an orbit", |view| view.people[0].forward.unwrap().x < -0.3);
}

#[test]
fn on_a_phone_one_finger_drags_and_two_orbit_and_zoom() {
    let host = Host::serve(HOSE);
    let mut phone = Browser::phone(360, 640);
    let seen = phone.join(&host.link(), "Ada");
    assert!(seen.handles.iter().all(|it| it.window.unwrap().abs().max_element() < 1.0));

    // A finger lands 12 pixels off the handle, which a mouse would miss.
    let from = seen.tip().window.unwrap() + Vec2::X * 24.0 / 360.0;
    let by = Vec2::new(0.2, 0.3);
    phone.touch("touchStart", &[from]);
    phone.touch("touchMove", &[from + by]);
    phone.until("the tip to be hers", |view| view.tip().holder.as_deref() == Some("Ada"));
    let moved = phone.touch("touchEnd", &[]);
    assert!(moved.tip().window.unwrap().distance(seen.tip().window.unwrap() + by) < 0.08);
    assert_saved(&host, moved.tip().position);
    phone.until_shown("phone", |picture| rig::orange(picture) > 500);

    // One of the two is on the handle, and must not take it.
    let pair = [moved.tip().window.unwrap(), Vec2::new(0.1, 0.0)];
    phone.touch("touchStart", &pair);
    let spread = [pair[0], pair[1] - Vec2::new(0.0, 0.05) + 0.5 * (pair[1] - pair[0])];
    let zoomed = phone.touch("touchMove", &spread);
    let distance = |view: &View| head(view).distance(Vec3::new(0.0, 1.5, -1.0));
    assert!(distance(&zoomed) < 0.85 * distance(&moved), "it zooms in");
    let orbited = phone.touch("touchMove", &spread.map(|at| at - Vec2::X * 0.4));
    let turn = orbited.people[0].forward.unwrap().angle_between(zoomed.people[0].forward.unwrap());
    assert!(turn > 0.25, "it turns by {turn}");
    let after = phone.touch("touchEnd", &[]);
    assert!(after.grants == 1 && after.tip().position.distance(moved.tip().position) < 1e-3);
}
