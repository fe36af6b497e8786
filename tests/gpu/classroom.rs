//! Thirty students who face the gallery's bench in five rows of six, a metre apart.

use lissom::avatar::{Hand, Pose, Presence, Side};
use lissom::document::{Camera, PersonId};
use lissom::glam::{Quat, UVec2, Vec3};
use lissom::render::Eye;
use lissom::scene::{Guest, color_of_seat};

/// The pixels of one eye.
pub const QUEST: UVec2 = UVec2::new(1680, 1760);

fn head(seat: u32) -> Vec3 {
    let (row, column) = ((seat / 6) as f32, (seat % 6) as f32);
    Vec3::new(column - 2.75 + 0.5 * (row % 2.0), 1.6, row)
}

/// The lecturer's, who looks over the bench at them all, and two students'.
pub fn views() -> [(&'static str, [Eye; 2]); 3] {
    let eyes = |eye, look_at| {
        Eye::of(&Camera::default().eye(eye).look_at(look_at).fov(96.0), QUEST).pair()
    };
    let bench = Vec3::new(0.0, 1.4, -1.6);
    [
        ("behind the bench", eyes(Vec3::new(0.0, 1.6, -2.7), bench)),
        ("the front row", eyes(head(3), bench)),
        ("the back row", eyes(head(27), bench)),
    ]
}

/// All have their hands up. Whoever has these eyes is the viewer.
pub fn students([left, right]: [Eye; 2]) -> impl Iterator<Item = Guest<'static>> {
    (0..30).map(move |seat| {
        let head = Pose::new(head(seat), Quat::IDENTITY);
        let hands = Side::BOTH.map(|side| {
            let wrist = Pose::new(Vec3::new(0.2 * side.sign(), -0.25, -0.35), Quat::IDENTITY);
            Some(Hand::at(head * wrist).curls([seat as f32 / 30.0; 5]))
        });
        let presence = Presence::new(head, hands);
        let mut guest = Guest::new(PersonId(1 + seat), "Student", color_of_seat(seat), presence);
        guest.is_me =
            head.position.distance(left.pose.position.midpoint(right.pose.position)) < 0.1;
        guest
    })
}
