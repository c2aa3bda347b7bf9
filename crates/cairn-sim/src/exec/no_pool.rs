//! Stands in for the thread pool in a build without the `parallel` feature.

use super::crew::Helper;
use crate::Error;

#[derive(Clone, Debug, Default)]
pub(super) enum Pool {
    #[default]
    None,
}

impl Pool {
    pub fn new(_threads: usize) -> Result<Self, Error> {
        Ok(Self::None)
    }

    pub fn threads(&self) -> usize {
        1
    }

    pub fn spawn(&self, _helper: Helper) {}
}
