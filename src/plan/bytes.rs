//! What only a whole pass shows of a file's bytes: their encoding, and what fixed widths count.

use crate::error::Result;
use crate::progress::Progress;
use crate::question::Guess;
use crate::source::{Layout, Lengths, Pass, Source, Verdict};

pub(super) enum Weighed {
    /// The start of the file was misleading, and the layout has been put right.
    ReadAgain,
    /// With what the bytes leave open.
    ReadRight(Vec<Guess>),
}

/// `pass` has read all of `source` by `layout`.
pub(super) fn weigh<T: Send + 'static>(
    pass: &Pass<T>,
    source: &Source,
    layout: &mut Layout,
    progress: &Progress,
) -> Result<Weighed> {
    let mut guesses = Vec::new();
    layout.encoding = pass.encoding();
    match pass.verdict() {
        Some(Verdict::Settled(encoding)) if layout.encoding != Some(encoding) => {
            layout.encoding = Some(encoding);
            return Ok(Weighed::ReadAgain);
        }
        Some(verdict) => guesses.extend(verdict.guess(layout.encoding)),
        None => {}
    }

    if let Some(lengths) = Lengths::of_file(source, layout, progress)? {
        match lengths.unit(layout) {
            Some(unit) if unit != layout.width_unit => {
                layout.width_unit = unit;
                return Ok(Weighed::ReadAgain);
            }
            Some(_) => {}
            None => guesses.push(Lengths::guess(layout.width_unit)),
        }
    }
    Ok(Weighed::ReadRight(guesses))
}
