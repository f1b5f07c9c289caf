//! The threads that ask the site for replies, so that a slow page never holds up the sockets.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use mio::Waker;

use super::Service;
use super::answer::Answer;
use super::head::Question;
use crate::base::health::ExporterFailure;

pub const COUNT: usize = 3;

pub type JobId = u64;

struct Worker {
    questions: Sender<Question>,
    answers: Receiver<Answer>,
    job: Option<JobId>,
}

/// Dropping this ends each thread once it has finished its job.
pub struct Workers {
    workers: Vec<Worker>,
    last_job: JobId,
}

impl Workers {
    pub fn start(
        service: &Arc<Service>,
        waker: Arc<Waker>,
        spawn: impl Fn(Box<dyn FnOnce() + Send>) -> io::Result<()>,
    ) -> io::Result<Workers> {
        let start_one = |_| {
            let (questions, inbox) = channel();
            let (outbox, answers) = channel();
            let (service, waker) = (service.clone(), waker.clone());
            spawn(Box::new(move || {
                for question in inbox {
                    // Either fails only once the event loop has gone.
                    let _ = outbox.send(answer(&service, &question));
                    let _ = waker.wake();
                }
            }))?;
            Ok(Worker { questions, answers, job: None })
        };
        Ok(Workers { workers: (0..COUNT).map(start_one).collect::<io::Result<_>>()?, last_job: 0 })
    }

    pub fn any_idle(&self) -> bool {
        self.workers.iter().any(|worker| worker.job.is_none())
    }

    /// Gives the question to the first idle worker, so that a lone scraper keeps reusing one thread's memory.
    pub fn ask(&mut self, question: Question) -> Option<JobId> {
        let worker = self.workers.iter_mut().find(|worker| worker.job.is_none())?;
        worker.questions.send(question).ok()?;
        self.last_job += 1;
        worker.job = Some(self.last_job);
        worker.job
    }

    pub fn take_answer(&mut self) -> Option<(JobId, Answer)> {
        self.workers.iter_mut().find_map(|worker| {
            let answer = worker.answers.try_recv().ok()?;
            Some((worker.job.take()?, answer))
        })
    }
}

fn answer(service: &Service, question: &Question) -> Answer {
    let build = || Answer::build(service.site.respond(&question.as_request()), &|| service.is_stopping());
    match catch_unwind(AssertUnwindSafe(build)) {
        Ok(Ok(answer)) => answer,
        Ok(Err(error)) => Answer::text(500, &format!("the reply could not be built: {error}")),
        Err(_) => {
            let cause = "building a reply panicked";
            service.report(ExporterFailure::Panic, cause);
            Answer::text(500, cause)
        }
    }
}
