//! `/jmx`, with the parameters and the error replies of Hadoop's servlet.

use super::timed;
use crate::base::error::Result;
use crate::base::os;
use crate::encode::jmx::{self, Field, Value, text_field};
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::{Selection, Snapshot};
use crate::view::yarn::{Bean, Pattern, beans};
use std::io::{self, Write};

fn reply(status: u16, body: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'static) -> Reply {
    Reply::new(status, "application/json; charset=utf8", body)
        .with_header("Access-Control-Allow-Methods", "GET")
        .with_header("Access-Control-Allow-Origin", "*")
}

fn error(message: String) -> Vec<Field<'static>> {
    vec![text_field("result", "ERROR"), text_field("message", message)]
}

fn heading(bean: &Bean) -> Vec<Field<'static>> {
    vec![text_field("name", bean.name()), text_field("modelerType", bean.source.clone())]
}

fn fields<'a>(bean: &Bean<'a>, snapshot: &Snapshot, hostname: &'a str) -> impl Iterator<Item = Field<'a>> {
    let tags = [bean.tag, ("tag.Context", "yarn"), ("tag.Hostname", hostname)].map(|(tag, text)| text_field(tag, text));
    tags.into_iter().chain(bean.attributes(snapshot).map(|attribute| (attribute.name, Value::Number(attribute.value))))
}

fn matching<'a>(snapshot: &'a Snapshot, pattern: &Pattern) -> impl Iterator<Item = Bean<'a>> {
    let (beans, collisions) = beans(snapshot);
    snapshot.health.note_collisions(crate::base::options::View::Yarn, collisions);
    beans.into_iter().filter(|bean| pattern.matches(&bean.name()))
}

fn whole_beans(snapshot: Snapshot, pattern: Pattern) -> Reply {
    reply(200, move |out| {
        let hostname = os::hostname();
        let listed = matching(&snapshot, &pattern).map(|bean| {
            // Hadoop lists no attribute with one of these in its name, though `get` finds it.
            let shown = fields(&bean, &snapshot, &hostname).filter(|(name, _)| !name.contains(['=', ':', ' ']));
            heading(&bean).into_iter().chain(shown).collect()
        });
        jmx::write_beans(out, listed)
    })
}

/// The list ends at the first bean that lacks the attribute.
fn one_attribute(snapshot: &Snapshot, pattern: &Pattern, wanted: &str) -> Reply {
    let (hostname, mut status, mut listed) = (os::hostname(), 200, Vec::new());
    for bean in matching(snapshot, pattern) {
        let found = fields(&bean, snapshot, &hostname).find(|(name, _)| name == wanted).map(|(_, value)| value);
        let shown = match found {
            Some(Value::Number(number)) => vec![(wanted.to_owned().into(), Value::Number(number))],
            Some(Value::Text(text)) => vec![(wanted.to_owned().into(), Value::Text(text.into_owned().into()))],
            None => {
                status = 404;
                error(format!("No attribute with name {wanted} was found."))
            }
        };
        listed.push(heading(&bean).into_iter().chain(shown).collect());
        if status != 200 {
            break;
        }
    }
    reply(status, |out| jmx::write_beans(out, listed.into_iter()))
}

pub fn jmx(registry: &Registry, request: &Request) -> Result<Reply> {
    let (get, query) = (request.parameter("get"), request.parameter("qry").unwrap_or_default());
    let (query, attribute) = match get.as_deref().map(|get| get.split("::").collect::<Vec<_>>()).as_deref() {
        None => (query.as_str(), None),
        Some(&[name, attribute]) if !attribute.is_empty() => (name, Some(attribute)),
        Some(_) => {
            return Ok(reply(400, |out| jmx::write_object(out, error("query format is not as expected.".into()))));
        }
    };
    let Some(pattern) = Pattern::parse(query) else {
        return Ok(reply(400, |out| jmx::write_object(out, Vec::new())));
    };
    timed(registry, || {
        let snapshot = Snapshot::take(registry, Selection::ALL)?;
        Ok(match attribute {
            Some(attribute) => one_attribute(&snapshot, &pattern, attribute),
            None => whole_beans(snapshot, pattern),
        })
    })
}
