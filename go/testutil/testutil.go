// Package testutil helps a scheduler to test its own metrics.
package testutil

import (
	"testing"
	"time"

	"schedmetrics"
)

// NewRegistry gives a registry whose time stands still but for its clock, and closes it when the test ends.
func NewRegistry(t testing.TB, options schedmetrics.Options) (*schedmetrics.Registry, *Clock) {
	t.Helper()
	options.ManualClock = true
	if options.StartTime.IsZero() {
		options.StartTime = time.Unix(0, 0)
	}
	registry, err := schedmetrics.NewRegistry(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { registry.Close() })
	return registry, &Clock{t, registry, options.StartTime}
}

// A Clock moves the time of one registry.
type Clock struct {
	t        testing.TB
	registry *schedmetrics.Registry
	now      time.Time
}

// Now gives the registry's time, for the scheduler under test to share.
func (c *Clock) Now() time.Time { return c.now }

// Advance moves the time forward.
func (c *Clock) Advance(d time.Duration) {
	c.t.Helper()
	if err := c.registry.SetTime(c.now.Add(d)); err != nil {
		c.t.Fatal(err)
	}
	c.now = c.now.Add(d)
}

// Value is [schedmetrics.Registry.ReadSeries], and ends the test if the series is not there.
func Value(t testing.TB, registry *schedmetrics.Registry, series string) float64 {
	t.Helper()
	value, err := registry.ReadSeries(series)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// ExpectPage is [schedmetrics.Registry.ComparePage], and fails the test with the difference.
func ExpectPage(t testing.TB, registry *schedmetrics.Registry, expected string) {
	t.Helper()
	if err := registry.ComparePage(expected); err != nil {
		t.Error(err)
	}
}
