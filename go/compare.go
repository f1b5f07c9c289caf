package schedmetrics

import (
	"errors"
	"strings"

	"schedmetrics/internal/abi"
)

// ReadSeries reads one series, spelled as on the native page, such as sched_tasks{state="running"}. The labels
// may come in any order. If there is no such series the error is [ErrNotFound], and names the nearest.
func (r *Registry) ReadSeries(series string) (float64, error) {
	var value float64
	err := r.takeSnapshot(func(_ *relay, e *abi.Error) int32 { return abi.TestValue(r.c(), lend(series), &value, e) })
	return value, err
}

// ComparePage compares the native page with the expected text, in all samples of the names that the text has.
// Order, comments and indentation do not matter. If they differ, the error is [ErrDifferent], and shows how.
func (r *Registry) ComparePage(expected string) error {
	var difference strings.Builder
	err := r.takeSnapshot(func(relayed *relay, e *abi.Error) int32 {
		writer := abi.Keep(abi.PageFuncs{Write: relayed.writeTo(&difference)})
		defer abi.Drop(writer)
		return abi.ShimTestCompare(r.c(), lend(expected), writer, e)
	})
	if errors.Is(err, ErrDifferent) {
		return &refusal{ErrDifferent, difference.String()}
	}
	return err
}
