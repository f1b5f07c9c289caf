//go:build cgo && linux && (amd64 || arm64 || schedmetrics_system)

package abi

// A checkout links the installed library. A release has link.go.in here instead, and carries the library.
// With --static the system libraries come too, which -extldflags -static needs.

// #cgo pkg-config: --static schedmetrics
// #cgo schedmetrics_static LDFLAGS: -static
import "C"
