// Package current holds the one registry that the adapter's two packages share.
package current

import (
	"cmp"
	"sync/atomic"

	"schedmetrics"
	"schedmetrics/internal/successor"
)

var registry atomic.Pointer[schedmetrics.Registry]

func init() {
	// Only a forked child is refused the defaults, and a nil registry ignores every call.
	_ = Replace(schedmetrics.Options{})
}

// Registry gives the registry.
func Registry() *schedmetrics.Registry { return registry.Load() }

// Replace makes a new registry, and closes the old one.
func Replace(options schedmetrics.Options) error {
	// YuniKorn writes every level of its tree itself.
	options.View, options.NoRollUp, options.Separator = schedmetrics.ViewYuniKorn, true, "."
	// It has no limit on a path, but one of 64 bytes on a segment.
	options.Limits.Depth = cmp.Or(options.Limits.Depth, 128)
	options.Limits.PathBytes = cmp.Or(options.Limits.PathBytes, 128*65)
	made, err := schedmetrics.NewRegistry(options)
	if err != nil {
		return err
	}
	previous := registry.Swap(made)
	successor.Record(previous, made)
	return previous.Close()
}
