//go:build cgo && linux && (amd64 || arm64 || schedmetrics_system)

package abi

// #include "shim.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// WhyUnlinked is empty, since this program has the library.
func WhyUnlinked() string { return "" }

// Keep gives the context for a callback. The library drops one that it keeps, and the caller any other.
func Keep(callback any) uintptr { return uintptr(cgo.NewHandle(callback)) }

// Drop undoes [Keep].
func Drop(context uintptr) { cgo.Handle(context).Delete() }

func kept[F any](context C.uintptr_t) F { return cgo.Handle(context).Value().(F) }

func result(ok bool) C.int32_t {
	if ok {
		return 0
	}
	return 1
}

//export schedmgoRelease
func schedmgoRelease(context C.uintptr_t) { Drop(uintptr(context)) }

//export schedmgoLog
func schedmgoLog(context C.uintptr_t, level C.uint32_t, message C.schedm_str_t) {
	kept[LogFunc](context)(uint32(level), *(*Str)(unsafe.Pointer(&message)))
}

//export schedmgoPull
func schedmgoPull(context C.uintptr_t, value *C.double) C.int32_t {
	pulled, ok := kept[PullFunc](context)()
	*value = C.double(pulled)
	return result(ok)
}

//export schedmgoHead
func schedmgoHead(context C.uintptr_t, status C.uint32_t, headers *C.schedm_label_t, count C.size_t) C.int32_t {
	return result(kept[PageFuncs](context).Head(int(status), unsafe.Slice((*Label)(unsafe.Pointer(headers)), count)))
}

//export schedmgoWrite
func schedmgoWrite(context C.uintptr_t, data *C.char, size C.size_t) C.int32_t {
	return result(kept[PageFuncs](context).Write(unsafe.Slice((*byte)(unsafe.Pointer(data)), size)))
}

//export schedmgoSample
func schedmgoSample(context C.uintptr_t, sample *C.schedm_sample_t) C.int32_t {
	return result(kept[SampleFunc](context)((*Sample)(unsafe.Pointer(sample))))
}

//export schedmgoTaskInfo
func schedmgoTaskInfo(context C.uintptr_t, task *C.schedm_task_info_t) {
	kept[TaskFunc](context)((*TaskInfo)(unsafe.Pointer(task)))
}
