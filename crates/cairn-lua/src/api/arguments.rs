//! Reads a function's arguments. A vector is given as its coordinates, one argument each.

use super::Scripted;
use super::declare::{Call, Outcome, Refusal, decline};
use super::slot::Slot;
use cairn_scene::Entity;
use glam::{DVec3, Vec3};
use mlua::{Function, LuaString, MultiValue, Table, Value};
use std::mem::ManuallyDrop;

/// The first argument is mostly an id, and the next three are mostly numbers.
pub struct Reader<'a> {
    first: &'a Value,
    next: &'a [Slot],
    rest: &'a MultiValue,
    /// How many have been taken.
    pub position: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(first: &'a Value, next: &'a [Slot], rest: &'a MultiValue) -> Self {
        Self { first, next, rest, position: 0 }
    }

    /// Looks at the next argument in place.
    #[inline(always)]
    fn peek<T>(&self, look: impl FnOnce(&Value) -> T) -> T {
        let Some(index) = self.position.checked_sub(1) else { return look(self.first) };
        let plain = ManuallyDrop::new(match self.next.get(index) {
            Some(&Slot::Number(number)) => Value::Number(number),
            Some(&Slot::Boolean(flag)) => Value::Boolean(flag),
            _ => Value::Nil,
        });
        look(match self.next.get(index) {
            Some(Slot::Other(value)) => value,
            Some(_) => &plain,
            None => self.rest.get(index - self.next.len()).unwrap_or(&plain),
        })
    }

    pub fn take(&mut self) -> Value {
        let value = self.peek(Value::clone);
        self.position += 1;
        value
    }

    /// About the argument that was taken last.
    pub fn mistyped(&self, reason: impl Into<String>) -> Refusal {
        Refusal::Mistyped(self.position, reason.into())
    }

    #[cold]
    fn expected(&mut self, kind: &str) -> Refusal {
        let found = self.take();
        self.mistyped(format!(
            "must be {kind}, but is {}",
            if found.is_integer() { "number" } else { found.type_name() }
        ))
    }

    /// Passes the next argument if it is of this kind.
    #[inline(always)]
    fn convert<T>(&mut self, kind: &str, convert: impl FnOnce(&Value) -> Option<T>) -> Outcome<T> {
        let converted = self.peek(convert).ok_or_else(|| self.expected(kind))?;
        self.position += 1;
        Ok(converted)
    }

    #[inline]
    pub fn numbers(&mut self, count: usize) -> Outcome<[f64; 4]> {
        let mut numbers = [0.0; 4];
        for number in &mut numbers[..count] {
            *number = self.convert("a number", as_number)?;
        }
        Ok(numbers)
    }

    #[inline]
    fn coordinates(&mut self, count: usize) -> Outcome<DVec3> {
        self.numbers(count).map(|[x, y, z, _]| DVec3::new(x, y, z))
    }
}

#[inline]
pub fn as_number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(number) => Some(number as f64),
        Value::Number(number) => Some(number),
        _ => None,
    }
}

pub trait Argument: Sized {
    /// Its Luau type, or that of each of its numbers.
    const TYPE: &'static str;

    /// What follows the name of each of its numbers, if it has several.
    fn suffixes() -> &'static [&'static str] {
        &[""]
    }

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self>;
}

macro_rules! plain_arguments {
    ($($type:ty: $name:literal, $kind:literal, $convert:expr;)*) => {$(
        impl Argument for $type {
            const TYPE: &'static str = $name;

            #[inline]
            fn read(_: Call, reader: &mut Reader) -> Outcome<Self> {
                reader.convert($kind, $convert)
            }
        }
    )*};
}

plain_arguments! {
    f64: "number", "a number", as_number;
    f32: "number", "a number", |value| as_number(value).map(|number| number as f32);
    bool: "boolean", "true or false", Value::as_boolean;
    String: "string", "a string", |value| value.as_string().map(LuaString::to_string_lossy);
    Table: "{ [any]: any }", "a table", |value| value.as_table().cloned();
    Function: "(any) -> ()", "a function", |value| value.as_function().cloned();
    Value: "any", "", |value| Some(value.clone());
}

impl Argument for Entity {
    const TYPE: &'static str = "string";

    #[inline]
    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let found = |id: &LuaString| {
            let entity = call.host.ids.borrow_mut().find(&call.host.scene(), id);
            entity.ok_or_else(|| decline(format!("there is no entity {:?}", id.to_string_lossy())))
        };
        reader.convert("an entity's id", |value| match value {
            Value::String(id) => Some(found(id)),
            Value::Nil => Some(Err(decline("the id is nil"))),
            _ => None,
        })?
    }
}

impl Argument for serde_json::Value {
    const TYPE: &'static str = "any";

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let converted = crate::json::from_lua(&reader.take());
        call.host.budget.charge(converted.1);
        converted.0.map_err(decline)
    }
}

/// All the arguments that are left.
impl Argument for MultiValue {
    const TYPE: &'static str = "any";

    fn read(_: Call, reader: &mut Reader) -> Outcome<Self> {
        let mut all: Self =
            (reader.position..1 + reader.next.len() + reader.rest.len()).map(|_| reader.take()).collect();
        while all.back().is_some_and(Value::is_nil) {
            all.pop_back();
        }
        Ok(all)
    }
}

/// In a signature its name ends in `?`.
impl<T: Argument> Argument for Option<T> {
    const TYPE: &'static str = T::TYPE;

    fn suffixes() -> &'static [&'static str] {
        T::suffixes()
    }

    #[inline]
    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        if reader.peek(Value::is_nil) {
            reader.position += T::suffixes().len();
            return Ok(None);
        }
        T::read(call, reader).map(Some)
    }
}

pub struct Vector<D: Scripted>(pub D::Vector);
pub struct Point<D: Scripted>(pub D::Point);
/// One number in 2D, three in 3D.
pub struct Spin<D: Scripted>(pub D::Spin);
/// An angle in 2D, a quaternion in 3D.
pub struct Rotation<D: Scripted>(pub D::Rotation);

const AXES: [&str; 4] = ["x", "y", "z", "w"];

fn axes(count: usize) -> &'static [&'static str] {
    if count == 1 { &[""] } else { &AXES[..count] }
}

macro_rules! spread_arguments {
    ($(impl$(<$dimension:ident>)? for $type:ty: $count:expr, $convert:expr;)*) => {$(
        impl$(<$dimension: Scripted>)? Argument for $type {
            const TYPE: &'static str = "number";

            fn suffixes() -> &'static [&'static str] {
                axes($count)
            }

            #[inline]
            fn read(_: Call, reader: &mut Reader) -> Outcome<Self> {
                let convert: fn(&mut Reader, usize) -> Outcome<Self> = $convert;
                convert(reader, $count)
            }
        }
    )*};
}

spread_arguments! {
    impl for DVec3: 3, |reader, count| reader.coordinates(count);
    impl for Vec3: 3, |reader, count| Ok(reader.coordinates(count)?.as_vec3());
    impl for glam::Quat: 4, |reader, count| Ok(Self::from_array(reader.numbers(count)?.map(|number| number as f32)));
    impl<D> for Vector<D>: D::DIMENSIONS, |reader, count| Ok(Self(D::lower_vector(reader.coordinates(count)?.as_vec3())));
    impl<D> for Point<D>: D::DIMENSIONS, |reader, count| Ok(Self(D::lower_point(reader.coordinates(count)?)));
    impl<D> for Spin<D>: D::SPIN_NUMBERS, |reader, count| Ok(Self(D::spin_from(reader.numbers(count)?)));
    impl<D> for Rotation<D>: D::ROTATION_NUMBERS, |reader, count| Ok(Self(D::rotation_from(reader.numbers(count)?)));
}

pub trait Arguments: Sized {
    /// `names` has a name for each member, with commas between. A vector named `_` is plain `x, y, z`.
    fn describe(names: &'static str) -> Vec<String>;
    fn read(call: Call, reader: &mut Reader) -> Outcome<Self>;
}

fn describe<T: Argument>(name: Option<&str>) -> Vec<String> {
    let name = name.expect("a signature names each argument");
    let (name, optional) = name.strip_suffix('?').map_or((name, ""), |name| (name, "?"));
    let describe = |suffix: &&str| {
        let joined = [name, suffix].join("_");
        format!("{}: {}{}", joined.trim_matches('_'), T::TYPE, if T::TYPE == "any" { "" } else { optional })
    };
    T::suffixes().iter().map(describe).collect()
}

impl<T: Argument> Arguments for T {
    fn describe(names: &'static str) -> Vec<String> {
        describe::<T>(Some(names))
    }

    #[inline]
    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        T::read(call, reader)
    }
}

impl Arguments for () {
    fn describe(_: &'static str) -> Vec<String> {
        Vec::new()
    }

    fn read(_: Call, _: &mut Reader) -> Outcome {
        Ok(())
    }
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($member:ident)+) => {
        impl<$first: Argument, $($member: Argument),+> Arguments for ($first, $($member),+) {
            fn describe(names: &'static str) -> Vec<String> {
                let mut names = names.split(", ");
                [describe::<$first>(names.next()), $(describe::<$member>(names.next())),+].concat()
            }

            #[inline]
            fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
                Ok((<$first as Argument>::read(call, reader)?, $(<$member as Argument>::read(call, reader)?),+))
            }
        }
        tuples!($($member)+);
    };
}
tuples!(A B C D E F G);
