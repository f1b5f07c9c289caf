package schedmetrics

import "schedmetrics/internal/abi"

// A Dimension is something that tasks are counted by, such as their user. It is an index in [Dimensions]:
// 0 to 3, in the order of declaration.
type Dimension uint32

// Dimensions are a task's values by [Dimension]. An empty one is not given.
type Dimensions [abi.MAX_DIMENSIONS]string

// DimensionOptions declare a dimension. Only Name is needed.
type DimensionOptions struct {
	Name  string // a label's name, such as "user", which gives sched_by_user_tasks and its like
	Rows  int    // pairs of a queue and a value, beyond which tasks go to the value "(other)": 1,000
	Waits bool   // each row keeps a histogram of waits
}

// DeclareDimension declares a dimension, or gives the one that was declared the very same way.
// Check the error: with one the result is 0, which is the index of the first dimension.
func (r *Registry) DeclareDimension(options DimensionOptions) (Dimension, error) {
	var c call
	var dimension uint32
	flags := bitIf(options.Waits, abi.DIMENSION_WAITS)
	status := abi.DeclareDimension(r.c(), lend(options.Name), uint64(options.Rows), flags, &dimension, c.begin())
	return Dimension(dimension), c.end(status, r)
}

// FindDimension finds a declared dimension by name.
func (r *Registry) FindDimension(name string) (Dimension, error) {
	var c call
	var dimension uint32
	status := abi.FindDimension(r.c(), lend(name), &dimension, c.begin())
	return Dimension(dimension), c.end(status, r)
}
