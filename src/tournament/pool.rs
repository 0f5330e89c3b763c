use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::entrant::{Entrant, Session};

/// The workers used most lately, kept between games because starting one can cost more than a game.
pub struct Pool {
    idle: Mutex<VecDeque<Session>>,
    capacity: usize,
}

impl Pool {
    pub fn new(capacity: usize) -> Pool {
        Pool { idle: Mutex::default(), capacity }
    }

    pub fn take(&self, entrant: &Arc<Entrant>) -> Session {
        let mut idle = self.idle();
        let place = idle.iter().position(|session| Arc::ptr_eq(session.entrant(), entrant));
        place.and_then(|place| idle.remove(place)).unwrap_or_else(|| Session::new(entrant.clone()))
    }

    pub fn give_back(&self, session: Session) {
        let mut idle = self.idle();
        idle.push_front(session);
        let oldest = if idle.len() > self.capacity { idle.pop_back() } else { None };
        // Ending a worker takes a while, for which nobody else should wait.
        drop(idle);
        drop(oldest);
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
