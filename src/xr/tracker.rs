//! A hand tracker that also says where its joints come from, which the openxr crate's does not.

use super::{Error, space::located};
use crate::interact::joints::{JOINT_COUNT, Joints};
use openxr::sys::{self, HandTrackingDataSourceEXT as DataSource, Handle};
use openxr::{
    HAND_JOINT_COUNT, Hand, HandJointLocation, HandTracker, Session, Space, Time, Vulkan,
};
use std::ptr::{null, null_mut};

/// Where a hand's joints come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JointSource {
    /// The runtime says that it sees the fingers.
    Seen,
    /// It may infer them from a controller.
    Unknown,
}

pub(super) struct Tracker {
    raw: HandTracker,
    locate: sys::pfn::LocateHandJointsEXT,
    /// Whether the runtime has `XR_EXT_hand_tracking_data_source`.
    tells_source: bool,
}

impl Tracker {
    /// None if the runtime refuses: the person may have withheld permission.
    pub fn new(session: &Session<Vulkan>, hand: Hand) -> Option<Self> {
        let extensions = session.instance().exts();
        let functions = extensions.ext_hand_tracking.as_ref()?;
        let tells_source = extensions.ext_hand_tracking_data_source.is_some();
        let mut sources = [DataSource::UNOBSTRUCTED, DataSource::CONTROLLER];
        let accepted = sys::HandTrackingDataSourceInfoEXT {
            ty: sys::HandTrackingDataSourceInfoEXT::TYPE,
            next: null(),
            requested_data_source_count: sources.len() as u32,
            requested_data_sources: sources.as_mut_ptr(),
        };
        let info = sys::HandTrackerCreateInfoEXT {
            ty: sys::HandTrackerCreateInfoEXT::TYPE,
            next: if tells_source { (&raw const accepted).cast() } else { null() },
            hand,
            hand_joint_set: sys::HandJointSetEXT::DEFAULT,
        };
        let mut handle = sys::HandTrackerEXT::NULL;
        // SAFETY: all that `info` points to is in scope, and a handle that is made is this session's.
        let raw = unsafe {
            let code = (functions.create_hand_tracker)(session.as_raw(), &info, &mut handle);
            (code.into_raw() >= 0).then(|| HandTracker::from_raw(session, handle))?
        };
        Some(Self { raw, locate: functions.locate_hand_joints, tells_source })
    }

    /// None while the hand is not tracked. `space` must be of the same session.
    pub fn locate(
        &self,
        space: &Space,
        time: Time,
    ) -> Result<Option<(Joints, JointSource)>, Error> {
        let info = sys::HandJointsLocateInfoEXT {
            ty: sys::HandJointsLocateInfoEXT::TYPE,
            next: null(),
            base_space: space.as_raw(),
            time,
        };
        let mut source = sys::HandTrackingDataSourceStateEXT {
            ty: sys::HandTrackingDataSourceStateEXT::TYPE,
            next: null_mut(),
            is_active: false.into(),
            data_source: DataSource::CONTROLLER,
        };
        let mut joints = [HandJointLocation::default(); HAND_JOINT_COUNT];
        let mut found = sys::HandJointLocationsEXT {
            ty: sys::HandJointLocationsEXT::TYPE,
            next: if self.tells_source { (&raw mut source).cast() } else { null_mut() },
            is_active: false.into(),
            joint_count: joints.len() as u32,
            joint_locations: joints.as_mut_ptr(),
        };
        // SAFETY: the handles are alive, and all that `found` points to is in scope and of its size.
        let code = unsafe { (self.locate)(self.raw.as_raw(), &info, &mut found) };
        if code.into_raw() < 0 {
            return Err(code.into());
        }
        let unobstructed =
            source.is_active.into() && source.data_source == DataSource::UNOBSTRUCTED;
        let source = if unobstructed { JointSource::Seen } else { JointSource::Unknown };
        let [_palm, joints @ ..] = joints;
        let joints: [_; JOINT_COUNT] =
            joints.map(|joint| Some((located(joint.location_flags, joint.pose)?, joint.radius)));
        Ok(Joints::new(|joint| joints[joint]).zip(bool::from(found.is_active).then_some(source)))
    }
}
