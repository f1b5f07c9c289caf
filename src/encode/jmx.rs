//! JSON as Hadoop's `/jmx` lays it out, with numbers as Java spells them.

use crate::base::number::Number;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

pub enum Value<'a> {
    Text(Cow<'a, str>),
    Number(Number),
}

pub type Field<'a> = (Cow<'a, str>, Value<'a>);

pub fn text_field<'a>(name: &'a str, text: impl Into<Cow<'a, str>>) -> Field<'a> {
    (name.into(), Value::Text(text.into()))
}

/// As `Double.toString`. A sum of gauges can overflow, and JSON has no infinity.
fn java_double(value: f64) -> String {
    let value = if value.is_nan() { 0.0 } else { value.clamp(f64::MIN, f64::MAX) };
    if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let scientific = format!("{value:E}");
    if scientific.contains('.') { scientific } else { scientific.replace('E', ".0E") }
}

fn write_fields<'a>(out: &mut impl Write, indent: &str, fields: impl IntoIterator<Item = Field<'a>>) -> io::Result<()> {
    let mut buffer = Vec::new();
    for (place, (name, value)) in fields.into_iter().enumerate() {
        buffer.extend([if place == 0 { "\n" } else { ",\n" }, indent].into_iter().flat_map(str::bytes));
        serde_json::to_writer(&mut buffer, &name)?;
        buffer.extend(b" : ");
        match value {
            Value::Text(text) => serde_json::to_writer(&mut buffer, &text)?,
            Value::Number(Number::Float(value)) => buffer.extend(java_double(value).bytes()),
            Value::Number(whole) => write!(buffer, "{whole}")?,
        }
    }
    out.write_all(&buffer)
}

/// An object with no beans, which is how a bad query is answered.
pub fn write_object<'a>(mut out: &mut dyn Write, fields: Vec<Field<'a>>) -> io::Result<()> {
    let end = if fields.is_empty() { " }" } else { "\n}" };
    out.write_all(b"{")?;
    write_fields(&mut out, "  ", fields)?;
    out.write_all(end.as_bytes())
}

pub fn write_beans<'a>(out: &mut dyn Write, beans: impl Iterator<Item = Vec<Field<'a>>>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    out.write_all(b"{\n  \"beans\" : [")?;
    for (place, fields) in beans.enumerate() {
        out.write_all(if place == 0 { " {" } else { ", {" }.as_bytes())?;
        write_fields(&mut out, "    ", fields)?;
        out.write_all(b"\n  }")?;
    }
    out.write_all(b" ]\n}")?;
    out.flush()
}

#[cfg(test)]
mod tests {
    #[test]
    fn doubles_are_spelled_as_in_java() {
        let values = [0.0, 200.0, 5.0 / 3.0, 9_999_999.0, 1e7, 2e7, -12_345_678.9, 0.001, 0.000_99, f64::INFINITY];
        let spelled =
            "0.0 200.0 1.6666666666666667 9999999.0 1.0E7 2.0E7 -1.23456789E7 0.001 9.9E-4 1.7976931348623157E308";
        assert_eq!(values.map(super::java_double).join(" "), spelled);
    }
}
