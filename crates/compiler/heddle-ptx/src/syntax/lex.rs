//! PTX text to tokens: words, strings and signs.
//!
//! A word keeps its dots, as in `ld.global.u32` and `%tid.x`, but a directive ends at the next one.

use crate::{Error, Result};

/// How clang spells `%=`, a number of an `asm` statement's own.
const STATEMENT_NUMBER: &str = "${:uid}";

pub struct Tokens<'a> {
    rest: &'a str,
    /// Empty at the end of the text.
    next: &'a str,
    next_line: u32,
    /// Where the token that was taken last stands.
    pub line: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut tokens = Tokens { rest, next: "", next_line: 1, line: 1 };
        tokens.take();
        tokens
    }

    pub fn peek(&self) -> &'a str {
        self.next
    }

    pub fn is_at_end(&self) -> bool {
        self.next.is_empty()
    }

    pub fn take(&mut self) -> &'a str {
        let taken = self.next;
        if !taken.is_empty() {
            self.line = self.next_line;
        }
        self.skip_blanks();
        (self.next, self.rest) = self.rest.split_at(token_length(self.rest));
        taken
    }

    pub fn take_if(&mut self, fits: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        (!self.is_at_end() && fits(self.next)).then(|| self.take())
    }

    pub fn accept(&mut self, token: &str) -> bool {
        self.take_if(|next| next == token).is_some()
    }

    /// Takes a token from the table, and gives what it stands for.
    pub fn accept_from<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(token, _)| self.accept(token)).map(|&(_, meaning)| meaning)
    }

    /// A syntax error at the next token.
    pub fn stuck(&mut self) -> Error {
        let shown: String = self.take().chars().take(80).flat_map(char::escape_debug).collect();
        Error::Syntax(if shown.is_empty() { "its end".into() } else { shown })
    }

    pub fn expect(&mut self, token: &str) -> Result {
        if self.accept(token) { Ok(()) } else { Err(self.stuck()) }
    }

    /// A word that is neither a number nor a directive.
    pub fn accept_name(&mut self) -> Option<String> {
        let starts_name = |first: char| first.is_ascii_alphabetic() || "_$%".contains(first);
        self.take_if(|token| token.starts_with(starts_name) && token != "WARP_SZ").map(String::from)
    }

    pub fn name(&mut self) -> Result<String> {
        self.accept_name().ok_or_else(|| self.stuck())
    }

    /// The name of something that is being declared, which has no components.
    pub fn new_name(&mut self) -> Result<String> {
        if self.next.contains('.') { Err(self.stuck()) } else { self.name() }
    }

    /// The text between the quotes, with its escapes resolved.
    pub fn string(&mut self) -> Result<String> {
        let quoted = self.take_if(|token| token.len() > 1 && token.starts_with('"'));
        quoted.map(|text| unescape(&text[1..text.len() - 1])).ok_or_else(|| self.stuck())
    }

    /// Items with commas between them. The text's end will do for the sign that closes them.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) && !self.is_at_end() {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A comment that never ends is left as a token, which nothing accepts.
    fn skip_blanks(&mut self) {
        loop {
            let text = self.rest.trim_start();
            let after = match text.as_bytes() {
                [b'/', b'/', ..] => text.split_once('\n').map_or("", |(_, after)| after),
                [b'/', b'*', ..] => text[2..].split_once("*/").map_or(text, |(_, after)| after),
                _ => text,
            };
            let skipped = &self.rest[..self.rest.len() - after.len()];
            self.next_line += skipped.bytes().filter(|&byte| byte == b'\n').count() as u32;
            self.rest = after;
            if after.len() == text.len() {
                return;
            }
        }
    }
}

fn token_length(text: &str) -> usize {
    match text.as_bytes() {
        [] => 0,
        [b'/', b'*', ..] => text.len(),
        [b'"', ..] => string_length(text.as_bytes()).unwrap_or(1),
        [b'<', b'<', ..] | [b'>', b'>', ..] => 2,
        _ => word_length(text).max(text.ceil_char_boundary(1)),
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        length += match bytes.get(length)? {
            b'"' => return Some(length + 1),
            b'\n' => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
}

fn word_length(text: &str) -> usize {
    let (bytes, mut length) = (text.as_bytes(), 0);
    loop {
        length += match &bytes[length..] {
            [b'.', ..] if length > 0 && bytes[0] == b'.' => return length,
            [b':', b':', ..] => 2,
            [b'$', ..] if text[length..].starts_with(STATEMENT_NUMBER) => STATEMENT_NUMBER.len(),
            [b'_' | b'$' | b'%' | b'.', ..] => 1,
            [byte, ..] if byte.is_ascii_alphanumeric() => 1,
            [b'+' | b'-', ..] if awaits_exponent(&text[..length]) => 1,
            _ => return length,
        };
    }
}

fn awaits_exponent(word: &str) -> bool {
    let is_decimal = |digits: &str| is_number(digits) && digits.parse::<f64>().is_ok();
    word.strip_suffix(['e', 'E']).is_some_and(is_decimal)
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// LLVM writes each byte of a path that is not ASCII as three octal digits.
fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let byte;
        (byte, rest) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
    }
}
