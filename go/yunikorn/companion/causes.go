package main

import (
	"strings"
	"time"

	"schedmetrics"
)

// The core says why a pod waits only in words. "Does not fit in queue" is said of a full cluster too, so it means
// capacity; the library sees for itself when a queue is at its max.

// causeInEvent reads a request's event, which starts with the pod's key. It gives NoCause for any other news.
func causeInEvent(message string) schedmetrics.Cause {
	_, news, _ := strings.Cut(message, "' ")
	switch {
	case strings.HasPrefix(message, "Unschedulable request "):
		return schedmetrics.CausePlacement
	case strings.HasPrefix(news, "does not fit in queue"):
		return schedmetrics.CauseCapacity
	case strings.HasPrefix(news, "exceeds the available user quota"):
		return schedmetrics.CauseUserLimit
	case strings.HasPrefix(news, "has become schedulable"), strings.HasPrefix(news, "fits in the available user quota"):
		return schedmetrics.CauseUnknown
	}
	return schedmetrics.NoCause
}

// causeInLog reads a request's log, which has the last time of each kind of failure, and gives the cause and its time.
func causeInLog(log []failedAttempt) (schedmetrics.Cause, time.Time) {
	var last, lastReason failedAttempt
	for _, attempt := range log {
		if attempt.LastOccurrence > last.LastOccurrence {
			last = attempt
		}
		// Preemption is tried after every kind of failure, so its own failure says nothing of the kind.
		if attempt.LastOccurrence > lastReason.LastOccurrence && !strings.HasPrefix(attempt.Message, "Preemption ") {
			lastReason = attempt
		}
	}
	at := last.LastOccurrence.time()
	switch {
	case len(log) == 0:
		return schedmetrics.NoCause, at
	case at.Sub(lastReason.LastOccurrence.time()) > time.Second: // It passes the quotas by now, and no node has room.
		return schedmetrics.CausePlacement, at
	case lastReason.Message == "Not enough queue quota":
		return schedmetrics.CauseCapacity, at
	case lastReason.Message == "Not enough user quota":
		return schedmetrics.CauseUserLimit, at
	}
	return schedmetrics.CausePlacement, at // in a predicate's words
}

// learnCause takes a cause unless a later one is known, and tells whether it did.
func (p *pod) learnCause(cause schedmetrics.Cause, at time.Time) bool {
	if cause == schedmetrics.NoCause || at.Before(p.causeTime) {
		return false
	}
	p.cause, p.causeTime = cause, at
	return true
}

func (p *pod) currentCause() schedmetrics.Cause {
	switch notStarted := p.app.state == schedmetrics.AppPending; {
	case notStarted && p.app.barredByQueue:
		return schedmetrics.CauseQueueLimit
	case notStarted && p.app.barredByUser:
		return schedmetrics.CauseUserLimit
	}
	return p.cause
}

// preemptor reads a request's event, and gives who preempts the pod, or nothing.
func preemptor(message string) string {
	switch {
	case strings.HasPrefix(message, "Preempted by Quota change"):
		return "(quota change)"
	case strings.HasPrefix(message, "Preempted by "): // KEY from application APP in QUEUE
		return message[strings.LastIndexByte(message, ' ')+1:]
	}
	return ""
}
