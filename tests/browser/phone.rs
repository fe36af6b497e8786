//! The panel at a phone's size.

use crate::rig::{Browser, Finger, HOSE, Host, PAPER, PanelUser};

#[test]
fn a_page_leaves_the_middle_of_the_scene_in_sight_either_way_up_and_takes_text() {
    let host = Host::serve(HOSE);
    let mut phone = Browser::phone(390, 844);
    phone.join(&host.link(), "Ada");
    phone.screenshot("phone-closed");
    Finger(&mut phone).tap("Objects").tap("tube");
    for (name, width, height) in [("upright", 390, 844), ("on-its-side", 844, 390)] {
        phone.run(&format!("await page.setViewportSize({{ width: {width}, height: {height} }})"));
        phone.until("the size", |it| it.panel.as_ref().is_some_and(|it| it.size.x == width as f32));
        let panel = Finger(&mut phone).fill("name", 0, name).steady();
        phone.until("the new name", |view| view.objects[0]["name"] == name);
        let picture = phone.screenshot(&format!("phone-{name}"));
        assert_ne!(picture.get_pixel(width, height).0, PAPER, "{name}");
        let covered = picture.pixels().filter(|pixel| pixel.0 == PAPER).count();
        assert!(2 * covered < picture.pixels().len(), "{name}");
        let tools = ["Grab", "Go", "Redo"].map(|it| panel.find(it).expect(it));
        assert!(
            tools
                .iter()
                .all(|it| (it.min.y - tools[0].min.y).abs() < 4.0 && it.max.x < panel.size.x)
        );
    }
}
