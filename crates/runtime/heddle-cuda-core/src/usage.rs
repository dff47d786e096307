//! A count of bytes with its high-water mark.

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub current: u64,
    pub highest: u64,
}

impl Usage {
    pub(crate) fn add(&mut self, bytes: usize) {
        self.current += bytes as u64;
        self.highest = self.highest.max(self.current);
    }

    pub(crate) fn subtract(&mut self, bytes: usize) {
        self.current -= bytes as u64;
    }

    pub fn forget_highest(&mut self) {
        self.highest = self.current;
    }
}
