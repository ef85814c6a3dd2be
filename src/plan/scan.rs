//! One pass over a file by a plan, and what the whole of it then shows.

use super::Plan;
use super::block::{Converted, Purpose, TOTAL, Tally};
use crate::convert::{Converter, Evidence, Question, SqlType, Value};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::source::Pass;
use crate::words::count;
use std::sync::Arc;

/// Values could point away from whichever reading is tried, for ever.
const MOST_REREADS: u8 = 3;
/// Rejects up to this size are gathered on the way, which spares a second pass for their file.
const MOST_GATHERED: usize = 8 << 20;

pub struct Scan {
    pass: Pass<Converted>,
    tally: Tally,
    rejects: Option<Vec<u8>>,
    progress: Progress,
}

pub struct Scanned {
    pub tally: Tally,
    pub hash: String,
    /// The rejects file, if it is small enough.
    pub rejects: Option<Vec<u8>>,
    pub question: Option<Question>,
    /// Where the file and its control record disagree.
    pub mismatch: Option<String>,
}

impl Scan {
    pub fn start(plan: &Plan, purpose: Purpose, progress: &Progress) -> Result<Self> {
        let shared = Arc::new(plan.clone());
        let pass = Pass::new(&plan.source, &plan.layout, move |records| {
            shared.convert_block(records, purpose)
        })?;
        let (pass, rejects) = if let Purpose::Stage { .. } = purpose {
            (pass.hashing(), Some(Vec::new()))
        } else {
            (pass, None)
        };
        Ok(Self {
            pass,
            tally: Tally::new(plan),
            rejects,
            progress: progress.clone(),
        })
    }

    pub fn read(&mut self) -> Result<Option<Converted>> {
        self.progress.check()?;
        let Some(block) = self.pass.read()? else {
            return Ok(None);
        };
        self.tally.add(&block.tally);
        self.rejects
            .take_if(|rejects| rejects.len() + block.rejects.len() > MOST_GATHERED);
        self.rejects
            .iter_mut()
            .for_each(|rejects| rejects.extend_from_slice(&block.rejects));
        let counts = self.tally.counts;
        self.progress.update(|sample| {
            (sample.bytes, sample.rows, sample.rejects) =
                (self.pass.consumed, counts.read, counts.rejected)
        });
        Ok(Some(block))
    }

    /// `None` if the start of the file was misleading. `plan` is corrected then, and the pass has to be made again.
    pub fn finish(self, plan: &mut Plan) -> Result<Option<Scanned>> {
        if let Some(escaped) = plan
            .layout
            .with_backslashes()
            .filter(|_| self.tally.backslashes)
        {
            plan.layout = escaped;
            return Ok(None);
        }
        let (changed, question) = plan.settle(&self.tally.evidence);
        plan.layout.encoding = self.pass.encoding();
        plan.rereads += u8::from(changed);
        if plan.rereads > MOST_REREADS {
            return Err(Error::Refused(
                "its dates or numbers fit no one reading; set date_order and decimal_mark".into(),
            ));
        }
        Ok((!changed).then(|| Scanned {
            hash: self.pass.hash(),
            rejects: self
                .rejects
                .map(|rejects| self.pass.as_stored(&rejects, true)),
            question,
            mismatch: plan.compare_control_record(&self.tally),
            tally: self.tally,
        }))
    }
}

impl Plan {
    /// Most files show their date order and decimal mark at once, which spares a second pass.
    pub(crate) fn settle_from_first_block(&mut self) -> Result<()> {
        let mut scan = Scan::start(self, Purpose::Check, &Progress::default())?;
        scan.read()?;
        self.settle(&scan.tally.evidence);
        Ok(())
    }

    fn compare_control_record(&self, tally: &Tally) -> Option<String> {
        let wanted = self.entry.count_record.as_ref()?;
        let Some(record) = &tally.control_record else {
            return Some("it has no control record".into());
        };
        let field = |number: std::num::NonZeroUsize| {
            record.get(number.get() - 1).map_or("", |text| text.trim())
        };
        let (stated, read) = (field(wanted.field), tally.counts.read);
        match Converter::plain(SqlType::BigInt).convert(stated, &mut Evidence::unwatched()) {
            Ok(Value::Int(rows)) if rows as u64 == read => {}
            Ok(Value::Int(rows)) => {
                return Some(format!(
                    "its control record says {rows} rows, and it has {}",
                    count(read)
                ));
            }
            _ => {
                return Some(format!(
                    "field {} of its control record is \"{stated}\", not a row count",
                    wanted.field
                ));
            }
        }
        let total = wanted.total.as_ref()?;
        let Some((_, reader)) = self.totalled() else {
            return Some(format!(
                "it lacks {}, which its control record totals",
                total.of
            ));
        };
        let (stated, sum) = (
            field(total.field),
            Value::Decimal {
                units: tally.total,
                scale: 10,
            },
        );
        (reader.convert(stated, &mut Evidence::unwatched()) != Ok(sum)).then(|| {
            let sum = sum.spelled(TOTAL);
            format!(
                "its control record totals {} as {stated}, and the rows add up to {}",
                total.of,
                sum.trim_end_matches('0').trim_end_matches('.')
            )
        })
    }
}
