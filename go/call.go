package schedmetrics

import (
	"bytes"
	"runtime"

	"schedmetrics/internal/abi"
)

// A call is one call into the library.
type call struct{ error abi.Error }

// begin enters the gate, and gives the call's last argument.
func (c *call) begin() *abi.Error {
	modelGate.enter()
	return &c.error
}

// end leaves the gate, and gives the call's result.
func (c *call) end(status int32, owner any) error {
	modelGate.leave()
	return c.result(status, owner)
}

// result gives the call's error, and keeps the owner of the call's handles alive until then.
func (c *call) result(status int32, owner any) error {
	runtime.KeepAlive(owner)
	if status == abi.OK {
		return nil
	}
	return c.refusal(Status(status))
}

func (c *call) refusal(status Status) error {
	cause, _, _ := bytes.Cut(c.error.Message[:], []byte{0})
	return &refusal{status, string(cause)}
}

// A bulkCall is a removal, a reset or a sweep.
type bulkCall struct{ call }

func (c *bulkCall) begin() *abi.Error {
	bulkGate.enter()
	return &c.error
}

func (c *bulkCall) end(status int32, owner any) error {
	bulkGate.leave()
	return c.result(status, owner)
}

// A readCall is a reading, which may sum a large subtree.
type readCall struct{ call }

func (c *readCall) begin() *abi.Error {
	readGate.enter()
	return &c.error
}

func (c *readCall) end(status int32, owner any) error {
	readGate.leave()
	return c.result(status, owner)
}
