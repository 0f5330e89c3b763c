//! The CPU time for checking one function.

pub struct CheckTime {
    granted: u32,
    left: f64,
}

impl CheckTime {
    pub fn new(seconds: u32) -> CheckTime {
        CheckTime { granted: seconds, left: seconds.into() }
    }

    pub fn granted(&self) -> u32 {
        self.granted
    }

    pub fn is_spent(&self) -> bool {
        self.left <= 0.0
    }

    pub fn charge(&mut self, seconds: f64) {
        self.left -= seconds;
    }

    /// Leaves at least a tenth of the time, so that a fault that is found late still gets a short example.
    pub fn top_up(&mut self) {
        self.left = self.left.max(f64::from(self.granted) / 10.0);
    }

    /// Gives back all that was spent, and returns how much that is.
    pub fn refill(&mut self) -> f64 {
        let granted = f64::from(self.granted);
        granted - std::mem::replace(&mut self.left, granted)
    }
}
