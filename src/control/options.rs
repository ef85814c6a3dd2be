//! Every option of an entry but its columns, as the console offers them.

/// An option's key, what it is for, and some values that it takes, as they are typed.
pub type Described = (&'static str, &'static str, &'static [&'static str]);

const FLAG: &[&str] = &["true", "false"];

#[rustfmt::skip]
pub(super) const ALL: [Described; 42] = [
    ("delimiter", "What separates the fields", &[",", ";", "tab", "|", "\"\""]),
    ("quote", "What encloses a field; \"\" for nothing", &["\"", "'", "\"\""]),
    ("escape", "What makes a quote or a delimiter text", &["\\", "\"\""]),
    ("terminator", "What ends a record; \"\" for any line break", &["\\r\\n", "\"\""]),
    ("encoding", "How the bytes are read", &["utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16le", "shift_jis", "cp850", "cp437"]),
    ("code_page", "How bytes are read that are not UTF-8", &["windows-1252", "windows-1250", "windows-1251", "shift_jis", "cp850", "cp437"]),
    ("width_unit", "What fixed widths count", &["characters", "bytes"]),
    ("header", "Whether the first row names the columns", FLAG),
    ("skip_lines", "How many lines stand above the table", &[]),
    ("skip_footer", "How many records stand below the table", &[]),
    ("comment", "What starts a line that is skipped", &["#", "//", "--"]),
    ("subtotals", "What becomes of subtotals and page lines", &["skip", "load"]),
    ("pad_short_rows", "Whether missing last fields are NULL", FLAG),
    ("date_order", "Day or month first", &["dmy", "mdy", "ymd"]),
    ("decimal_mark", "A decimal dot or comma", &[".", ","]),
    ("years_from", "The first of the years that two digits mean", &["1930", "1950", "2000"]),
    ("mixed_currencies", "Whether a column may mix currencies", FLAG),
    ("table", "The destination, created when missing", &[]),
    ("match", "The pattern of the files' names", &[]),
    ("name", "What the entry is called, if not as its table", &[]),
    ("mode", "What a commit does to the table", &["append", "replace", "recreate", "merge"]),
    ("key", "The columns that a merge matches rows by", &[]),
    ("replace_by", "Columns whose values an append removes first", &[]),
    ("max_rejects", "How many rejects are committed unasked", &["0", "10", "2%"]),
    ("allow_empty", "Whether an empty file is loaded", FLAG),
    ("max_shrink", "How much smaller a replacement may be", &["50%", "100%"]),
    ("when_several", "What to do with several replacements", &["hold", "last", "together"]),
    ("max_missing_columns", "How many columns a file may lack", &[]),
    ("max_new_columns", "How many unknown columns are ignored", &[]),
    ("add_new_columns", "Whether new columns join table and entry", FLAG),
    ("ignore", "Header names that are never loaded", &[]),
    ("trailing_delimiter", "Whether rows end in a delimiter", FLAG),
    ("sheet", "The sheet of a workbook", &[]),
    ("format_file", "A bcp format file with the layout", &[]),
    ("marker", "The ending of the sender's marker file", &[".done", ".ok"]),
    ("count_record", "A record with the row count", &["{ at = \"last\", field = 2 }", "{ at = \"first\", field = 2 }"]),
    ("lineage", "The etl_ columns of a new table", &["load_id", "load_id, timestamp, file, line", "[]"]),
    ("keep_raw", "Whether cells are also kept as text", FLAG),
    ("check_sql", "A query over {staging} that finds bad rows", &[]),
    ("before_sql", "Statements at the start of the commit", &[]),
    ("after_sql", "Statements at the end of the commit", &[]),
    ("undo_sql", "Statements that take those back; \"\" for none", &[]),
];
