//! Tracking space, and poses as they cross from the runtime.

use super::Error;
use crate::avatar::{Pose, Proportions};
use glam::{Quat, Vec3};
use openxr::{Posef, ReferenceSpaceType, Session, Space, SpaceLocationFlags, Time, Vulkan};

/// The space that all poses are given in. Its floor is at y = 0.
pub(super) struct Tracking {
    pub space: Space,
    kind: ReferenceSpaceType,
    head: Space,
    recentres: Recentres,
}

impl Tracking {
    pub fn new(session: &Session<Vulkan>) -> Result<Self, Error> {
        let (kind, floor) = choose(&session.enumerate_reference_spaces()?);
        let origin = to_xr(Pose::new(Vec3::Y * floor, Quat::IDENTITY));
        Ok(Self {
            space: session.create_reference_space(kind, origin)?,
            kind,
            head: session.create_reference_space(ReferenceSpaceType::VIEW, Posef::IDENTITY)?,
            recentres: Recentres::default(),
        })
    }

    pub fn locate(&self, space: &Space, time: Time) -> Result<Option<Pose>, Error> {
        let location = space.locate(&self.space, time)?;
        Ok(located(location.location_flags, location.pose))
    }

    pub fn head(&self, time: Time) -> Result<Option<Pose>, Error> {
        self.locate(&self.head, time)
    }

    /// The runtime says that a space will move at a time.
    pub fn expect_change(&mut self, kind: ReferenceSpaceType, at: Time) {
        if kind == self.kind {
            self.recentres.expect(at);
        }
    }

    /// Whether this space moved between the last time asked about and this one.
    pub fn recentred_by(&mut self, time: Time) -> bool {
        self.recentres.take(time)
    }

    /// What [`recentred_by`](Self::recentred_by) would say, without using it up.
    pub fn recentre_is_due(&self, time: Time) -> bool {
        self.recentres.0.iter().any(|&at| at <= time.as_nanos())
    }
}

/// The best of the offered spaces, and the height of the floor in it.
fn choose(offered: &[ReferenceSpaceType]) -> (ReferenceSpaceType, f32) {
    let floored = [ReferenceSpaceType::LOCAL_FLOOR, ReferenceSpaceType::STAGE];
    match floored.into_iter().find(|kind| offered.contains(kind)) {
        Some(kind) => (kind, 0.0),
        None => (ReferenceSpaceType::LOCAL, -Proportions::USUAL_EYE_HEIGHT),
    }
}

/// The times of announced recentres, which apply from then and not from their arrival.
#[derive(Default)]
struct Recentres(Vec<i64>);

impl Recentres {
    fn expect(&mut self, at: Time) {
        self.0.push(at.as_nanos());
    }

    fn take(&mut self, now: Time) -> bool {
        let announced = self.0.len();
        self.0.retain(|&at| at > now.as_nanos());
        self.0.len() < announced
    }
}

/// A pose whose position and orientation are both valid. An estimate counts.
pub(super) fn located(flags: SpaceLocationFlags, pose: Posef) -> Option<Pose> {
    let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
    from_xr(pose).filter(|_| flags.contains(valid))
}

/// None if the numbers are not a pose, whatever the runtime's flags say.
pub(super) fn from_xr(Posef { position: p, orientation: q }: Posef) -> Option<Pose> {
    Pose::checked(Vec3::new(p.x, p.y, p.z), Quat::from_xyzw(q.x, q.y, q.z, q.w))
}

pub(super) fn to_xr(Pose { position: p, orientation: q }: Pose) -> Posef {
    Posef {
        position: openxr::Vector3f { x: p.x, y: p.y, z: p.z },
        orientation: openxr::Quaternionf { x: q.x, y: q.y, z: q.z, w: q.w },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ReferenceSpaceType as Kind;
    use SpaceLocationFlags as Flags;

    #[test]
    fn a_pose_needs_both_valid_bits_and_usable_numbers() {
        let valid = Flags::POSITION_VALID | Flags::ORIENTATION_VALID;
        let good = Pose::new(Vec3::new(1.0, 2.0, 3.0), Quat::IDENTITY);
        assert_eq!(located(valid, to_xr(good)), Some(good));
        assert_eq!(located(Flags::POSITION_VALID, to_xr(good)), None);
        assert_eq!(located(Flags::ORIENTATION_VALID, to_xr(good)), None);
        for bad in [
            Pose::new(Vec3::ONE, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
            Pose::new(Vec3::ONE, Quat::NAN),
            Pose::new(Vec3::INFINITY, Quat::IDENTITY),
        ] {
            assert_eq!(located(valid, to_xr(bad)), None, "{bad:?}");
        }
    }

    #[test]
    fn three_announcements_of_one_time_give_one_recentre_at_that_time() {
        let mut recentres = Recentres::default();
        for _ in 0..3 {
            recentres.expect(Time::from_nanos(500));
        }
        let frames = [300, 400, 499, 500, 600].map(|now| recentres.take(Time::from_nanos(now)));
        assert_eq!(frames, [false, false, false, true, false]);
    }

    #[test]
    fn the_floor_comes_from_local_floor_then_stage_then_a_guess() {
        let all = [Kind::VIEW, Kind::LOCAL, Kind::STAGE, Kind::LOCAL_FLOOR];
        assert_eq!(choose(&all), (Kind::LOCAL_FLOOR, 0.0));
        assert_eq!(choose(&all[..3]), (Kind::STAGE, 0.0));
        assert_eq!(choose(&all[..2]), (Kind::LOCAL, -1.6));
    }
}
