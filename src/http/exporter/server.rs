//! The event loop: accepts clients, moves their bytes, hands their requests to workers and enforces deadlines.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};

use super::connection::{Connection, State};
use super::listener::Listener;
use super::pressure::{self, Connections};
use super::workers::{Job, Workers};
use super::{Service, Settings};
use crate::base::health::ExporterFailure;
use crate::http::message::Question;

pub const LISTENER: Token = Token(0);
pub const WAKER: Token = Token(1);

/// The wait after an error that would come straight back, such as having no descriptors.
const BACK_OFF: Duration = Duration::from_millis(100);
/// Few enough that a flood of new clients leaves turns for those already here.
const ACCEPTS_PER_TURN: usize = 16;

pub struct Server {
    poll: Poll,
    listener: Arc<Listener>,
    workers: Workers,
    service: Arc<Service>,
    settings: Settings,
    connections: Connections,
    last_token: Token,
    /// Readiness is reported once, so a backlog that was not emptied needs a timer.
    accept_at: Option<Instant>,
    accept_is_failing: bool,
    serve_newest: bool,
}

impl Server {
    pub fn new(
        poll: Poll,
        listener: Arc<Listener>,
        workers: Workers,
        service: Arc<Service>,
        settings: Settings,
    ) -> Self {
        Server {
            poll,
            listener,
            workers,
            service,
            settings,
            connections: Connections::new(),
            last_token: WAKER,
            accept_at: None,
            accept_is_failing: false,
            serve_newest: false,
        }
    }

    pub fn run(mut self) {
        let mut events = Events::with_capacity(256);
        while !self.service.is_stopping() {
            if catch_unwind(AssertUnwindSafe(|| self.turn(&mut events))).is_err() {
                self.service.report(ExporterFailure::Panic, "the event loop panicked and dropped its connections");
                self.close_all();
                self.accept_at = Some(Instant::now());
                std::thread::sleep(BACK_OFF);
            }
        }
        self.close_all();
    }

    fn turn(&mut self, events: &mut Events) {
        self.deliver_answers();
        self.resume_connections();
        let at_once = self.connections.values().any(Connection::was_interrupted).then(Instant::now);
        let wake_at = [self.expire(), self.start_jobs(), self.accept_at, at_once].into_iter().flatten().min();
        let wait = wake_at.map(|time| time.saturating_duration_since(Instant::now()));
        if self.poll.poll(events, wait).is_err_and(|error| error.kind() != ErrorKind::Interrupted) {
            std::thread::sleep(BACK_OFF);
        }
        for event in events.iter() {
            if event.token() == LISTENER {
                self.accept_at.get_or_insert_with(Instant::now);
            } else if let Some(connection) = self.connections.get_mut(&event.token()) {
                connection.notice(event);
                self.advance(event.token());
            }
        }
        if self.accept_at.is_some_and(|time| time <= Instant::now()) {
            self.accept();
        }
    }

    fn accept(&mut self) {
        let was_failing = std::mem::take(&mut self.accept_is_failing);
        for _ in 0..ACCEPTS_PER_TURN {
            match self.accept_one() {
                Ok(true) => {}
                Ok(false) => {
                    self.accept_at = None;
                    return;
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if !was_failing {
                        self.service.report(ExporterFailure::Accept, &format!("cannot accept a connection: {error}"));
                    }
                    self.accept_is_failing = true;
                    self.accept_at = Some(Instant::now() + BACK_OFF);
                    return;
                }
            }
        }
    }

    /// Returns whether a client was waiting.
    fn accept_one(&mut self) -> io::Result<bool> {
        let Some((socket, peer)) = self.listener.accept()? else {
            return Ok(false);
        };
        if self.connections.len() >= self.settings.max_connections
            && let Some(token) = pressure::least_needed(&self.connections)
        {
            self.cut_off(token, ExporterFailure::Evicted);
        }
        self.last_token.0 += 1;
        let token = self.last_token;
        let stream = self.service.stream(socket)?;
        self.connections.insert(token, Connection::open(stream, peer, self.poll.registry(), token)?);
        self.advance(token);
        Ok(true)
    }

    fn deliver_answers(&mut self) {
        while let Some((finished, mut answer)) = self.workers.take_answer() {
            let mut recipients = Vec::new();
            for (&token, connection) in &mut self.connections {
                if let State::Building(job, framing) = connection.state
                    && job == finished
                {
                    connection.send(&mut answer, framing);
                    recipients.push(token);
                }
            }
            recipients.into_iter().for_each(|token| self.advance(token));
        }
    }

    /// Goes on with the connections that no event of their socket will announce.
    fn resume_connections(&mut self) {
        let due =
            self.connections.iter().filter(|(_, connection)| connection.was_interrupted() || connection.awaits_body());
        let tokens: Vec<_> = due.map(|(&token, _)| token).collect();
        tokens.into_iter().for_each(|token| self.advance(token));
    }

    /// Gives queued requests to idle workers. If memory is short, returns when to try again.
    fn start_jobs(&mut self) -> Option<Instant> {
        while self.workers.any_idle() {
            let question = self.next_question()?.clone();
            while self.service.site.budget().is_crowded_by_replies()
                && let Some((due, token)) = pressure::slowest_reader(&self.connections, self.settings.max_connections)
            {
                if due > Instant::now() {
                    return Some(due);
                }
                self.cut_off(token, ExporterFailure::Evicted);
            }
            // Only requests that came before the job began share it, so nobody gets a page older than their request.
            let askers: Vec<_> = self
                .connections
                .values_mut()
                .filter_map(|connection| match &connection.state {
                    State::Queued(asked, framing) if *asked == question => Some((*framing, connection)),
                    _ => None,
                })
                .collect();
            let may_stream = matches!(askers[..], [(framing, _)] if framing.takes_chunks());
            let job = self.workers.ask(Job { question, may_stream })?;
            self.serve_newest = !self.serve_newest;
            for (framing, connection) in askers {
                connection.state = State::Building(job, framing);
            }
        }
        None
    }

    /// The oldest and the newest take turns: nobody starves, and nobody waits behind a whole burst.
    fn next_question(&self) -> Option<&Question> {
        let queued =
            self.connections.values().filter_map(|connection| Some((connection.since, connection.queued_question()?)));
        let next =
            if self.serve_newest { queued.max_by_key(|entry| entry.0) } else { queued.min_by_key(|entry| entry.0) };
        next.map(|(_, question)| question)
    }

    /// Closes the connections that are past their deadline, and returns the next deadline.
    fn expire(&mut self) -> Option<Instant> {
        loop {
            let deadlines = self.connections.iter();
            let deadlines =
                deadlines.filter_map(|(&token, connection)| Some((connection.deadline(self.settings.timeout)?, token)));
            let (deadline, token) = deadlines.min()?;
            if deadline > Instant::now() {
                return Some(deadline);
            }
            self.cut_off(token, ExporterFailure::Timeout);
        }
    }

    fn advance(&mut self, token: Token) {
        let connection = self.connections.get_mut(&token);
        if connection.is_some_and(|connection| !connection.advance(&self.service)) {
            self.close(token);
        }
    }

    fn cut_off(&mut self, token: Token, failure: ExporterFailure) {
        if self.connections.get(&token).is_some_and(|connection| !connection.is_satisfied()) {
            self.service.site.count(failure);
        }
        self.close(token);
    }

    fn close(&mut self, token: Token) {
        if let Some(connection) = self.connections.remove(&token) {
            connection.close(self.poll.registry());
        }
    }

    fn close_all(&mut self) {
        for (_, connection) in self.connections.drain() {
            connection.close(self.poll.registry());
        }
    }
}
