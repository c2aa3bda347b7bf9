//! What functions return. A lone vector comes as its coordinates, and one in a table as an array.

use super::arguments::{Point, Rotation, Spin, Vector};
use super::declare::Call;
use super::slot::Slot;
use super::{Scripted, with_id};
use cairn_scene::Entity;
use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A function's results. The first of them, up to three and up to the declared count, are in `head`.
pub struct Values {
    pub head: [Slot; 3],
    pub rest: MultiValue,
    in_head: usize,
    written: usize,
}

impl Values {
    #[inline]
    pub fn new(count: usize) -> Self {
        Self { head: Default::default(), rest: MultiValue::new(), in_head: count.min(3), written: 0 }
    }

    #[inline]
    pub fn push(&mut self, value: impl Into<Slot>) {
        if self.written < self.in_head {
            self.head[self.written] = value.into()
        } else {
            self.rest.push_back(value.into().into())
        }
        self.written += 1;
    }
}

/// The Luau type of each kind of table that the functions described so far return, by name.
pub type Records = BTreeMap<&'static str, String>;

pub trait Reply {
    const COUNT: usize;

    fn describe(records: &mut Records) -> Vec<String>;
    fn write(self, call: Call, values: &mut Values) -> mlua::Result<()>;

    /// Writes what stands for it when the call is declined.
    fn refuse(_: &Lua, values: &mut Values) -> mlua::Result<()> {
        (0..Self::COUNT).for_each(|_| values.push(Value::Nil));
        Ok(())
    }
}

/// What is one Lua value.
pub trait Field {
    /// Whether [`Field::refusal`] is nil.
    const REFUSES_WITH_NIL: bool = true;

    fn describe(records: &mut Records) -> String;
    fn into_value(self, call: Call) -> mlua::Result<Value>;

    fn refusal(_: &Lua) -> mlua::Result<Value> {
        Ok(Value::Nil)
    }
}

impl<T: Field> Reply for T {
    const COUNT: usize = 1;

    fn describe(records: &mut Records) -> Vec<String> {
        let name = T::describe(records);
        vec![if T::REFUSES_WITH_NIL && !name.ends_with('?') && name != "any" { name + "?" } else { name }]
    }

    #[inline]
    fn write(self, call: Call, values: &mut Values) -> mlua::Result<()> {
        self.into_value(call).map(|value| values.push(value))
    }

    fn refuse(lua: &Lua, values: &mut Values) -> mlua::Result<()> {
        T::refusal(lua).map(|value| values.push(value))
    }
}

macro_rules! flags {
    ($($type:ty: $convert:expr;)*) => {$(
        impl Field for $type {
            const REFUSES_WITH_NIL: bool = false;

            fn describe(_: &mut Records) -> String {
                "boolean".into()
            }

            #[inline]
            fn into_value(self, _: Call) -> mlua::Result<Value> {
                let convert: fn(Self) -> bool = $convert;
                Ok(Value::Boolean(convert(self)))
            }

            fn refusal(_: &Lua) -> mlua::Result<Value> {
                Ok(Value::Boolean(false))
            }
        }
    )*};
}

flags! {
    bool: |flag| flag;
    (): |()| true;
}

macro_rules! plain_fields {
    ($($type:ty: $name:literal, $convert:expr;)*) => {$(
        impl Field for $type {
            fn describe(_: &mut Records) -> String {
                $name.into()
            }

            #[inline]
            fn into_value(self, call: Call) -> mlua::Result<Value> {
                let convert: fn(Self, Call) -> mlua::Result<Value> = $convert;
                convert(self, call)
            }
        }
    )*};
}

plain_fields! {
    f64: "number", |number, _| Ok(Value::Number(number));
    f32: "number", |number, _| Ok(Value::Number(number.into()));
    u32: "number", |number, _| Ok(Value::Number(number.into()));
    u64: "number", |number, _| Ok(Value::Number(number as f64));
    &'static str: "string", |text, call| call.lua.pack(text);
    String: "string", |text, call| call.lua.pack(text);
    Value: "any", |value, _| Ok(value);
    serde_json::Value: "any", |json, call| crate::json::to_lua(call.lua, &json);
    Entity: "string", |entity, call| with_id(&call.host.scene(), entity, |id| call.lua.pack(id));
    Array: "{ number }", |array, call| call.lua.create_sequence_from(array.numbers().iter().copied()).map(Value::Table);
}

/// The result of a function that never declines.
pub struct Sure<T>(pub T);

impl<T: Field> Field for Sure<T> {
    const REFUSES_WITH_NIL: bool = false;

    fn describe(records: &mut Records) -> String {
        T::describe(records)
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        self.0.into_value(call)
    }
}

impl<T: Field> Field for Option<T> {
    fn describe(records: &mut Records) -> String {
        T::describe(records) + "?"
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        self.map_or(Ok(Value::Nil), |value| value.into_value(call))
    }
}

impl<T: Field> Field for Vec<T> {
    const REFUSES_WITH_NIL: bool = false;

    fn describe(records: &mut Records) -> String {
        format!("{{ {} }}", T::describe(records))
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        call.host.budget.charge(10 * self.len() as u64);
        let table = call.lua.create_table_with_capacity(self.len(), 0)?;
        (1..).zip(self).try_for_each(|(index, item)| table.raw_seti(index, item.into_value(call)?))?;
        Ok(Value::Table(table))
    }

    fn refusal(lua: &Lua) -> mlua::Result<Value> {
        lua.create_table().map(Value::Table)
    }
}

/// Up to four numbers.
#[derive(Clone, Copy)]
pub struct Array([f64; 4], usize);

impl Array {
    #[inline]
    pub fn new<T: Copy + Into<f64>>(numbers: &[T]) -> Self {
        Self(std::array::from_fn(|index| numbers.get(index).map_or(0.0, |&number| number.into())), numbers.len())
    }

    #[inline]
    pub fn vector<D: Scripted>(vector: D::Vector) -> Self {
        Self::new(&D::lift_vector(vector).to_array()[..D::DIMENSIONS])
    }

    #[inline]
    pub fn point<D: Scripted>(point: D::Point) -> Self {
        Self::new(&D::lift_point(point).to_array()[..D::DIMENSIONS])
    }

    #[inline]
    pub fn numbers(&self) -> &[f64] {
        &self.0[..self.1]
    }
}

/// A spin or rotation in a table: a number in 2D, an array in 3D.
pub struct Turn(pub Array);

impl Field for Turn {
    fn describe(_: &mut Records) -> String {
        "any".into()
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        if let &[number] = self.0.numbers() { Ok(Value::Number(number)) } else { self.0.into_value(call) }
    }
}

macro_rules! spread_replies {
    ($(impl$(<$dimension:ident>)? for $type:ty: $count:expr, $convert:expr;)*) => {$(
        impl$(<$dimension: Scripted>)? Reply for $type {
            const COUNT: usize = $count;

            fn describe(_: &mut Records) -> Vec<String> {
                vec!["number?".into(); Self::COUNT]
            }

            #[inline]
            fn write(self, _: Call, values: &mut Values) -> mlua::Result<()> {
                let convert: fn(Self) -> Array = $convert;
                convert(self).numbers().iter().for_each(|&number| values.push(Slot::Number(number)));
                Ok(())
            }
        }
    )*};
}

spread_replies! {
    impl for glam::DVec3: 3, |vector| Array::new(&vector.to_array());
    impl for glam::DQuat: 4, |rotation| Array::new(&rotation.to_array());
    impl<D> for Vector<D>: D::DIMENSIONS, |vector| Array::vector::<D>(vector.0);
    impl<D> for Point<D>: D::DIMENSIONS, |point| Array::point::<D>(point.0);
    impl<D> for Spin<D>: D::SPIN_NUMBERS, |spin| D::spin_numbers(spin.0);
    impl<D> for Rotation<D>: D::ROTATION_NUMBERS, |rotation| D::rotation_numbers(rotation.0);
}

impl<A: Reply, B: Reply> Reply for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn describe(records: &mut Records) -> Vec<String> {
        [A::describe(records), B::describe(records)].concat()
    }

    fn write(self, call: Call, values: &mut Values) -> mlua::Result<()> {
        self.0.write(call, values).and_then(|()| self.1.write(call, values))
    }

    fn refuse(lua: &Lua, values: &mut Values) -> mlua::Result<()> {
        A::refuse(lua, values).and_then(|()| B::refuse(lua, values))
    }
}

/// Whatever another script returned.
impl Reply for MultiValue {
    const COUNT: usize = 1;

    fn describe(_: &mut Records) -> Vec<String> {
        vec!["...any".into()]
    }

    fn write(self, _: Call, values: &mut Values) -> mlua::Result<()> {
        self.into_iter().for_each(|value| values.push(value));
        Ok(())
    }
}

/// For each kind of table, a Lua function that builds one. One call of that costs less than setting the fields from
/// Rust, where each is a protected call.
#[derive(Default)]
pub struct Constructors(RefCell<FxHashMap<&'static str, Function>>);

impl Constructors {
    /// `fields` has their names, each followed by a comma.
    pub fn build(&self, lua: &Lua, fields: &'static str, values: impl IntoLuaMulti) -> mlua::Result<Value> {
        let known = self.0.borrow().get(fields).cloned();
        if let Some(constructor) = known {
            return constructor.call(values);
        }
        let entries: String = fields.split_terminator(',').map(|name| format!("{name} = {name},")).collect();
        let source = format!("local {} = ... return {{ {entries} }}", fields.trim_end_matches(','));
        let constructor = lua.load(source).set_name("=cairn").into_function()?;
        self.0.borrow_mut().insert(fields, constructor.clone());
        constructor.call(values)
    }
}

/// A struct that scripts get as a table.
macro_rules! record {
    ($(#[$meta:meta])* $name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        pub struct $name { $(pub $field: $type,)+ }

        impl $crate::api::replies::Field for $name {
            fn describe(records: &mut $crate::api::replies::Records) -> String {
                let fields = [$((stringify!($field), <$type as $crate::api::replies::Field>::describe(records))),+];
                let fields: String = fields.iter().map(|(name, kind)| format!("\t{name}: {kind},\n")).collect();
                records.insert(stringify!($name), format!("{{\n{fields}}}"));
                stringify!($name).into()
            }

            fn into_value(self, call: $crate::api::declare::Call) -> mlua::Result<mlua::Value> {
                let values = ($($crate::api::replies::Field::into_value(self.$field, call)?,)+);
                call.host.constructors.build(call.lua, concat!($(stringify!($field), ",",)+), values)
            }
        }
    };
}
pub(crate) use record;
