//! Whether a column's words are yes and no.

/// The words for 0 and 1 that make a draft choose `bit`. A bit column reads more, but those may
/// be codes.
const TRUTH_VALUES: [&str; 2] = ["false", "true"];
const NO: &str = "no";
const YES: &str = "yes";

/// Which words a column has.
#[derive(Debug, Clone, Copy, Default)]
pub struct BitWords {
    has_truth_values: bool,
    has_yes: bool,
    has_no: bool,
}

impl BitWords {
    /// `None` for any other text.
    pub fn of(text: &str) -> Option<Self> {
        let is = |word: &str| word.eq_ignore_ascii_case(text);
        let words = Self {
            has_truth_values: TRUTH_VALUES.into_iter().any(is),
            has_yes: is(YES),
            has_no: is(NO),
        };
        (words.has_truth_values || words.has_yes || words.has_no).then_some(words)
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            has_truth_values: self.has_truth_values || other.has_truth_values,
            has_yes: self.has_yes || other.has_yes,
            has_no: self.has_no || other.has_no,
        }
    }

    /// `NO` without a yes may be Norway, and `n/a` beside yes and no is a third answer.
    pub fn are_bits(self, has_null_words: bool) -> bool {
        if self.has_truth_values {
            !self.has_yes && !self.has_no
        } else {
            self.has_yes && !has_null_words
        }
    }
}
