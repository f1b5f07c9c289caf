//! Series and samples, as a text page spells them.

use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::{escape, is_plain_name};
use std::collections::BTreeMap;
use std::fmt;

/// Two are equal whatever the order of their labels.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    pub name: String,
    pub labels: BTreeMap<String, String>,
}

pub type Samples = BTreeMap<Series, f64>;

impl fmt::Display for Series {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let labels: Vec<_> = self.labels.iter().map(|(name, value)| format!("{name}=\"{}\"", escape(value))).collect();
        if labels.is_empty() {
            formatter.write_str(&self.name)
        } else {
            write!(formatter, "{}{{{}}}", self.name, labels.join(","))
        }
    }
}

/// Each of these takes something from the start of `rest`, or says what it expected there.
type Taken<T> = std::result::Result<T, &'static str>;

fn take(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn take_name(rest: &mut &str) -> Taken<String> {
    let text = rest.trim_start();
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(text.len());
    let name;
    (name, *rest) = text.split_at(end);
    is_plain_name(name).then(|| name.to_owned()).ok_or("a name")
}

fn take_value(rest: &mut &str) -> Taken<String> {
    take(rest, '"').then_some(()).ok_or("a label's value in double quotes")?;
    let (mut value, mut letters) = (String::new(), rest.chars());
    loop {
        match letters.next().ok_or("a closing quote")? {
            '"' => break,
            '\\' => value.push(match letters.next() {
                Some('n') => '\n',
                Some(escaped @ ('\\' | '"')) => escaped,
                _ => return Err(r#"\\, \" or \n after a backslash"#),
            }),
            letter => value.push(letter),
        }
    }
    *rest = letters.as_str();
    Ok(value)
}

fn take_series(rest: &mut &str) -> Taken<Series> {
    let mut series = Series { name: take_name(rest)?, labels: BTreeMap::new() };
    let has_labels = take(rest, '{');
    while has_labels && !take(rest, '}') {
        let name = take_name(rest).or(Err("a label's name, or }"))?;
        take(rest, '=').then_some(()).ok_or("= after a label's name")?;
        series.labels.insert(name, take_value(rest)?).map_or(Ok(()), |_| Err("each label only once"))?;
        (take(rest, ',') || rest.trim_start().starts_with('}')).then_some(()).ok_or("a comma, or }")?;
    }
    Ok(series)
}

pub fn parse_series(text: &str) -> Result<Series> {
    let mut rest = text;
    let series =
        take_series(&mut rest).and_then(|series| rest.trim().is_empty().then_some(series).ok_or("nothing more"));
    series.map_err(|wanted| {
        ErrorKind::InvalidArgument.because(format!("{} is no series: expected {wanted}", quoted(text)))
    })
}

/// Comments, blank lines, indentation and a byte order mark are passed over.
pub fn parse_page(page: &str) -> Result<Samples> {
    let mut samples = Samples::new();
    let lines = (1..).zip(page.trim_start_matches('\u{feff}').lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        let mut rest = line;
        let sample = take_series(&mut rest)
            .and_then(|series| Ok((series, rest.trim().parse().or(Err("one number at the end"))?)));
        let (series, value) = sample.map_err(|wanted| {
            ErrorKind::InvalidArgument.because(format!("line {number}, {}: expected {wanted}", quoted(line)))
        })?;
        ensure!(
            samples.insert(series, value).is_none(),
            InvalidArgument,
            "line {number}, {}: the series is given twice",
            quoted(line)
        );
    }
    Ok(samples)
}
