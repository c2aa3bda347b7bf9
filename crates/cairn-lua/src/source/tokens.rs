//! Splits a script into tokens. Luau's compiler has accepted it, so nothing here looks for mistakes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    /// A whole string, quoted in any way.
    String,
    /// From a backtick to the first hole.
    TemplateStart,
    /// Between two holes.
    TemplateMiddle,
    /// From the last hole to the backtick.
    TemplateEnd,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];

/// The longest come first.
const LONG_SYMBOLS: [&str; 17] =
    ["...", "..=", "//=", "..", "//", "==", "~=", "<=", ">=", "->", "::", "+=", "-=", "*=", "/=", "%=", "^="];

/// The last token is always [`Kind::End`].
pub fn split(text: &str) -> Vec<Token> {
    let mut lexer = Lexer { text: text.as_bytes(), at: 0, holes: Vec::new() };
    let mut tokens = Vec::new();
    loop {
        lexer.skip_blanks();
        let start = lexer.at.min(text.len());
        let kind = lexer.token();
        tokens.push(Token { kind, span: start..lexer.at.min(text.len()) });
        if kind == Kind::End {
            return tokens;
        }
    }
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    /// For each open brace, whether it opened a hole in a template.
    holes: Vec<bool>,
}

impl Lexer<'_> {
    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| test(byte)).count();
    }

    fn skip_blanks(&mut self) {
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
            if !self.rest().starts_with(b"--") {
                return;
            }
            self.at += 2;
            if !self.long_bracket() {
                self.skip_while(|byte| byte != b'\n' && byte != b'\r');
            }
        }
    }

    fn token(&mut self) -> Kind {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let start = self.at;
        match *self.rest() {
            [] | [0, ..] => Kind::End,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.skip_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_'));
                if let [b'e' | b'E', b'+' | b'-', ..] = self.rest() {
                    self.at += 2;
                }
                self.skip_while(is_word);
                Kind::Number
            }
            [first, ..] if is_word(first) => {
                self.skip_while(is_word);
                let is_keyword = KEYWORDS.iter().any(|keyword| keyword.as_bytes() == &self.text[start..self.at]);
                if is_keyword { Kind::Keyword } else { Kind::Name }
            }
            [quote @ (b'"' | b'\''), ..] => {
                self.quoted(&[quote]);
                Kind::String
            }
            [b'`', ..] => self.template(Kind::TemplateStart, Kind::String),
            [first, ..] => {
                if self.long_bracket() {
                    return Kind::String;
                }
                if first == b'{' {
                    self.holes.push(false);
                } else if first == b'}' && self.holes.pop() == Some(true) {
                    return self.template(Kind::TemplateMiddle, Kind::TemplateEnd);
                }
                let long = LONG_SYMBOLS.iter().find(|symbol| self.rest().starts_with(symbol.as_bytes()));
                self.at += long.map_or(1, |symbol| symbol.len());
                Kind::Symbol
            }
        }
    }

    fn template(&mut self, at_hole: Kind, at_end: Kind) -> Kind {
        if self.quoted(b"`{") != Some(b'{') {
            return at_end;
        }
        self.holes.push(true);
        at_hole
    }

    /// Skips the opening byte, and all up to one of the closing ones that is not escaped.
    fn quoted(&mut self, closing: &[u8]) -> Option<u8> {
        self.at += 1;
        loop {
            match *self.rest() {
                [] => return None,
                [b'\\', b'u', b'{', ..] => self.at += 3,
                [b'\\', ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if closing.contains(&byte) {
                        return Some(byte);
                    }
                }
            }
        }
    }

    /// Skips text such as `[==[ ... ]==]`, if that is next.
    fn long_bracket(&mut self) -> bool {
        let Some(rest) = self.rest().strip_prefix(b"[") else { return false };
        let level = rest.iter().take_while(|&&byte| byte == b'=').count();
        let Some(body) = rest[level..].strip_prefix(b"[") else { return false };
        let closing = format!("]{}]", "=".repeat(level));
        let length = body.windows(closing.len()).position(|window| window == closing.as_bytes()).unwrap_or(body.len());
        self.at += length + 2 * closing.len();
        true
    }
}
