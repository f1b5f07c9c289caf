// The benchmark's worker for the Go binding and its peers. bench/README.md describes how it talks to the driver.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// By work and subject. The argument is a number of threads, tasks or queues.
var workloads = map[[2]string]func(int){
	{"counter", "schedmetrics"}:         ourCounter,
	{"counter", "client_golang"}:        clientCounter,
	{"counter", "VictoriaMetrics"}:      victoriaCounter,
	{"timer", "schedmetrics"}:           ourTimer,
	{"timer", "client_golang"}:          clientTimer,
	{"timer", "VictoriaMetrics"}:        victoriaTimer,
	{"timer", "VictoriaMetrics-le"}:     victoriaClassicTimer,
	{"resource-set", "schedmetrics"}:    ourResourceSet,
	{"resource-set", "client_golang"}:   clientResourceSet,
	{"by-label", "schedmetrics"}:        ourByLabel,
	{"by-label", "client_golang"}:       clientByLabel,
	{"tasks", "schedmetrics"}:           ourTasks,
	{"tasks-batch", "schedmetrics"}:     ourTaskBatches,
	{"tasks-reconcile", "schedmetrics"}: ourReconcile,
	{"tasks", "client_golang"}:          clientTasks,
	{"text", "client_golang"}:           func(queues int) { clientPages(queues, expfmt.TypeTextPlain) },
	{"protobuf", "client_golang"}:       func(queues int) { clientPages(queues, expfmt.TypeProtoDelim) },
}

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "decode":
		decode()
	case len(args) == 3 && workloads[[2]string(args)] != nil:
		workloads[[2]string(args)](must(strconv.Atoi(args[2])))
	default:
		fmt.Fprintf(os.Stderr, "usage: %[1]s WORK SUBJECT NUMBER\n       %[1]s decode <PROTOBUF >TEXT\n", os.Args[0])
		os.Exit(2)
	}
}

// serve runs a round for each line of input.
func serve(round func() string) {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		fmt.Println(round())
	}
}

func writePage(out io.Writer, registry prometheus.Gatherer) {
	encodePage(out, registry, expfmt.TypeTextPlain)
}

func encodePage(out io.Writer, registry prometheus.Gatherer, format expfmt.FormatType) {
	encoder := expfmt.NewEncoder(out, expfmt.NewFormat(format))
	for _, family := range must(registry.Gather()) {
		check(encoder.Encode(family))
	}
}

// decode lets the driver check a protobuf page as it does a text one.
func decode() {
	decoder := expfmt.NewDecoder(os.Stdin, expfmt.NewFormat(expfmt.TypeProtoDelim))
	for {
		var family dto.MetricFamily
		err := decoder.Decode(&family)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		must(expfmt.MetricFamilyToText(os.Stdout, &family))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
