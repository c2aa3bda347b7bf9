//! `math.random`, from a state that a snapshot can hold.

use std::cell::Cell;

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(pub Cell<u64>);

impl Random {
    fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |bits: u64, shift: u32| bits ^ bits >> shift;
        mix(mix(mix(self.0.get(), 30).wrapping_mul(0xbf58_476d_1ce4_e5b9), 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
    }

    /// With no bounds, a number from 0 to below 1. With one, a whole number from 1 to it. With two, one between them.
    pub fn draw(&self, first: Option<f64>, second: Option<f64>) -> mlua::Result<f64> {
        let (low, high) = match (first, second) {
            (None, _) => return Ok((self.bits() >> 11) as f64 / (1u64 << 53) as f64),
            (Some(high), None) => (1.0, high.trunc()),
            (Some(low), Some(high)) => (low.trunc(), high.trunc()),
        };
        if !(0.0..=(1u64 << 53) as f64).contains(&(high - low)) {
            return Err(mlua::Error::runtime(format!(
                "math.random: the interval from {low} to {high} is empty or too wide"
            )));
        }
        let count = (high - low) as u128 + 1;
        Ok(low + ((u128::from(self.bits()) * count) >> 64) as f64)
    }
}
