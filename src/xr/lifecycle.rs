//! The life cycle of a session, as a state machine that calls nothing.

use openxr::SessionState;
use std::time::Duration;

/// What the frame loop does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Run a frame. The runtime does the waiting.
    Frame,
    /// Nothing paces the loop, so sleep for about this long, and then poll again.
    Sleep(Duration),
    /// The person or the program asked to quit. Destroy the session, and start no other.
    Exited,
    /// Destroy everything, wait for this long, and then look for a headset again.
    Lost(Duration),
}

/// An OpenXR call that a change of state requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Call {
    Begin,
    End,
    RequestExit,
}

#[derive(Debug, Default)]
pub(super) struct Lifecycle {
    running: bool,
    visible: bool,
    focused: bool,
    leaving: bool,
    over: Option<Pace>,
}

impl Lifecycle {
    const IDLE_POLL: Duration = Duration::from_millis(50);

    /// The session has entered a state.
    pub fn enter(&mut self, state: SessionState) -> Option<Call> {
        self.focused = state == SessionState::FOCUSED;
        self.visible = self.focused || state == SessionState::VISIBLE;
        if self.over.is_some() {
            return None;
        }
        match state {
            SessionState::READY if !self.running => {
                self.running = true;
                return Some(Call::Begin);
            }
            SessionState::STOPPING if self.running => {
                self.running = false;
                return Some(Call::End);
            }
            // A headset that was taken off just as we asked to leave may never say EXITING.
            SessionState::IDLE if self.leaving => self.over = Some(Pace::Exited),
            SessionState::EXITING => self.over = Some(Pace::Exited),
            SessionState::LOSS_PENDING => self.over = Some(Pace::Lost(Duration::ZERO)),
            _ => {}
        }
        None
    }

    /// The runtime will go away after this long, and cannot be back any sooner.
    pub fn lose_instance(&mut self, after: Duration) {
        if self.over != Some(Pace::Exited) {
            self.over = Some(Pace::Lost(after));
        }
    }

    /// The program wants to quit. Only a running session can be asked to.
    pub fn leave(&mut self) -> Option<Call> {
        if std::mem::replace(&mut self.leaving, true) || self.over.is_some() {
            return None;
        }
        if !self.running {
            self.over = Some(Pace::Exited);
        }
        self.running.then_some(Call::RequestExit)
    }

    /// Frames run from begin to end, seen or not: running them is what makes a session visible.
    pub fn pace(&self) -> Pace {
        self.over.unwrap_or(if self.running { Pace::Frame } else { Pace::Sleep(Self::IDLE_POLL) })
    }

    /// Whether the person sees our frames.
    pub fn visible(&self) -> bool {
        self.visible
    }

    /// Whether the hands are ours, and not a system menu's.
    pub fn focused(&self) -> bool {
        self.focused
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use SessionState as State;

    const PUT_ON: [State; 4] = [State::READY, State::SYNCHRONIZED, State::VISIBLE, State::FOCUSED];
    const TAKE_OFF: [State; 4] =
        [State::VISIBLE, State::SYNCHRONIZED, State::STOPPING, State::IDLE];

    fn calls(life: &mut Lifecycle, states: &[State]) -> Vec<Call> {
        states.iter().filter_map(|&state| life.enter(state)).collect()
    }

    fn worn() -> Lifecycle {
        let mut life = Lifecycle::default();
        calls(&mut life, &PUT_ON);
        life
    }

    #[test]
    fn frames_start_at_ready_without_waiting_to_be_seen() {
        let mut life = Lifecycle::default();
        assert_eq!(calls(&mut life, &[State::IDLE, State::READY]), [Call::Begin]);
        assert_eq!(life.pace(), Pace::Frame);
        assert!(!life.visible());
    }

    #[test]
    fn rendering_resumes_each_of_twenty_times_that_the_headset_is_put_back_on() {
        let mut life = worn();
        for _ in 0..20 {
            assert_eq!(calls(&mut life, &TAKE_OFF), [Call::End]);
            assert!(matches!(life.pace(), Pace::Sleep(_)) && !life.focused());
            assert_eq!(calls(&mut life, &PUT_ON), [Call::Begin]);
            assert!(life.pace() == Pace::Frame && life.focused());
        }
    }

    #[test]
    fn an_idle_session_sleeps() {
        let mut life = Lifecycle::default();
        assert_eq!(life.enter(State::IDLE), None);
        assert!(matches!(life.pace(), Pace::Sleep(time) if time >= Duration::from_millis(10)));
    }

    #[test]
    fn a_system_menu_takes_the_hands_but_not_the_frames() {
        let mut life = worn();
        assert_eq!(life.enter(State::VISIBLE), None);
        assert!(life.pace() == Pace::Frame && life.visible() && !life.focused());
    }

    #[test]
    fn a_running_session_is_asked_once_to_exit_and_runs_until_it_stops() {
        let mut life = worn();
        assert_eq!([life.leave(), life.leave()], [Some(Call::RequestExit), None]);
        assert_eq!(life.pace(), Pace::Frame);
        assert_eq!(calls(&mut life, &TAKE_OFF), [Call::End]);
        life.enter(State::EXITING);
        assert_eq!(life.pace(), Pace::Exited);
    }

    #[test]
    fn a_session_that_is_not_running_is_destroyed_without_asking() {
        let mut life = Lifecycle::default();
        assert_eq!(life.leave(), None);
        assert_eq!(life.enter(State::READY), None);
        assert_eq!(life.pace(), Pace::Exited);
    }

    #[test]
    fn quitting_from_the_runtime_is_final_even_if_the_runtime_then_goes() {
        let mut life = worn();
        calls(&mut life, &TAKE_OFF);
        life.enter(State::EXITING);
        life.lose_instance(Duration::ZERO);
        assert_eq!(life.pace(), Pace::Exited);
    }

    #[test]
    fn a_loss_is_not_a_quit_and_says_how_long_to_wait() {
        let mut life = worn();
        life.enter(State::LOSS_PENDING);
        assert_eq!(life.pace(), Pace::Lost(Duration::ZERO));
        life.lose_instance(Duration::from_secs(3));
        assert_eq!(life.pace(), Pace::Lost(Duration::from_secs(3)));
        assert_eq!(life.leave(), None);
    }
}
