//! Whack a mole, for a whole class. Run it with `--host`, and others play from a browser.

use lissom::prelude::*;
use std::collections::BTreeMap;

/// By each player's name.
type Scores = BTreeMap<String, u32>;

const ROUND_SECONDS: f64 = 20.0;
const HIDDEN: Vec3 = vec3(0.0, 0.0, -0.12);

fn main() -> lissom::Result {
    app().run()
}

/// The game, for `main` to run and for a test to play.
pub fn app() -> App {
    let hint = "*Click* Start, and then the mole.";
    let interface = Interface::default().tools(false).panel(false).hint(hint);
    let board = Object::from(Cuboid::default().size([0.9, 0.9, 0.04])).color(Color::hex(0x4f8a3d));
    let mole = Object::from(Sphere::default().radius(0.09)).color(Color::hex(0xd9822b));
    let hole =
        Object::from(Torus::default().radius(0.1).tube_radius(0.014)).rotation([90.0, 0.0, 0.0]);
    // Anyone can click these, but only the host can change or delete them.
    let fixed = |object: Object| object.edit(Editors::Teacher);

    let holes = (0..9).map(|place| fixed(hole.clone().parent("board").position(spot(place))));
    holes
        .fold(App::new(), App::with)
        .settings(Settings::default().title("Moles").interface(interface))
        .with(fixed(board.name("board").position([0.3, 1.45, -1.3])))
        .with(fixed(mole.name("mole").parent("board").position(HIDDEN)))
        .with(widget::panel("Moles").position([-0.6, 1.45, -1.3]).scale(1.5))
        .with(widget::button("Start").parent("Moles"))
        .with(widget::choice("Pace", ["Slow", "Fast"]).parent("Moles"))
        .with(fixed(Object::value("Seconds", 0).parent("Moles")))
        .with(fixed(Object::value("Scores", Scores::new()).parent("Moles")))
        .host_system(referee())
        .system(buzz)
}

/// The middle of one of the nine holes.
fn spot(place: usize) -> Vec3 {
    vec3((place % 3) as f32 * 0.28 - 0.28, (place / 3) as f32 * 0.28 - 0.28, 0.02)
}

/// It runs only for the host, and hears everyone's clicks.
fn referee() -> impl FnMut(&mut Tick) + Send {
    let (mut ends, mut hops_at, mut hops) = (0.0, 0.0, 0);
    move |tick| {
        if tick.clicked("Start") {
            (ends, hops_at) = (tick.time + ROUND_SECONDS, tick.time);
            tick.set_value("Scores", Scores::new());
        }
        tick.set_value("Seconds", (ends - tick.time).ceil().max(0.0) as u32);
        if tick.time >= ends {
            tick.set("mole", "position", HIDDEN);
            return;
        }
        // Of several in one frame, the first wins.
        let hit = tick.gestures_on("mole", GestureKind::Click).first().copied();
        if let Some(name) = hit.and_then(|hit| tick.name_of(hit.who)) {
            let mut scores: Scores = tick.value("Scores").unwrap_or_default();
            *scores.entry(name).or_default() += 1;
            tick.set_value("Scores", scores);
        }
        if hit.is_some() || tick.time >= hops_at {
            let is_fast = tick.value::<String>("Pace").is_some_and(|pace| pace == "Fast");
            (hops, hops_at) = (hops + 1, tick.time + if is_fast { 1.0 } else { 4.0 });
            tick.set("mole", "position", spot((hops * 4 + hops / 5) % 9));
        }
    }
}

/// It runs for everyone who has this program.
fn buzz(tick: &mut Tick) {
    for click in tick.gestures_on("mole", GestureKind::Click) {
        if click.who == tick.room.me() {
            tick.pulse(click.side, 0.8, 0.1);
        }
    }
}
