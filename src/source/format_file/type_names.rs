//! bcp's names for SQL Server's types.

use crate::convert::SqlType;

/// The type of a column that names none.
pub const DEFAULT_BCP_NAME: &str = "SQLNVARCHAR";

/// bcp's name, then SQL's. Of several bcp names for one type, the first is written.
const TYPE_NAMES: [(&str, &str); 30] = [
    ("SQLBIT", "bit"),
    ("SQLTINYINT", "tinyint"),
    ("SQLSMALLINT", "smallint"),
    ("SQLINT", "int"),
    ("SQLBIGINT", "bigint"),
    ("SQLFLT4", "real"),
    ("SQLFLT8", "float"),
    ("SQLMONEY", "money"),
    ("SQLMONEY4", "smallmoney"),
    ("SQLDECIMAL", "decimal"),
    ("SQLNUMERIC", "decimal"),
    ("SQLDATETIME", "datetime"),
    ("SQLDATETIM8", "datetime"),
    ("SQLDATETIM4", "smalldatetime"),
    ("SQLDATE", "date"),
    ("SQLTIME", "time"),
    ("SQLDATETIME2", "datetime2"),
    ("SQLDATETIMEOFFSET", "datetimeoffset"),
    ("SQLUNIQUEID", "uniqueidentifier"),
    ("SQLVARYCHAR", "varchar"),
    ("SQLCHAR", "char"),
    ("SQLNVARCHAR", "nvarchar"),
    ("SQLNCHAR", "nchar"),
    ("SQLTEXT", "varchar"),
    ("CharLOB", "varchar"),
    ("SQLNTEXT", "nvarchar"),
    ("SQLVARIANT", "nvarchar"),
    ("SQLVARYBIN", "varbinary"),
    ("SQLBINARY", "binary"),
    ("SQLIMAGE", "varbinary"),
];

/// SQL's name for a type, without a length or a scale.
pub fn sql_name(bcp_name: &str) -> Option<&'static str> {
    let (_, sql_name) = TYPE_NAMES.iter().find(|(name, _)| *name == bcp_name)?;
    Some(sql_name)
}

pub fn bcp_name(sql_type: SqlType) -> &'static str {
    let spelled = sql_type.to_string();
    let sql_name = spelled.split('(').next().unwrap_or_default();
    match TYPE_NAMES.iter().find(|(_, name)| *name == sql_name) {
        Some((bcp_name, _)) => bcp_name,
        None => DEFAULT_BCP_NAME,
    }
}
