//! The keys that set a column's type, in the preview and in the mapping alike.

use crate::console::dialog::{Choice, Dialog, FileField, Prompt, Refusal};
use crate::console::keys::{Keys, Place, Priority, bind};
use crate::console::request::Requests;
use crate::console::screens::files::columns::{self, Change, FIELD_WITHOUT_COLUMN};
use crate::console::screens::files::subject::Subject;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Pick,
    /// The type as an entry spells it.
    Set(&'static str),
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Types,
    bindings: &[
        bind("t", Action::Pick, "Pick the column's type").hint("type", Priority::Medium),
        bind("#", Action::Set("int"), "Make it a whole number"),
        bind("$", Action::Set("decimal(15,2)"), "Make it a decimal"),
        bind("%", Action::Set("float"), "Make it a float"),
        bind("@", Action::Set("date"), "Make it a date"),
        bind("~", Action::Set("nvarchar(200)"), "Make it text"),
    ],
};

const USUAL_TYPES: &[&str] = &[
    "int",
    "bigint",
    "smallint",
    "tinyint",
    "bit",
    "decimal(15,2)",
    "decimal(18,4)",
    "money",
    "float",
    "real",
    "date",
    "time(0)",
    "datetime2(0)",
    "datetime2(3)",
    "datetime",
    "smalldatetime",
    "datetimeoffset(0)",
    "nvarchar(50)",
    "nvarchar(200)",
    "nvarchar(max)",
    "varchar(50)",
    "char(2)",
    "uniqueidentifier",
    "varbinary(max)",
    "smallmoney",
];

/// `column` is the one under the cursor, if that is on a column.
pub fn act(
    action: Action,
    column: Option<String>,
    subject: &mut Subject,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    let name = column.ok_or(FIELD_WITHOUT_COLUMN)?;
    match action {
        Action::Set(sql_type) => columns::change(subject, &name, Change::Type(sql_type.parse()?))?,
        Action::Pick => {
            let column = columns::find(subject, &name).ok_or(FIELD_WITHOUT_COLUMN)?;
            let prompt = Prompt::new(subject.field(FileField::TypeOf(name.clone())))
                .replacing(&column.sql_type.to_string())
                .offering(choices(subject, &name));
            requests.open(Dialog::ask(format!("Type of {name}"), prompt));
        }
    }
    Ok(())
}

/// The type that the whole file suggests comes first.
fn choices(subject: &Subject, column: &str) -> Vec<Choice> {
    let drafted = subject
        .profile_of_column(column)
        .map(|profile| profile.sql_type().to_string());
    let mut choices = Vec::new();
    if let Some(drafted) = &drafted {
        choices.push(Choice::new(drafted, "as a draft would have it"));
    }
    for usual in USUAL_TYPES {
        if drafted.as_deref() != Some(usual) {
            choices.push(Choice::new(usual, ""));
        }
    }
    choices
}
