package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The static program may run where there are no zones.
	"unicode"
)

// history runs the subcommand, and gives its exit status.
func history(arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet(programName+" history", flag.ContinueOnError)
	flags.SetOutput(stderr)
	columns := flags.String("columns", "", "sacct's --format, as a `list`, for output that was saved with --noheader")
	zone := flags.String("timezone", "Local", "the `zone` of the times, such as Europe/Berlin")
	waitsFromSubmit := flags.Bool("waits-from-submit", false, "count waits from Submit, for output that lacks Eligible")
	if err := flags.Parse(arguments); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	reader := &historyReader{jobParser: newJobParser()}
	var jobs []*job
	read := func(name string) error {
		input := stdin
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				return err
			}
			defer file.Close()
			input = file
		}
		t, err := openTable(input, *columns)
		if err == nil {
			err = reader.findColumns(t, *waitsFromSubmit)
		}
		if err == nil {
			err = rows(t, reader.parse, func(j *job) { jobs = append(jobs, j) })
		}
		if err != nil && name != "-" {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return err
	}

	names := flags.Args()
	if len(names) == 0 {
		names = []string{"-"}
	}
	var err error
	reader.zone, err = time.LoadLocation(*zone)
	for i := 0; i < len(names) && err == nil; i++ {
		err = read(names[i])
	}
	if err == nil {
		err = writeLog(stdout, historyEvents(jobs))
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %v\n", flags.Name(), err)
		return 1
	}
	for _, warning := range reader.warnings {
		fmt.Fprintf(stderr, "%s: %s\n", flags.Name(), warning)
	}
	return 0
}

// historyEvents gives the lives of the jobs in order of time. Outputs may overlap, so an attempt can come twice.
func historyEvents(jobs []*job) (events []event) {
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j == nil })
	endOf := func(j *job) int64 { return cmp.Or(j.end, lastTime) }
	slices.SortStableFunc(jobs, func(a, b *job) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(endOf(a), endOf(b)),
			cmp.Compare(cmp.Or(a.start, lastTime), cmp.Or(b.start, lastTime)), cmp.Compare(b.eligible, a.eligible))
	})
	leftRow := map[string][]int{}
	for _, j := range jobs {
		if j.index >= 0 {
			leftRow[j.app] = append(leftRow[j.app], j.index)
		}
	}
	var last job
	for _, j := range jobs {
		before := last
		if before.id == j.id && repeats(j, &before) {
			continue
		}
		if last = *j; before.id == j.id {
			j.followOn(&before)
		}
		if j.isArrayRow() && j.end == 0 {
			if j.waiting = j.waiting.without(leftRow[j.app]); j.waiting == nil {
				continue
			}
		}
		// Attempts that meet in one second are played in this order, with or without the column Submit.
		j.submit = int64(len(events))
		events = appendEvents(events, j, j.end != 0 && j.state != resizing)
	}
	slices.SortFunc(events, byTime)
	return events
}

// repeats tells whether a row is the attempt before it again, or that attempt as an earlier output saw it.
func repeats(j, last *job) bool {
	if j.end != 0 {
		return j.end == last.end && j.start == last.start && j.state == last.state
	}
	if j.isArrayRow() && last.isArrayRow() && last.end != 0 {
		return j.waiting.contain(last.waiting[0].first)
	}
	return last.end == 0 || max(j.eligible, j.start) < last.end || j.start != 0 && j.start == last.start
}

// followOn makes an attempt begin no earlier than the one before it ended.
func (j *job) followOn(last *job) {
	if j.isArrayRow() { // The parts of an array that was cancelled bit by bit wait side by side.
		j.id += "@" + strconv.FormatInt(j.end, 10)
		return
	}
	if last.state == resizing {
		j.eligible = 0
	}
	for _, moment := range []*int64{&j.eligible, &j.start} {
		if *moment != 0 {
			*moment = max(*moment, last.end)
		}
	}
}

func writeLog(output io.Writer, events []event) error {
	if len(events) == 0 {
		return errors.New("there is no job")
	}
	log := bufio.NewWriter(output)
	declared := map[string]bool{}
	declare := func(at int64, what string) {
		if !declared[what] {
			declared[what] = true
			fmt.Fprintln(log, at, what)
		}
	}
	for _, what := range []string{"dimension user", "dimension qos waits:yes", "state held paused", "state requeued ended"} {
		declare(events[0].at, what)
	}
	var tree accountTree
	for _, e := range events {
		j, queue := e.job, escape(tree.path(e.job.account))
		if j.partition != "" {
			declare(e.at, "partition "+escape(j.partition))
			queue = escape(j.partition) + "/" + queue
		}
		task := fmt.Sprint(e.at, " task ", j.id, " ", queue)
		switch {
		case e.step == becameEligible:
			fmt.Fprintln(log, task, pending+describe(j))
		case e.step == started && j.wasEligible():
			fmt.Fprintln(log, task, running)
		case e.step == started:
			fmt.Fprintln(log, task, running+describe(j))
		default:
			if j.start == 0 && !j.wasEligible() {
				fmt.Fprintln(log, task, held+describe(j))
			}
			fmt.Fprintln(log, task, endings[j.state])
		}
	}
	return log.Flush()
}

// describe gives the fields of a job's first line.
func describe(j *job) string {
	var fields strings.Builder
	for _, q := range j.resources {
		if isResource(q.name) {
			fields.WriteString(" " + escape(q.name) + "=" + strconv.FormatFloat(q.amount, 'f', -1, 64))
		}
	}
	if j.isArrayRow() {
		fields.WriteString(" count:" + strconv.Itoa(j.count()))
	}
	if j.spread {
		fields.WriteString(" spread:yes")
	}
	for _, field := range [][2]string{{"app", j.app}, {"name", j.name}, {"user", j.user}, {"qos", j.qos}} {
		if field[1] != "" {
			fields.WriteString(" " + field[0] + ":" + escape(field[1]))
		}
	}
	return fields.String()
}

// escape writes what would end a field of a replay log, or make it an amount, as in a URL.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r != '=' && !unicode.IsSpace(r) && !unicode.IsControl(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}
