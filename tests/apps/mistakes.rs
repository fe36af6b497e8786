//! A name means the same everywhere, and a mistake says what and where, once.

use crate::{AHEAD, ball};
use lissom::document::{Document, Edit, Id, Shading};
use lissom::net::{Event, Hold, Link, Lock};
use lissom::parameter::{Data, Value};
use lissom::prelude::*;

#[test]
fn each_mistake_is_refused_and_logged_once_with_its_line() {
    type Wrong = fn(&mut Tick) -> bool;
    let cases: [(Wrong, &str); _] = [
        (|it| it.set("ball", "radius", -it.time as f32), "`sphere.radius` is -0."),
        (|it| it.set("ball", "radius", f32::NAN), "`sphere.radius` is NaN"),
        (|it| it.set("ball", "position", Vec3::INFINITY), "NaN or infinity"),
        (|it| it.set("ball", "radus", 1.0), "did you mean `radius`?"),
        (|it| it.set("bell", "radius", 1.0), "no object is called `bell`; did you mean `ball`?"),
        (|it| it.set("ball", "radius", true), "expected a number"),
        (|it| it.set("ball", "position.x", "left"), "takes a number, not text"),
        (|it| it.set("ball", "opacity", 2), "`opacity` is 2, but must be a number from 0 to 1"),
        (|it| it.set("ball", "shading", "unlitt"), "did you mean `unlit`?"),
        (|it| it.set("ball", "x", 1.0), "could be `position.x` or `rotation.x`"),
        (|it| it.set("ball", "parent", "nobody"), "no object has that name"),
        (|it| it.set("ball", "texture", "missing.png"), "missing.png"),
        (|it| it.set_value("score", "many"), "holds a number, not text"),
        (|it| it.set_value("ball", 1), "`value` names no parameter"),
        (|it| it.value::<String>("score").is_some(), "is of another type"),
        (|it| it.clicked("scores"), "did you mean `score`?"),
        (|it| it.change("ball", |ball| ball.fit = Some(1.0)), "applies only to a `model`"),
        (|it| it.share(ball("ball", AHEAD)).is_some(), "like another object's"),
        (|it| !it.gestures_on("bal", GestureKind::Release).is_empty(), "did you mean `ball`?"),
        (
            |it| it.share(widget::panel("Menu").private(true)).is_some(),
            "applies only to a `button`",
        ),
        (|it| it.remove("bal"), "did you mean `ball`?"),
        (|it| it.send("", 1), "a message's name has"),
        (|it| it.use_tool("Grap"), "did you mean `Grab`?"),
        (|it| it.key('é').held, "no key is called"),
    ];
    for (wrong, cause) in cases {
        let app = App::new().with(ball("ball", AHEAD)).with(Object::value("score", 0));
        let mut room =
            app.system(move |tick| assert!(tick.time == 0.0 || !wrong(tick))).simulate().unwrap();
        room.run(0.1);
        let logged = room.mistakes();
        let [only] = &logged[..] else { panic!("{cause}: {logged:?}") };
        assert!(only.starts_with(concat!(file!(), ":")) && only.contains(cause), "{only}");
        assert_eq!(room.host().tick().object("ball"), Some(&ball("ball", AHEAD)));
    }
}

#[test]
fn a_parameter_of_any_type_can_be_set_and_read_back_on_a_shared_or_a_spawned_object() {
    let pipe = || Object::from(Tube::default()).deformed(Bend::default());
    let mut room = App::new()
        .with(pipe().name("shared"))
        .with(Object::label("").name("sign"))
        .simulate()
        .unwrap();
    room.host().tick().scene.spawn(pipe().name("spawned"));
    let paint = Paint::default().ramp([Color::BLACK, Color::WHITE]);
    for name in ["shared", "spawned"] {
        let settings: [(&str, Data); _] = [
            ("radius", 0.25.into()),
            ("angle", 30.5.into()),
            ("opacity", 0.5.into()),
            ("sides", 7.into()),
            ("caps", false.into()),
            ("unlit", true.into()),
            ("frame", "fixed".into()),
            ("shading", "simple".into()),
            ("color", Color::hex(0x102030).into()),
            ("emission", "#ff8800".into()),
            ("position", [1.5, 2.5, 3.5].into()),
            ("radii", vec![0.1, 0.2].into()),
            ("paint", Data::new(&paint)),
        ];
        for (parameter, value) in settings {
            let mut host = room.host();
            assert!(host.tick().set(name, parameter, value.clone()), "{:?}", room.mistakes());
            assert_eq!(host.tick().get(name, parameter), Some(value), "{parameter}");
        }
    }
    assert!(room.host().tick().set("sign", "text", "Hello"));
    room.run(0.1);
    let mut ben = room.join("Ben");
    let tick = ben.tick();
    assert_eq!(tick.object("shared").unwrap().material.shading, Some(Shading::Simple));
    assert_eq!(tick.get::<String>("sign", "text").unwrap(), "Hello");
    assert_eq!(tick.get::<f32>("sign", "opacity"), None);
    assert_eq!(room.mistakes(), [""; 0]);
}

#[test]
fn a_lock_by_an_ending_guards_its_parameter_and_a_misspelt_one_is_refused() {
    let mut room = App::new().with(ball("ball", AHEAD)).simulate().unwrap();
    let [short, full, wrong] =
        ["radius", "sphere.radius", "sphere.radus"].map(|it| Lock::new(Id::in_scene(0), it));
    let mut ben = room.join("Ben");
    let bens = ben.tick().room.me();
    [&wrong, &short].into_iter().for_each(|lock| ben.tick().room.request(lock));
    assert!(ben.tick().room.drag(&short, &"radius".into(), Value::Number(0.3)));
    room.step();
    let events = room.person("Ben").tick().events().to_vec();
    let [refused @ Event::Refused { lock, .. }, granted] = &events[..] else {
        panic!("{events:?}")
    };
    assert!(*lock == wrong && refused.message().unwrap().contains("did you mean `sphere.radius`?"));
    assert_eq!(*granted, Event::Granted(short.clone()));

    room.host().tick().set("ball", "radius", 0.9);
    room.run(0.5);
    assert_eq!([&short, &full].map(|it| room.host().tick().room.hold(it)), [Hold::Theirs(bens); 2]);
    room.person("Ben").tick().room.release(&full);
    room.run(0.5);
    assert_eq!(room.host().tick().room.hold(&short), Hold::Free);
    assert_eq!(room.host().tick().get("ball", "radius"), Some(0.3));
}

#[test]
fn a_lock_guards_a_named_pattern() {
    let rock = Object::from(Pattern::default().frequency(6.0)).name("rock");
    let boulder = ball("ball", AHEAD).paint(Paint::default().pattern("rock"));
    let mut room = App::new().with(rock).with(boulder).simulate().unwrap();
    let lock = Lock::new(Id::in_scene(0), "frequency");
    room.join("Ben").tick().room.request(&lock);
    room.run(0.1);
    room.host().tick().set("rock", "frequency", 9.0);
    room.run(0.5);
    assert_eq!(room.host().tick().get("rock", "frequency"), Some(6.0));
    room.person("Ben").tick().room.release(&lock);
    room.run(0.5);
    room.host().tick().set("rock", "frequency", 9.0);
    room.run(0.5);
    assert_eq!(room.person("Ben").tick().get("rock", "frequency"), Some(9.0));
}

#[test]
fn a_links_edits_take_the_same_names() {
    let scene = Document::new(Settings::default(), [ball("ball", AHEAD)]).unwrap();
    let (mut link, id) = (Link::alone(scene, Default::default(), "Ada"), Id::in_scene(0));
    for (name, value) in [
        ("radius", 0.5.into()),
        ("opacity", 0.5.into()),
        ("color", Vec3::X.into()),
        ("radus", 1.0.into()),
    ] {
        link.submit(Edit::Set { id, param: name.into(), value });
    }
    link.pump();
    let expected =
        Object::from(Sphere::default().radius(0.5)).opacity(0.5).color(Color::hex(0xff0000));
    assert_eq!(**link.confirmed().get(id).unwrap(), expected.name("ball").position(AHEAD));
    let said: Vec<_> = link.events().iter().map(|event| event.message().unwrap()).collect();
    assert_eq!(said, ["`radus` names no parameter of this object; did you mean `radius`?"]);
}

#[test]
fn set_takes_all_that_it_took_in_the_first_release() {
    struct Metres(f32);
    impl From<Metres> for Value {
        fn from(metres: Metres) -> Self {
            metres.0.into()
        }
    }
    fn pass_on(tick: &mut Tick, name: &str, value: impl Into<Value>) -> bool {
        tick.set("ball", name, value)
    }
    let mut room = App::new()
        .with(ball("ball", AHEAD).color(Color::BLACK).shading(Shading::Physical))
        .simulate()
        .unwrap();
    let mut host = room.host();
    let (tick, inferred) = (&mut host.tick(), 0.25);
    assert!(tick.set("ball", "radius", inferred) && inferred.sqrt() == 0.5);
    assert!(pass_on(tick, "position.x", Metres(2.0)) && pass_on(tick, "color", Vec3::X));
    assert!(pass_on(tick, "shading", Value::Choice(1)) && pass_on(tick, "movable", true));
    let ball = tick.object("ball").unwrap();
    assert_eq!((ball.transform.position.x, ball.material.color), (2.0, Some(Color::hex(0xff0000))));
    assert_eq!((ball.material.shading, ball.movable), (Some(Shading::Simple), true));
}

#[test]
fn a_loop_over_wrong_names_logs_its_first_few() {
    let app = App::new()
        .system(|tick| (0..100).for_each(|it| _ = tick.set(&it.to_string(), "radius", 1.0)));
    assert_eq!(app.simulate().unwrap().mistakes().len(), 5);
}
