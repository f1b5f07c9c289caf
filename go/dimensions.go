package schedmetrics

import "schedmetrics/internal/abi"

// A Dimension is something that tasks are counted by, such as their user. It is an index in [Dimensions]:
// 0 to 3, in the order of declaration.
type Dimension uint32

// NoDimension is what a call that fails gives. A report drops the value there, and returns [ErrAdjusted].
const NoDimension Dimension = abi.MAX_DIMENSIONS

// Dimensions are a task's values by [Dimension]. An empty one is not given.
type Dimensions [NoDimension + 1]string

// DimensionOptions declare a dimension. Only Name is needed.
type DimensionOptions struct {
	Name  string // a label's name, such as "user", which gives sched_by_user_tasks and its like
	Rows  int    // pairs of a queue and a value, beyond which tasks go to the value "(other)": 10,000
	Waits bool   // each row keeps a histogram of waits
}

// DeclareDimension declares a dimension, or gives the one that was declared the very same way.
func (r *Registry) DeclareDimension(options DimensionOptions) (Dimension, error) {
	var c call
	dimension := uint32(NoDimension)
	flags := bitIf(options.Waits, abi.DIMENSION_WAITS)
	status := abi.DeclareDimension(r.c(), lend(options.Name), uint64(options.Rows), flags, &dimension, c.begin())
	return Dimension(dimension), c.end(status, r)
}

// FindDimension finds a declared dimension by name.
func (r *Registry) FindDimension(name string) (Dimension, error) {
	var c call
	dimension := uint32(NoDimension)
	status := abi.FindDimension(r.c(), lend(name), &dimension, c.begin())
	return Dimension(dimension), c.end(status, r)
}
