//! An entry's options as JSON, in a form that does not change when Landfall gains an option.

use crate::source::FieldEnd;
use crate::source::format_file::FormatFile;
use serde::Serialize;
use serde_json::{Map, Value};

/// The fields of `value` that differ from those of `default`, and those named in `always`.
pub(super) fn changed_fields<T: Serialize>(value: &T, default: &T, always: &[&str]) -> Value {
    let default = fields_of(default);
    let mut fields = fields_of(value);
    fields.retain(|key, value| always.contains(&key.as_str()) || default.get(key) != Some(value));
    for value in fields.values_mut() {
        remove_nulls(value);
    }
    Value::Object(fields)
}

/// One line for the encoding, for each field and for each column.
pub(super) fn format_text(format: &FormatFile) -> String {
    let mut lines = Vec::new();
    if let Some(encoding) = format.encoding {
        lines.push(format!("encoding {}", encoding.name()));
    }
    for end in &format.ends {
        lines.push(match end {
            FieldEnd::Width(width) => format!("field of width {width}"),
            FieldEnd::Terminator(text) => format!("field ending in {}", Value::from(text.as_str())),
        });
    }
    for column in &format.columns {
        let name = Value::from(column.name.as_str());
        let sql_type = column.sql_type;
        let null = if column.nullable { "null" } else { "not null" };
        let field = column.field + 1;
        lines.push(format!(
            "column {name} {sql_type} {null} from field {field}"
        ));
    }
    lines.join("\n")
}

fn fields_of(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// An option that is a table has options of its own, and those that are not set are null.
fn remove_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        for field in fields.values_mut() {
            remove_nulls(field);
        }
    }
}
