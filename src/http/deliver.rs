//! Gets a reply to a client that may be slow, within the budget.
//!
//! A snapshot is many times larger than its compressed page, so it is the page that waits for the client.

use super::message::{Headers, Reply, Request};
use super::routes;
use crate::base::budget::{Budget, unfinished};
use crate::base::error::Result;
use crate::encode::gzip;
use crate::encode::spool::{Spool, Spooled};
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

pub type SendHead<'a> = &'a mut dyn FnMut(u16, &Headers) -> io::Result<()>;

/// Answers through the host's own server, on its thread.
///
/// One plain reply at a time is written straight from its snapshot, which spares a lone scraper the compression.
pub fn to_host(registry: &Registry, request: &Request, send_head: SendHead, out: &mut dyn Write) -> Result<()> {
    enum Ready<Leave> {
        Held(Held),
        Direct(Reply, Leave),
    }

    let budget = &registry.budget;
    let build = || {
        let reply = routes::respond(registry, request)?;
        match budget.try_direct_stream().filter(|_| !reply.is_compressed()) {
            Some(leave) => Ok(Ready::Direct(reply, Some(leave))),
            None => Held::new(reply, budget).map(Ready::Held),
        }
    };
    let ready = match request.path() {
        routes::HEALTH_PATH => routes::respond(registry, request).map(|reply| Ready::Direct(reply, None)),
        _ => budget.build_in_turn(build),
    };
    let mut client = Client { head: None, has_begun: false, send_head, out };
    let sent = ready.and_then(|ready| match ready {
        Ready::Held(Held { status, headers, body }) => client.send(status, headers, |out| body.write_to(out)),
        Ready::Direct(Reply { status, headers, body }, _leave) => client.send(status, headers, body),
    });
    match sent {
        Err(error) if !client.has_begun => {
            let Reply { status, headers, body } = routes::refusal(registry, error);
            client.send(status, headers, body)
        }
        sent => sent,
    }
}

/// Sends the head only with the body's first bytes, so that a page which fails before them can still be refused.
struct Client<'a, 'b> {
    head: Option<(u16, Headers)>,
    has_begun: bool,
    send_head: SendHead<'a>,
    out: &'b mut dyn Write,
}

impl Client<'_, '_> {
    fn send(
        &mut self,
        status: u16,
        headers: Headers,
        body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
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
