//! One pass over a file by a plan, and what the whole of it then shows.

use super::block::{Converted, Purpose};
use super::bytes::{self, Weighed};
use super::control_record;
use super::reading::Plan;
use super::tally::Tally;
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::question::Question;
use crate::source::{Pass, with_proven_backslashes};

/// Without a limit, values could point away from whichever reading is tried, for ever.
const MOST_REREADS: u8 = 3;
/// Rejects of up to this many bytes are gathered on the way, which spares a pass for their file.
const MOST_GATHERED: usize = 8 << 20;

/// Call [`Scan::read`] until the file ends, and then [`Scan::finish`].
pub struct Scan {
    pass: Pass<Converted>,
    tally: Tally,
    /// `None` in a check, and once there are too many.
    rejects: Option<Vec<u8>>,
    progress: Progress,
}

pub struct Scanned {
    pub tally: Tally,
    /// Of the content. A check does not work it out.
    pub hash: String,
    /// The rejects file, if it is small enough.
    pub rejects: Option<Vec<u8>>,
    /// What the file leaves open.
    pub question: Option<Question>,
    /// Where the file and its control record disagree.
    pub mismatch: Option<String>,
}

impl Scan {
    pub fn start(plan: &Plan, purpose: Purpose, progress: &Progress) -> Result<Self> {
        let converter = plan.block_converter(purpose);
        let mut pass = converter.into_pass(&plan.source, &plan.layout)?;
        let mut rejects = None;
        if let Purpose::Stage { .. } = purpose {
            pass = pass.hashing();
            rejects = Some(Vec::new());
        }
        Ok(Self {
            pass,
            tally: Tally::new(plan.columns.len()),
            rejects,
            progress: progress.clone(),
        })
    }

    /// The next block, in the file's order.
    pub fn read(&mut self) -> Result<Option<Converted>> {
        self.progress.check()?;
        let Some(block) = self.pass.read()? else {
            return Ok(None);
        };
        self.tally.add(&block.tally);
        self.gather(&block.rejects);
        self.progress.update(|sample| {
            sample.bytes = self.pass.consumed;
            sample.rows = self.tally.counts.read;
            sample.rejects = self.tally.counts.rejected;
        });
        Ok(Some(block))
    }

    /// `None` if the start of the file was misleading. `plan` is put right then, and the file has
    /// to be scanned again.
    pub fn finish(self, plan: &mut Plan) -> Result<Option<Scanned>> {
        let weighed = bytes::weigh(&self.pass, &plan.source, &mut plan.layout, &self.progress)?;
        let Weighed::ReadRight(mut guesses) = weighed else {
            return Ok(None);
        };
        guesses.extend_from_slice(&self.tally.guesses);
        guesses.extend(self.tally.strays.guess(&plan.entry, self.tally.counts.read));
        if self.tally.suggests_backslashes {
            let proven = with_proven_backslashes(&plan.source, &plan.layout, &self.progress)?;
            if let Some(escaped) = proven {
                plan.layout = escaped;
                return Ok(None);
            }
            guesses.extend(plan.layout.escape_guess());
        }
        if let Some(tail) = &self.tally.tail
            && plan.find_footer(tail, &self.progress)?
        {
            return Ok(None);
        }
        let settled = plan.settle(&self.tally.evidence);
        plan.rereads += u8::from(settled.has_changed);
        if plan.rereads > MOST_REREADS {
            refuse!("its dates or numbers fit no one reading; set date_order and decimal_mark");
        }
        if settled.has_changed {
            return Ok(None);
        }

        // What the values leave open may come of a wrong guess about the layout.
        let question = match plan.layout_question(&guesses, &self.progress)? {
            Some(question) => Some(question),
            None => settled.ambiguity.map(|ambiguity| ambiguity.question()),
        };
        let mismatch = match &plan.entry.count_record {
            Some(wanted) => control_record::mismatch(wanted, plan.totaller().as_ref(), &self.tally),
            // An entry that states its footer has said that the footer is of no interest.
            None if plan.entry.skip_footer.is_some_and(|records| records > 0) => None,
            None => self.tally.query_count.mismatch(self.tally.counts.read),
        };
        let mismatch = self.tally.strays.mismatch().or(mismatch);
        let rejects = self.rejects.map(|text| self.pass.as_stored(&text, true));
        Ok(Some(Scanned {
            tally: self.tally,
            hash: self.pass.hash(),
            rejects,
            question,
            mismatch,
        }))
    }

    fn gather(&mut self, more: &[u8]) {
        let Some(rejects) = &mut self.rejects else {
            return;
        };
        if rejects.len() + more.len() > MOST_GATHERED {
            self.rejects = None;
        } else {
            rejects.extend_from_slice(more);
        }
    }
}
