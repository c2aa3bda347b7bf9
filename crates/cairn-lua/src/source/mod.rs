//! Compiles scripts, after rewriting what would make a run differ between machines or escape a snapshot.
//!
//! | Written | Compiled | Why |
//! |---|---|---|
//! | `function() ... end` | `closure(program, site, function() ... end, a, b)` | Luau cannot list or rebuild what a function has captured. |
//! | `n`, if it is both captured and assigned | `n.n` | So every capture is a constant, and sharing is that of a table. |
//! | `score`, if it is global | `globals.score` | Luau reads a sandbox's globals only once. |
//! | `for k in t` | `for k in iterate(t)` | The order of a table's keys depends on its history. |
//! | `a ^ b` | `pow(a, b)` | Luau would call the platform's `pow`. |
//! | `a % b`, if this build of Luau fuses it | `modulo(a, b)` | C++ compilers do that on ARM. |
//!
//! Every line stays where it was. `prelude.luau` has the functions on the right.

mod draft;
mod parser;
mod tokens;
mod types;

pub use draft::{GLOBALS, Site};

use crate::ScriptError;
use draft::PREFACE;
use mlua::chunk::Compiler;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

/// One version of one file, ready for any Lua state.
#[derive(Debug)]
pub struct Program {
    /// From the scene's folder, with forward slashes.
    pub path: Arc<str>,
    pub source: String,
    /// Tells it from other files and versions within this process. A Lua number can hold it.
    pub key: u64,
    pub bytecode: Vec<u8>,
    /// Its functions.
    pub sites: Vec<Site>,
    rewritten: String,
}

impl Program {
    pub fn compile(path: &str, source: String) -> Result<Self, ScriptError> {
        Self::compile_for(path, source, *FUSES_MODULO)
    }

    fn compile_for(path: &str, source: String, replace_modulo: bool) -> Result<Self, ScriptError> {
        let compile = |text: &str| compiler().compile(text).map_err(|error| ScriptError::of_syntax(path, &error));
        compile(&source)?;
        let mut hasher = DefaultHasher::new();
        (path, &source).hash(&mut hasher);
        let key = hasher.finish() >> 12;
        let (rewritten, sites) = parser::rewrite(&source, key, replace_modulo).map_err(|refusal| {
            let line = 1 + source.as_bytes()[..refusal.at].iter().filter(|&&byte| byte == b'\n').count();
            ScriptError { line: Some(line as u32), ..ScriptError::in_file(path, refusal.reason) }
        })?;
        Ok(Self { path: path.into(), bytecode: compile(&rewritten)?, source, key, sites, rewritten })
    }

    /// A chunk that takes the values that a function has captured, and returns that function.
    pub fn factory(&self, index: usize) -> Option<&[u8]> {
        let site = self.sites.get(index)?;
        let compile = || {
            let lines = "\n".repeat(self.rewritten[..site.span.start].matches('\n').count());
            let (key, body) = (self.key, &self.rewritten[site.span.clone()]);
            let captures: String = site.captures.iter().flat_map(|name| [", ", name]).collect();
            let locals = format!("local __cairn_none{captures} = nil, ...");
            let chunk =
                format!("{PREFACE}{lines}{locals} return __cairn_closure({key}, {index}, function{body}{captures})");
            compiler().compile(chunk).ok()
        };
        site.factory.get_or_init(compile).as_deref()
    }
}

/// Luau would fold or inline calls of the functions that the sandbox replaces.
pub fn compiler() -> Compiler {
    Compiler::new().add_mutable_global(GLOBALS).set_disabled_builtins(crate::sandbox::replaced_builtins())
}

/// Luau computes `a - floor(a / b) * b`, and 10 × 0.1 is 1 only once it has been rounded.
static FUSES_MODULO: LazyLock<bool> = LazyLock::new(|| {
    let probe = mlua::Lua::new().load("local a, b = ... return a % b").call::<f64>((1.0, 0.1));
    probe.is_ok_and(|remainder| remainder != 0.0)
});

#[cfg(test)]
mod tests {
    use super::Program;
    use crate::sandbox::Sandbox;

    /// No script can show this on a machine where Luau does not fuse.
    #[test]
    fn the_replacement_for_modulo_rounds_each_operation() {
        let source = "local a, t = 7, { -7 } t[1] %= 1 + 2 return 1 % 0.1, 2 * a % 4 * 3, -a % 3 ^ 1, t[1], '8' % 5";
        let program = Program::compile_for("a.lua", source.into(), true).unwrap();
        assert!(!program.rewritten.contains(" % "));
        let (lua, sandbox) = Sandbox::new().unwrap();
        sandbox.seal(&lua).unwrap();
        let results: mlua::Variadic<f64> = Sandbox::load(&lua, "a.lua", &program.bytecode).unwrap().call(()).unwrap();
        assert_eq!(*results, [0.0, 6.0, 2.0, 2.0, 3.0]);
    }
}
