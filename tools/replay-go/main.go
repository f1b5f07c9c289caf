// Replay feeds a log of scheduler events through the Go binding and shows the metrics that result.
// See docs/replay.md.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"schedmetrics"
)

var views = map[string]schedmetrics.View{
	"native":   schedmetrics.ViewNative,
	"yunikorn": schedmetrics.ViewYuniKorn,
	"mesos":    schedmetrics.ViewMesos,
	"yarn":     schedmetrics.ViewYARN,
}

func main() {
	view := flag.String("view", "native", "")
	address := flag.String("listen", "", "")
	var until *string
	flag.Func("until", "", func(text string) error { until = &text; return nil })
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: replay-go [--view NAME] [--listen ADDRESS] [--until TIME] FILE")
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *view, *address, until); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func run(path, viewName, address string, untilText *string) (err error) {
	view, known := views[viewName]
	if !known {
		return fmt.Errorf("unknown view %q; there are native, yunikorn, mesos and yarn", viewName)
	}
	var until time.Time
	if untilText != nil {
		if until, err = parseTime(*untilText); err != nil {
			return err
		}
	}
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	registry, err := replay(file, view, until)
	if err != nil {
		return err
	}
	defer registry.Close()
	if address == "" {
		return registry.Render(os.Stdout, "/metrics")
	}
	return serve(registry, address)
}

func serve(registry *schedmetrics.Registry, address string) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	exporter, err := registry.StartExporter(address, schedmetrics.ExporterOptions{})
	if err != nil {
		return err
	}
	fmt.Printf("listening on http://%s\n", exporter.Address())
	<-signals
	return exporter.Close()
}
