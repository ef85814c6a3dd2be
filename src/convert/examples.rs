//! A few of a column's values, kept to show to the operator.

const MOST_EXAMPLES: usize = 3;

/// The first few values of some kind.
#[derive(Debug, Clone, Default)]
pub(super) struct Examples(Vec<String>);

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.0.clone()
    }

    #[inline]
    pub fn keep(&mut self, text: &str) {
        if self.0.len() < MOST_EXAMPLES {
            self.0.push(text.to_owned());
        }
    }

    pub fn add(&mut self, other: &Self) {
        for text in &other.0 {
            self.keep(text);
        }
    }
}
