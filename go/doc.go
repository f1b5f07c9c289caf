// Package schedmetrics gives a cluster scheduler its metrics, through the native library of the same name.
//
// A [Registry] owns everything. A scheduler reports to its [Queue] values, either task by task or as
// plain numbers, and records to a [Counter], [Gauge], [Histogram] or [Timer] that it opened once.
// A [Batch] sends many reports at once, and [Queue.Reconcile] keeps them in line with a list.
// The registry is an [net/http.Handler], and can also serve its pages itself.
//
// All but a [Batch] and a [Listing] is safe for concurrent use. Handles are freed by the garbage collector.
// One whose series, queue or registry is gone is an orphan: a write through it succeeds and shows nowhere,
// and a call that needs an answer returns [ErrGone]; only a task or application that is reported to a removed
// queue goes to its nearest ancestor. A nil handle never panics: its calls return [ErrNullArgument], or do
// nothing if they return no error.
//
// A release carries the library, and a checkout finds it through pkg-config. Without cgo, or for a system
// other than Linux, a program still compiles, and [NewRegistry] returns an error that says what is missing.
package schedmetrics
