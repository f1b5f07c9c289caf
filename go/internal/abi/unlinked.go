//go:build !(cgo && linux && (amd64 || arm64 || schedmetrics_system))

package abi

import "runtime"

// WhyUnlinked says why this program does not have the library.
func WhyUnlinked() string {
	if runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") {
		return "this program was built without cgo (CGO_ENABLED=0, or no C compiler), so it lacks the library"
	}
	return "the library is for linux/amd64 and linux/arm64 with cgo, and this program is for " + runtime.GOOS + "/" + runtime.GOARCH
}

// Keep keeps nothing, since nothing is called back.
func Keep(any) uintptr { return 0 }

// Drop undoes [Keep].
func Drop(uintptr) {}

// refuse answers as the library does to a NULL handle, which is the only kind here.
func refuse(buffer *Error) int32 {
	copy(buffer.Message[:], WhyUnlinked()+"\x00")
	return NULL_ARGUMENT
}
