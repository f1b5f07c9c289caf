//! One client: reads a head, waits for its answer, sends it, and starts again.

use std::io::{self, ErrorKind};
use std::net::{Shutdown, SocketAddr};
use std::time::{Duration, Instant};

use mio::event::Event;
use mio::{Interest, Registry, Token};

use super::Service;
use super::access::Denial;
use super::answer::Answer;
use super::head::{self, Framing, Head};
use super::stream::Stream;
use super::workers::JobId;
use crate::base::health::ExporterFailure;
use crate::encode::spool::Reader;
use crate::http::message::{Question, Reply, Request};
use crate::http::routes::{CHALLENGE, HEALTH_PATH};

const LINGER: Duration = Duration::from_secs(1);
/// Reads and writes in one turn, so that a fast client with a large page leaves turns for the others.
const STEPS_PER_TURN: usize = 16;

pub enum State {
    Reading,
    Queued(Question, Framing),
    Building(JobId, Framing),
    Sending(Sending),
    /// Closing a socket with unread input resets it, which can destroy the reply. So the client gets to close first.
    Lingering,
}

pub struct Sending {
    unsent: Reader,
    began: Instant,
    keep_alive: bool,
    /// The client has had all of a streamed body that there is so far.
    awaits_body: bool,
}

pub struct Connection {
    stream: Box<dyn Stream>,
    peer: SocketAddr,
    pub state: State,
    /// When the state began or the client last took some of its reply. Dripping a head or a handshake does not move it.
    pub since: Instant,
    input: Vec<u8>,
    was_answered: bool,
    client_is_done: bool,
    was_interrupted: bool,
}

impl Connection {
    pub fn open(mut stream: Box<dyn Stream>, peer: SocketAddr, registry: &Registry, token: Token) -> io::Result<Self> {
        stream.socket().set_nodelay(true)?;
        registry.register(stream.socket(), token, Interest::READABLE | Interest::WRITABLE)?;
        Ok(Connection {
            stream,
            peer,
            state: State::Reading,
            since: Instant::now(),
            input: Vec::new(),
            was_answered: false,
            client_is_done: false,
            was_interrupted: false,
        })
    }

    /// A forked child may hold a copy of the descriptor, so dropping it would end neither its events nor the stream.
    pub fn close(mut self, registry: &Registry) {
        let _ = registry.deregister(self.stream.socket());
        let _ = self.stream.socket().shutdown(Shutdown::Both);
    }

    /// When the client will have kept us waiting too long; `None` while it is waiting for us.
    pub fn deadline(&self, timeout: Duration) -> Option<Instant> {
        match self.state {
            _ if self.awaits_answer() => None,
            State::Lingering => Some(self.since + LINGER),
            _ => Some(self.since + timeout),
        }
    }

    pub fn queued_question(&self) -> Option<&Question> {
        if let State::Queued(question, _) = &self.state { Some(question) } else { None }
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self.state, State::Queued(..) | State::Building(..)) || self.awaits_body()
    }

    pub fn awaits_body(&self) -> bool {
        matches!(self.state, State::Sending(Sending { awaits_body: true, .. }))
    }

    /// When the reply began, if it is the client that keeps the rest from being sent.
    pub fn reading_since(&self) -> Option<Instant> {
        if let State::Sending(Sending { began, awaits_body: false, .. }) = self.state { Some(began) } else { None }
    }

    /// Whether its last turn ended with more to do.
    pub fn was_interrupted(&self) -> bool {
        self.was_interrupted
    }

    /// Whether the client has had all that it asked for, so that closing is no failure.
    pub fn is_satisfied(&self) -> bool {
        match self.state {
            State::Reading => self.was_answered && self.input.is_empty(),
            State::Lingering => true,
            _ => false,
        }
    }

    pub fn notice(&mut self, event: &Event) {
        // A client that has only finished sending still gets its replies.
        self.client_is_done |= event.is_read_closed();
        if event.is_error() {
            self.client_is_done = true;
            self.enter(State::Lingering);
        }
    }

    pub fn send(&mut self, answer: &mut Answer, framing: Framing) {
        let sending =
            |unsent| Sending { unsent, began: Instant::now(), keep_alive: framing.keep_alive, awaits_body: false };
        self.enter(answer.open(framing).map(sending).map_or(State::Lingering, State::Sending));
    }

    /// Does a turn's worth of what the socket allows. Returns whether the connection stays open.
    pub fn advance(&mut self, service: &Service) -> bool {
        self.was_interrupted = false;
        for _ in 0..STEPS_PER_TURN {
            let step = match self.state {
                State::Reading => self.read(service),
                State::Sending(_) => self.write(),
                State::Queued(..) | State::Building(..) => return true,
                State::Lingering => return !self.client_is_done,
            };
            match step {
                Err(error) if error.kind() != ErrorKind::Interrupted => {
                    return error.kind() == ErrorKind::WouldBlock;
                }
                _ => {}
            }
        }
        self.was_interrupted = true;
        true
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.since = Instant::now();
    }

    fn read(&mut self, service: &Service) -> io::Result<()> {
        let (reply, framing) = match head::parse(&self.input) {
            Head::Incomplete => return self.read_more(service),
            Head::Complete { length, question, caller, framing } => {
                self.input.drain(..length);
                let request = question.as_request();
                if request.path() == HEALTH_PATH {
                    // A probe of liveness tells nothing, so anyone may ask. It must not wait behind pages.
                    (service.site.respond(&request).unwrap_or_else(|error| service.site.refusal(error)), framing)
                } else if let Err(denial) = service.access.admit(&caller) {
                    (self.turn_away(denial, &request, service), Framing { keep_alive: false, ..framing })
                } else {
                    self.enter(State::Queued(question, framing));
                    return Ok(());
                }
            }
            Head::Unreadable { status, cause, framing } => {
                self.note_refusal(ExporterFailure::BadRequest, &cause, service);
                (Reply::text(status, cause), framing)
            }
        };
        self.send(&mut Answer::short(reply), framing);
        Ok(())
    }

    fn turn_away(&self, denial: Denial, request: &Request, service: &Service) -> Reply {
        match denial {
            Denial::Host(cause) => {
                self.note_refusal(ExporterFailure::BadRequest, &cause, service);
                Reply::text(421, cause)
            }
            Denial::NoToken | Denial::WrongToken => {
                let (cause, sign_in) = ("a valid token is needed", service.site.sign_in(request));
                // A browser that is about to be asked for the token has done nothing wrong.
                if sign_in.is_none() || matches!(denial, Denial::WrongToken) {
                    service.log_refusal(self.peer, cause);
                }
                sign_in.unwrap_or_else(|| Reply::text(401, cause).with_header("WWW-Authenticate", CHALLENGE))
            }
        }
    }

    fn note_refusal(&self, failure: ExporterFailure, cause: &str, service: &Service) {
        service.site.count(failure);
        service.log_refusal(self.peer, cause);
    }

    fn read_more(&mut self, service: &Service) -> io::Result<()> {
        let mut buffer = [0; 4096];
        match self.stream.read(&mut buffer) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => self.input.extend_from_slice(&buffer[..count]),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                self.note_refusal(ExporterFailure::Handshake, &error.to_string(), service);
                self.enter(State::Lingering);
                self.stream.socket().shutdown(Shutdown::Write)?;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn write(&mut self) -> io::Result<()> {
        let State::Sending(sending) = &mut self.state else {
            return Ok(());
        };
        let unsent = sending.unsent.fill_buf();
        if sending.awaits_body && unsent.is_ok() {
            self.since = Instant::now();
        }
        sending.awaits_body = unsent.is_err();
        if let unsent @ [_, ..] = unsent? {
            // `write` passes MSG_NOSIGNAL; `write_vectored` may raise SIGPIPE.
            let count = self.stream.write(unsent)?;
            sending.unsent.consume(count);
            self.since = Instant::now();
        } else if sending.keep_alive {
            self.stream.flush()?;
            self.was_answered = true;
            self.enter(State::Reading);
        } else {
            self.stream.finish()?;
            self.enter(State::Lingering);
        }
        Ok(())
    }
}
