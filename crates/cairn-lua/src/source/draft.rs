//! The changes to a script's text. Whether a variable needs a box is known only at the end, so they wait until then.

use super::tokens::Token;
use crate::sandbox::is_standard_global;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::OnceLock;

/// The name of the table that holds the scripts' own globals.
pub const GLOBALS: &str = "__cairn_globals";

/// Once Luau's compiler sees this name it neither inlines functions nor lets like ones share an object. So a function
/// holds all that it captured, and is equal only to itself, before a snapshot and after.
pub const PREFACE: &str = "if false then setfenv() end ";

/// A function in a script.
#[derive(Debug)]
pub struct Site {
    /// In the rewritten text, from after the word `function` to after its `end`.
    pub span: Range<usize>,
    /// The names of the variables from outside that it uses.
    pub captures: Vec<String>,
    /// The bytecode that rebuilds it, once a snapshot has needed that.
    pub factory: OnceLock<Option<Vec<u8>>>,
}

pub struct Variable<'a> {
    pub name: &'a str,
    /// How many functions enclose it.
    pub depth: usize,
    pub is_captured: bool,
    pub is_assigned: bool,
}

#[derive(Clone, Default)]
pub enum Text {
    #[default]
    Same,
    New(String),
    Local(usize),
    Global,
    /// The name in `local function name`.
    LocalFunction(usize),
}

/// What happens at one token.
#[derive(Clone, Default)]
pub struct Edit {
    pub before: String,
    pub text: Text,
    pub after: String,
    /// The variables that have their values once this token has passed.
    pub declared: Vec<usize>,
}

pub struct Draft<'a> {
    pub edits: Vec<Edit>,
    pub variables: Vec<Variable<'a>>,
    pub assigned_globals: FxHashSet<&'a str>,
    /// Their spans are the indexes of their first and last tokens.
    pub sites: Vec<Site>,
}

impl Draft<'_> {
    /// Puts text around a run of tokens, outside whatever is there already.
    pub fn wrap(&mut self, tokens: Range<usize>, before: &str, after: &str) {
        self.edits[tokens.start].before.insert_str(0, before);
        self.edits[tokens.end - 1].after.push_str(after);
    }

    pub fn replace(&mut self, token: usize, text: &str) {
        self.edits[token].text = Text::New(text.into());
    }

    pub fn finish(mut self, source: &str, tokens: &[Token]) -> (String, Vec<Site>) {
        let is_boxed = |index: usize| self.variables[index].is_captured && self.variables[index].is_assigned;
        let (mut output, mut spans, mut copied) = (PREFACE.to_owned(), Vec::with_capacity(tokens.len()), 0);
        for (token, edit) in tokens.iter().zip(&self.edits) {
            output += &source[copied..token.span.start];
            copied = token.span.end;
            output += &edit.before;
            let (start, word) = (output.len(), &source[token.span.clone()]);
            match &edit.text {
                Text::New(text) => output += text,
                &Text::Local(variable) if is_boxed(variable) => output += &format!("{word}.{word}"),
                &Text::LocalFunction(variable) if is_boxed(variable) => {
                    output += &format!("{word} = {{}} {word}.{word}");
                }
                Text::Global if !is_standard_global(word) || self.assigned_globals.contains(word) => {
                    output += &format!("{GLOBALS}.{word}");
                }
                _ => output += word,
            }
            spans.push(start..output.len());
            output += &edit.after;
            for &variable in edit.declared.iter().filter(|&&variable| is_boxed(variable)) {
                let name = self.variables[variable].name;
                output += &format!(" {name} = {{{name} = {name}}} ");
            }
        }
        for site in &mut self.sites {
            site.span = spans[site.span.start].start..spans[site.span.end].end;
        }
        (output, self.sites)
    }
}
