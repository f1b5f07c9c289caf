package main

import (
	"strings"
	"testing"
)

const (
	header = "JobID|JobName|State|Eligible|Start|End|Partition|Account|User|QOS|ReqTRES|AllocTRES\n"
	saved  = header + `1|a b|PREEMPTED|2025-01-01T00:00:00|2025-01-01T00:00:10|2025-01-01T00:01:00|gpu|ml|ann|low|cpu=1|cpu=2,mem=1K,node=2
1.batch|batch|CANCELLED|2025-01-01T00:00:10|2025-01-01T00:00:10|2025-01-01T00:01:00||ml||||cpu=2
1|a b|PENDING|2025-01-01T00:03:00|Unknown|Unknown|gpu,spare|ml|ann|low|cpu=1|
2_[1-3]|x|CANCELLED by 0|Unknown|None|2025-01-01T00:02:00|gpu|ml|bob|low|cpu=1|
`
	asLog = `1735689600 dimension user
1735689600 dimension qos waits:yes
1735689600 state held paused
1735689600 state requeued ended
1735689600 partition gpu
1735689600 task 1 gpu/root.ml pending cpu=2 memory=1024 spread:yes name:a%20b user:ann qos:low
1735689610 task 1 gpu/root.ml running
1735689660 task 1 gpu/root.ml evicted
1735689720 task 2 gpu/root.ml held cpu=1 count:3 app:2 name:x user:bob qos:low
1735689720 task 2 gpu/root.ml killed
1735689780 task 1 gpu/root.ml pending cpu=1 name:a%20b user:ann qos:low
`
)

// convert gives the log, and then what was said about it.
func convert(text string, flags ...string) string {
	var output strings.Builder
	history(append([]string{"--timezone=UTC"}, flags...), strings.NewReader(text), &output, &output)
	return output.String()
}

func TestHistoryAsSitesSaveIt(t *testing.T) {
	quoted := `"` + strings.ReplaceAll(strings.ReplaceAll(saved, "|", `","`), "\n", "\"\n\"")
	for name, text := range map[string]string{
		"clean":           saved,
		"--parsable":      strings.ReplaceAll(saved, "\n", "|\n"),
		"from Windows":    "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n\r\n"),
		"from a Mac":      strings.ReplaceAll(saved, "\n", "\r"),
		"with a prompt":   "$ sacct -P -o JobID,State\n" + saved,
		"twice over":      saved + saved,
		"with tabs":       strings.ReplaceAll(saved, "|", "\t"),
		"as CSV":          strings.TrimSuffix(quoted, `"`),
		"spaces in dates": strings.ReplaceAll(saved, "01T", "01 "),
		"an earlier output": header + "1|a b|RUNNING|1735689600|1735689610|Unknown|gpu|ml|ann|low|cpu=1|cpu=2\n" +
			"2_[1-3]|x|PENDING|1735689600|Unknown|Unknown|gpu|ml|bob|low|cpu=1|\n" + saved,
	} {
		t.Run(name, func(t *testing.T) { same(t, convert(text), asLog) })
	}
	same(t, convert(strings.TrimPrefix(saved, header), "--columns", strings.ReplaceAll(strings.TrimSpace(header), "|", ",")), asLog)
	same(t, convert(strings.ReplaceAll(saved, "T00", "T01"), "--timezone=Europe/Berlin"), asLog)
}

func TestHistoryKeepsANameAsText(t *testing.T) {
	same(t, convert(strings.ReplaceAll(saved, "a b", "a|b\nc|x=1")), strings.ReplaceAll(asLog, "a%20b", "a|b%0Ac|x%3D1"))
	last := "JobID|State|Eligible|Start|End|AllocTRES|JobName\n1|RUNNING|Unknown|1735689600|Unknown|cpu=1|a\nb|c\n"
	if log := convert(last); !strings.Contains(log, " task 1 root running cpu=1 name:a%0Ab|c\n") {
		t.Error(log)
	}
}

func TestHistoryInFixedColumns(t *testing.T) {
	const table = `JobID             State   Eligible      Start        End  AllocTRES 
------------ ---------- ---------- ---------- ---------- ---------- 
1            OUT_OF_ME+ 1735689600 1735689600 1735689601      cpu=1
`
	if log := convert(table); !strings.Contains(log, "1735689601 task 1 root failed\n") || !strings.Contains(log, "no column Account") {
		t.Error(log)
	}
	same(t, convert(strings.Replace(table, "     cpu=1", "billing=1+", 1)),
		"schedmetrics-slurm history: line 3: sacct has cut the AllocTRES \"billing=1+\" short; save it with --parsable2\n")
}

func TestHistoryRefusesByName(t *testing.T) {
	for want, text := range map[string]string{
		"there is no column Eligible or End":                              strings.NewReplacer("Eligible", "Submit", "End", "Elapsed").Replace(saved),
		"there is no header":                                              strings.TrimPrefix(saved, header),
		"there is no job":                                                 header,
		`line 2: Eligible: "01/02/2025 00:00:`:                            strings.ReplaceAll(saved, "2025-01-01T", "01/02/2025 "),
		`line 2: "PREEMPT" is no job's state`:                             strings.ReplaceAll(saved, "PREEMPTED", "PREEMPT"),
		"line 2: it has 11 fields":                                        strings.Replace(saved, "|ann", "", 1),
		"line 2: it has 2 fields, and the header has 12; if a job's name": strings.ReplaceAll(saved, "a b", "a\n9|b"),
		"line 5: it has 9 fields":                                         saved[:len(saved)-13],
	} {
		if said := convert(text); !strings.HasPrefix(said, "schedmetrics-slurm history: "+want) {
			t.Errorf("want %s\ngot %s", want, said)
		}
	}
}
