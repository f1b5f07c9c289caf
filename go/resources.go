package schedmetrics

// #include "shim.h"
import "C"

import (
	"errors"
	"strings"
	"unsafe"
)

// A Resource is a resource type of one registry. It is never 0.
type Resource uint32

// An Amount is one member of a resource set. A set holds each type once.
type Amount struct {
	Resource Resource
	// In the host's unit. Finite, at most 2^64 either way, and kept to nine decimals.
	Amount float64
}

// A set crosses without a copy, so this compiles only where the two layouts agree.
var (
	_ [unsafe.Sizeof(Amount{})]byte          = [C.sizeof_schedm_amount_t]byte{}
	_ [unsafe.Offsetof(Amount{}.Amount)]byte = [unsafe.Offsetof(C.schedm_amount_t{}.amount)]byte{}
)

func lendAmounts(amounts []Amount) (*C.schedm_amount_t, C.size_t) {
	if len(amounts) == 0 {
		return nil, 0
	}
	return (*C.schedm_amount_t)(unsafe.Pointer(&amounts[0])), C.size_t(len(amounts))
}

// RegisterResource gives the id of a resource type, registering it if it is new.
func (r *Registry) RegisterResource(name string) (Resource, error) {
	known := orZero(r).resources
	if known != nil {
		if resource, found := known.Load(name); found {
			return resource.(Resource), nil
		}
	}
	var c call
	var resource C.schedm_resource_t
	if err := c.end(C.schedm_register_resource(r.c(), lend(name), &resource, &c.error), r); err != nil {
		return 0, err
	}
	known.Store(strings.Clone(name), Resource(resource))
	return Resource(resource), nil
}

// Amounts turns a set by name into one by id, registering the types that are new.
func (r *Registry) Amounts(byName map[string]float64) ([]Amount, error) {
	return r.appendAmounts(make([]Amount, 0, len(byName)), byName)
}

func (r *Registry) appendAmounts(amounts []Amount, byName map[string]float64) ([]Amount, error) {
	for name, amount := range byName {
		resource, err := r.RegisterResource(name)
		if err != nil {
			return nil, err
		}
		amounts = append(amounts, Amount{resource, amount})
	}
	return amounts, nil
}

// SetResources replaces a resource set: a type that it had and that is missing now reads 0. What the
// ledger's tasks contribute is apart, and stays.
func (q *Queue) SetResources(state State, amounts ...Amount) error {
	var c call
	first, count := lendAmounts(amounts)
	return c.end(C.schedm_set_resources(q.c(), C.schedm_state_t(state), first, count, &c.error), q)
}

// AddResources adds to a resource set. Amounts may be negative.
func (q *Queue) AddResources(state State, amounts ...Amount) error {
	var c call
	first, count := lendAmounts(amounts)
	return c.end(C.schedm_add_resources(q.c(), C.schedm_state_t(state), first, count, &c.error), q)
}

// SetResource sets one type in a resource set, and leaves the others.
func (q *Queue) SetResource(state State, resource Resource, amount float64) error {
	var c call
	return c.end(C.schedm_set_resource(q.c(), C.schedm_state_t(state), C.schedm_resource_t(resource), C.double(amount), &c.error), q)
}

// SetResourcesByName is [Queue.SetResources] for a map, whose types it registers.
func (q *Queue) SetResourcesByName(state State, byName map[string]float64) error {
	amounts, err := q.registry().appendAmounts(make([]Amount, 0, usualTypes), byName)
	if err != nil {
		return unlessGone(err)
	}
	return q.SetResources(state, amounts...)
}

// AddResourcesByName is [Queue.AddResources] for a map, whose types it registers.
func (q *Queue) AddResourcesByName(state State, byName map[string]float64) error {
	amounts, err := q.registry().appendAmounts(make([]Amount, 0, usualTypes), byName)
	if err != nil {
		return unlessGone(err)
	}
	return q.AddResources(state, amounts...)
}

// A set of up to this many types is resolved on the stack.
const usualTypes = 16

func (q *Queue) registry() *Registry { return orZero(orZero(q).handle).registry }

// unlessGone lets a write through an orphan succeed, though it had to ask something first.
func unlessGone(err error) error {
	if errors.Is(err, ErrGone) {
		return nil
	}
	return err
}
