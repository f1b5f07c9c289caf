package metrics

import "schedmetrics"

const none = schedmetrics.NoState

// apps are the applications of a queue or of the cluster. The model moves a state's gauge and its counter
// of entries together, but YuniKorn has a call for each.
type apps struct{ queue *schedmetrics.Queue }

func (a apps) enter(state schedmetrics.State) { _ = a.queue.MoveCount(none, state, 1) }
func (a apps) leave(state schedmetrics.State) { _ = a.queue.MoveCount(state, none, 1) }

func (a apps) raiseGauge(state schedmetrics.State)   { _ = a.queue.MoveUncounted(none, state, 1) }
func (a apps) raiseCounter(state schedmetrics.State) { _ = a.queue.MoveCount(state, state, 1) }

func (a apps) gauge(state schedmetrics.State) (int, error) {
	count, err := a.queue.ReadCount(schedmetrics.Own, state)
	return reading(count.Current, err)
}

func (a apps) counter(state schedmetrics.State) (int, error) {
	count, err := a.queue.ReadCount(schedmetrics.Own, state)
	return reading(count.Entered, err)
}
