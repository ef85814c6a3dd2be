//! Names text that is not a table for what it is.

use super::hints::Hints;
use crate::error::{Result, refuse};
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// How much of the text is looked at.
const BYTES_JUDGED: usize = 16 << 10;
const LINES_JUDGED: usize = 40;

/// How a kind of markup opens, in lower case and without spaces, and what to call it.
const MARKUP: [(&str, &str); 5] = [
    ("<?xml", "XML"),
    ("<!doctypehtml", "HTML"),
    ("<html", "HTML"),
    ("{\"", "JSON"),
    ("[{\"", "JSON"),
];
/// No opening in `MARKUP` is longer.
const LONGEST_OPENING: usize = 16;

/// How a kind of message opens, and what to call it.
const MESSAGES: [(&str, &str); 12] = [
    ("-----BEGIN PGP SIGNED", "signed with PGP"),
    ("-----BEGIN PGP", "armoured PGP"),
    ("-----BEGIN ", "an armoured key or message"),
    ("MIME-Version:", "a mail or an HTML web archive"),
    ("ISA*0", "EDI (X12)"),
    ("UNA:+", "EDI (EDIFACT)"),
    ("UNB+", "EDI (EDIFACT)"),
    ("UNH+", "EDI (EDIFACT)"),
    ("MSH|^~", "EDI (an HL7 message)"),
    ("FHS|^~", "EDI (HL7 messages)"),
    ("BHS|^~", "EDI (HL7 messages)"),
    ("{1:", "EDI (a SWIFT message)"),
];

/// The tags that a page opens with.
static PAGE_TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i) ^< (!-- | (head|body|meta|link|title|style|script|table|thead|tbody|tr|div|center
                         |form|pre|section|h[1-6]|p|br|ul) [\s/>])",
    )
});
/// A table with no field's end before it, outside tags.
static HTML_TABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?is) ^([^<,;|\t"] | <[^<>]*>)* <table[\s>] .* <tr[\s>]"#));
static NESTED_TAGS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^<\w[^<>]*> \s* <\w"));
/// A delimiter that follows a tag, or the last tag of its line.
static CELL_AFTER_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^<[^<>]*>[,;|] | </\w+>[,;|\t] | >[^<>{]*[,;|\t][^<>{]*$"));

static LOG_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(\d{2,4}[-/.]\d\d[-/.]\d{2,4}[\ T])? \d\d:\d\d:\d\d ([.,]\d+)? (Z|[+-][\d:]+)?";
    let level = r"\b (TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|FATAL|CRITICAL|LOG) \b";
    let forms = [
        format!(r"{time} \ ([^,;|\t]{{0,60}})? {level} [^,;|\t]"),
        format!(r"{time} \ [A-Za-z\[][^\s,;|]* \ [A-Za-z][^,;|\t]*$"),
        r"\[ [^\],;|]* \d\d:\d\d:\d\d [^\]]* \] \ [^,;|\t]".to_owned(),
        format!(r"\[? {level} (\]?:?\ +\[?{time}\]?\ | \]\ | :\w+:)"),
        // syslog
        r"[A-Z][a-z]{2} \ [\ \d]?\d \ \d\d:\d\d:\d\d \ [\w.-]+ \ [^\s,;]+:".to_owned(),
        // A web server's access log
        r"[\w.:-]+ \ \S+ \ \S+ \ \[\d\d/\w{3}/\d{4}:".to_owned(),
    ];
    pattern(&format!("^({})", forms.join("|")))
});

/// Judges a file by the start of its decoded text.
pub fn refuse_unless_table(text: &[u8], hints: &Hints) -> Result<()> {
    let text = text.trim_ascii_start();
    let start = &text[..text.len().min(BYTES_JUDGED)];
    if let Some(kind) = kind_of_markup(start) {
        refuse!("is {kind}, not a flat file");
    }
    if hints.delimiter.is_some() || hints.fields.is_some() {
        return Ok(());
    }
    let mut kind = kind_of_message(start).or_else(|| kind_of_fragment(start));
    if kind.is_none() && hints.names.is_empty() && is_log(start) {
        kind = Some("a log file");
    }
    if let Some(kind) = kind {
        refuse!("is {kind}, not a table; an entry that states its delimiter or widths reads it");
    }
    Ok(())
}

fn kind_of_markup(start: &[u8]) -> Option<&'static str> {
    let opening: Vec<u8> = start
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(LONGEST_OPENING)
        .map(u8::to_ascii_lowercase)
        .collect();
    kind_by_opening(&opening, &MARKUP)
}

fn kind_of_message(start: &[u8]) -> Option<&'static str> {
    // HL7 is sent with a vertical tab before it.
    let start = start.strip_prefix(b"\x0B").unwrap_or(start);
    if is_x12(start) {
        return Some("EDI (X12)");
    }
    if is_swift_without_envelope(start) {
        return Some("EDI (a SWIFT message)");
    }
    kind_by_opening(start, &MESSAGES)
}

fn kind_by_opening(start: &[u8], kinds: &[(&str, &'static str)]) -> Option<&'static str> {
    let (_, kind) = kinds
        .iter()
        .find(|(opening, _)| start.starts_with(opening.as_bytes()))?;
    Some(kind)
}

/// The sender chooses the separator, but its places in the first segment are fixed.
fn is_x12(start: &[u8]) -> bool {
    let is_separator = |at: usize| start.get(at).is_some_and(|byte| *byte == start[3]);
    start.starts_with(b"ISA") && [6, 17, 20, 31, 34].into_iter().all(is_separator)
}

/// A statement opens with its reference, field 20, below at most a few lines of the bank's own.
fn is_swift_without_envelope(start: &[u8]) -> bool {
    let mut from_reference = lines(start)
        .take(6)
        .skip_while(|line| !line.starts_with(b":20:"));
    from_reference
        .nth(1)
        .is_some_and(|next| next.starts_with(b":2"))
}

/// Markup without its usual opening. A row whose first cell has tags in it is none.
fn kind_of_fragment(start: &[u8]) -> Option<&'static str> {
    let first_line = lines(start).next()?;
    if !start.contains(&b'<') || (start[0] == b'<' && CELL_AFTER_TAG.is_match(first_line)) {
        return None;
    }
    if PAGE_TAG.is_match(start) || HTML_TABLE.is_match(start) {
        return Some("HTML");
    }
    if NESTED_TAGS.is_match(start) {
        return Some("XML or HTML");
    }
    None
}

/// Whether the first line and most others are a program's messages.
fn is_log(start: &[u8]) -> bool {
    // Banners and the indented lines of a stack trace say nothing.
    let may_be_message = |line: &&[u8]| line[0].is_ascii_alphanumeric() || line[0] == b'[';
    let judged = Vec::from_iter(lines(start).filter(may_be_message).take(LINES_JUDGED));
    if !judged.first().is_some_and(|line| is_log_line(line)) {
        return false;
    }
    judged.iter().filter(|line| is_log_line(line)).count() * 2 > judged.len()
}

fn is_log_line(line: &[u8]) -> bool {
    // Most files are spared the making of the pattern.
    line.iter().any(|byte| matches!(byte, b':' | b'[')) && LOG_LINE.is_match(line)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\r' | b'\n'))
        .filter(|line| !line.is_empty())
}

/// A pattern over bytes, in which spaces mean nothing.
fn pattern(text: &str) -> Regex {
    let mut builder = RegexBuilder::new(text);
    builder.unicode(false).ignore_whitespace(true);
    builder.build().expect("the pattern is valid")
}
