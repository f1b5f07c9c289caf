package schedmetrics

// The host's code never runs on top of the library's frames, since a panic or a runtime.Goexit must not
// unwind through them. It runs on another goroutine, while the library's thread waits for it.
//
// If that code asks for a snapshot, the waiting thread makes the call. So the library sees it come from
// inside its callback, as it would from C, and the call needs no second place at the gate.

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"schedmetrics/internal/abi"
)

// A waitingThread is a thread inside a callback. It makes the calls that it is sent, until it is closed.
type waitingThread chan func()

// waitingThreads has, by goroutine, the thread that waits for it.
var waitingThreads sync.Map

func (t waitingThread) wait() {
	for call := range t {
		call()
	}
}

// waitsFor runs the host's code on this goroutine, and lets the thread go however that ends.
func (t waitingThread) waitsFor(goroutine string, run func()) {
	defer close(t)
	if outer, nested := waitingThreads.Swap(goroutine, t); nested {
		defer waitingThreads.Store(goroutine, outer)
	} else {
		defer waitingThreads.Delete(goroutine)
	}
	run()
}

// thisGoroutine gives the start of a stack trace, such as "goroutine 18 ". Go has no other name for one.
func thisGoroutine() string {
	var trace [40]byte
	name, _, _ := bytes.Cut(trace[:runtime.Stack(trace[:], false)], []byte("["))
	return string(name)
}

// isolated runs the host's code where there is no caller to take a panic.
func isolated(run func()) {
	thread := make(waitingThread)
	go func() {
		defer func() { _ = recover() }()
		thread.waitsFor(thisGoroutine(), run)
	}()
	thread.wait()
}

// A relay brings the callbacks of one call to the caller's goroutine.
type relay struct {
	steps   chan step
	failure error
}

type step struct {
	run    func() error
	thread waitingThread
}

var errUnwound = errors.New("the caller has panicked or exited")

// toCaller is for a callback. It says whether to go on.
func (r *relay) toCaller(run func() error) bool {
	thread := make(waitingThread)
	r.failure = errUnwound
	r.steps <- step{run, thread}
	thread.wait()
	return r.failure == nil
}

// takeSnapshot makes a call that takes a snapshot, and runs what that relays. The call has ended, and its
// snapshot is freed, by the time that this returns, panics or exits.
func (r *Registry) takeSnapshot(run func(*relay, *abi.Error) int32) error {
	relayed := &relay{steps: make(chan step)}
	var err error
	makeCall := func() {
		defer close(relayed.steps)
		var c call
		err = c.result(run(relayed, &c.error), r)
	}
	goroutine := thisGoroutine()
	if thread, waits := waitingThreads.Load(goroutine); waits {
		thread.(waitingThread) <- makeCall
	} else {
		pageGate.enter()
		defer pageGate.leave()
		go makeCall()
	}
	defer func() {
		for unwanted := range relayed.steps {
			close(unwanted.thread)
		}
	}()
	for next := range relayed.steps {
		next.thread.waitsFor(goroutine, func() { relayed.failure = next.run() })
	}
	if relayed.failure != nil {
		return stoppedBy(relayed.failure)
	}
	return err
}

func stoppedBy(failure error) error { return fmt.Errorf("%w: %w", ErrStopped, failure) }
