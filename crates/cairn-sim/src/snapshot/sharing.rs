//! How a hull or mesh is serialised: in full, or within a [`scope`] only the first time and only if it is not known.
//!
//! `serde` passes no context down, so the scope is the thread's.

use super::geometry::{AnyShared, Fingerprint, KnownGeometry, SharedGeometry};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
enum Mention<'a> {
    /// The one that had the first mention with this number.
    Again(usize),
    Known(Fingerprint),
    Given(#[serde(borrow)] Cow<'a, [u8]>),
}

#[derive(Default)]
struct Scope {
    known: KnownGeometry,
    /// Holding the geometry keeps its address from being reused.
    by_address: FxHashMap<usize, (usize, AnyShared)>,
    by_fingerprint: FxHashMap<Fingerprint, usize>,
    read: Vec<AnyShared>,
    /// Why the bytes were refused, since `postcard` drops the text of an error.
    refusal: Option<String>,
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

/// Also gives what was passed to [`refuse`].
pub(super) fn scope<T>(known: &KnownGeometry, work: impl FnOnce() -> T) -> (T, Option<String>) {
    struct Outer(Option<Scope>);
    impl Drop for Outer {
        fn drop(&mut self) {
            SCOPE.set(self.0.take());
        }
    }
    let _outer = Outer(SCOPE.replace(Some(Scope { known: known.clone(), ..Scope::default() })));
    (work(), SCOPE.take().and_then(|scope| scope.refusal))
}

/// `reason` is the rest of a sentence about the bytes. The innermost is kept.
pub(super) fn refuse<E: de::Error>(reason: String) -> E {
    let error = E::custom(format_args!("the bytes {reason}"));
    SCOPE.with_borrow_mut(|scope| scope.as_mut().map(|scope| _ = scope.refusal.get_or_insert(reason)));
    error
}

pub(crate) fn serialize<T: SharedGeometry, S: Serializer>(shared: &Arc<T>, to: S) -> Result<S::Ok, S::Error> {
    match SCOPE.with_borrow_mut(|scope| scope.as_mut().map(|scope| scope.mention(shared))) {
        Some(mention) => mention.serialize(to),
        None => T::serialize(shared, to),
    }
}

pub(crate) fn deserialize<'de, T: SharedGeometry, D: Deserializer<'de>>(from: D) -> Result<Arc<T>, D::Error> {
    if SCOPE.with_borrow(Option::is_none) {
        return T::deserialize(from).map(Arc::new);
    }
    let mention = Mention::deserialize(from)?;
    let found = SCOPE.with_borrow_mut(|scope| scope.as_mut().expect("it was just seen").find(mention));
    found.map_err(|reason| refuse(reason.into()))
}

impl Scope {
    /// Equal geometry is mentioned in full once, whether or not it shares memory.
    fn mention<T: SharedGeometry>(&mut self, shared: &Arc<T>) -> Mention<'static> {
        let address = Arc::as_ptr(shared).addr();
        if let Some(&(number, _)) = self.by_address.get(&address) {
            return Mention::Again(number);
        }
        let named = self.known.by_address.get(&address).map(|known| (known.0, Vec::new()));
        let ((fingerprint, bytes), next) = (named.unwrap_or_else(|| shared.encode()), self.by_fingerprint.len());
        let number = *self.by_fingerprint.entry(fingerprint).or_insert(next);
        self.by_address.insert(address, (number, shared.clone()));
        match self.known.by_fingerprint.contains_key(&fingerprint) {
            _ if number != next => Mention::Again(number),
            true => Mention::Known(fingerprint),
            false => Mention::Given(bytes.into()),
        }
    }

    fn find<T: SharedGeometry>(&mut self, mention: Mention) -> Result<Arc<T>, &'static str> {
        const UNSOUND: &str = "hold a hull or mesh that cannot be built";
        let found: AnyShared = match mention {
            Mention::Again(number) => return self.read.get(number).ok_or(UNSOUND)?.clone().downcast().or(Err(UNSOUND)),
            Mention::Known(fingerprint) => {
                let known = self.known.by_fingerprint.get(&fingerprint);
                known.ok_or("leave out a hull or mesh that is not in the known geometry")?.clone()
            }
            Mention::Given(bytes) => Arc::new(postcard::from_bytes::<T>(&bytes).or(Err(UNSOUND))?),
        };
        self.read.push(found.clone());
        found.downcast().or(Err(UNSOUND))
    }
}
