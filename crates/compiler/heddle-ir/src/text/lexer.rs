//! Cuts text into lines, and reads the tokens of a line.

use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

pub type Parsed<T> = Result<T, ParseError>;

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$-+".contains(c)
}

/// The lines that hold more than a comment.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let numbered = (1..).zip(text.lines());
    numbered.map(|(number, rest)| Line { number, rest: rest.trim() }).filter(|line| !line.is_done())
}

/// The unread part of a line. A copy serves to look ahead.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    number: usize,
    rest: &'a str,
}

impl<'a> Line<'a> {
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError { line: self.number, message: message.into() }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        match self.rest.split_whitespace().next().filter(|_| !self.is_done()) {
            Some(found) => self.error(format!("expected {what}, found `{found}`")),
            None => self.error(format!("expected {what} before the end of the line")),
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(';')
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    /// The word that comes next, which is empty before punctuation.
    pub fn peek(&self) -> &'a str {
        &self.rest[..self.rest.find(|c| !is_word_char(c)).unwrap_or(self.rest.len())]
    }

    /// Takes a keyword or a piece of punctuation, if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_keyword = token.chars().all(is_word_char);
        let found = if is_keyword { self.peek() == token } else { self.rest.starts_with(token) };
        if found {
            self.skip(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Takes a word that `read` understands.
    pub fn read<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let word = self.peek();
        let found = Some(word).filter(|word| !word.is_empty()).and_then(read);
        let found = found.ok_or_else(|| self.expected(what))?;
        self.skip(word.len());
        Ok(found)
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.read(what, Some)
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a number", |word| word.parse().ok())
    }

    pub fn number_after<T: FromStr>(&mut self, token: &str) -> Parsed<T> {
        self.expect(token)?;
        self.number()
    }

    /// Text in quotes, where a backslash and two hexadecimal digits stand for a character.
    pub fn string(&mut self) -> Parsed<String> {
        let inside = self.rest.strip_prefix('"').and_then(|rest| Some(rest.split_once('"')?.0));
        let inside = inside.ok_or_else(|| self.expected("a string"))?;
        let mut pieces = inside.split('\\');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            text.push(code.ok_or_else(|| self.error("bad escape in a string"))?.into());
            text.push_str(&piece[2..]);
        }
        self.skip(inside.len() + 2);
        Ok(text)
    }

    pub fn symbol(&mut self) -> Parsed<String> {
        self.expect("@")?;
        if self.peek().is_empty() { self.string() } else { Ok(self.word("a name")?.to_owned()) }
    }

    /// Items between commas, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Line<'a>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
