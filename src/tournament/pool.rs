use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::schedule::GROUP_SIZE;
use crate::entrant::{Entrant, IdleSession, Session};

/// The workers used most lately, kept between games because starting one can cost more than a game.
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
        let mut idle = self.idle();
        let place = idle.iter().position(|session| Arc::ptr_eq(&session.entrant, entrant));
        place.and_then(|place| idle.remove(place)).map_or_else(|| Session::new(entrant.clone()), Session::from)
    }

    pub(super) fn give_back(&self, session: Session) {
        let Some(session) = session.into_idle() else { return };
        let mut idle = self.idle();
        idle.push_front(session);
        let oldest = if idle.len() > self.capacity { idle.pop_back() } else { None };
        // Ending a worker takes a while, for which nobody else should wait.
        drop(idle);
        drop(oldest);
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<IdleSession>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
