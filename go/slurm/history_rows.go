package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The columns that a history is made of. It cannot do without the first six.
var historyColumns = []string{"JobID", "State", "Eligible", "Start", "End", "AllocTRES",
	"ReqTRES", "Partition", "Account", "User", "QOS", "Submit", "JobName", "Cluster"}

const (
	neededColumns = 6
	wantedColumns = 11 // The lack of one of these is worth a word.
)

// The year must come first, or the order of day and month could not be told.
var timeLayouts = []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006/01/02 15:04:05",
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00"}

// The states of a row that is no ending. One that is resizing goes on in the job's next row.
var liveStates = []string{"PENDING", "RUNNING", "SUSPENDED", resizing}

const resizing = "RESIZING"

// A historyReader turns the rows of tables into jobs.
type historyReader struct {
	*jobParser
	zone     *time.Location
	columns  map[string]int // of the table that is being read
	cut      bool           // its columns have fixed widths, and a + ends what did not fit
	cluster  string
	warnings []string
}

func (r *historyReader) warn(text string) {
	if !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

func (r *historyReader) findColumns(t *table, waitsFromSubmit bool) error {
	r.columns, r.cut = map[string]int{}, t.widths != nil
	var missing []string
	for i, name := range historyColumns {
		at := slices.Index(t.names, strings.ToLower(name))
		if name == "Eligible" && waitsFromSubmit {
			name, at = "Submit", slices.Index(t.names, "submit")
		} else if name == "JobID" && at < 0 {
			at = slices.Index(t.names, "jobidraw")
		}
		switch {
		case at >= 0:
			r.columns[historyColumns[i]] = at
		case i < neededColumns:
			missing = append(missing, name)
		case i < wantedColumns:
			r.warn("there is no column " + name + ", so the history goes without it")
		}
	}
	t.idColumn = r.columns["JobID"]
	if missing == nil {
		return nil
	}
	advice := "add that to sacct's --format"
	if slices.Contains(missing, "Eligible") && slices.Contains(t.names, "submit") {
		advice += "; with --waits-from-submit, a wait also counts the time that a job was held"
	}
	return fmt.Errorf("there is no column %s; %s", strings.Join(missing, " or "), advice)
}

// parse gives nil for a job's step.
func (r *historyReader) parse(fields []string) (*job, error) {
	r.err = nil
	field := func(name string) string {
		at, there := r.columns[name]
		if !there {
			return ""
		}
		text := strings.TrimSpace(fields[at])
		if r.cut && strings.HasSuffix(text, "+") && name != "JobName" && name != "State" {
			r.err = cmp.Or(r.err, fmt.Errorf("sacct has cut the %s %q short; save it with --parsable2", name, text))
		}
		return text
	}
	if id, step, isStep := strings.Cut(strings.TrimSpace(fields[r.columns["JobID"]]), "."); isStep && !strings.Contains(id, "[") {
		_, err := parseJobID(id)
		if step == "" {
			err = fmt.Errorf("%q is no job's id", id+".")
		}
		return nil, err
	}
	moment := func(name string) int64 {
		seconds, err := r.parseTime(field(name))
		if err != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("%s: %w", name, err))
		}
		return seconds
	}
	id, state := r.withoutEllipsis(field("JobID")), r.parseState(field("State"))
	asked, allocated := field("ReqTRES"), field("AllocTRES")
	j := &job{
		state: state, partition: r.word(field("Partition")), account: r.word(field("Account")),
		user: r.word(field("User")), qos: r.word(field("QOS")), name: validText(field("JobName")),
		submit: moment("Submit"), eligible: moment("Eligible"), end: moment("End"),
	}
	start, cluster := moment("Start"), field("Cluster")
	if r.err != nil {
		return nil, r.err
	}
	j.jobID = r.id(id)
	j.setRun(start, r.tres(asked), r.tres(allocated))
	j.partition, _, _ = strings.Cut(j.partition, ",")
	if r.err != nil {
		return nil, r.err
	}
	if r.cluster = cmp.Or(r.cluster, cluster); cluster != "" && cluster != r.cluster {
		return nil, fmt.Errorf("the clusters %s and %s share their jobs' ids; save each with sacct --clusters", r.cluster, cluster)
	}
	if endings[state] == "" && state != resizing {
		j.end = 0
	} else if j.end == 0 {
		return nil, errors.New("the job is " + state + ", but has no End")
	}
	return j, nil
}

// withoutEllipsis keeps the whole items of a list of tasks that sacct has cut at 64 bytes.
func (r *historyReader) withoutEllipsis(id string) string {
	start, _, isCut := strings.Cut(id, "...")
	if last := strings.LastIndexByte(start, ','); isCut && last > 0 {
		r.warn("sacct has cut a list of an array's tasks short, so too few wait; run it with SLURM_BITSTR_LEN=0")
		return start[:last] + "]"
	}
	return id
}

func (r *historyReader) parseState(text string) string {
	state := strings.ToUpper(strings.TrimSuffix(stateName(text), "+"))
	if state == "OUT_OF_ME" { // In a column of the default width.
		state = "OUT_OF_MEMORY"
	}
	if endings[state] == "" && !slices.Contains(liveStates, state) {
		r.err = cmp.Or(r.err, fmt.Errorf("%q is no job's state", text))
	}
	return r.word(state)
}

// The replay programs take no time from the year 2262 on.
const lastTime = 1<<63/1_000_000_000 - 1

func (r *historyReader) parseTime(text string) (int64, error) {
	if isAbsent(text) {
		return 0, nil
	}
	// A smaller number is a spreadsheet's count of days.
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil && (seconds == 0 || seconds >= 1e8 && seconds < lastTime) {
		return seconds, nil
	}
	for _, layout := range timeLayouts {
		if moment, err := time.ParseInLocation(layout, text, r.zone); err == nil && moment.Unix() >= 0 && moment.Unix() < lastTime {
			return moment.Unix(), nil
		}
	}
	return 0, fmt.Errorf("%q is neither a time such as 2025-01-31T09:30:00 nor seconds since 1970", text)
}
