//go:build !cgo

package schedmetrics

import (
	"net/http/httptest"
	"testing"

	"schedmetrics/internal/check"
)

func TestAnUnlinkedProgramIsToldWhyAndCanGoOn(t *testing.T) {
	r, err := NewRegistry(Options{})
	check.Fails(t, err, ErrSystem, "cgo")
	family, _ := r.DeclareFamily(FamilyOptions{Kind: KindCounter, Name: "tries"})
	counter, _ := family.OpenCounter()
	counter.Inc()
	check.Fails(t, r.Cluster().ReportTask(Task{ID: "a", State: TaskRunning}), ErrNullArgument, "cgo")
	reply := httptest.NewRecorder()
	r.ServeHTTP(reply, httptest.NewRequest("GET", "/metrics", nil))
	check.Equal(t, reply.Code, 500)
	check.Contains(t, reply.Body.String(), "cgo")
}
