//go:build !schedmetrics_static

package schedmetrics

// #cgo pkg-config: schedmetrics
import "C"
