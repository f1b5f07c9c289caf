// Package successor remembers which registry took the place of which, so that a collector of the old one shows the new.
package successor

import (
	"sync"

	"schedmetrics"
)

var successors sync.Map

// Record says that next takes the place of previous.
func Record(previous, next *schedmetrics.Registry) {
	if previous != nil {
		successors.Store(previous, next)
	}
}

// Latest gives the registry that now stands in this one's place, which is most often itself.
func Latest(registry *schedmetrics.Registry) *schedmetrics.Registry {
	for {
		next, replaced := successors.Load(registry)
		if !replaced {
			return registry
		}
		registry = next.(*schedmetrics.Registry)
	}
}
