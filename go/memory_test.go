//go:build !race

package schedmetrics

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

// megabytes reads a figure of this process, such as VmRSS or VmHWM.
func megabytes(figure string) int {
	_, rest, _ := strings.Cut(string(check.Must(os.ReadFile("/proc/self/status"))), figure+":")
	var kilobytes int
	check.Must(fmt.Sscan(rest, &kilobytes))
	return kilobytes / 1000
}

func expectGrowthBelow(t *testing.T, limit int, run func()) {
	before := megabytes("VmRSS")
	run()
	growth := megabytes("VmHWM") - before
	t.Log("grew by", growth, "MB")
	check.Equal(t, growth < limit, true)
}

func TestStressChurnIsChargedAndForcesNoCollection(t *testing.T) {
	inOwnProcess(t, func() {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		r := open(t, Options{})
		family := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindCounter, Name: "binds", Summed: true, Striped: true}))
		charged := func() int { return int(sample(r, "sched_library_used", Labels{"limit": "series_bytes"})) }
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		resident := megabytes("VmRSS")
		for range 40_000 * min(*rounds, 5) {
			counter := check.Must(family.In(r.Cluster()).OpenCounter())
			counter.Remove()
			counter.Inc()
		}
		runtime.ReadMemStats(&after)
		check.Equal(t, after.NumGC, before.NumGC)
		inLibrary := megabytes("VmRSS") - resident - int(after.HeapSys-before.HeapSys)/1e6
		t.Log(inLibrary, "MB in the library, and", charged()/1e6, "charged")
		check.Equal(t, inLibrary <= charged()/1e6*5/4+5, true)
		check.Eventually(t, func() bool { runtime.GC(); return charged() < 1e6 })
	})
}

func TestRemoveGivesASeriesMemoryBackWhileItsHandleLives(t *testing.T) {
	r := open(t, Options{})
	used := func() float64 { return sample(r, "sched_library_used", Labels{"limit": "series_bytes"}) }
	timer := check.Must(check.Must(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "bind", Striped: true})).OpenTimer())
	before := used()
	timer.Remove()
	check.Equal(t, used() < before/20, true)
	timer.Record(time.Second)
	check.Fails(t, errorOf(r.ReadSample("sched_bind_seconds_count", nil)), ErrNotFound, "")
}

func TestSlowClientsShareOneBudget(t *testing.T) {
	inOwnProcess(t, func() {
		const clients, budget = 40, 64
		r := open(t, Options{Limits: Limits{PageBytes: budget << 20}})
		family := declare(r, KindTimer, "bind", "node")
		for node := range 5000 {
			timer := family.Timer(fmt.Sprint(node))
			for latency := time.Microsecond; latency < 1000*time.Second; latency += latency / 8 {
				timer.Record(latency)
			}
		}
		server := httptest.NewUnstartedServer(r)
		server.Config.WriteTimeout = 5 * time.Minute
		server.Config.ConnState = func(connection net.Conn, _ http.ConnState) { _ = connection.(*net.TCPConn).SetWriteBuffer(4096) }
		server.Start()
		defer server.Close()
		statuses := map[int]int{}
		// A snapshot for each client would be several times as much.
		expectGrowthBelow(t, 2*budget, func() {
			for client := range clients {
				request := check.Must(http.NewRequest("GET", server.URL+"/metrics", nil))
				if client%2 == 0 {
					request.Header.Set("Accept", "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited")
				}
				// The client has its head, and reads no more.
				reply := check.Must((&http.Transport{DisableCompression: true}).RoundTrip(request))
				defer reply.Body.Close()
				statuses[reply.StatusCode]++
			}
		})
		t.Log(statuses)
		check.Equal(t, statuses[200] > 0 && statuses[200]+statuses[503] == clients, true)
		check.Eventually(t, func() bool { return status(server.URL+"/metrics", "") == 200 })
	})
}
