//! Takes digits, words and marks off the front of a cell.

/// A place in a cell's text. A copy can look ahead without moving the original.
#[derive(Clone)]
pub struct Scanner<'a> {
    rest: &'a str,
}

/// A run of digits. Its length tells `0031` from `31`.
#[derive(Clone, Copy)]
pub struct Digits {
    pub value: u32,
    pub length: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// The text not yet read.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Takes from one to `most` digits.
    pub fn digits(&mut self, most: usize) -> Option<Digits> {
        let length = self
            .rest
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_digit)
            .count();
        if length == 0 {
            return None;
        }
        let mut value = 0;
        for byte in self.take(length).bytes() {
            value = value * 10 + u32::from(byte - b'0');
        }
        Some(Digits { value, length })
    }

    /// Takes a number of one or two digits, such as a day or an hour.
    pub fn short_number(&mut self) -> Option<u32> {
        Some(self.digits(2)?.value)
    }

    /// Takes a number of two digits, such as a minute. A lone digit is left where it is.
    pub fn two_digits(&mut self) -> Option<u32> {
        let mut ahead = self.clone();
        let digits = ahead.digits(2)?;
        if digits.length < 2 {
            return None;
        }
        *self = ahead;
        Some(digits.value)
    }

    /// Takes as many digits as there are, perhaps none.
    pub fn all_digits(&mut self) -> &'a str {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        self.take(length)
    }

    /// Takes as many letters as there are, perhaps none.
    pub fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphabetic());
        self.take(end.unwrap_or(self.rest.len()))
    }

    /// Passes over any number of `marks`.
    pub fn skip(&mut self, marks: &[char]) {
        self.rest = self.rest.trim_start_matches(marks);
    }

    /// Passes over exactly `text`, if it comes next.
    pub fn skip_text(&mut self, text: &str) {
        self.rest = self.rest.strip_prefix(text).unwrap_or(self.rest);
    }

    /// Takes `mark` if it comes next, and says whether it did.
    pub fn eat(&mut self, mark: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(mark) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Takes one of `words` if it comes next, in any case, and says whether it did.
    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        for word in words {
            if let Some(start) = self.rest.get(..word.len())
                && start.eq_ignore_ascii_case(word)
            {
                self.take(word.len());
                return true;
            }
        }
        false
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
