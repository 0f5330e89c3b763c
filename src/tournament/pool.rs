use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::schedule::GROUP_SIZE;
use crate::entrant::{Entrant, IdleSession, Session};

/// The workers used most recently, kept between games because starting one can cost more than a game.
pub struct Pool {
    idle: Mutex<VecDeque<IdleSession>>,
    capacity: usize,
}

impl Pool {
    /// For playing this many games at once.
    pub fn new(jobs: usize) -> Pool {
        Pool { idle: Mutex::default(), capacity: GROUP_SIZE.saturating_add(jobs) }
    }

    pub(super) fn take(&self, entrant: &Arc<Entrant>) -> Session {
        let mut idle = self.idle.lock().expect("nothing panics while it is held");
        let place = idle.iter().position(|session| Arc::ptr_eq(&session.entrant, entrant));
        match place.and_then(|place| idle.remove(place)) {
            Some(session) => session.into(),
            None => Session::new(entrant.clone()),
        }
    }

    pub(super) fn give_back(&self, session: &mut Session) {
        let Some(session) = session.take_idle() else { return };
        let mut idle = self.idle.lock().expect("nothing panics while it is held");
        idle.push_front(session);
        let oldest = if idle.len() > self.capacity { idle.pop_back() } else { None };
        // Ending a worker takes a while, for which nobody else should wait.
        drop(idle);
        drop(oldest);
    }
}
