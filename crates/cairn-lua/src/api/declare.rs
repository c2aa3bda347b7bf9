//! Declares the engine's functions. The Rust types of one declaration give both the function and its Luau type.

use super::arguments::{Arguments, Reader};
use super::replies::{Records, Reply, Values};
use super::slot::Slot;
use crate::host::Host;
use cairn_scene::Scene;
use mlua::{Function, Lua, MultiValue, Value};
use std::rc::Rc;

/// The work that any call into the engine counts as.
const CALL_WORK: u64 = 10;

/// Why a call did nothing.
pub enum Refusal {
    /// The script gets false, nil or an empty list.
    Declined(String),
    /// The argument at this position is of the wrong type.
    Mistyped(usize, String),
    /// The script gets an error.
    Raised(Box<mlua::Error>),
}

pub type Outcome<T = ()> = Result<T, Refusal>;

pub fn decline(reason: impl ToString) -> Refusal {
    Refusal::Declined(reason.to_string())
}

impl From<cairn_scene::Error> for Refusal {
    fn from(error: cairn_scene::Error) -> Self {
        decline(error)
    }
}

impl From<cairn_sim::Error> for Refusal {
    fn from(error: cairn_sim::Error) -> Self {
        decline(error)
    }
}

impl From<mlua::Error> for Refusal {
    fn from(error: mlua::Error) -> Self {
        Self::Raised(Box::new(error))
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub lua: &'a Lua,
    pub host: &'a Host,
}

type Body = Box<dyn Fn(Call, &mut Reader, &mut Values) -> Outcome>;

pub struct Declaration {
    /// Such as `apply_force(id, force)`.
    signature: &'static str,
    pub summary: &'static str,
    pub parameters: fn(&'static str) -> Vec<String>,
    pub results: fn(&mut Records) -> Vec<String>,
    takes_one: bool,
    count: usize,
    refuse: fn(&Lua, &mut Values) -> mlua::Result<()>,
    work: u64,
    body: Body,
}

pub struct Module {
    pub name: String,
    pub functions: Vec<Declaration>,
    /// What its functions count as from here on, besides the call.
    pub work: u64,
}

impl Module {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), functions: Vec::new(), work: 0 }
    }

    /// DemiEngine's functions never raise, and give no reason.
    pub fn is_terse(&self) -> bool {
        self.name.starts_with("demi.")
    }

    /// A function that needs only the scene.
    pub fn add<A: Arguments, R: Reply>(
        &mut self,
        signature: &'static str,
        summary: &'static str,
        body: impl Fn(&mut Scene, A) -> Outcome<R> + 'static,
    ) {
        self.add_with_host(signature, summary, move |call, arguments| body(&mut call.host.scene(), arguments));
    }

    pub fn add_with_host<A: Arguments, R: Reply>(
        &mut self,
        signature: &'static str,
        summary: &'static str,
        body: impl Fn(Call, A) -> Outcome<R> + 'static,
    ) {
        self.functions.push(Declaration {
            signature,
            summary,
            parameters: A::describe,
            results: R::describe,
            takes_one: signature.ends_with("(id)"),
            count: R::COUNT,
            refuse: R::refuse,
            work: CALL_WORK + self.work,
            body: Box::new(move |call, reader, values| Ok(body(call, A::read(call, reader)?)?.write(call, values)?)),
        });
    }

    /// Takes a function of another module, under a signature of its own.
    pub fn borrow(&mut self, other: &mut Self, name: &str, signature: &'static str) {
        let index = other.functions.iter().position(|function| function.name() == name);
        let function = other.functions.swap_remove(index.expect("the other module declares it"));
        self.functions.push(Declaration { signature, ..function });
    }
}

impl Declaration {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// Each as `name: type`.
    pub fn parameters(&self) -> Vec<String> {
        (self.parameters)(self.signature[self.name().len()..].trim_matches(['(', ')']))
    }

    pub fn into_function(self, lua: &Lua, host: Rc<Host>, is_terse: bool) -> mlua::Result<Function> {
        // mlua moves the members of a tuple without allocating, so the first few arguments and results travel that way.
        macro_rules! returning {
            ($($result:ident)+) => {{
                let results = |Values { head: [$($result,)+ ..], rest, .. }| ($($result,)+ rest);
                if self.takes_one {
                    lua.create_function(move |lua, first: Value| {
                        let (mut values, rest) = (Values::new(self.count), MultiValue::new());
                        let reader = &mut Reader::new(&first, &[], &rest);
                        self.invoke(Call { lua, host: &host }, reader, &mut values, is_terse).map(|()| results(values))
                    })
                } else {
                    lua.create_function(move |lua, (first, b, c, d, rest): (Value, Slot, Slot, Slot, MultiValue)| {
                        let (mut values, next) = (Values::new(self.count), [b, c, d]);
                        let reader = &mut Reader::new(&first, &next, &rest);
                        self.invoke(Call { lua, host: &host }, reader, &mut values, is_terse).map(|()| results(values))
                    })
                }
            }};
        }
        match self.count {
            1 => returning!(a),
            2 => returning!(a b),
            _ => returning!(a b c),
        }
    }

    #[inline(always)]
    fn invoke(&self, call: Call, reader: &mut Reader, values: &mut Values, is_terse: bool) -> mlua::Result<()> {
        call.host.budget.charge(self.work);
        match (self.body)(call, reader, values) {
            Ok(()) => Ok(()),
            Err(refusal) => self.refusal(call.lua, refusal, is_terse).map(|refused| *values = refused),
        }
    }

    #[cold]
    fn refusal(&self, lua: &Lua, refusal: Refusal, is_terse: bool) -> mlua::Result<Values> {
        let mut values = Values::new(self.count);
        (self.refuse)(lua, &mut values)?;
        match refusal {
            Refusal::Raised(error) => return Err(*error),
            _ if is_terse => {}
            Refusal::Declined(reason) => values.push(Value::String(lua.create_string(reason)?)),
            Refusal::Mistyped(position, reason) => {
                let parameter = self.parameters().into_iter().nth(position - 1).unwrap_or_default();
                let (function, name) = (self.name(), parameter.split(':').next().unwrap_or_default());
                return Err(mlua::Error::runtime(format!("argument {position} of {function} ({name}) {reason}")));
            }
        }
        Ok(values)
    }
}
