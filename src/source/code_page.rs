//! Whether a file without a byte order mark is UTF-8, and if not, what its code page is.
//!
//! The bytes prove UTF-8. No bytes prove a code page: it is stated, or it is Windows-1252 and the
//! detector has nothing against that, or it is a guess.

use super::encoding::{self, Encoding, UTF_8, WINDOWS_1252};
use crate::question::{Guess, Reading};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector is shown each byte outside ASCII about this often, wherever in the file it is.
const TIMES_SHOWN: u8 = 32;
/// Beyond this many bytes, it is shown only words with a byte that it has not seen.
const ENOUGH_WORDS: usize = 64 << 10;

/// How a file is read if it is not UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum CodePage {
    /// The encoding is known: by a byte order mark, or because the entry states it.
    #[default]
    NotNeeded,
    Stated(Encoding),
    Unstated,
}

/// What the bytes say of the encoding.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Settled(Encoding),
    /// The detector makes other text of the bytes than Windows-1252 does.
    Disputed {
        detected: Encoding,
    },
    /// Some of the file is UTF-8, and more is not. The likeliest code page comes first.
    Mixed {
        code_pages: Vec<Encoding>,
    },
}

/// What has been seen of the lines that are not ASCII.
pub(super) struct Clues {
    code_page: CodePage,
    utf8_lines: u64,
    /// Lines with stray bytes, and at least as many characters that are UTF-8.
    damaged_lines: u64,
    other_lines: u64,
    /// For the detector, from the lines that are not UTF-8.
    words: Vec<u8>,
    times_in_words: [u8; 128],
}

impl CodePage {
    pub fn new(stated: Option<Encoding>) -> Self {
        stated.map_or(Self::Unstated, Self::Stated)
    }
}

impl Verdict {
    /// What the file is read as, at least until the operator has been asked.
    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Settled(encoding) => *encoding,
            Self::Disputed { detected } => *detected,
            Self::Mixed { code_pages } => code_pages[0],
        }
    }

    /// `in_use` is what the file has been read as.
    pub fn guess(&self, in_use: Option<Encoding>) -> Option<Guess> {
        let (doubt, option, mut encodings) = match self {
            Self::Settled(_) => return None,
            Self::Disputed { detected } => (
                "it is not UTF-8, and its code page is not stated",
                "code_page",
                vec![*detected, WINDOWS_1252],
            ),
            Self::Mixed { code_pages } => (
                "some of it is UTF-8 and some is not, so no code_page fits all of it",
                "encoding",
                [code_pages, &[UTF_8][..]].concat(),
            ),
        };
        encodings.sort_by_key(|encoding| Some(*encoding) != in_use);
        let reading = |encoding: &Encoding| Reading::new(encoding.name(), option, encoding.label());
        Some(Guess {
            doubt: doubt.into(),
            readings: encodings.iter().map(reading).collect(),
        })
    }
}

impl Clues {
    pub fn new(code_page: CodePage) -> Self {
        Self {
            code_page,
            utf8_lines: 0,
            damaged_lines: 0,
            other_lines: 0,
            words: Vec::new(),
            times_in_words: [0; 128],
        }
    }

    pub fn code_page(&self) -> CodePage {
        self.code_page
    }

    /// Takes in whole lines, as the file has them.
    pub fn see(&mut self, bytes: &[u8]) {
        if self.code_page == CodePage::NotNeeded || bytes.is_ascii() {
            return;
        }
        let is_all_utf8 = simdutf8::basic::from_utf8(bytes).is_ok();
        for line in lines_outside_ascii(bytes) {
            if is_all_utf8 {
                self.utf8_lines += 1;
            } else {
                self.see_line(line);
            }
        }
    }

    /// `None` where there is nothing to decide.
    pub fn verdict(&self) -> Option<Verdict> {
        let not_utf8 = self.damaged_lines + self.other_lines;
        if self.utf8_lines == 0 && not_utf8 == 0 {
            return None;
        }
        // The records with stray bytes are rejected then.
        if self.utf8_lines >= not_utf8 {
            return Some(Verdict::Settled(UTF_8));
        }
        let code_pages = match self.code_page {
            CodePage::Stated(stated) if stated == UTF_8 => return Some(Verdict::Settled(UTF_8)),
            CodePage::Stated(stated) => vec![stated],
            CodePage::Unstated | CodePage::NotNeeded => self.likely_code_pages(),
        };
        if self.utf8_lines > 0 || self.damaged_lines > self.other_lines {
            return Some(Verdict::Mixed { code_pages });
        }
        match code_pages[..] {
            [only] => Some(Verdict::Settled(only)),
            _ => Some(Verdict::Disputed {
                detected: code_pages[0],
            }),
        }
    }

    fn see_line(&mut self, line: &[u8]) {
        let mut characters = 0;
        let mut strays = 0;
        for chunk in line.utf8_chunks() {
            characters += chunk.valid().bytes().filter(|byte| *byte >= 0xC0).count();
            strays += usize::from(!chunk.invalid().is_empty());
        }
        if strays == 0 {
            self.utf8_lines += 1;
            return;
        }
        if characters >= strays {
            self.damaged_lines += 1;
        } else {
            self.other_lines += 1;
        }
        if self.code_page == CodePage::Unstated && self.has_rare_byte(line) {
            self.keep_words_of(line);
        }
    }

    fn keep_words_of(&mut self, line: &[u8]) {
        // No code page has a byte below '0' inside a character.
        for word in line.split(|byte| *byte < b'0') {
            if !self.has_rare_byte(word) {
                continue;
            }
            for byte in word.iter().filter(|byte| !byte.is_ascii()) {
                let times = &mut self.times_in_words[usize::from(byte & 0x7F)];
                *times = times.saturating_add(1);
            }
            self.words.extend_from_slice(word);
            self.words.push(b' ');
        }
    }

    fn has_rare_byte(&self, bytes: &[u8]) -> bool {
        let often = if self.words.len() < ENOUGH_WORDS {
            TIMES_SHOWN
        } else {
            1
        };
        let is_rare = |byte: &u8| self.times_in_words[usize::from(byte & 0x7F)] < often;
        bytes.iter().filter(|byte| !byte.is_ascii()).any(is_rare)
    }

    /// Windows-1252, after the detector's choice if that gives other text. The words hold every
    /// byte that the lines do, so that they read the same only if the whole file does.
    fn likely_code_pages(&self) -> Vec<Encoding> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.words, true);
        let detected = Encoding::Web(detector.guess(None, Utf8Detection::Deny));

        let text_in = |code_page| encoding::decode(self.words.clone(), Some(code_page));
        if text_in(detected) == text_in(WINDOWS_1252) {
            vec![WINDOWS_1252]
        } else {
            vec![detected, WINDOWS_1252]
        }
    }
}

fn lines_outside_ascii(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let first = encoding_rs::Encoding::ascii_valid_up_to(rest);
        if first == rest.len() {
            return None;
        }
        let start = memchr::memrchr2(b'\n', b'\r', &rest[..first]).map_or(0, |at| at + 1);
        let end = memchr::memchr2(b'\n', b'\r', &rest[first..]).map_or(rest.len(), |at| first + at);
        let line = &rest[start..end];
        rest = &rest[end..];
        Some(line)
    })
}
