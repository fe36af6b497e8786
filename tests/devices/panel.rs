//! The panel, through the compositor's eyes and under a real pointer.

use crate::rig::{self, Client, HOSE, Monado, Mouse, PAPER, PanelUser, Ray, Window, wait_for};
use lissom::glam::{Quat, Vec3};

fn named(client: &mut Client, name: &str) {
    client.until("the new name", |view| view.objects[0]["name"] == name);
}

#[test]
fn a_headset_pins_the_panel_and_names_an_object_on_its_keyboard() {
    rig::inside(|| {
        let mut monado = Monado::start();
        let mut client = Client::run_without_display(HOSE, "--headset");
        client.until("both hands", |view| view.wrists().iter().all(Option::is_some));
        let paper = |monado: &Monado| {
            let is_paper = |pixel: [u8; 3]| (0..3).all(|at| pixel[at].abs_diff(PAPER[at]) <= 1);
            let eyes = monado.eyes();
            eyes.find(is_paper).len() as f32 / (eyes.0.width * eyes.0.height) as f32
        };
        let mut ada = Ray(&mut monado, &mut client);
        ada.look_at_wrist();
        wait_for("the wrist's cards", || (paper(ada.0) > 0.01).then_some(()));
        ada.0.eyes().save("panel-wrist");
        ada.tap("Pin").lower_wrist();
        ada.0.head(Vec3::Y * 1.6, Quat::from_rotation_y(0.3) * Quat::from_rotation_x(-0.25));
        ada.tap("Objects").tap("tube").tap_beside("name", 0).write("A1");
        wait_for("the page", || (paper(ada.0) > 0.04).then_some(()));
        ada.0.eyes().save("panel-pinned");
        ada.tap_key("Done");
        named(ada.1, "A1");
        ada.tap("Unpin");
        wait_for("the panel to go", || (paper(ada.0) < 0.005).then_some(()));
        client.program.interrupt();
    });
}

#[test]
fn a_mouse_finds_the_panels_captions_where_the_report_says() {
    rig::inside(|| {
        let mut client = Client::run(HOSE, "--desktop");
        let window = Window::of(&client.program, 0, [640, 600]);
        client.until("the size", |view| view.panel.as_ref().is_some_and(|it| it.size.x == 640.0));
        Mouse(&mut client, &window).tap("Objects").tap("tube").fill("name", 0, "A1");
        named(&mut client, "A1");
        client.program.interrupt();
    });
}
