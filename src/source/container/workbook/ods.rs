//! How a sheet of an ods workbook looks: its merged cells, its hidden rows and its zeros.

use super::parts::{Parts, attribute};
use super::zeros::zeros_in;
use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use std::io;
use std::path::Path;

#[derive(Default)]
pub struct Looks {
    pub merged: Vec<Dimensions>,
    /// Only those with values count.
    pub hidden_rows: u64,
    /// The numbers that are displayed otherwise than they are stored, in the sheet's order.
    displayed: Vec<(Dimensions, String)>,
}

/// Where a walk through the sheet has got to. One element may stand for many equal rows or cells.
#[derive(Default)]
struct Walk {
    looks: Looks,
    /// The rows and columns that the latest cell stands for.
    area: Dimensions,
    next_row: u32,
    next_column: u32,
    /// The rows of the latest row element, if they are hidden and have not been counted.
    hidden_rows: u32,
    /// The value of the latest cell, if it is a number.
    number: Option<String>,
    text: String,
}

impl Looks {
    pub fn read(path: &Path, sheet: &str) -> io::Result<Self> {
        let mut walk = Walk::default();
        let mut is_in_sheet = false;
        Parts::open(path)?.walk("content.xml", |event| match event {
            Event::Start(element) if element.local_name().as_ref() == "table" => {
                is_in_sheet = attribute(element, "name").as_deref() == Some(sheet);
            }
            _ if is_in_sheet => walk.see(event),
            _ => {}
        })?;
        Ok(walk.looks)
    }

    /// The `number` in a cell with the zeros that it is displayed with, if it has any.
    pub fn shown(&self, (row, column): (u32, u32), number: &str) -> Option<String> {
        let before = self.displayed.partition_point(|(area, _)| {
            area.end.0 < row || (area.start.0 <= row && area.end.1 < column)
        });
        let (area, displayed) = self.displayed.get(before)?;
        if !area.contains(row, column) {
            return None;
        }
        zeros_in(displayed, number)
    }
}

impl Walk {
    fn see(&mut self, event: &Event) {
        match event {
            Event::Start(element) => match element.local_name().as_ref() {
                "table-row" => self.start_row(element),
                "table-cell" | "covered-table-cell" => self.start_cell(element),
                // What went before was a comment on the cell.
                "p" => self.text.clear(),
                _ => {}
            },
            Event::Text(text) if self.number.is_some() => {
                self.text += text.xml10_content().trim();
            }
            Event::End(element) if element.local_name().as_ref() == "table-cell" => self.end_cell(),
            _ => {}
        }
    }

    fn start_row(&mut self, row: &BytesStart) {
        let rows = count(row, "number-rows-repeated");
        self.area.start.0 = self.next_row;
        self.next_row = self.next_row.saturating_add(rows);
        self.area.end.0 = self.next_row - 1;
        self.next_column = 0;
        self.hidden_rows = match attribute(row, "visibility").as_deref() {
            Some("collapse" | "filter") => rows,
            _ => 0,
        };
    }

    fn start_cell(&mut self, cell: &BytesStart) {
        let columns = count(cell, "number-columns-repeated");
        self.area.start.1 = self.next_column;
        self.next_column = self.next_column.saturating_add(columns);
        self.area.end.1 = self.next_column - 1;
        self.number = attribute(cell, "value");
        self.text.clear();

        if attribute(cell, "value-type").is_some() {
            self.looks.hidden_rows += u64::from(self.hidden_rows);
            self.hidden_rows = 0;
        }
        let rows_below = count(cell, "number-rows-spanned") - 1;
        if rows_below > 0 {
            let (row, column) = self.area.start;
            let end = (row.saturating_add(rows_below), column);
            self.looks.merged.push(Dimensions::new((row, column), end));
        }
    }

    fn end_cell(&mut self) {
        if let Some(number) = self.number.take()
            && number != self.text
        {
            self.looks.displayed.push((self.area, self.text.clone()));
        }
    }
}

/// An attribute that counts rows or columns, of which there is at least one.
fn count(element: &BytesStart, name: &str) -> u32 {
    let stated = attribute(element, name).and_then(|count| count.parse().ok());
    stated.unwrap_or(1).max(1)
}
