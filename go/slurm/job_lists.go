package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// The first nine fields of both commands are the same.
var (
	squeueFields = []string{"JobArrayID:", "State:", "Partition:", "Account:", "UserName:", "QOS:", "SubmitTime:",
		"EligibleTime:", "EndTime:", "StartTime:", "tres-alloc:", "NumNodes:", "NodeList:1", "Reason:", "Name:",
		"NumTasks:", "tres-per-job:", "tres-per-node:", "tres-per-socket:", "tres-per-task:"}
	sacctFields = []string{"JobID", "State", "Partition", "Account", "User", "QOS", "Submit",
		"Eligible", "End", "Start", "ReqTRES", "AllocTRES"}
)

// listJobs gives the controller's jobs. It keeps those that have ended for some minutes.
func (c client) listJobs(ctx context.Context) (jobs []*job, err error) {
	separator := newSeparator()
	// In the environment, where other users cannot read it.
	format := "SQUEUE_FORMAT2=" + strings.Join(squeueFields, separator+",") + separator
	words := []string{"squeue", "--noheader", "--all", "--local", "--states=all"}
	err = c.run(ctx, words, func(output io.Reader) (err error) {
		jobs, err = readSqueue(output, separator)
		return err
	}, format)
	return jobs, err
}

func readSqueue(output io.Reader, separator string) (jobs []*job, err error) {
	p := newJobParser()
	err = readRows(output, separator, len(squeueFields), func(fields []string) error {
		j := p.common(fields)
		start, nodes, firstOfNodes := p.time(fields[9]), fields[11], fields[12]
		j.spread = nodes != "1" && nodes != "0"
		j.resources = p.tres(fields[10]).withGPUs(func() float64 {
			return askedGPUs(nodes, fields[15], fields[16], fields[17], fields[18], fields[19])
		})
		j.reason, j.name = p.word(fields[13]), validText(fields[14])
		// Before a job starts its times are guesses, and one that is cancelled then is given a start.
		switch j.state {
		case "PENDING", "REQUEUED", "REQUEUE_HOLD", "REQUEUE_FED", "SPECIAL_EXIT", "RESV_DEL_HOLD", "EXPEDITING":
			j.end = 0
		case "COMPLETING":
			j.start = start
		default:
			if strings.TrimSpace(firstOfNodes) != "" {
				j.start = start
			}
			if endings[j.state] == "" {
				j.end = 0
			}
		}
		jobs = append(jobs, j)
		return p.err
	})
	return jobs, err
}

// hasEnded is for a row of squeue, where a job that is completing may yet be requeued.
func (j *job) hasEnded() bool { return j.end != 0 && j.state != "COMPLETING" }

// In seconds. A longer past is asked for in parts, or after an outage sacct might never answer by its deadline.
const longestQuery = 10 * 60

// listEndings gives the attempts that ended from one time to another. One that ended between two parts comes twice.
func (c client) listEndings(ctx context.Context, from, to int64) (jobs []*job, err error) {
	for ; from < to && err == nil; from += longestQuery {
		var part []*job
		part, err = c.queryEndings(ctx, from, min(from+longestQuery, to))
		jobs = append(jobs, part...)
	}
	return jobs, err
}

// queryEndings asks by state, which leaves out the live jobs, and takes in those that were cancelled before they
// were eligible.
func (c client) queryEndings(ctx context.Context, from, to int64) (jobs []*job, err error) {
	separator := newSeparator()
	spell := func(moment int64) string { return time.Unix(moment, 0).UTC().Format("2006-01-02T15:04:05") }
	words := []string{"sacct", "--allusers", "--allocations", "--duplicates", "--local", "--noheader", "--noconvert",
		"--parsable", "--delimiter=" + separator, "--format=" + strings.Join(sacctFields, ","),
		"--state=CD,CA,F,TO,NF,PR,BF,DL,OOM,RQ", "--starttime=" + spell(from), "--endtime=" + spell(to)}
	p := newJobParser()
	err = c.run(ctx, words, func(output io.Reader) error {
		return readRows(output, separator, len(sacctFields), func(fields []string) error {
			j := p.common(fields)
			j.setRun(p.time(fields[9]), p.tres(fields[10]), p.tres(fields[11]))
			if endings[j.state] != "" {
				jobs = append(jobs, j)
			}
			return p.err
		})
	})
	return jobs, err
}

// A jobParser keeps its errors, and shares what rows have in common.
type jobParser struct {
	words map[string]string
	lists tresCache
	err   error
}

func newJobParser() *jobParser { return &jobParser{words: map[string]string{}, lists: tresCache{}} }

func (p *jobParser) common(fields []string) *job {
	return &job{
		jobID: p.id(fields[0]), state: p.word(stateName(fields[1])),
		partition: p.word(fields[2]), account: p.word(fields[3]), user: p.word(fields[4]), qos: p.word(fields[5]),
		submit: p.time(fields[6]), eligible: p.time(fields[7]), end: p.time(fields[8]),
	}
}

func (p *jobParser) id(text string) jobID {
	id, err := parseJobID(strings.Clone(text))
	p.err = errors.Join(p.err, err)
	return id
}

func (p *jobParser) word(text string) string {
	word, known := p.words[text]
	if !known && text != "(null)" {
		word = validText(text)
		p.words[word] = word
	}
	return word
}

func (p *jobParser) time(text string) int64 {
	if isAbsent(text) {
		return 0
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		p.err = fmt.Errorf("%q is no time in seconds", text)
	}
	return seconds
}

func (p *jobParser) tres(text string) tres {
	list, err := p.lists.parse(text)
	p.err = errors.Join(p.err, err)
	return list
}

// The library shows no more of a name or a note.
const longestText = 256

// validText is a copy that the library takes as it is, whatever a user has typed.
func validText(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), longestText)], "\ufffd"))
}
