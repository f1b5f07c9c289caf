//! The log's lines about refused clients, at a rate that no client can raise.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_secs(60);
const LINES_PER_PERIOD: usize = 10;

#[derive(Default)]
pub struct RefusalLog {
    /// The causes logged in the last period. None is repeated, so one busy client cannot hide another's trouble.
    recent: Vec<(Instant, String)>,
    left_out: u64,
}

impl RefusalLog {
    /// Nothing if this refusal is to be left out.
    pub fn line(&mut self, peer: SocketAddr, cause: &str, now: Instant) -> Option<String> {
        self.recent.retain(|(logged, _)| now - *logged < PERIOD);
        if self.recent.len() == LINES_PER_PERIOD || self.recent.iter().any(|(_, logged)| logged == cause) {
            self.left_out += 1;
            return None;
        }
        self.recent.push((now, cause.to_owned()));
        Some(match std::mem::take(&mut self.left_out) {
            0 => format!("refused {peer}: {cause}"),
            count => format!("refused {peer}: {cause} (and {count} more since the last such line)"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_logged_again_after_a_minute_with_the_number_left_out() {
        let (mut log, start) = (RefusalLog::default(), Instant::now());
        let mut at = |seconds| log.line(([127, 0, 0, 1], 5).into(), "why", start + Duration::from_secs(seconds));
        assert_eq!(at(0).unwrap(), "refused 127.0.0.1:5: why");
        assert_eq!([at(1), at(59)], [None, None]);
        assert_eq!(at(60).unwrap(), "refused 127.0.0.1:5: why (and 2 more since the last such line)");
    }
}
