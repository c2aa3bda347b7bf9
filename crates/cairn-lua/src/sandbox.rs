//! The library that scripts see: Luau's, without a way out and without what differs between machines.

use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value};
use std::sync::LazyLock;

/// The globals that are left. Any other name is one of the scripts' own.
const STANDARD_GLOBALS: [&str; 32] = [
    "_G",
    "_VERSION",
    "assert",
    "bit32",
    "buffer",
    "coroutine",
    "debug",
    "error",
    "getmetatable",
    "ipairs",
    "math",
    "next",
    "pairs",
    "pcall",
    "print",
    "rawequal",
    "rawget",
    "rawlen",
    "rawset",
    "require",
    "select",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "typeof",
    "unpack",
    "utf8",
    "vector",
    "xpcall",
];

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 10] = [
    ("acos", libm::acos),
    ("asin", libm::asin),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("log10", libm::log10),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];
const BINARY: [(&str, Binary); 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

pub fn is_standard_global(name: &str) -> bool {
    STANDARD_GLOBALS.contains(&name)
}

/// The functions that [`Sandbox::new`] replaces and that Luau's compiler knows.
pub fn replaced_builtins() -> impl Iterator<Item = String> {
    let math = UNARY.map(|entry| entry.0).into_iter().chain(BINARY.map(|entry| entry.0));
    let math = math.chain(["atan", "log", "lerp"]).map(|name| format!("math.{name}"));
    math.chain(["cross", "dot", "lerp", "magnitude", "normalize"].map(|name| format!("vector.{name}")))
}

pub struct Sandbox {
    /// The library. It is frozen by [`Sandbox::seal`].
    pub library: Table,
    /// The scripts' own globals, which they know as `_G`.
    pub globals: Table,
    /// For each function of a script: its program's key at 0, its site at -1, and its captures from 1.
    pub closures: Table,
    pub xpcall: Function,
}

impl Sandbox {
    pub fn new() -> mlua::Result<(Lua, Self)> {
        let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT;
        let libraries = libraries | StdLib::MATH | StdLib::BUFFER | StdLib::VECTOR | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::new().catch_rust_panics(false))?;
        let (native, library) = (lua.globals(), lua.create_table()?);
        native.for_each(
            |name: String, value: Value| {
                if is_standard_global(&name) { library.raw_set(name, value) } else { Ok(()) }
            },
        )?;
        install_libm(&lua, &native.raw_get("math")?)?;

        static PRELUDE: LazyLock<Vec<u8>> = LazyLock::new(|| {
            crate::source::compiler().compile(include_str!("prelude.luau")).expect("it is valid Luau")
        });
        native.set_safeenv(true);
        let (closures, additions): (Table, Table) = lua.load(&PRELUDE[..]).set_name("=cairn").call(())?;
        let set = |path: &str, value: Value| match path.split_once('.') {
            Some((table, name)) => library.raw_get::<Table>(table)?.raw_set(name, value),
            None => library.raw_set(path, value),
        };
        additions.for_each(|path: String, value| set(&path, value))?;
        // One is fused on some platforms, and one goes through keys in Luau's own order.
        ["math.noise", "table.foreach"].into_iter().try_for_each(|path| set(path, Value::Nil))?;

        let (globals, fallback) = (lua.create_table()?, lua.create_table()?);
        fallback.raw_set("__index", &library)?;
        fallback.raw_set("__metatable", false)?;
        globals.set_metatable(Some(fallback))?;
        library.raw_set("_G", &globals)?;
        library.raw_set(crate::source::GLOBALS, &globals)?;
        let xpcall = native.raw_get("xpcall")?;
        Ok((lua, Self { library, globals, closures, xpcall }))
    }

    /// Freezes the library, which lets Luau look each name up once.
    pub fn seal(&self, lua: &Lua) -> mlua::Result<()> {
        self.library.for_each(|_: Value, value: Value| {
            value.as_table().filter(|&table| *table != self.globals).inspect(|table| table.set_readonly(true));
            Ok(())
        })?;
        lua.type_metatable::<mlua::LuaString>().inspect(|table| table.set_readonly(true));
        self.library.set_readonly(true);
        self.library.set_safeenv(true);
        lua.set_globals(self.library.clone())
    }

    pub fn load(lua: &Lua, path: &str, bytecode: &[u8]) -> mlua::Result<Function> {
        lua.load(bytecode).set_name(format!("@{path}")).into_function()
    }
}

fn install_libm(lua: &Lua, math: &Table) -> mlua::Result<()> {
    for (name, function) in UNARY {
        math.raw_set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    for (name, function) in BINARY {
        math.raw_set(name, lua.create_function(move |_, (x, y)| Ok(function(x, y)))?)?;
    }
    // The second argument is that of Lua 5.4.
    let atan = |_: &Lua, (y, x): (f64, Option<f64>)| Ok(x.map_or_else(|| libm::atan(y), |x| libm::atan2(y, x)));
    math.raw_set("atan", lua.create_function(atan)?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.raw_set("log", lua.create_function(log)?)
}
