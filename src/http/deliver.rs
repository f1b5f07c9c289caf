//! Gets a reply to a client that may be slow, within the budget.
//!
//! A snapshot is many times larger than its compressed page, so it is the page that waits for the client.

use super::message::{Headers, Question, Reply, Request};
use super::page_threads::Lease;
use super::routes;
use crate::base::budget::{Budget, unfinished};
use crate::base::error::{ErrorKind, Result};
use crate::encode::gzip;
use crate::encode::spool::{Spool, Spooled};
use crate::instruments::is_in_pull_callback;
use crate::registry::Registry;
use std::io::{self, Write};
use std::sync::Arc;

/// A plain reply is compressed beyond this part of the budget.
const PLAIN_SHARE: usize = 512;

/// A reply whose body has been written, and which keeps no snapshot.
pub struct Held {
    pub status: u16,
    pub headers: Headers,
    pub body: Spooled,
}

impl Held {
    pub fn new(reply: Reply, budget: &Arc<Budget>) -> Result<Held> {
        let (most_plain, compressor) =
            if reply.is_compressed() { (usize::MAX, gzip::WORKING_BYTES) } else { (budget.limit() / PLAIN_SHARE, 0) };
        let _compressor = budget.charge(compressor, "the compressor")?;
        let mut spool = Spool::new(budget.open_for_reply(), most_plain, "the reply");
        let body = (reply.body)(&mut spool).and_then(|()| spool.finish()).map_err(unfinished)?;
        Ok(Held { status: reply.status, headers: reply.headers, body })
    }
}

impl From<Held> for Reply {
    fn from(Held { status, headers, body }: Held) -> Reply {
        Reply { status, headers, body: Box::new(move |out| body.write_to(out)) }
    }
}

pub type SendHead<'a> = &'a mut dyn FnMut(u16, &Headers) -> io::Result<()>;

/// Answers through the host's own server, on its thread.
pub fn to_host(registry: &Arc<Registry>, request: &Request, send_head: SendHead, out: &mut dyn Write) -> Result<()> {
    let mut client = Client { head: None, has_begun: false, send_head, out };
    match with_reply(registry, request, |reply| client.send(reply)) {
        Err(error) if !client.has_begun => client.send(routes::refusal(registry, error)),
        sent => sent,
    }
}

/// Writes the body alone. Any other answer than 200 is an error.
pub fn render(registry: &Arc<Registry>, target: &str, out: &mut dyn Write) -> Result<()> {
    with_reply(registry, &Request::get(target), |Reply { status, body, .. }| {
        if status == 200 {
            return body(out).map_err(unfinished);
        }
        let mut why = Vec::new();
        body(&mut why).map_err(unfinished)?;
        Err(ErrorKind::InvalidArgument.because(format!("{status}: {}", String::from_utf8_lossy(&why).trim())))
    })
}

/// A lone caller builds its page itself, and a plain one is written straight from its snapshot. Callers that overlap
/// with it keep only a held reply.
fn with_reply(registry: &Arc<Registry>, request: &Request, send: impl FnOnce(Reply) -> Result<()>) -> Result<()> {
    if request.path() == routes::HEALTH_PATH {
        return send(routes::respond(registry, request)?);
    }
    let budget = &registry.budget;
    let threads = Lease::new();
    let lone_caller = budget.try_lone_caller();
    send(budget.build_in_turn(|| {
        if lone_caller.is_none() {
            return hold_on_another_thread(registry, request, &threads).map(Reply::from);
        }
        let reply = routes::respond(registry, request)?;
        if reply.is_compressed() { Held::new(reply, budget).map(Reply::from) } else { Ok(reply) }
    })?)
}

fn hold_on_another_thread(registry: &Arc<Registry>, request: &Request, threads: &Lease) -> Result<Held> {
    let (registry, question) = (registry.clone(), Question::from(*request));
    let hold = move || Held::new(routes::respond(&registry, &question.as_request())?, &registry.budget);
    // Another thread would not know that it must not wait for the pull gauge that is asking.
    if is_in_pull_callback() { hold() } else { threads.run(hold) }
}

/// Sends the head only with the body's first bytes, so that a page which fails before them can still be refused.
struct Client<'a, 'b> {
    head: Option<(u16, Headers)>,
    has_begun: bool,
    send_head: SendHead<'a>,
    out: &'b mut dyn Write,
}

impl Client<'_, '_> {
    fn send(&mut self, Reply { status, headers, body }: Reply) -> Result<()> {
        self.head = Some((status, headers));
        body(self).and_then(|()| self.flush()).map_err(unfinished)
    }
}

impl Write for Client<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some((status, headers)) = &self.head {
            if self.has_begun {
                return Err(io::Error::other("the head was not taken"));
            }
            self.has_begun = true;
            (self.send_head)(*status, headers)?;
            self.head = None;
        }
        Ok(())
    }
}
