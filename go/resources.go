package schedmetrics

import (
	"errors"
	"strings"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A Resource is a resource type of one registry. It is never 0.
type Resource uint32

// An Amount is one member of a resource set. A set holds each type once.
type Amount struct {
	Resource Resource
	// In the host's unit. Finite, at most 2^64 either way, and kept to nine decimals. A Max may be +Inf.
	Amount float64
}

// A set crosses without a copy, so this compiles only where the two layouts agree.
var (
	_ [unsafe.Sizeof(Amount{})]byte          = [unsafe.Sizeof(abi.Amount{})]byte{}
	_ [unsafe.Offsetof(Amount{}.Amount)]byte = [unsafe.Offsetof(abi.Amount{}.Amount)]byte{}
)

func lendAmounts(amounts []Amount) (*abi.Amount, int) {
	return (*abi.Amount)(unsafe.Pointer(unsafe.SliceData(amounts))), len(amounts)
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
	var resource uint32
	if err := c.end(abi.RegisterResource(r.c(), lend(name), &resource, c.begin()), r); err != nil {
		return 0, err
	}
	known.Store(strings.Clone(name), Resource(resource))
	return Resource(resource), nil
}

// ResourceOptions describe a resource type. Only Name is needed.
type ResourceOptions struct {
	Name    string
	Ignored bool    // no verdict takes it into account; after the type's first use that gives ErrConflict
	Unit    string  // for the status page, such as "cores"; "bytes" is shown as KiB, MiB and so on
	Scale   float64 // the units in one of the host's amounts, such as 0.001 for millicores: 1
}

// DeclareResource is [Registry.RegisterResource] with options.
func (r *Registry) DeclareResource(options ResourceOptions) (Resource, error) {
	var l loan
	defer l.Unpin()
	lent := &abi.ResourceOptions{
		Size:  abi.SizeofResourceOptions,
		Name:  l.text(options.Name),
		Flags: bitIf(options.Ignored, abi.RESOURCE_IGNORED),
		Unit:  l.text(options.Unit),
		Scale: options.Scale,
	}
	var c call
	var resource uint32
	status := abi.DeclareResource(r.c(), lent, &resource, c.begin())
	return Resource(resource), c.end(status, r)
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

// SetResources replaces a resource set: a type that it had and that is missing now reads 0, or +Inf in [Max]. What the
// ledger's tasks contribute is apart, and stays.
func (q *Queue) SetResources(state State, amounts ...Amount) error {
	var c call
	first, count := lendAmounts(amounts)
	return c.end(abi.SetResources(q.c(), uint32(state), first, count, c.begin()), q)
}

// AddResources adds to a resource set. Amounts may be negative.
func (q *Queue) AddResources(state State, amounts ...Amount) error {
	var c call
	first, count := lendAmounts(amounts)
	return c.end(abi.AddResources(q.c(), uint32(state), first, count, c.begin()), q)
}

// SetResource sets one type in a resource set, and leaves the others.
func (q *Queue) SetResource(state State, resource Resource, amount float64) error {
	var c call
	return c.end(abi.SetResource(q.c(), uint32(state), uint32(resource), amount, c.begin()), q)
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
