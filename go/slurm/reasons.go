package main

import "strings"

// The built-in causes that name a limit.
const (
	queueLimit = "queue_limit"
	userLimit  = "user_limit"
)

// The causes that the companion adds. Each bars a job, whatever is free.
var limitedCauses = []string{"qos_limit", "job_limit", "not_allowed", "partition_down", "reservation", "license", "burst_buffer"}

// causeRules are tried in order, on the first word of a reason. They go by its parts, since Slurm has some 200
// reasons, most of them a limit crossed with a resource.
var causeRules = []struct {
	cause string
	parts []string
}{
	{"job_limit", []string{"PerJob", "PerNode", "QOSMin", "MaxMemPerLimit", "PartitionNodeLimit", "PartitionTimeLimit",
		"PartitionConfig", "BadConstraints"}},
	{userLimit, []string{"PerUser", "AssocMax"}},
	{queueLimit, []string{"PerAccount", "Assoc", "AccountingPolicy"}},
	{"not_allowed", []string{"NotAllowed", "InvalidAccount", "InvalidQOS"}},
	{"qos_limit", []string{"QOS"}},
	{"partition_down", []string{"PartitionDown", "PartitionInactive"}},
	{"reservation", []string{"Reservation"}},
	{"license", []string{"Licenses"}},
	{"burst_buffer", []string{"BurstBuffer"}},
	// "Nodes required for job are DOWN…" and "ReqNodeNotAvail" are also said of nodes that are only busy.
	{"placement", []string{"ReqNodeNotAvail", "Nodes", "NodeDown", "Constraints"}},
	{"capacity", []string{"Resources", "MaxPoweredUpNodes"}},
	{"priority", []string{"Priority"}},
}

// firstWord leaves out the free text after a reason, and the further reasons of an array's row.
func firstWord(reason string) string {
	if end := strings.IndexAny(reason, " ,_"); end >= 0 {
		return reason[:end]
	}
	return reason
}

func causeOf(reason string) string {
	word := firstWord(reason)
	switch {
	case strings.HasPrefix(reason, "Job is at or exceeds QOS"):
		return "qos_limit"
	case strings.HasPrefix(reason, "Job is at or exceeds association"):
		return queueLimit
	case strings.Contains(reason, "permitted to use this partition"):
		return "not_allowed"
	}
	for _, rule := range causeRules {
		for _, part := range rule.parts {
			if strings.Contains(word, part) {
				return rule.cause
			}
		}
	}
	return "unknown"
}

// pause gives the paused state of a job that has not started, or "" if it waits. The job was listed by this time.
func (j *job) pause(listedBy int64) string {
	switch word := firstWord(j.reason); {
	case j.state != "PENDING" || strings.HasPrefix(word, "JobH") || strings.HasSuffix(j.reason, "held"):
		return held
	case strings.HasPrefix(word, "Dependency"):
		return dependent
	case word == "JobArrayTaskLimit":
		return throttled
	case j.eligible > listedBy, j.eligible == 0 && word == "Reservation":
		return deferred
	case j.eligible == 0:
		return held
	}
	return ""
}
