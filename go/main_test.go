package schedmetrics

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

var (
	collect = flag.Bool("collect", false, "force collections throughout")
	rounds  = flag.Int("rounds", 1, "lengthens the stress tests")
	alone   = flag.Bool("alone", false, "says that this process runs one test, for inOwnProcess")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *collect {
		go func() {
			for {
				runtime.GC()
				time.Sleep(200 * time.Microsecond)
			}
		}()
	}
	m.Run()
}

// inOwnProcess is for a test that measures the whole process.
func inOwnProcess(t *testing.T, run func()) {
	if *alone {
		run()
		return
	}
	test := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", "-alone", fmt.Sprint("-rounds=", *rounds))
	output, err := test.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Error(err)
	}
}

// together starts the goroutines at once, and waits for them.
func together(goroutines int, run func(int)) {
	var finished sync.WaitGroup
	finished.Add(goroutines)
	start := make(chan struct{})
	for i := range goroutines {
		go func() {
			defer finished.Done()
			<-start
			run(i)
		}()
	}
	close(start)
	finished.Wait()
}

func open(t *testing.T, options Options) *Registry {
	r := check.Must(NewRegistry(options))
	t.Cleanup(func() { r.Close() })
	return r
}

func page(r *Registry, target string) string {
	var text strings.Builder
	check.OK(r.Render(&text, target))
	return text.String()
}

func sample(r *Registry, name string, labels Labels) float64 {
	return check.Must(r.ReadSample(name, labels))
}

func declare(r *Registry, kind Kind, name string, labelNames ...string) *Family {
	return check.Must(r.DeclareFamily(FamilyOptions{Kind: kind, Name: name, LabelNames: labelNames}))
}
