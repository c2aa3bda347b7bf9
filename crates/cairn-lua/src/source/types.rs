//! Skips type annotations, which change nothing at run time.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;

impl Parser<'_> {
    /// A type, or a list of them in parentheses.
    pub fn skip_type(&mut self) -> Parsed {
        loop {
            while self.accept("|") || self.accept("&") || self.accept("...") {}
            self.skip_generics()?;
            let (is_name, is_typeof) = (self.kind() == Kind::Name, self.peek(0) == "typeof" && self.peek(1) == "(");
            self.skip_group()?;
            if is_typeof {
                self.skip_group()?;
            } else if is_name {
                if self.accept(".") {
                    self.advance()?;
                }
                self.skip_generics()?;
                self.accept("...");
            }
            while self.accept("?") {}
            if !(self.accept("->") || self.accept("|") || self.accept("&")) {
                return Ok(());
            }
        }
    }

    pub fn skip_generics(&mut self) -> Parsed {
        if self.peek(0) == "<" { self.skip_group() } else { Ok(()) }
    }

    /// One token, or a bracket with all that it holds.
    pub fn skip_group(&mut self) -> Parsed {
        let open = self.peek(0);
        let close = [("(", ")"), ("{", "}"), ("[", "]"), ("<", ">")].into_iter().find(|pair| pair.0 == open);
        let mut depth = usize::from(close.is_some());
        self.advance()?;
        while let Some((open, close)) = close.filter(|_| depth > 0) {
            depth = depth + usize::from(self.peek(0) == open) - usize::from(self.peek(0) == close);
            self.advance()?;
        }
        Ok(())
    }
}
