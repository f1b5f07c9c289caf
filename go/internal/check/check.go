// Package check is what this module's tests share.
package check

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

// Must gives a call's result, and panics on its error.
func Must[T any](value T, err error) T {
	OK(err)
	return value
}

// OK panics on an error. Unlike Fatal, that works on any goroutine.
func OK(err error) {
	if err != nil {
		panic(err)
	}
}

// Equal compares deeply.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Fails expects an error that wraps status and mentions cause.
func Fails(t *testing.T, err, status error, cause string) {
	t.Helper()
	if !errors.Is(err, status) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %v about %q", err, status, cause)
	}
}

// Contains expects each of the parts in the text.
func Contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// Eventually waits for a condition, for longer than anything but a hang takes.
func Eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}
