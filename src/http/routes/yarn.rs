//! `/jmx`, with the parameters and the error replies of Hadoop's servlet.

use super::from_snapshot;
use crate::base::budget::Charge;
use crate::base::error::Result;
use crate::base::options::View;
use crate::base::os;
use crate::encode::jmx::{self, Field, Value, text_field};
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::{Selection, Snapshot};
use crate::view::yarn::{Bean, Pattern, beans, charge};
use std::io::{self, Write};

fn reply(status: u16, body: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'static) -> Reply {
    Reply::new(status, "application/json; charset=utf8", body)
}

fn error(message: String) -> Vec<Field<'static>> {
    vec![text_field("result", "ERROR"), text_field("message", message)]
}

fn heading<'a>(bean: &Bean) -> Vec<Field<'a>> {
    vec![text_field("name", bean.name()), text_field("modelerType", bean.modeler_type().to_owned())]
}

fn fields<'a>(bean: &Bean<'a>, snapshot: &Snapshot, hostname: &'a str) -> impl Iterator<Item = Field<'a>> {
    let common = [("tag.Context", "yarn"), ("tag.Hostname", hostname)].into_iter().filter(|_| bean.is_metrics_source());
    let texts = bean.texts.iter().copied().chain(common).map(|(name, text)| text_field(name, text));
    texts.chain(bean.attributes(snapshot).map(|attribute| (attribute.name, Value::Number(attribute.value))))
}

fn matching<'a>(snapshot: &'a Snapshot, pattern: &Pattern) -> impl Iterator<Item = Bean<'a>> {
    let (beans, collisions) = beans(snapshot);
    snapshot.health.note_collisions(View::Yarn, collisions);
    beans.into_iter().filter(|bean| pattern.matches(&bean.name()))
}

fn whole_beans(snapshot: Snapshot, charge: Charge, pattern: Pattern) -> Reply {
    reply(200, move |out| {
        let _charge = charge;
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
fn one_attribute(snapshot: Snapshot, charge: Charge, pattern: Pattern, wanted: String) -> Reply {
    let hostname = os::hostname();
    let lacking = matching(&snapshot, &pattern)
        .position(|bean| fields(&bean, &snapshot, &hostname).all(|(name, _)| name != wanted));
    reply(if lacking.is_some() { 404 } else { 200 }, move |out| {
        let _charge = charge;
        let listed = matching(&snapshot, &pattern).take(lacking.map_or(usize::MAX, |index| index + 1)).map(|bean| {
            let shown = match fields(&bean, &snapshot, &hostname).find(|(name, _)| *name == wanted) {
                Some(field) => vec![field],
                None => error(format!("No attribute with name {wanted} was found.")),
            };
            heading(&bean).into_iter().chain(shown).collect()
        });
        jmx::write_beans(out, listed)
    })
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
    from_snapshot(registry, Selection::ALL, |snapshot| {
        let charge = charge(&snapshot)?;
        Ok(match attribute {
            Some(attribute) => one_attribute(snapshot, charge, pattern, attribute.to_owned()),
            None => whole_beans(snapshot, charge, pattern),
        })
    })
}
