//! What the values of one field are like, below the mapping.

use crate::analysis::Profile;
use crate::console::widgets::Canvas;
use crate::console::widgets::text::sparkline;
use crate::convert::{Conventions, SqlType};
use crate::words::{count, plural, shorten};
use ratatui::prelude::*;

pub const HEIGHT: u16 = 3;
const HISTOGRAM_BARS: usize = 20;
const COMMONEST_SHOWN: usize = 6;
const LONGEST_VALUE: usize = 18;

pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    profile: &Profile,
    sql_type: SqlType,
    conventions: Conventions,
) {
    let theme = canvas.theme;
    let label = |text: &str| Span::styled(format!("{text:<11}"), theme.faint);

    let bars = profile.histogram(sql_type, conventions, HISTOGRAM_BARS);
    let histogram = Span::styled(sparkline(&bars), theme.accent);
    let spread = match profile.range(sql_type, conventions) {
        Some((least, most)) => vec![
            label("Range"),
            format!("{least} ").into(),
            histogram,
            format!(" {most}").into(),
        ],
        None => vec![label("Lengths"), "short ".into(), histogram, " long".into()],
    };

    let values = vec![label("Values"), describe_values(profile).into()];

    let mut commonest = vec![label("Commonest")];
    for (value, times) in profile.commonest(COMMONEST_SHOWN) {
        commonest.push(Span::raw(shorten(value, LONGEST_VALUE).into_owned()));
        commonest.push(Span::styled(format!(" {}  ", count(times)), theme.faint));
    }

    for (row, spans) in area.rows().zip([spread, values, commonest]) {
        canvas.line(row, spans);
    }
}

fn describe_values(profile: &Profile) -> String {
    let distinct = match profile.distinct() {
        Some(number) => plural(number as u64, "different value"),
        None => "many different values".into(),
    };
    let longest = plural(profile.longest as u64, "character");
    format!(
        "{distinct}, {} empty, the longest {longest}",
        count(profile.empty)
    )
}
