mod binding;
mod control_table;
mod editing;
mod matching;
mod samples;
mod slips;
mod stored;
