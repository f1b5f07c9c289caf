// Package abi is the C ABI in Go's types, and the only package here that uses cgo. Most of it is generated
// from the header. Where the library cannot be linked it has the same names, and every call is refused.
package abi

// What the library calls back. [Keep] turns one into the context that a function of the shim takes.
// No panic may leave one, since it would unwind through the library's frames.
type (
	LogFunc    func(level uint32, message Str)
	PullFunc   func() (value float64, ok bool)
	SampleFunc func(*Sample) (goOn bool)
	TaskFunc   func(*TaskInfo)

	PageFuncs struct {
		Head  func(status int, headers []Label) (goOn bool)
		Write func([]byte) (goOn bool)
	}
)
