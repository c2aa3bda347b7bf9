//! Names for the bits of a filter, and which of them collide.

use crate::Fault;

/// A scene's 64 layers. Layer 0 is named `default`, and each collides with all until it is told otherwise.
///
/// ```
/// use cairn_components::Layers;
///
/// let mut layers = Layers::default();
/// let (ground, debris) = (layers.add("ground")?, layers.add("debris")?);
/// layers.set_collides_with(debris, ground);
/// assert_eq!(layers.collides_with(debris) & debris, 0);
/// # Ok::<(), cairn_components::Fault>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Layers {
    #[serde(deserialize_with = "read_names")]
    names: Vec<String>,
    /// By layer, in two halves, since `serde` stops at arrays of 32.
    masks: [[u64; Self::COUNT / 2]; 2],
}

impl Default for Layers {
    fn default() -> Self {
        Self { names: vec!["default".into()], masks: [[u64::MAX; Self::COUNT / 2]; 2] }
    }
}

impl Layers {
    /// How many there are, named or not.
    pub const COUNT: usize = 64;

    /// Names the next layer, and returns its bit.
    pub fn add(&mut self, name: &str) -> Result<u64, Fault> {
        let reason = match name {
            "" => "must not be empty",
            _ if self.find(name).is_some() => "is a duplicate: an earlier layer has the same name",
            _ if self.names.len() == Self::COUNT => "is one too many: there are 64 layers, the default among them",
            _ => {
                self.names.push(name.into());
                return Ok(1 << (self.names.len() - 1));
            }
        };
        Err(Fault::new("name", reason))
    }

    /// The bit of the layer with this name.
    pub fn find(&self, name: &str) -> Option<u64> {
        self.names.iter().position(|known| known == name).map(|index| 1 << index)
    }

    /// The name of the first of these layers, if it has one.
    pub fn name(&self, layers: u64) -> Option<&str> {
        self.names.get(layers.trailing_zeros() as usize).map(String::as_str)
    }

    /// The names, from layer 0 on.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Lets each of `layers` collide with `others` alone. Two layers collide only if each allows the other.
    pub fn set_collides_with(&mut self, layers: u64, others: u64) {
        indexes(layers).for_each(|index| self.masks.as_flattened_mut()[index] = others);
    }

    /// The bits of all that any of these layers collides with.
    pub fn collides_with(&self, layers: u64) -> u64 {
        indexes(layers).fold(0, |all, index| all | self.masks.as_flattened()[index])
    }
}

fn indexes(bits: u64) -> impl Iterator<Item = usize> {
    (0..(u64::BITS - bits.leading_zeros()) as usize).filter(move |index| bits >> index & 1 == 1)
}

fn read_names<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let names: Vec<String> = serde::Deserialize::deserialize(from)?;
    let is_sound = (1..=Layers::COUNT).contains(&names.len());
    is_sound.then_some(names).ok_or_else(|| serde::de::Error::custom("there must be from 1 to 64 layers"))
}
