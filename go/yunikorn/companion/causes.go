package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"schedmetrics"
)

// A reason is why the core says that a pod waits. It says so only in words. "Does not fit in queue" is said of a full
// cluster too, so it means capacity; the library sees for itself when a queue is at its max.
type reason struct {
	cause schedmetrics.Cause
	words unique.Handle[string] // Thousands of pods have the same.
	at    timestamp
}

var noWords = wordsOf("")

// The shim has a line for the plugin that failed, and one for why.
func wordsOf(message string) unique.Handle[string] {
	return unique.Make(strings.ReplaceAll(message, "\n", ": "))
}

// reasonInEvent reads a request's event, which starts with the pod's key. Its cause is NoCause for any other news.
func reasonInEvent(e *event) reason {
	_, news, _ := strings.Cut(e.Message, "' ")
	cause := schedmetrics.NoCause
	switch {
	case strings.HasPrefix(e.Message, "Unschedulable request "):
		cause = schedmetrics.CausePlacement
		if _, predicates, found := strings.Cut(e.Message, "': "); found {
			news = strings.TrimRight(predicates, "; ")
		}
	case strings.HasPrefix(news, "does not fit in queue"):
		cause = schedmetrics.CauseCapacity
	case strings.HasPrefix(news, "exceeds the available user quota"):
		cause = schedmetrics.CauseUserLimit
	case strings.HasPrefix(news, "has become schedulable"), strings.HasPrefix(news, "fits in the available user quota"):
		cause = schedmetrics.CauseUnknown
	}
	return reason{cause, wordsOf(news), e.TimestampNano}
}

// reasonInLog reads a request's log, which has the last time of each kind of failure.
func reasonInLog(log []failedAttempt) reason {
	if len(log) == 0 {
		return reason{cause: schedmetrics.NoCause}
	}
	var last, telling failedAttempt
	for _, attempt := range log {
		if attempt.LastOccurrence >= last.LastOccurrence {
			last = attempt
		}
		// Preemption is tried after every kind of failure, so its own failure says nothing of the kind.
		if attempt.LastOccurrence >= telling.LastOccurrence && !strings.HasPrefix(attempt.Message, "Preemption ") {
			telling = attempt
		}
	}
	cause := schedmetrics.CausePlacement // in a predicate's words
	switch {
	case time.Duration(last.LastOccurrence-telling.LastOccurrence) > time.Second: // It passes the quotas by now, and no node has room.
		telling = last
	case telling.Message == "Not enough queue quota":
		cause = schedmetrics.CauseCapacity
	case telling.Message == "Not enough user quota":
		cause = schedmetrics.CauseUserLimit
	}
	return reason{cause, wordsOf(telling.Message), last.LastOccurrence}
}

// learn takes a reason unless a later one is known, and tells whether it did.
func (p *pod) learn(given reason) bool {
	if given.cause == schedmetrics.NoCause || given.at < p.reason.at {
		return false
	}
	p.reason = given
	return true
}

// explain gives a waiting pod's cause and note. The note is what the companion knows, and then the core's words.
func (m *mirror) explain(p *pod) (schedmetrics.Cause, string) {
	cause, ours := p.reason.cause, m.cluster.Mismatch(p.key)
	switch notStarted := p.app.state == schedmetrics.AppPending; {
	case ours != "":
		cause = m.noMatchingNode
	case notStarted && p.app.barredByQueue:
		cause, ours = schedmetrics.CauseQueueLimit, "its queue runs as many applications as it may"
	case notStarted && p.app.barredByUser:
		cause, ours = schedmetrics.CauseUserLimit, "its user or group runs as many applications as it may"
	case p.placeholder:
		if cause == schedmetrics.CauseUnknown || cause == schedmetrics.CauseCapacity {
			cause = schedmetrics.CauseGang
		}
		ours = fmt.Sprintf("its gang has placed %d of %d placeholders", p.app.placedPlaceholders, p.app.placeholders)
	}
	var reservation string
	if node := m.reservations[p.key]; node != "" {
		reservation = "node " + node + " is reserved for it"
	}
	parts := slices.DeleteFunc([]string{ours, reservation, p.reason.words.Value()}, func(part string) bool { return part == "" })
	return cause, strings.Join(parts, "; ")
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
