package schedmetrics

import "runtime"

// A handle owns a pointer from the library. The public types point to one, so copying them is safe.
type handle[P any] struct {
	pointer P
	// Collecting a registry closes it, so whatever came from one keeps it alive.
	registry *Registry
}

func own[P any](registry *Registry, pointer P, free func(P)) *handle[P] {
	owner := &handle[P]{pointer, registry}
	runtime.AddCleanup(owner, free, pointer)
	return owner
}

// get gives NULL for a nil handle. The caller keeps the handle alive while it uses the pointer.
func (h *handle[P]) get() (pointer P) {
	if h != nil {
		pointer = h.pointer
	}
	return pointer
}

// orZero lets a nil receiver act as the zero value, whose handle is NULL.
func orZero[T any](receiver *T) (value T) {
	if receiver != nil {
		value = *receiver
	}
	return value
}
