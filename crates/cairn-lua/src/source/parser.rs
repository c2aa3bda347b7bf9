//! Walks Luau's statements and expressions, finds what each name refers to, and drafts the changes.

use super::draft::{Draft, Edit, Site, Text, Variable};
use super::tokens::{Kind, Token, split};

/// Keeps the recursion within a thread's stack.
const MOST_NESTING: usize = 150;
const UNARY_PRIORITY: u8 = 8;

pub struct Refusal {
    /// The offset in the source.
    pub at: usize,
    pub reason: &'static str,
}

pub type Parsed<T = ()> = Result<T, Refusal>;

pub fn rewrite(source: &str, key: u64, replace_modulo: bool) -> Parsed<(String, Vec<Site>)> {
    let tokens = split(source);
    let edits = vec![Edit::default(); tokens.len()];
    let draft = Draft { edits, variables: Vec::new(), assigned_globals: Default::default(), sites: Vec::new() };
    let (scope, captures) = (Vec::new(), Vec::new());
    let mut parser = Parser { source, tokens, at: 0, nesting: 0, scope, captures, draft, key, replace_modulo };
    parser.block()?;
    if parser.kind() != Kind::End {
        return Err(parser.unknown());
    }
    Ok(parser.draft.finish(source, &parser.tokens))
}

pub struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    /// The variables in sight, innermost last.
    scope: Vec<usize>,
    /// What each enclosing function has captured so far.
    captures: Vec<Vec<usize>>,
    draft: Draft<'a>,
    key: u64,
    replace_modulo: bool,
}

/// Reading tokens.
impl<'a> Parser<'a> {
    fn word_at(&self, index: usize) -> &'a str {
        self.tokens.get(index).and_then(|token| self.source.get(token.span.clone())).unwrap_or_default()
    }

    pub fn peek(&self, ahead: usize) -> &'a str {
        self.word_at(self.at + ahead)
    }

    pub fn kind(&self) -> Kind {
        self.tokens[self.at].kind
    }

    /// Returns the index of the token that it passes.
    pub fn advance(&mut self) -> Parsed<usize> {
        if self.kind() == Kind::End {
            return Err(self.unknown());
        }
        self.at += 1;
        Ok(self.at - 1)
    }

    pub fn accept(&mut self, word: &str) -> bool {
        let matches = self.peek(0) == word;
        self.at += usize::from(matches);
        matches
    }

    fn expect(&mut self, word: &str) -> Parsed<usize> {
        if self.peek(0) == word { self.advance() } else { Err(self.unknown()) }
    }

    fn unknown(&self) -> Refusal {
        Refusal { at: self.tokens[self.at].span.start, reason: "Cairn does not support this syntax" }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MOST_NESTING {
            return Err(Refusal { reason: "blocks and expressions nest more than 150 deep", ..self.unknown() });
        }
        self.nesting += 1;
        parse(self)?;
        self.nesting -= 1;
        Ok(())
    }
}

/// Names.
impl<'a> Parser<'a> {
    fn declare(&mut self, name: &'a str) -> usize {
        let index = self.draft.variables.len();
        self.draft.variables.push(Variable {
            name,
            depth: self.captures.len(),
            is_captured: false,
            is_assigned: false,
        });
        self.scope.push(index);
        index
    }

    /// Declares variables whose values are known once the last token has passed.
    fn declare_all(&mut self, names: Vec<&'a str>) {
        let variables: Vec<_> = names.into_iter().map(|name| self.declare(name)).collect();
        self.draft.edits[self.at - 1].declared.extend(variables);
    }

    fn refer(&mut self) -> Parsed {
        let (name, token) = (self.peek(0), self.advance()?);
        let found = self.scope.iter().rev().copied().find(|&index| self.draft.variables[index].name == name);
        self.draft.edits[token].text = found.map_or(Text::Global, Text::Local);
        if let Some(index) = found {
            let variable = &mut self.draft.variables[index];
            for captures in &mut self.captures[variable.depth..] {
                variable.is_captured = true;
                if !captures.contains(&index) {
                    captures.push(index);
                }
            }
        }
        Ok(())
    }

    /// Notes an assignment to what lies between `start` and here, if that is a bare name.
    fn assign(&mut self, start: usize) {
        match self.draft.edits[start].text {
            _ if self.at != start + 1 => {}
            Text::Local(index) => self.draft.variables[index].is_assigned = true,
            _ => _ = self.draft.assigned_globals.insert(self.word_at(start)),
        }
    }

    fn bindings(&mut self) -> Parsed<Vec<&'a str>> {
        let mut names = Vec::new();
        loop {
            if !self.accept("...") {
                names.push(self.peek(0));
                self.advance()?;
            }
            if self.accept(":") {
                self.skip_type()?;
            }
            if !self.accept(",") {
                return Ok(names);
            }
        }
    }

    fn scoped(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let outer = self.scope.len();
        self.nested(parse)?;
        self.scope.truncate(outer);
        Ok(())
    }
}

/// Statements.
impl Parser<'_> {
    fn is_block_end(&self) -> bool {
        self.kind() == Kind::End || matches!(self.peek(0), "end" | "else" | "elseif" | "until")
    }

    fn block(&mut self) -> Parsed {
        while !self.is_block_end() {
            self.statement()?;
            // The statement may now end in a call, which a parenthesis would continue.
            if !self.accept(";") && self.peek(0) == "(" {
                self.draft.edits[self.at - 1].after.push(';');
            }
        }
        Ok(())
    }

    fn block_to_end(&mut self) -> Parsed {
        self.scoped(Self::block)?;
        self.expect("end").map(drop)
    }

    fn statement(&mut self) -> Parsed {
        self.drop_attributes()?;
        let start = self.at;
        // `type` and its like are keywords only where no expression could go on.
        let next = self.tokens.get(start + 1).map(|token| token.kind);
        let starts_declaration = next == Some(Kind::Name) || self.peek(1) == "function";
        if self.kind() != Kind::Keyword && !(self.kind() == Kind::Name && starts_declaration) {
            return self.call_or_assignment();
        }
        self.advance()?;
        match self.word_at(start) {
            "if" => self.conditional(),
            "while" => {
                self.expression()?;
                self.expect("do")?;
                self.block_to_end()
            }
            "do" => self.block_to_end(),
            "for" => self.scoped(Self::for_loop),
            "repeat" => self.scoped(|parser| {
                parser.block()?;
                parser.expect("until")?;
                parser.expression()
            }),
            "function" => self.named_function(start),
            "local" | "const" => self.locals(),
            "return" if self.is_block_end() || self.peek(0) == ";" => Ok(()),
            "return" => self.expressions(),
            "break" => Ok(()),
            "export" => self.statement(),
            "type" => self.type_declaration(),
            _ => Err(self.unknown()),
        }
    }

    fn conditional(&mut self) -> Parsed {
        loop {
            self.expression()?;
            self.expect("then")?;
            self.scoped(Self::block)?;
            if !self.accept("elseif") {
                self.accept("else");
                return self.block_to_end();
            }
        }
    }

    fn for_loop(&mut self) -> Parsed {
        let names = self.bindings()?;
        let is_generic = self.peek(0) == "in";
        let start = self.advance()? + 1;
        self.expressions()?;
        let is_ipairs = self.word_at(start) == "ipairs" && matches!(self.draft.edits[start].text, Text::Global);
        if is_generic && !is_ipairs {
            self.draft.wrap(start..self.at, " __cairn_iterate(", ")");
        }
        self.expect("do")?;
        self.declare_all(names);
        self.block_to_end()
    }

    fn locals(&mut self) -> Parsed {
        if self.accept("function") {
            self.draft.replace(self.at - 2, "local");
            self.draft.replace(self.at - 1, "");
            let (variable, name) = (self.declare(self.peek(0)), self.advance()?);
            self.draft.edits[name].text = Text::LocalFunction(variable);
            self.function(" = ", false)?;
            // A function that calls itself captures its name before that has a value.
            let variable = &mut self.draft.variables[variable];
            variable.is_assigned |= variable.is_captured;
            return Ok(());
        }
        let names = self.bindings()?;
        if self.accept("=") {
            self.expressions()?;
        }
        self.declare_all(names);
        Ok(())
    }

    fn named_function(&mut self, keyword: usize) -> Parsed {
        self.draft.replace(keyword, "");
        self.refer()?;
        while self.accept(".") {
            self.advance()?;
        }
        let is_method = self.accept(":");
        if is_method {
            self.draft.replace(self.at - 1, ".");
            self.advance()?;
        }
        self.assign(keyword + 1);
        self.function(" = ", is_method)
    }

    fn type_declaration(&mut self) -> Parsed {
        if self.accept("function") {
            // It never runs, so it stays as it is written.
            let (start, sites) = (self.advance()?, self.draft.sites.len());
            self.function("", false)?;
            self.draft.edits[start..self.at].fill(Edit::default());
            self.draft.sites.truncate(sites);
            return Ok(());
        }
        self.advance()?;
        self.skip_generics()?;
        self.expect("=")?;
        self.skip_type()
    }

    fn call_or_assignment(&mut self) -> Parsed {
        loop {
            let start = self.at;
            self.suffixed()?;
            let operator = self.peek(0);
            if !matches!(operator, "," | "=" | "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "^=" | "..=") {
                // The only name that is a statement by itself is `continue`.
                if self.at == start + 1 {
                    self.draft.edits[start].text = Text::Same;
                }
                return Ok(());
            }
            self.assign(start);
            let value = self.advance()? + 1;
            if operator != "," {
                self.expressions()?;
                if operator == "^=" || (operator == "%=" && self.replace_modulo) {
                    self.draft.wrap(value..self.at, " __cairn_operand(", ")");
                }
                return Ok(());
            }
        }
    }

    /// They only steer the native compiler and the linter, and cannot stand before an assignment.
    fn drop_attributes(&mut self) -> Parsed {
        let start = self.at;
        while self.accept("@") {
            self.skip_group()?;
        }
        (start..self.at).for_each(|token| self.draft.replace(token, ""));
        Ok(())
    }
}

/// Expressions.
impl Parser<'_> {
    fn expressions(&mut self) -> Parsed {
        self.expression()?;
        while self.accept(",") {
            self.expression()?;
        }
        Ok(())
    }

    fn expression(&mut self) -> Parsed {
        self.operation(0)
    }

    /// An expression whose operators all bind tighter than `limit`.
    fn operation(&mut self, limit: u8) -> Parsed {
        self.nested(|parser| {
            let start = parser.at;
            if parser.accept("not") || parser.accept("-") || parser.accept("#") {
                parser.operation(UNARY_PRIORITY)?;
            } else {
                parser.operand()?;
            }
            while let Some((_, right)) = priorities(parser.peek(0)).filter(|&(left, _)| left > limit) {
                let operator = parser.advance()?;
                parser.operation(right)?;
                parser.replace_operator(start, operator);
            }
            Ok(())
        })
    }

    fn replace_operator(&mut self, start: usize, operator: usize) {
        let is_exact = self.at == operator + 2 && matches!(self.word_at(operator + 1), "2" | "3" | "0.5");
        let function = match self.word_at(operator) {
            // Luau multiplies or takes the root for these, unless it can fold a constant base with `pow`.
            "^" if is_exact => return self.draft.wrap(start..operator, "(__cairn_true and ", ")"),
            "^" => " __cairn_pow(",
            "%" if self.replace_modulo => " __cairn_modulo(",
            _ => return,
        };
        self.draft.replace(operator, ",");
        self.draft.wrap(start..self.at, function, ")");
    }

    fn operand(&mut self) -> Parsed {
        self.drop_attributes()?;
        match (self.kind(), self.peek(0)) {
            (Kind::Number | Kind::String, _) | (_, "nil" | "true" | "false" | "...") => _ = self.advance()?,
            (Kind::TemplateStart, _) => {
                while self.kind() != Kind::TemplateEnd {
                    self.advance()?;
                    self.expression()?;
                }
                self.advance()?;
            }
            (_, "function") => {
                let keyword = self.advance()?;
                self.draft.replace(keyword, "");
                self.function(" ", false)?;
            }
            (_, "if") => {
                while self.accept("if") || self.accept("then") || self.accept("elseif") {
                    self.expression()?;
                }
                self.expect("else")?;
                self.expression()?;
            }
            (_, "{") => self.table()?,
            _ => self.suffixed()?,
        }
        if self.accept("::") { self.skip_type() } else { Ok(()) }
    }

    /// A name or a parenthesis, with any fields and calls after it.
    fn suffixed(&mut self) -> Parsed {
        if self.kind() == Kind::Name {
            self.refer()?;
        } else {
            self.enclosed("(", ")")?;
        }
        loop {
            match (self.kind(), self.peek(0)) {
                (_, "." | ":") => self.advance().and_then(|_| self.advance()).map(drop)?,
                (_, "[") => self.enclosed("[", "]")?,
                (_, "(") => self.enclosed("(", ")")?,
                (_, "{") => self.table()?,
                (_, "<") if self.peek(1) == "<" => self.skip_group()?,
                (Kind::String, _) => _ = self.advance()?,
                _ => return Ok(()),
            }
        }
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Parsed {
        self.expect(open)?;
        if self.peek(0) != close {
            self.expressions()?;
        }
        self.expect(close).map(drop)
    }

    fn table(&mut self) -> Parsed {
        self.expect("{")?;
        while !self.accept("}") {
            if self.peek(0) == "[" {
                self.enclosed("[", "]")?;
            } else if self.kind() == Kind::Name && self.peek(1) == "=" {
                self.advance()?;
            }
            self.accept("=");
            self.expression()?;
            _ = self.accept(",") || self.accept(";");
        }
        Ok(())
    }

    /// From after its name to its `end`. The caller has taken out the word `function`.
    fn function(&mut self, lead: &str, is_method: bool) -> Parsed {
        let start = self.at;
        self.captures.push(Vec::new());
        self.scoped(|parser| {
            parser.skip_generics()?;
            let open = parser.expect("(")?;
            let mut names = if parser.peek(0) == ")" { Vec::new() } else { parser.bindings()? };
            if is_method {
                parser.draft.edits[open].after.push_str(if parser.at == open + 1 { "self" } else { "self, " });
                names.insert(0, "self");
            }
            parser.expect(")")?;
            if parser.accept(":") {
                parser.skip_type()?;
            }
            parser.declare_all(names);
            parser.block()
        })?;
        let end = self.expect("end")?;
        let captured = self.captures.pop().unwrap_or_default();
        let captures: Vec<String> = captured.iter().map(|&index| self.draft.variables[index].name.into()).collect();
        let before = format!("{lead}__cairn_closure({}, {}, function", self.key, self.draft.sites.len());
        let after: String = captures.iter().flat_map(|name| [", ", name]).chain([")"]).collect();
        self.draft.wrap(start..self.at, &before, &after);
        self.draft.sites.push(Site { span: start..end, captures, factory: Default::default() });
        Ok(())
    }
}

/// How tightly a binary operator binds on its left and on its right.
fn priorities(operator: &str) -> Option<(u8, u8)> {
    Some(match operator {
        "or" => (1, 1),
        "and" => (2, 2),
        "==" | "~=" | "<" | "<=" | ">" | ">=" => (3, 3),
        // It groups from the right, which changes no operand of `^` or `%`. This way a long chain does not nest.
        ".." => (5, 5),
        "+" | "-" => (6, 6),
        "*" | "/" | "//" | "%" => (7, 7),
        "^" => (10, 9),
        _ => return None,
    })
}
