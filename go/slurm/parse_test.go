package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func same(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v\nwant %s", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestJobIDs(t *testing.T) {
	for text, want := range map[string]string{
		"7": "7  1", "7+1": "7+1 7 1", "7_3": "7_3 7 1", "7_[3]": "7_3 7 1", "7_[3%2]": "7_3 7 1",
		"7_[1,4-20:2%5]": "7 7 10", "7_[0-3999999]": "7 7 1048576",
	} {
		id := must(parseJobID(text))
		same(t, fmt.Sprint(id.id, " ", id.app, " ", id.count()), want)
	}
	for _, text := range []string{"", "x", "7_", "7_[1-3", "7_[1,3...]", "7_[1-9:0]", "1.5E+07"} {
		if _, err := parseJobID(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
	odd := parseIndices("[1-9:2,20]")
	same(t, []bool{odd.contain(0), odd.contain(3), odd.contain(4), odd.contain(20), odd.contain(21)}, "[false true false true false]")
	same(t, odd.without([]int{20, 5, 4, 1, 5}), "[{3 3 2} {7 9 2}]")
}

func TestResources(t *testing.T) {
	same(t, must(parseTRES("cpu=2,mem=1.50K,energy=9,gres/gpu:a100=8,license/x=1K")), "[{cpu 2} {memory 1536} {gpu:a100 8} {license/x 1024}]")
	same(t, must(parseTRES("mem=1")).of(memory) == 1<<20, "true")
	for _, text := range []string{"cpu", "cpu=-1", "cpu=NaN", "=1", "mem=1,5G"} {
		if _, err := parseTRES(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
	for gres, want := range map[string]string{
		"N/A": "0", "gpu:4": "4", "gres:gpu": "1", "gres/gpu:a100": "1", "cpu=4,gres/gpu:1g.5gb=2": "2", "gpu_mem:9,shard:8": "0",
		"gpu:a100:2(IDX:0,3),gpu:v100:1(S:0-1)": "3", "gpu:(null):0(IDX:N/A)": "0",
	} {
		same(t, countGPUs(gres), want)
	}
}

func TestCauses(t *testing.T) {
	for reason, want := range map[string]string{
		"None": "unknown", "SomethingNew": "unknown", "Resources,BeginTime": "capacity", "Priority": "priority",
		"ReqNodeNotAvail, UnavailableNodes:QOS[1-2]": "placement", "Nodes required for job are DOWN, DRAINED": "placement",
		"AssocGrpGRES": queueLimit, "MaxCpuPerAccount": queueLimit, "AssociationJobLimit": queueLimit,
		"AssocMaxJobsLimit": userLimit, "QOSMaxGRESPerUser": userLimit, "MaxCpuRunMinsPerUser": userLimit,
		"QOSGrpCpuLimit": "qos_limit", "AssocMaxCpuPerJobLimit": "job_limit", "BurstBufferResources": "burst_buffer",
		"QOSNotAllowed": "not_allowed", "Job's QOS not permitted to use this partition (a allows b not c)": "not_allowed",
	} {
		same(t, causeOf(reason), want)
	}
}

func TestNoNameForgesARow(t *testing.T) {
	var names []string
	read := func(text string) error {
		names = nil
		return readRows(strings.NewReader(text), "|SEP", 2, func(fields []string) error {
			names = append(names, fields[1])
			return nil
		})
	}
	const whole = "1|SEP\n2|b|\n|SEP\n3|SEP|SEP\n"
	same(t, read(whole), "<nil>")
	same(t, fmt.Sprintf("%q", names), `["\n2|b|\n" ""]`)
	for length := 1; length < len(whole); length++ {
		if !strings.HasSuffix(whole[:length], "|\n|SEP\n") && !errors.Is(read(whole[:length]), errCutShort) {
			t.Errorf("%q was taken as whole", whole[:length])
		}
	}
}

func TestNodes(t *testing.T) {
	for state, want := range map[string]string{
		"MIXED": "active 3", "IDLE+PLANNED": "active 3", "IDLE+RESERVED": "active 0", "MIXED+DRAIN": "draining 3",
		"DOWN+DRAIN+POWERED_DOWN": "down 3", "IDLE+CLOUD+POWERED_DOWN": "off 3", "IDLE+NOT_RESPONDING": "unresponsive 3",
		"ALLOCATED+CLOUD+NOT_RESPONDING+POWERING_UP": "active 3", "IDLE+MAINTENANCE+RESERVED": "maintenance 0",
	} {
		line := "NodeName=n1 OS=Linux 6.1 #1 State=" + state + " CfgTRES=cpu=4 AllocTRES=cpu=1 Reason=x Partitions=y\nmore\n"
		n := must(readNodes(strings.NewReader(line)))[0]
		same(t, fmt.Sprint(n.state, " ", n.free().of("cpu"), n.partitions), want+" []")
	}
	same(t, nodeState([]string{"IDLE", "DRAIN"}, false), "drained")
	for _, text := range []string{"", "NodeName=n1 State=IDLE\n", "NodeName=n1 State=IDLE CfgTRES=cpu=4 AllocTRES="} {
		_, err := readNodes(strings.NewReader(text))
		same(t, err, errCutShort.Error())
	}
}

func TestSharesAndLimits(t *testing.T) {
	tree := must(readAccounts(strings.NewReader(`root||||1|||||
root|root|||1|||||
a.b|||root|6|mem=8G||||
c|||a.b|1|||||
c|ann|||1||1|||
c|cy|||1||||cpu=60|
group|||root|parent|||||
d|||group|2|||||
`), true))
	same(t, []any{tree.path("c"), tree.path("new"), tree.accounts["c"].share(), tree.accounts["d"].share()}, "[root.a%2Eb.c root.new 0.75 0.25]")

	ask := tres{{memory, 5 << 30}}
	tree.countHeld([]*job{{account: "c", user: "bob", partition: "p", start: 1, resources: ask}, {account: "c", user: "ann", partition: "p", start: 1}})
	same(t, fmt.Sprintln(tree.explain(&job{account: "c", user: "bob", reason: "AssocGrpMemLimit", resources: ask}, queueLimit)),
		"queue_limit AssocGrpMemLimit: root.a%2Eb holds 5 of its limit of 8 GiB of memory, over all partitions\n")
	same(t, fmt.Sprintln(tree.explain(&job{account: "c", user: "ann", reason: "AssocGrpJobsLimit"}, queueLimit)),
		"user_limit AssocGrpJobsLimit: ann holds 1 of its limit of 1 jobs, over all partitions\n")
	for user, want := range map[string]string{"cy": userLimit, "ann": queueLimit} {
		cause, _ := tree.explain(&job{account: "c", user: user, reason: "AssocGrpCPURunMinutesLimit"}, queueLimit)
		same(t, cause, want)
	}
}

func TestALongPastIsAskedForInParts(t *testing.T) {
	folder := t.TempDir()
	script := "#!/bin/sh\nshift $(($# - 2))\necho \"${1#*T} ${2#*T}\" >>\"$0.asked\"\n"
	same(t, os.WriteFile(folder+"/sacct", []byte(script), 0o755), "<nil>")
	t.Setenv("PATH", folder)
	must(client{time.Minute}.listEndings(context.Background(), 0, 25*60))
	same(t, string(must(os.ReadFile(folder+"/sacct.asked"))), "00:00:00 00:10:00\n00:10:00 00:20:00\n00:20:00 00:25:00\n")
}

func TestACommandEndsAtItsDeadlineWithItsChildren(t *testing.T) {
	read := func(output io.Reader) error { return readLines(output, func(string) error { return nil }) }
	err := client{50 * time.Millisecond}.run(context.Background(), []string{"sh", "-c", "sleep 3600; true"}, read)
	same(t, err, "sh took over 50ms")
}
