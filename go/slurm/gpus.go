package main

import (
	"regexp"
	"slices"
	"strconv"
)

// Slurm leaves GPUs out of its lists of TRES unless AccountingStorageTRES names them, which by default it does not.
// They are then read from the lists of GRES.
const gpu = "gpu"

// It matches "gpu:4", "gpu:a100:2(IDX:0,3)", "gres:gpu", "gres/gpu:a100=2" and "gpu:(null):0".
var (
	gpuPattern   = regexp.MustCompile(`(?:^|[,;])(?:gres[:/])?gpu([^,;]*)`)
	countPattern = regexp.MustCompile(`[:=](\d+)(?:\(|$)`)
)

func countGPUs(gres string) (total float64) {
	if isAbsent(gres) {
		return 0
	}
	for _, item := range gpuPattern.FindAllStringSubmatch(gres, -1) {
		if item[1] != "" && item[1][0] != ':' && item[1][0] != '=' { // Another type, such as gpu_mem.
			continue
		}
		count := 1.0
		if given := countPattern.FindStringSubmatch(item[1]); given != nil {
			count, _ = strconv.ParseFloat(given[1], 64)
		}
		total += count
	}
	return total
}

// withGPUs adds them to a list that has none.
func (t tres) withGPUs(count func() float64) tres {
	if t.of(gpu) == 0 {
		if amount := count(); amount > 0 {
			return append(slices.Clip(t), quantity{gpu, amount})
		}
	}
	return t
}

// askedGPUs takes a job's requests. One for each socket is taken as one for each node, which is the least it can be.
func askedGPUs(nodes, tasks, perJob, perNode, perSocket, perTask string) float64 {
	times := func(count, gres string) float64 {
		n, _ := strconv.Atoi(count)
		return float64(max(n, 1)) * countGPUs(gres)
	}
	return max(countGPUs(perJob), times(nodes, perNode), times(nodes, perSocket), times(tasks, perTask))
}
