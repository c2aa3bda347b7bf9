//! A Lua value in 16 bytes. Moving and dropping mlua's own, which is much larger, would double the cost of a call.

use mlua::{FromLua, IntoLua, Lua, Value};

#[derive(Default)]
pub enum Slot {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    Other(Box<Value>),
}

impl From<Value> for Slot {
    #[inline(always)]
    fn from(value: Value) -> Self {
        let slot = match value {
            Value::Nil => Self::Nil,
            Value::Boolean(flag) => Self::Boolean(flag),
            Value::Integer(number) => Self::Number(number as f64),
            Value::Number(number) => Self::Number(number),
            _ => return Self::Other(Box::new(value)),
        };
        // These own nothing, and their destructor would not be inlined.
        std::mem::forget(value);
        slot
    }
}

impl From<Slot> for Value {
    #[inline(always)]
    fn from(slot: Slot) -> Self {
        match slot {
            Slot::Nil => Self::Nil,
            Slot::Boolean(flag) => Self::Boolean(flag),
            Slot::Number(number) => Self::Number(number),
            Slot::Other(value) => *value,
        }
    }
}

impl FromLua for Slot {
    #[inline(always)]
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Ok(value.into())
    }
}

impl IntoLua for Slot {
    #[inline(always)]
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(self.into())
    }
}
