//! A scene on a page of its own, and a page's uploads and downloads.

use crate::rig::{self, Browser, Finger, HOSE, Host, PanelUser, wait_for};
use lissom::files;
use lissom::glam::Vec2;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;

const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenes");

fn export(scene: &Path, page: &Path) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lissom"));
    assert!(command.arg("export").arg(scene).arg("-o").arg(page).status().unwrap().success());
    format!("file://{}", page.display())
}

/// The hose and a model, in a file with a comment and a title that must both do no harm.
fn scene_with_a_model(folder: &Path) -> PathBuf {
    std::fs::create_dir(folder.join("models")).unwrap();
    std::fs::copy(format!("{SCENES}/post.obj"), folder.join("models/post.obj")).unwrap();
    let model = "[[object]]\nname = 'post'\nmodel = 'models/post.obj'\nposition = [1, 0, -3]";
    let text = format!("# The answer is 42.\ntitle = 'A </script>/hose'\n{HOSE}\n{model}");
    std::fs::write(folder.join("scene.toml"), text).unwrap();
    folder.join("scene.toml")
}

/// Does something, and keeps the download that follows.
fn download(browser: &mut Browser, folder: &Path, act: impl FnOnce(&mut Browser)) -> PathBuf {
    browser.run("page.download = page.waitForEvent('download')");
    act(browser);
    browser.get(&format!(
        "const it = await page.download;
         const path = {} + '/' + it.suggestedFilename();
         await it.saveAs(path);
         return path",
        json!(folder)
    ))
}

/// Does something, and answers the browser's dialog that follows.
fn choose(browser: &mut Browser, files: &[PathBuf], act: impl FnOnce(&mut Browser)) {
    // Playwright begins to catch the dialog only a round trip later.
    browser.run("page.chooser = page.waitForEvent('filechooser'); await page.evaluate('0')");
    act(browser);
    browser.run(&format!("await (await page.chooser).setFiles({})", json!(files)));
}

fn upload(browser: &mut Browser, files: &[PathBuf]) {
    choose(browser, files, |it| it.press("Control+o"));
}

fn drop_files(browser: &mut Browser, files: &[PathBuf]) {
    let data = json!({ "items": [], "files": files, "dragOperationsMask": 1 });
    browser.run(&format!(
        "const session = await context.newCDPSession(page);
         for (const type of ['dragEnter', 'dragOver', 'drop'])
             await session.send('Input.dispatchDragEvent', {{ type, x: 300, y: 300, data: {data} }})"
    ));
}

fn until_titled(browser: &mut Browser, title: &str) {
    wait_for(title, || (browser.evaluate::<String>("document.title") == title).then_some(()));
}

#[test]
fn an_exported_page_has_live_handles_and_is_handed_in_with_what_was_dragged() {
    let [home, downloads] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let link = export(&scene_with_a_model(home.path()), &home.path().join("lesson.html"));
    let viewport = json!({ "width": 800, "height": 500 });
    let mut ada = Browser::chromium_with(json!({ "viewport": viewport, "hasTouch": true }));
    ada.run("await context.setOffline(true); page.on('dialog', (it) => it.accept())");
    ada.open(&link);
    let seen = ada.until("the scene", |view| view.status == "Alone");
    assert_eq!(ada.evaluate::<String>("document.title"), "A </script>/hose");
    ada.until_shown("exported", |picture| rig::orange(picture) > 500);
    let from = seen.tip().window.unwrap();
    ada.drag(from, from + 0.3);
    let tip = ada.release().tip().position;
    assert!(tip.distance(rig::TIP) > 0.1);

    ada.press("Control+s");
    let zip = download(&mut ada, downloads.path(), |it| it.press("Enter"));
    assert!(zip.ends_with("A --script--hose.zip"), "{}", zip.display());
    assert_eq!(files::open(&zip).unwrap().models.len(), 1);
    let mut unzip = Command::new("python3");
    assert!(
        unzip
            .args(["-m", "zipfile", "-e"])
            .args([&zip, downloads.path()])
            .status()
            .unwrap()
            .success()
    );
    let copy = zip.with_extension("toml");
    assert!(!std::fs::read_to_string(&copy).unwrap().contains("42."), "a comment was handed on");
    let opened = files::open(&copy).unwrap();
    assert!(rig::tip_of(opened.document.objects().next().unwrap().1).distance(tip) < 1e-4);
    assert_eq!(opened.models.len(), 1);

    ada.press("Control+e");
    Finger(&mut ada).tap("A web page with live handles, to hand in");
    // As when a tablet's keyboard is put away, and the field is then tapped.
    ada.evaluate::<()>("document.activeElement.blur()");
    Finger(&mut ada).tap_beside("Name", 0).write("Adá hosx");
    ada.run("await page.keyboard.press('Backspace'); await page.keyboard.type('e')");
    ada.screenshot("export-dialog");
    let handed_in = download(&mut ada, downloads.path(), |it| it.press("Enter"));
    assert!(handed_in.ends_with("Adá hose.html"), "{}", handed_in.display());

    ada.press("Control+e");
    Finger(&mut ada).tap("GLB, with materials");
    let glb = download(&mut ada, downloads.path(), |it| _ = Finger(it).tap("Download"));
    assert_eq!(files::open(glb).unwrap().models.values().next().unwrap().parts.len(), 2);

    ada.open(&format!("file://{}", handed_in.display()));
    let seen = ada.until("her own page", |view| view.status == "Alone");
    assert!(seen.tip().position.distance(tip) < 1e-4 && seen.objects.len() == 2);
}

#[test]
fn only_a_teacher_switches_the_room_to_an_upload_and_shaders_are_left_out_with_a_notice() {
    let (host, home) = (Host::serve(HOSE), tempfile::tempdir().unwrap());
    let scene = scene_with_a_model(home.path());
    let both = [home.path().join("models/post.obj"), scene];
    let mut ada = Browser::chromium(640, 400);
    ada.join(&host.link(), "Ada");
    upload(&mut ada, &both);
    Finger(&mut ada).until_panel_shows("Only a teacher can change the room's scene");
    assert_eq!(ada.settle().objects.len(), 1);

    ada.open("about:blank");
    ada.join(&host.teachers_link(), "Ada");
    assert_eq!(ada.evaluate::<String>("location.hash"), "", "the teacher's code is in sight");
    upload(&mut ada, &both[1..]);
    ada.until_text("#messages", "is not among the files");
    upload(&mut ada, &both);
    wait_for("the room to have the model", || (host.saved().len() == 2).then_some(()));

    let shaders =
        ["shaders.toml", "cells.glsl", "flutes.glsl"].map(|it| Path::new(SCENES).join(it));
    ada.until("her scene", |view| view.objects.len() == 2);
    upload(&mut ada, &shaders);
    ada.until_text("#messages", "shaders are left out");
    ada.run("await page.reload()");
    ada.until_text("#messages", "shaders are left out, as they do not run in a browser");
}

#[test]
fn a_student_works_alone_by_touch_and_opens_again_what_was_saved_downloaded_or_left_unsaved() {
    let (host, downloads) = (Host::serve(HOSE), tempfile::tempdir().unwrap());
    let picture = downloads.path().join("glaze.png");
    image::RgbImage::from_pixel(4, 4, [0xff, 0x80, 0x00].into()).save(&picture).unwrap();
    // Few pixels, which are quick to draw.
    let viewport = json!({ "width": 390, "height": 640 });
    let mut ada = Browser::chromium_with(json!({ "viewport": viewport, "hasTouch": true }));
    ada.run("page.on('dialog', (it) => it.accept())");
    ada.join(&host.link(), "Ada");
    Finger(&mut ada).tap("Scene").tap("New");
    Finger(&mut ada).tap("Leave and open it").tap("Objects").tap("Add…");
    choose(&mut ada, &[picture], |it| _ = Finger(it).tap("Picture…"));
    ada.until("her own scene", |view| view.status == "Alone" && view.objects.len() == 1);
    until_titled(&mut ada, "*Untitled");

    Finger(&mut ada).tap("Scene").tap("Save").tap_beside("Name", 0).write("tile");
    let zip = download(&mut ada, downloads.path(), |it| _ = Finger(it).tap("Save it"));
    until_titled(&mut ada, "tile.toml");
    Finger(&mut ada).tap("Export…").tap("Ready to print");
    ada.screenshot("phone-export");
    Finger(&mut ada).tap("Cancel");
    drop_files(&mut ada, &[Path::new(SCENES).join("post.obj")]);
    until_titled(&mut ada, "*tile.toml");
    ada.evaluate::<()>("void dispatchEvent(new Event('pagehide'))");
    Finger(&mut ada).until_panel_shows("Unsaved work 1.toml");
    assert_eq!(host.saved().len(), 1);

    // A tab of its own is not taken back into the room.
    ada.evaluate::<()>("sessionStorage.clear()");
    ada.run("await page.reload(); await page.locator('#alone').tap()");
    Finger(&mut ada).tap("Scene").until_panel_shows("tile.toml");
    Finger(&mut ada).tap("Unsaved work 1.toml");
    ada.until("what was unsaved", |view| view.objects.len() == 2);
    Finger(&mut ada).tap("tile.toml");
    ada.until("what was saved", |view| view.objects.len() == 1);
    ada.screenshot("phone-files");
    Finger(&mut ada).tap("See all, or delete…");
    Finger(&mut ada).tap("Delete").tap("Delete it").tap("Close").tap("New");
    ada.until("a new scene", |view| view.objects.is_empty());
    assert!(!Finger(&mut ada).steady().shows("tile.toml"));
    choose(&mut ada, &[zip], |it| _ = Finger(it).tap("Open…"));
    let seen = ada.until("the download", |view| view.objects.len() == 1);
    assert_eq!(seen.objects[0]["name"], "glaze");
    until_titled(&mut ada, "tile.toml");
}

#[test]
fn a_first_visit_is_at_most_four_megabytes() {
    let size =
        |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/web").join(name).metadata();
    let bytes: u64 =
        ["page.html", "lissom.wasm.gz"].map(|name| size(name).unwrap().len()).iter().sum();
    assert!(bytes <= 4_000_000, "it is {bytes} bytes");
}

#[test]
fn firefox_joins_a_room_and_opens_an_exported_page() {
    let (host, home) = (Host::serve(HOSE), tempfile::tempdir().unwrap());
    let mut ada = Browser::firefox(800, 500);
    let from = ada.join(&host.link(), "Ada").tip().window.unwrap();
    let to = from + Vec2::new(0.2, 0.2);
    ada.drag(from, to);
    assert!(ada.release().tip().window.unwrap().distance(to) < 0.01);
    ada.open(&export(&scene_with_a_model(home.path()), &home.path().join("lesson.html")));
    ada.until("the scene", |view| view.status == "Alone");
    ada.until_shown("firefox-exported", |picture| rig::orange(picture) > 500);
}
