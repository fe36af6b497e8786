//! The frame loop. A headset paces it if one is worn, and otherwise the window or a timer does.

use super::discovery::Discovery;
use crate::app::{Error, Participant, interrupt};
use crate::avatar::Side;
use crate::desktop::{Desk, EyeImage};
use crate::gpu::present::Capturer;
use crate::interact::{HeadsetInput, Input};
use crate::xr::{self, Headset, Pace};
use std::time::Duration;

/// The longest time between frames, which renew the person's locks, when no device paces them.
const IDLE_PERIOD: Duration = Duration::from_millis(50);

pub(super) struct FrameLoop {
    participant: Participant,
    session: Option<Session>,
    discovery: Discovery,
    desk: Option<Desk>,
    /// Whether there has been a headset, which makes it worth staying with no window.
    had_headset: bool,
    /// Whether a system has asked to stop.
    quit: bool,
    /// Whether a report is kept, which has the words on the window's panel.
    pub reports: bool,
}

struct Session {
    /// Made when the mirror first needs it.
    capturer: Option<Capturer>,
    headset: Headset,
}

impl FrameLoop {
    pub fn new(participant: Participant, discovery: Discovery, desk: Option<Desk>) -> Self {
        Self {
            participant,
            session: None,
            discovery,
            desk,
            had_headset: false,
            quit: false,
            reports: false,
        }
    }

    /// Runs frames until it is time to stop, and then leaves the room.
    pub fn run(mut self) -> Result<(), Error> {
        let mut outcome = Ok(true);
        while matches!(outcome, Ok(true)) && !self.quit && !interrupt::requested() {
            outcome = self.step();
        }
        // The room comes first, in case a device will not let go.
        let left = self.participant.leave();
        if let Some(Session { capturer, headset }) = self.session.take() {
            drop(capturer);
            headset.close();
        }
        left?;
        outcome.map(drop)
    }

    /// Runs one frame, and says whether to go on.
    fn step(&mut self) -> Result<bool, Error> {
        if let Some(headset) = self.discovery.take() {
            (self.session, self.had_headset) = (Some(Session { capturer: None, headset }), true);
        }
        match self.desk.as_ref().and_then(Desk::ended) {
            Some(Err(failure)) if self.had_headset => {
                log::warn!("going on without the window: {failure}");
                self.desk = None;
            }
            Some(ended) => return ended.map(|()| false).map_err(Into::into),
            None => {}
        }
        let pace = self
            .session
            .as_mut()
            .map_or(Ok(Pace::Sleep(IDLE_PERIOD)), |session| session.headset.poll());
        match pace {
            Ok(Pace::Frame) => {
                if let Err(error) = self.headset_frame() {
                    self.lose_headset(&error, Duration::ZERO);
                }
            }
            Ok(Pace::Sleep(most)) => self.paced_desk_frame(most),
            Ok(Pace::Lost(wait)) => self.lose_headset(&xr::Error::Lost, wait),
            Err(error) => self.lose_headset(&error, Duration::ZERO),
            Ok(Pace::Exited) => {
                self.drop_headset("the headset's session was closed from its own menu", None);
                return Ok(self.desk.is_some());
            }
        }
        Ok(true)
    }

    fn headset_frame(&mut self) -> Result<(), xr::Error> {
        let Self { participant, session: Some(Session { capturer, headset }), desk, .. } = self
        else {
            return Ok(());
        };
        if capturer.is_none() && desk.is_some() {
            *capturer = Some(Capturer::new(headset.gpu())?);
        }
        let mut frame = headset.begin_frame()?;
        let Some(sensed) = frame.input()? else {
            frame.end()?;
            self.desk_frame();
            return Ok(());
        };
        let input = gather(participant, desk.as_mut(), Some(sensed));
        let shown = participant.frame(&input);
        self.quit = shown.quit;
        let drawn = frame.draw(&shown.draw_list, shown.world_from_tracking, |drawn| match desk
            .as_mut()
            .zip(capturer.as_mut())
        {
            Some((desk, capturer)) => desk.mirror_eyes(
                capturer,
                drawn.image,
                &EyeImage { size: drawn.size, fov: drawn.eyes[0].fov, mask: drawn.mask },
            ),
            None => Ok(()),
        })?;
        for (side, pulse) in Side::BOTH.into_iter().zip(shown.haptics) {
            pulse.map(|pulse| frame.vibrate(side, pulse.strength, pulse.seconds)).transpose()?;
        }
        frame.end()?;
        if let Some(desk) = desk {
            let head = sensed.head.map(|head| shown.world_from_tracking * head);
            if drawn {
                desk.count(headset.work);
            }
            desk.project(&shown.draw_list, head);
            desk.mirror_scene(shown.draw_list, head, shown.desk_eye, drawn);
            desk.describe(|| participant.overview());
        }
        Ok(())
    }

    fn paced_desk_frame(&mut self, longest_wait: Duration) {
        match &mut self.desk {
            Some(desk) => desk.pace(longest_wait),
            None => std::thread::sleep(longest_wait),
        }
        self.desk_frame();
    }

    fn desk_frame(&mut self) {
        if let Some(desk) = self.desk.as_ref().filter(|_| self.reports) {
            self.participant.client_mut().set_window_captions(desk.captions());
        }
        let input = gather(&mut self.participant, self.desk.as_mut(), None);
        let shown = self.participant.frame(&input);
        self.quit = shown.quit;
        if let Some(desk) = &mut self.desk {
            desk.show(shown.draw_list, shown.desk_eye);
            desk.describe(|| self.participant.overview());
        }
    }

    fn lose_headset(&mut self, reason: &xr::Error, wait: Duration) {
        self.drop_headset(
            &format!("staying in the room without the headset: {reason}"),
            Some(wait),
        );
    }

    fn drop_headset(&mut self, reason: &str, look_again_after: Option<Duration>) {
        log::info!("{reason}");
        if let Some(desk) = &self.desk {
            desk.notify(reason.into());
        }
        if let Some(Session { capturer, headset }) = self.session.take() {
            drop(capturer);
            self.discovery = Discovery::replace(headset, look_again_after);
        }
    }
}

/// This frame's input, once the window's commands have been carried out.
fn gather(
    participant: &mut Participant,
    desk: Option<&mut Desk>,
    headset: Option<HeadsetInput>,
) -> Input {
    let (desk, commands) = desk.map(Desk::input).unzip();
    for command in commands.into_iter().flatten() {
        participant.command(command);
    }
    Input { headset, desk }
}
