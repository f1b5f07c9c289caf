// Schedmetrics-slurm serves the metrics and the status page of a stock Slurm cluster, which it follows through Slurm's
// own commands. "schedmetrics-slurm history" turns saved output of sacct into a replay log. See docs/slurm.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

const programName = "schedmetrics-slurm"

func main() {
	if len(os.Args) > 1 && os.Args[1] == "history" {
		os.Exit(history(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "usage: %[1]s [FLAG...]\n       %[1]s history [FLAG...] [FILE...]\n", programName)
		flag.PrintDefaults()
	}
	companion.Program{
		Name: programName, Source: "Slurm", PollInterval: 30 * time.Second, Timeout: time.Minute,
		// The ledger moves the clock to each start and ending.
		Options: schedmetrics.Options{ManualClock: true, History: true, QueueHistograms: true},
		Start:   start,
	}.Main()
}

func start(_ context.Context, session companion.Session) (companion.Poll, error) {
	if _, err := exec.LookPath("squeue"); err != nil {
		return nil, fmt.Errorf("run this on a host that has Slurm's commands: %w", err)
	}
	f, err := newFollower(session)
	if err != nil {
		return nil, err
	}
	return f.poll, nil
}
