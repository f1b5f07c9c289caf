package schedmetrics

import (
	"flag"
	"runtime"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

var (
	collect = flag.Bool("collect", false, "force collections throughout")
	rounds  = flag.Int("rounds", 1, "lengthens the stress tests")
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

func errorOf[T any](_ T, err error) error { return err }
