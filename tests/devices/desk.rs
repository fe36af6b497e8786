//! What someone at a desk can do, with a real pointer and keyboard.

use crate::rig::{self, Client, HOSE, Picture, Program, TIP, View, Window, near};
use lissom::document::Shape;
use lissom::glam::{Vec2, Vec3};

fn seated(mut client: Client) -> (Client, Window) {
    let window = Window::of(&client.program, 0, [480, 300]);
    window.until_shown("the hose", |picture| picture.orange().len() > 100);
    window.hide_panel();
    client.settle();
    (client, window)
}

/// From a place as the pointer takes it to one as a picture has it.
fn fraction(place: Vec2) -> Vec2 {
    (place * Vec2::new(1.0, -1.0) + 1.0) / 2.0
}

fn drag(window: &Window, button: u8, path: &[Vec2], client: &mut Client) {
    window.point_at(path[0]);
    window.input(&format!("mousedown {button}"));
    for &point in &path[1..] {
        window.point_at(point);
        client.settle();
    }
    window.input(&format!("mouseup {button}"));
}

#[test]
fn the_pointer_drags_draws_and_erases_and_the_close_button_saves() {
    rig::inside(|| {
        let (mut client, window) = seated(Client::run(HOSE, "--desktop"));
        let from = client.settle().tip().window.unwrap();
        let to = from + Vec2::new(0.3, 0.4);
        window.point_at(from);
        window.input("mousedown 1");
        window.point_at(to);
        let seen =
            client.until("the drag", |view| view.tip().is_at(to) && view.tip().holder.is_some());
        assert!((seen.tip().position.z - TIP.z).abs() < 1e-3);
        window.until_shown("the hose at the pointer", |picture| {
            picture.orange().iter().any(|pixel| pixel.distance(fraction(to)) < 0.04)
        });
        window.input("click 4");
        client.until("the wheel to push it", |view| view.tip().position.z < TIP.z - 0.05);
        window.input("mouseup 1");
        let moved = client.until("the release", |view| view.tip().holder.is_none()).tip().position;
        window.input("key ctrl+z");
        client.until("the undo", |view| near(view.tip().position, TIP));
        window.input("key ctrl+shift+z");
        client.until("the redo", |view| near(view.tip().position, moved));

        let line = |y| [0.1, 0.3, 0.5].map(|x| Vec2::new(x, y));
        for (key, y, objects) in [("key 2", -0.4, 2), ("key 3", -0.7, 3)] {
            window.input(key);
            drag(&window, 1, &line(y), &mut client);
            client.until("a stroke", |view| view.objects.len() == objects);
            client.settle();
        }
        window.input("key 4");
        drag(&window, 1, &line(-0.4), &mut client);
        client.until("the ribbon to be erased", |view| view.objects.len() == 2);

        window.close();
        assert_eq!(client.program.end().code(), Some(0));
        let saved = rig::saved();
        assert!(near(rig::points(&saved[0])[3], moved));
        assert!(saved.len() == 2 && matches!(saved[1].shape, Shape::Tube(_)));
    });
}

/// A Mac's Command key is Super here.
#[test]
fn command_q_asks_before_unsaved_work_is_closed() {
    rig::inside(|| {
        let arguments = ["run", rig::scene(HOSE), "--desktop"];
        let (mut client, window) = seated(Client::start("Solo", &arguments, |_| {}));
        let from = client.settle().tip().window.unwrap();
        drag(&window, 1, &[from, from + Vec2::splat(0.2)], &mut client);
        client.until("the drag", |view| {
            view.tip().holder.is_none() && !near(view.tip().position, TIP)
        });
        client.settle();
        // A question dims all that is behind it.
        let corner = |picture: &Picture| picture.at(0.98, 0.98);
        let backdrop = corner(&window.picture());
        let ask = || {
            window.input("key super+q");
            window.until_shown("the question", |picture| corner(picture) != backdrop);
        };

        ask();
        window.input("key Escape");
        window.until_shown("the scene again", |picture| corner(picture) == backdrop);
        ask();
        client.program.assert_alive();
        window.input("key super+q");
        assert_eq!(client.program.end().code(), Some(0));
    });
}

#[test]
fn the_view_orbits_slides_zooms_looks_walks_and_hops() {
    rig::inside(|| {
        let (mut client, window) = seated(Client::run(HOSE, "--desktop"));
        let seat = client.settle();
        let rightwards = [Vec2::new(0.0, 0.5), Vec2::new(0.3, 0.5)];
        let back_to_seat = |client: &mut Client| {
            window.input("key r");
            client.until("the seat", |view| {
                near(view.head(), seat.head()) && near(view.forward(), seat.forward())
            });
        };

        for (keys, button) in [(None, 3), (Some("alt"), 1)] {
            keys.inspect(|key| window.input(&format!("keydown {key}")));
            drag(&window, button, &rightwards, &mut client);
            keys.inspect(|key| window.input(&format!("keyup {key}")));
            client.until("an orbit", |view| view.head().x < -0.3 && view.forward().x > 0.3);
            back_to_seat(&mut client);
        }
        drag(&window, 2, &rightwards, &mut client);
        client.until("a slide", |view| view.head().x < -0.1 && near(view.forward(), Vec3::NEG_Z));
        back_to_seat(&mut client);
        window.input("click 4");
        client.until("a zoom", |view| view.head().z < -0.1);
        back_to_seat(&mut client);

        let mut hold = |key: &str, what: &str, moved: &dyn Fn(Vec3, Vec3) -> bool| {
            window.input(&format!("keydown {key}"));
            client.until(what, |view| moved(view.head() - seat.head(), view.forward()));
            window.input(&format!("keyup {key}"));
            assert_eq!(client.settle().head(), client.settle().head(), "{what} goes on");
            back_to_seat(&mut client);
        };
        hold("w", "a walk", &|by, _| by.z < -0.1 && by.x.abs() < 1e-3);
        hold("Right", "a step aside", &|by, _| by.x > 0.1);
        hold("e", "a rise", &|by, _| by.y > 0.1);
        hold("i", "a look up", &|by, forward| forward.y > 0.1 && near(by, Vec3::ZERO));

        window.input("key 5");
        drag(&window, 1, &[Vec2::ZERO, Vec2::ZERO], &mut client);
        client.until("a hop", |view| view.head().z < -3.0);
        client.program.interrupt();
    });
}

#[test]
fn others_see_a_desk_point_and_losing_focus_frees_its_handle() {
    rig::inside(|| {
        let (mut server, door) = Program::serve(rig::scene(HOSE));
        let (mut ana, window) = seated(Client::join("Ana", &door, "--desktop"));
        let mut ben = Client::join("Ben", &door, "--desktop");
        let other = Window::of(&ben.program, 600, [64, 64]);
        window.xdotool("windowfocus", &[]);
        window.point_at(ana.settle().tip().window.unwrap());
        window.input("keydown space");
        ben.until("her pointer", |view| {
            view.people
                .get(1)
                .and_then(|ana| ana.pointing_at[1])
                .is_some_and(|spot| spot.distance(TIP) < 0.05)
        });
        window.input("keyup space mousedown 1");
        ben.until("her grab", |view| view.tip().holder.as_deref() == Some("Ana"));
        other.xdotool("windowfocus", &[]);
        ben.until("the handle to be free", |view| view.tip().holder.is_none());
        for program in [&mut ana.program, &mut ben.program, &mut server] {
            program.interrupt();
        }
    });
}

#[test]
fn the_window_follows_its_size_and_its_keys_show_views_and_take_screenshots() {
    rig::inside(|| {
        let (mut client, mut window) = seated(Client::run(HOSE, "--desktop"));
        for size in [[1, 1], [333, 517], [400, 300]] {
            window.resize(size);
            client.settle();
        }
        let backdrop = [0x20, 0x30, 0x40];
        let plain = window.until_shown("the new size", |picture| {
            picture.0.width == 400
                && picture.at(0.99, 0.99) == backdrop
                && picture.at(0.1, 0.07) == backdrop
        });
        window.input("key h");
        window.until_shown("the panel", |picture| picture.at(0.1, 0.07) != backdrop);

        window.input("key F12");
        rig::wait_for("a screenshot", || std::fs::metadata("lissom-001.png").ok());
        let shot = Picture::of_png("lissom-001.png");
        assert_eq!((shot.0.width, shot.0.height, shot.at(0.1, 0.07)), (400, 300, backdrop));
        assert!(shot.orange().len() > plain.orange().len() / 2);

        window.input("key h key F5");
        window.until_shown("the hose's uv in place of its colour", |picture| {
            picture.orange().len() < plain.orange().len() / 2
        });
        client.program.interrupt();
    });
}

#[test]
fn a_model_file_opens_straight_along_a_curve_whose_handles_bend_it() {
    rig::inside(|| {
        let rod = rig::scene("[[object]]\nbox = { size = [1, 0.1, 0.1] }\ncolor = \"#f80\"");
        assert!(
            Program::start("export", &["export", rod, "-o", "rod.glb"], |_| {}).end().success()
        );
        let (mut client, window) =
            seated(Client::start("Solo", &["run", "rod.glb", "--desktop"], |_| {}));
        let handles = client.settle().handles;
        assert_eq!(handles.len(), 4);
        let [first, last] = [0, 3].map(|index| handles[index].window.unwrap());
        let reaches = |picture: &Picture, place| {
            picture.orange().iter().any(|pixel| pixel.distance(fraction(place)) < 0.04)
        };
        window.until_shown("a line between its ends", |picture| {
            [first, first.midpoint(last), last].into_iter().all(|place| reaches(picture, place))
        });
        let to = last + Vec2::new(0.1, 0.6);
        drag(&window, 1, &[last, to], &mut client);
        window.until_shown("its end at the pointer", |picture| {
            reaches(picture, to) && !reaches(picture, last)
        });
        client.program.interrupt();
    });
}

#[test]
fn an_edit_with_no_save_outlives_ctrl_c_and_the_next_window_offers_it() {
    rig::inside(|| {
        let start = |name| Client::start(name, &["run", rig::scene(HOSE), "--desktop"], |_| {});
        let (mut client, window) = seated(start("First"));
        let from = client.settle().tip().window.unwrap();
        drag(&window, 1, &[from, from + Vec2::new(0.3, 0.4)], &mut client);
        let is_moved = |view: &View| view.tip().holder.is_none() && !near(view.tip().position, TIP);
        let moved = client.until("the drag", is_moved).tip().position;
        client.program.interrupt();
        assert!(client.program.stderr().contains("the unsaved work is kept as `"));

        let mut client = start("Second");
        let window = Window::of(&client.program, 0, [960, 600]);
        let amber = |picture: &Picture| picture.find(|pixel| pixel == [0xff, 0xc8, 0x66]);
        let offer = window.until_shown("the offer", |picture| amber(picture).len() > 50);
        offer.save("recovery");
        assert!(near(client.settle().tip().position, TIP));
        // "Open it" is two lines below the first word.
        let corner = amber(&offer).into_iter().reduce(Vec2::min).unwrap();
        let button = corner + Vec2::new(30.0 / 960.0, 52.0 / 600.0);
        window.point_at((2.0 * button - 1.0) * Vec2::new(1.0, -1.0));
        client.settle();
        window.input("click 1");
        client.until("the recovered work", |view| near(view.tip().position, moved));
        client.program.interrupt();
    });
}
