//! Counts the pixels of a board, in pictures from the real renderer.

use crate::class::{BOARD, CURVE, Class, MIDDLE, Member, desk, headset};
use lissom::document::Image;
use lissom::files;
use lissom::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use lissom::gpu::{Gpu, Request};
use lissom::interact::{Command, Pointer, desk_eye, desk_projection};
use lissom::render::{Eye, Fov, Options, Renderer};
use lissom::room::Order;
use lissom::scene::{DrawList, KnobState, Scene};

const WINDOW: UVec2 = UVec2::new(1280, 720);
const HEADSET: UVec2 = UVec2::splat(720);

struct Camera {
    renderer: Renderer,
    /// The scene with nobody in it.
    empty: Scene,
}

impl Camera {
    fn new(scene: &str) -> Self {
        let gpu = Gpu::new(&Request::default()).unwrap();
        let empty = Scene::at(&files::parse(scene, "test.toml", ".").unwrap(), 0.0);
        Self { renderer: Renderer::new(&gpu, Options::pictures()).unwrap(), empty }
    }

    fn shoot(&mut self, viewer: &Member, list: &DrawList) -> Image {
        let pose = viewer.eye();
        match viewer.input.as_ref().unwrap().headset {
            Some(_) => {
                let eyes = Eye { pose, fov: Fov::vertical(90.0, HEADSET) }.pair();
                self.renderer.picture(list, &eyes, HEADSET).unwrap()
            }
            None => self.renderer.picture(list, &[desk_eye(pose, WINDOW)], WINDOW).unwrap(),
        }
    }

    /// The share of the board's pixels that are as they would be in an empty room.
    fn share_seen(&mut self, viewer: &Member, list: &DrawList, name: &str) -> f32 {
        let mut alone = DrawList::default();
        self.empty.draw(&[], &mut alone);
        self.empty.draw_grips(viewer.eye().position, |_| KnobState::Free, &mut alone);
        let (alone, seen) = (self.shoot(viewer, &alone), self.shoot(viewer, list));
        keep(&seen, name);
        let is_board = |pixel: &[u8]| pixel[1] > pixel[0].max(pixel[2]).saturating_add(20);
        let pixels = alone.rgba.chunks(4).zip(seen.rgba.chunks(4));
        let board: Vec<_> = pixels.filter(|(alone, _)| is_board(alone)).collect();
        assert!(board.len() > 8000, "{name} has only {} pixels of board", board.len());
        // Dithering moves a channel by one.
        let is_same = |(a, b): &&(&[u8], &[u8])| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 1);
        board.iter().filter(is_same).count() as f32 / board.len() as f32
    }
}

fn keep(image: &Image, name: &str) {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("seeing");
    std::fs::create_dir_all(&folder).unwrap();
    files::write_png(image, folder.join(format!("{name}.png"))).unwrap();
}

/// The teacher and all 29 students point at the board, and four of them hold handles there.
fn busy_class(scene: &str) -> Class {
    let mut class = Class::new(scene, 30);
    for (member, number) in class.members.iter_mut().zip(0..) {
        let offset = Vec3::new((number % 6) as f32 * 0.28 - 0.7, (number / 6) as f32 * 0.2, 0.01);
        member.target = Some(MIDDLE + offset - Vec3::Y * 0.4);
    }
    class.members[0].target = Some(MIDDLE + Vec3::new(-0.1, -0.05, 0.01));
    class.run(2);
    for (seat, point) in [(3, 0), (11, 1), (22, 2), (27, 3)] {
        class.members[seat].hold(point);
    }
    class.run(10);
    class
}

#[test]
fn each_of_thirty_seats_sees_nine_tenths_of_the_board() {
    // Lit, it would count the curve's shadow, which is softer when the map must hold a whole class.
    let scene = format!("{BOARD}unlit = true{CURVE}");
    let (mut class, mut camera) = (busy_class(&scene), Camera::new(&scene));
    let mut least = 1.0_f32;
    for seat in 0..30 {
        // Every other headset is worn sitting down.
        for (input, device) in [(desk(), "desk"), (headset([1.65, 1.2][seat % 2]), "headset")] {
            class.members[seat].input = input;
            class.run(6);
            let (viewer, name) = (&class.members[seat], format!("seat-{}-{device}", seat + 1));
            let share = camera.share_seen(viewer, viewer.list(), &name);
            println!("{name}: {:.1}%", 100.0 * share);
            least = least.min(share);
        }
        class.members[seat].input = None;
    }
    assert!(least >= 0.9, "one seat sees only {least}");
}

#[test]
fn the_count_notices_people_who_have_only_begun_to_fade() {
    let scene = format!("{BOARD}{CURVE}");
    let (mut class, mut camera) = (busy_class(&scene), Camera::new(&scene));
    class.members[16].input = desk();
    class.run(1);
    let (viewer, mut list) = (&class.members[16], DrawList::default());
    let mut scene = Scene::at(&files::parse(&scene, "test.toml", ".").unwrap(), 0.0);
    let guests = viewer.client.link().others().map(|it| {
        let color = lissom::scene::color_of_seat(it.seat as u32);
        lissom::scene::Guest::new(it.id, it.name, color, it.presence.unwrap())
    });
    scene.seat(guests, 0.0);
    scene.draw(&[], &mut list);
    list.items[2..].iter_mut().for_each(|item| item.tint.w = 0.1);
    assert!(camera.share_seen(viewer, &list, "ghosts") < 0.7);
}

#[test]
fn after_a_gathering_everyone_sees_the_board_and_a_large_pointer_on_it() {
    let (mut class, mut camera) = (Class::new(BOARD, 30), Camera::new(BOARD));
    let spot = MIDDLE + Vec3::new(0.3, 0.2, 0.01);
    for (seat, input) in [(0, desk()), (5, desk()), (8, desk()), (29, headset(1.6))] {
        class.members[seat].input = input;
    }
    class.run(6);
    let teacher = &mut class.members[0];
    let at = desk_projection(teacher.head(), 16.0 / 9.0, spot);
    let input = teacher.input.as_mut().unwrap().desk.as_mut().unwrap();
    (input.pointer, input.pointing) = (vec![Pointer::new(at, false)], true);
    teacher.client.command(Command::Gather);
    class.members[8].client.command(Command::TogglePeople);
    class.run(12);

    // In shares of the picture's height.
    for (seat, least_width) in [(0, 0.055), (5, 0.055), (8, 0.055), (29, 0.02)] {
        let (viewer, name) = (&class.members[seat], format!("gathered-{}", seat + 1));
        assert!(camera.share_seen(viewer, viewer.list(), &name) > 0.9, "{name}");
        let Image { width, rgba, .. } = camera.shoot(viewer, viewer.list());
        let (fov, size) = match seat {
            29 => (Fov::vertical(90.0, HEADSET), HEADSET),
            _ => (desk_eye(viewer.head(), WINDOW).fov, WINDOW),
        };
        let eye = Eye { pose: viewer.head(), fov };
        let eye = if seat == 29 { eye.pair()[0] } else { eye };
        let middle = eye.clip_from_world(0.05).project_point3(spot).truncate();
        let is_yellow = |at: Vec2| {
            let pixel = &rgba[4 * (at.y as usize * width as usize + at.x as usize)..];
            pixel[0] > 200 && pixel[1] > 180 && pixel[2] < 80
        };
        for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let reach = (least_width * 360.0) as u32..40;
            let mut line =
                reach.map(|far| (middle + 1.0) / 2.0 * size.as_vec2() + way * far as f32);
            assert!(line.any(is_yellow), "{name} has no ring towards {way}");
        }
    }
}

#[test]
fn a_follower_sees_only_the_teachers_pointer_while_everyone_drags_their_own_copy() {
    let scene = format!("{BOARD}unlit = true{CURVE}");
    let mut class = Class::new(&format!("{scene}each = 'person'"), 30);
    class.members[0].target = Some(MIDDLE + Vec3::new(0.4, -0.3, 0.01));
    class.members[0].client.link_mut().teach(Order::Lead(true));
    class.run(10);
    (1..29).for_each(|seat| _ = class.members[seat].hold(seat % 4));
    class.members[29].input = desk();
    class.run(30);
    let viewer = &class.members[29];
    assert_eq!(viewer.client.link().holders().count(), 28);
    assert!(viewer.eye().position.xz().length() < 0.02 && viewer.head().position.z > 1.0);
    assert!(Camera::new(&scene).share_seen(viewer, viewer.list(), "following") > 0.97);
    let rays = viewer.list().lines.iter().filter(|line| !line.revealed);
    let ends: Vec<_> = rays.map(|ray| ray.ends[1]).collect();
    assert!(ends.len() == 1 && ends[0].distance(class.members[0].target.unwrap()) < 0.02);
}
