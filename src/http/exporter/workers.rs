//! The threads that ask the site for replies, so that a slow page never holds up the sockets.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use mio::Waker;

use super::Service;
use super::answer::Answer;
use super::relay::{self, EventLoop};
use crate::base::error::{Result, ensure};
use crate::base::health::ExporterFailure;
use crate::http::deliver::Held;
use crate::http::message::{Question, Reply, Request};

pub const COUNT: usize = 3;

pub type JobId = u64;

pub struct Job {
    pub question: Question,
    /// Whether the body may be sent while it is still being made.
    pub may_stream: bool,
}

enum Report {
    /// A streamed answer comes early. One that follows it finds nobody waiting.
    Answer(Answer),
    Finished,
}

struct Worker {
    jobs: Sender<Job>,
    reports: Receiver<Report>,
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
            let (jobs, inbox) = channel();
            let (outbox, reports) = channel();
            let (service, waker) = (service.clone(), waker.clone());
            spawn(Box::new(move || {
                // These fail only once the event loop has gone.
                let wake = || drop(waker.wake());
                let report = |report| {
                    let _ = outbox.send(report);
                    wake();
                };
                for job in inbox {
                    let event_loop = EventLoop { deliver: &|answer| report(Report::Answer(answer)), wake: &wake };
                    work(&service, &job, event_loop);
                    report(Report::Finished);
                }
            }))?;
            Ok(Worker { jobs, reports, job: None })
        };
        Ok(Workers { workers: (0..COUNT).map(start_one).collect::<io::Result<_>>()?, last_job: 0 })
    }

    pub fn any_idle(&self) -> bool {
        self.workers.iter().any(|worker| worker.job.is_none())
    }

    /// Gives the job to the first idle worker, so that a lone scraper keeps reusing one thread's memory.
    pub fn ask(&mut self, job: Job) -> Option<JobId> {
        let worker = self.workers.iter_mut().find(|worker| worker.job.is_none())?;
        worker.jobs.send(job).ok()?;
        self.last_job += 1;
        worker.job = Some(self.last_job);
        worker.job
    }

    pub fn take_answer(&mut self) -> Option<(JobId, Answer)> {
        self.workers.iter_mut().find_map(|worker| {
            for report in worker.reports.try_iter() {
                match report {
                    Report::Answer(answer) => return Some((worker.job?, answer)),
                    Report::Finished => worker.job = None,
                }
            }
            None
        })
    }
}

fn work(service: &Arc<Service>, job: &Job, event_loop: EventLoop) {
    let failure = match catch_unwind(AssertUnwindSafe(|| answer(service, job, event_loop))) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => service.site.refusal(error),
        Err(_) => {
            let cause = "building a reply panicked";
            service.report(ExporterFailure::Panic, cause);
            Reply::text(500, cause)
        }
    };
    (event_loop.deliver)(Answer::short(failure));
}

fn answer(service: &Arc<Service>, job: &Job, event_loop: EventLoop) -> Result<()> {
    let budget = service.site.budget();
    // The inner result is of a reply that has begun to be sent, and so must not be built again.
    budget.build_in_turn(|| {
        let request = Request { hides_ids: service.access.hides_ids, ..job.question.as_request() };
        let watched = service.clone();
        // Stopping must not wait for a large page.
        let reply = service.site.respond(&request)?.only_while(move || {
            ensure!(!watched.is_stopping(), Stopped, "the exporter is stopping");
            Ok(())
        });
        if job.may_stream && relay::suits(&reply, budget) {
            return relay::send(reply, budget, event_loop);
        }
        (event_loop.deliver)(Held::new(reply, budget)?.into());
        Ok(Ok(()))
    })?
}
