//! A program that replaces the built-in controls with its own.

use crate::{AHEAD, Log, assert_near, ball};
use lissom::app::{Actor, Participant};
use lissom::avatar::Side;
use lissom::document::Document;
use lissom::interact::command::{RoomCommand, Tool};
use lissom::interact::{Command, Input};
use lissom::net::Link;
use lissom::prelude::*;

fn count(person: &mut Actor) -> usize {
    person.tick().room.document().len()
}

#[test]
fn a_scene_can_take_everyones_tools_and_walking_away() {
    for is_allowed in [true, false] {
        let interface = Interface::default().tools(is_allowed).locomotion(is_allowed);
        let mut room =
            App::new().settings(Settings::default().interface(interface)).simulate().unwrap();
        let mut ben = room.join("Ben");
        ben.command(Command::Tool(Tool::Tube))
            .point_at(AHEAD)
            .press()
            .sweep_to(AHEAD + Vec3::X, 0.1);
        assert_eq!(count(ben.release()), usize::from(is_allowed));
        let before = ben.frame().desk_eye;
        ben.input().desk.as_mut().unwrap().walk = Vec3::X;
        assert_eq!(ben.key('d', true).frame().desk_eye != before, is_allowed);
        let before = ben.wear_headset().point_at(AHEAD).frame().world_from_tracking;
        ben.input().headset.as_mut().unwrap().hands[1].as_mut().unwrap().stick.x = 1.0;
        assert_eq!(ben.key('d', false).frame().world_from_tracking != before, is_allowed);
    }
}

#[test]
fn all_that_a_tool_does_in_one_press_is_one_step_and_other_systems_stay_out_of_undo() {
    let app = App::new()
        .with(ball("ball", AHEAD))
        .with(ball("doomed", Vec3::ZERO))
        .with(Object::value("frames", 0));
    let app =
        app.system(|tick| _ = tick.set_value("frames", tick.value::<u32>("frames").unwrap() + 1));
    let app = app.tool("Spray", |tick| {
        tick.set("frames", "position.x", tick.time as f32);
        for pointer in tick.pointers() {
            if pointer.trigger.held {
                tick.share(Object::from(Sphere::default().radius(0.01)).position(pointer.tip));
                tick.set("ball", "radius", tick.time as f32);
                tick.set("ball", "opacity", 0.5);
            }
            if pointer.trigger.released && tick.set("doomed", "radius", 2.0) {
                tick.remove("doomed");
            }
        }
    });
    let mut room = app.tool("Idle", |_| {}).simulate().unwrap();
    let mut host = room.host();
    let scene = |host: &mut Actor| ["ball", "doomed"].map(|name| host.tick().object(name).cloned());
    let before = scene(&mut host);
    let sprayed = count(host.point_at(AHEAD).press().sweep_to(AHEAD + Vec3::X, 0.1).release());
    let (after, frames) = (scene(&mut host), host.tick().value::<u32>("frames"));
    assert!(sprayed > 8 && after[1].is_none());

    assert_eq!((count(host.command(Command::Undo)), scene(&mut host)), (3, before));
    assert!(host.tick().value("frames") > frames);
    assert_eq!((count(host.command(Command::Redo)), scene(&mut host)), (sprayed, after));
    for tool in ["Idle", "Grab"] {
        assert!(host.tick().use_tool(tool));
        assert_eq!(count(host.click(AHEAD)), sprayed);
    }
    assert_eq!(room.mistakes(), [""; 0]);
}

#[test]
fn a_tool_does_not_hear_a_press_on_a_widget() {
    let (log, note) =
        Log::of(|tick| tick.pointers().iter().find(|it| it.trigger.pressed).map(|_| ()));
    let mut room = App::new()
        .with(widget::button("Go").position(AHEAD))
        .tool("Poke", note)
        .simulate()
        .unwrap();
    room.host().click("Go").click(AHEAD + Vec3::Y);
    assert_eq!(log.take().len(), 1);
}

#[test]
fn a_system_pulses_a_controller_moves_the_player_and_quits() {
    let app = App::new().system(|tick| {
        if tick.key('x').pressed {
            tick.pulse(Side::Left, 0.7, 0.25);
            tick.move_to([3.0, 2.0, 1.0], [9.0, 3.6, 1.0]);
            tick.notify("Goodbye");
            tick.quit();
        }
    });
    let mut room = app.simulate().unwrap();
    assert!(!room.host().wear_headset().frame().quit);
    room.host().input().desk.as_mut().unwrap().keys.set('x', true);
    room.step();
    let frame = room.host().frame().clone();
    let [Some(pulse), None] = frame.haptics else { panic!("{:?}", frame.haptics) };
    assert_eq!((pulse.strength, pulse.seconds, frame.quit), (0.7, 0.25, true));
    assert!(frame.draw_list.texts.iter().any(|it| &*it.text == "Goodbye"));
    for eye in [room.host().tick().me.head, frame.desk_eye] {
        assert_near(eye.position, [3.0, 3.6, 1.0], 1e-4);
        assert_near(eye.forward(), Vec3::X, 1e-4);
    }
}

#[test]
fn a_system_can_ask_for_what_needs_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.toml");
    let scene = Document::new(Settings::default(), [Object::value("score", 5)]).unwrap();
    let mut ada = Participant::new(Link::alone(scene.clone(), Default::default(), "Ada"));
    let mut save = Some(RoomCommand::SaveCopy(path.clone()));
    ada.add_system(move |tick| save.take().into_iter().for_each(|it| tick.command(it)));
    ada.frame(&Input::default());
    ada.leave().unwrap();
    assert_eq!(lissom::files::open(path).unwrap().document, scene);
}

#[test]
fn systems_are_stepped_up_to_the_time_of_a_picture() {
    let height_after = |time| {
        let app = App::new().with(ball("ball", Vec3::ZERO)).host_system(|tick| {
            let height = tick.get::<f32>("ball", "position.y").unwrap();
            tick.set("ball", "position.y", height + 2.0 * tick.elapsed);
        });
        app.scene_after(time).map(|scene| scene.solids()[0].mesh.bounds().center().y)
    };
    for (time, height) in [(0.0, 0.0), (-1.0, 0.0), (0.004, 0.008), (2.51, 5.02)] {
        assert!((height_after(time).unwrap() - height).abs() < 1e-4, "{time}");
    }
    assert!(height_after(f64::NAN).unwrap_err().to_string().contains("not a time"));
}

#[test]
fn the_question_mark_takes_ordinary_errors() {
    fn main(step: u8) -> lissom::Result {
        match step {
            0 => _ = std::fs::read("no such file")?,
            1 => _ = "ten".parse::<u32>()?,
            2 => _ = "".parse::<lissom::net::Code>()?,
            3 => None.ok_or("no data")?,
            4 => Err(anyhow::anyhow!("the cause"))?,
            5 => Err(Box::<dyn std::error::Error>::from("boxed"))?,
            _ => _ = std::ffi::CString::new("\0").map_err(lissom::Error::other)?,
        }
        Ok(())
    }
    let said = ["os error 2", "invalid digit", "code", "no data", "the cause", "boxed", "nul byte"];
    for (step, expected) in (0..).zip(said) {
        let printed = format!("{:?}", main(step).unwrap_err());
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn a_scene_with_no_tools_has_no_undo_but_its_programs() {
    let app = App::new().settings(Settings::default().interface(Interface::default().tools(false)));
    let app = app.with(widget::toggle("Lit", false).position(AHEAD));
    let mut room = app.simulate().unwrap();
    let mut host = room.host();
    assert_eq!(host.click("Lit").command(Command::Undo).tick().value("Lit"), Some(true));
    host.tick().command(Command::Undo);
    assert_eq!(host.point_at(AHEAD).tick().value("Lit"), Some(false));
}
