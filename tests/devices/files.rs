//! A scene's file, from one run of the program to the next.

use crate::rig::{self, Client, HOSE, Mouse, PanelUser, Window};

#[test]
fn a_scene_that_is_saved_with_the_keys_names_the_window_and_is_recent_in_the_next_run() {
    rig::inside(|| {
        std::fs::write("lesson.toml", HOSE).unwrap();
        let start = |name, scene| {
            let mut client = Client::start(name, &["run", scene, "--desktop"], |_| {});
            let window = Window::of(&client.program, 0, [560, 420]);
            client.until("the size", |it| it.panel.as_ref().is_some_and(|it| it.size.x == 560.0));
            (client, window)
        };
        let (mut client, window) = start("Ada", "lesson.toml");
        window.input("key ctrl+shift+s");
        let mut ada = Mouse(&mut client, &window);
        ada.until_panel_shows("Save here");
        ada.write("mine");
        ada.tap("Save here").until_panel_shows("saved");
        Window::titled(&client.program, "^mine.toml", 0, [560, 420]);
        client.program.interrupt();

        std::fs::remove_file("lesson.toml").unwrap();
        std::fs::write("empty.toml", "").unwrap();
        let (mut client, window) = start("Ben", "empty.toml");
        let panel = Mouse(&mut client, &window).tap("Scene").until_panel_shows("mine.toml");
        assert!(!panel.shows("lesson.toml"));
        Mouse(&mut client, &window).tap("mine.toml");
        client.until("the saved scene", |view| !view.objects.is_empty());
        client.program.interrupt();
    });
}
