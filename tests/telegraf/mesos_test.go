// Package telegraf reads the example master with Telegraf's own mesos input.
package telegraf

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/influxdata/telegraf"
	"github.com/influxdata/telegraf/plugins/inputs/mesos"
)

// accumulator keeps what an input gathers. The input calls no other method.
type accumulator struct {
	telegraf.Accumulator
	fields map[string]any
	tags   map[string]string
	err    error
}

func (a *accumulator) AddFields(_ string, fields map[string]any, tags map[string]string, _ ...time.Time) {
	a.fields, a.tags = fields, tags
}

func (a *accumulator) AddError(err error) { a.err = err }

func startMaster(t *testing.T) (url string) {
	master := exec.CommandContext(t.Context(), os.Getenv("MESOS_MASTER"), "127.0.0.1:0")
	output, err := master.StdoutPipe()
	if err == nil {
		err = master.Start()
	}
	if err != nil {
		t.Fatalf("MESOS_MASTER must name the example master, as in `make test-telegraf`: %v", err)
	}
	t.Cleanup(func() { _ = master.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("the master never listened: %v", err)
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
}

func gather(t *testing.T, url string, collections ...string) *accumulator {
	// Milliseconds, and more than the default 100, which a loaded machine can miss.
	input := &mesos.Mesos{Masters: []string{url}, Timeout: 3000, MasterCols: collections}
	gathered := &accumulator{}
	if err := input.Gather(gathered); err != nil || gathered.err != nil {
		t.Fatal(err, gathered.err)
	}
	return gathered
}

func TestTelegrafReadsTheLeader(t *testing.T) {
	gathered := gather(t, startMaster(t))
	if gathered.tags["state"] != "leader" {
		t.Errorf("tags: %v", gathered.tags)
	}
	for key, want := range map[string]float64{
		"master/elected":       1,
		"master/tasks_running": 23,
		"master/cpus_total":    248,
		"master/cpus_used":     21.5,
		"master/slaves_active": 23,
		"master/task_lost/source_master/reason_slave_removed": 6,
		"allocator/mesos/allocation_run_ms/count":             4,
	} {
		if got := gathered.fields[key]; got != want {
			t.Errorf("%s is %v, not %v", key, got, want)
		}
	}
	// The core keys, five statuses, four frameworks' offers, and a timer.
	if got, want := len(gathered.fields), 95+5+4+10; got != want {
		t.Errorf("%d fields, not %d", got, want)
	}
}

// Telegraf drops a collection by its own list of Mesos's keys, so a key of ours that it does not know would stay.
func TestTelegrafKnowsEveryResourceKey(t *testing.T) {
	fields := gather(t, startMaster(t), "master").fields
	if fields["master/elected"] != 1.0 {
		t.Errorf("the master collection is missing: %v", fields)
	}
	for key := range fields {
		if strings.HasSuffix(key, "_total") || strings.HasSuffix(key, "_used") || strings.HasSuffix(key, "_percent") {
			t.Errorf("%s is in none of Telegraf's collections", key)
		}
	}
}
