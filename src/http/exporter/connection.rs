//! One client: reads a head, waits for its answer, sends it, and starts again.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};

use super::answer::Answer;
use super::head::{self, Framing, Head, Question};
use super::workers::JobId;
use super::{Service, Settings};
use crate::base::health::ExporterFailure;

const LINGER: Duration = Duration::from_secs(1);

pub enum State {
    Reading,
    Queued(Question, Framing),
    Building(JobId, Framing),
    Sending(Sending),
    /// Closing a socket with unread input resets it, which can destroy the reply. So the client gets to close first.
    Lingering,
}

pub struct Sending {
    pub answer: Arc<Answer>,
    pub began: Instant,
    head: Vec<u8>,
    framing: Framing,
    sent: usize,
}

impl Sending {
    fn unsent(&self) -> &[u8] {
        match self.sent.checked_sub(self.head.len()) {
            None => &self.head[self.sent..],
            Some(_) if self.framing.omit_body => &[],
            Some(offset) => self.answer.body_from(offset),
        }
    }
}

pub struct Connection {
    stream: TcpStream,
    pub peer: SocketAddr,
    pub state: State,
    /// When the state began or the client last took some of its reply. Dripping a head does not move it.
    pub since: Instant,
    input: Vec<u8>,
    was_answered: bool,
    client_is_done: bool,
}

impl Connection {
    pub fn open(mut stream: TcpStream, peer: SocketAddr, registry: &Registry, token: Token) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        registry.register(&mut stream, token, Interest::READABLE | Interest::WRITABLE)?;
        Ok(Connection {
            stream,
            peer,
            state: State::Reading,
            since: Instant::now(),
            input: Vec::new(),
            was_answered: false,
            client_is_done: false,
        })
    }

    /// A forked child may hold a copy of the descriptor, so dropping it would end neither its events nor the stream.
    pub fn close(mut self, registry: &Registry) {
        let _ = registry.deregister(&mut self.stream);
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    /// When the client will have kept us waiting too long; `None` while it is waiting for us.
    pub fn deadline(&self, timeout: Duration) -> Option<Instant> {
        match self.state {
            State::Reading | State::Sending(_) => Some(self.since + timeout),
            State::Lingering => Some(self.since + LINGER),
            State::Queued(..) | State::Building(..) => None,
        }
    }

    pub fn queued_question(&self) -> Option<&Question> {
        if let State::Queued(question, _) = &self.state { Some(question) } else { None }
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self.state, State::Queued(..) | State::Building(..))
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

    pub fn send(&mut self, answer: Arc<Answer>, framing: Framing) {
        let sending =
            |head| State::Sending(Sending { answer: answer.clone(), began: Instant::now(), head, framing, sent: 0 });
        self.enter(answer.head(framing).map_or(State::Lingering, sending));
    }

    /// Does all that the socket allows. Returns whether the connection stays open.
    pub fn advance(&mut self, settings: &Settings, service: &Service) -> bool {
        loop {
            let step = match self.state {
                State::Reading => self.read(settings, service),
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
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.since = Instant::now();
    }

    fn read(&mut self, settings: &Settings, service: &Service) -> io::Result<()> {
        match head::parse(&self.input, settings.token.as_deref()) {
            Head::Incomplete => {
                let mut buffer = [0; 4096];
                match self.stream.read(&mut buffer)? {
                    0 => return Err(ErrorKind::UnexpectedEof.into()),
                    count => self.input.extend_from_slice(&buffer[..count]),
                }
            }
            Head::Complete { length, question, framing } => {
                self.input.drain(..length);
                self.enter(State::Queued(question, framing));
            }
            Head::Unauthorized(question, framing) => {
                let answer = match service.site.sign_in(&question.as_request()) {
                    Some(reply) => Answer::build(reply, &|| false)?,
                    None => Answer::text(401, "a valid bearer token is needed"),
                };
                self.send(answer.into(), framing);
            }
            Head::Malformed { status, cause } => {
                service.report(ExporterFailure::BadRequest, &format!("{}: {cause}", self.peer));
                self.send(Answer::text(status, &cause).into(), Framing::default());
            }
        }
        Ok(())
    }

    fn write(&mut self) -> io::Result<()> {
        let State::Sending(sending) = &mut self.state else {
            return Ok(());
        };
        if !sending.unsent().is_empty() {
            // `write` passes MSG_NOSIGNAL; `write_vectored` may raise SIGPIPE.
            sending.sent += self.stream.write(sending.unsent())?;
            self.since = Instant::now();
        } else if sending.framing.keep_alive {
            self.was_answered = true;
            self.enter(State::Reading);
        } else {
            self.enter(State::Lingering);
            self.stream.shutdown(Shutdown::Write)?;
        }
        Ok(())
    }
}
