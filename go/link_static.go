//go:build schedmetrics_static

package schedmetrics

// #cgo pkg-config: --static schedmetrics
// #cgo LDFLAGS: -static
import "C"
