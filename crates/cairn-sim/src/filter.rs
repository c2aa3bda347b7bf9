//! Who collides with whom.

/// A shape's layers. Two shapes interact only if each is a member of a layer in the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Filter {
    /// One bit for each of 64 layers that the shape is in. Default: layer 0.
    pub membership: u64,
    /// One bit for each layer that it interacts with. Default: all.
    pub mask: u64,
    /// Shapes that share a group other than 0 never interact. Default: 0.
    pub group: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { membership: 1, mask: u64::MAX, group: 0 }
    }
}

impl Filter {
    /// A member of the layers with these bits, which interacts with those in `mask`.
    pub const fn new(membership: u64, mask: u64) -> Self {
        Self { membership, mask, group: 0 }
    }

    /// Sets the group.
    pub const fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Whether shapes with these two filters interact.
    #[inline]
    pub fn allows(&self, other: &Self) -> bool {
        self.membership & other.mask != 0
            && other.membership & self.mask != 0
            && (self.group == 0 || self.group != other.group)
    }
}
