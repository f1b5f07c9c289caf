package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type jobID struct {
	id      string  // "7", "7_3" or "7+1"; for the waiting tasks of array 7, "7"
	app     string  // of an array or a heterogeneous job
	index   int     // of an array's task, or -1
	waiting indices // of the tasks that an array's row stands for
}

func (id *jobID) isArrayRow() bool { return id.waiting != nil }

// The library takes at most so many tasks under one id.
const mostTasksInRow = 1 << 20

func (id *jobID) count() int {
	if id.isArrayRow() {
		return min(id.waiting.count(), mostTasksInRow)
	}
	return 1
}

// parseJobID reads "7", "7+1", "7_3", or "7_[1,4-20:2%5]", in which 5 is how many may run at once.
func parseJobID(text string) (jobID, error) {
	id := jobID{id: text, index: -1}
	at := strings.IndexAny(text, "_+")
	if at < 0 && isNumber(text) {
		return id, nil
	}
	if at > 0 && isNumber(text[:at]) {
		id.app = text[:at]
		rest := text[at+1:]
		if isNumber(rest) {
			if text[at] == '_' {
				id.index, _ = strconv.Atoi(rest)
			}
			return id, nil
		}
		if waiting := parseIndices(rest); waiting.count() == 1 { // The commands spell a last task in both ways.
			return parseJobID(id.app + "_" + strconv.Itoa(waiting[0].first))
		} else if waiting != nil {
			id.id, id.waiting = id.app, waiting
			return id, nil
		}
	}
	return id, fmt.Errorf("%q is no job's id", text)
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 63)
	return err == nil
}

// indices are an array's tasks, as rising ranges.
type indices []indexRange

type indexRange struct{ first, last, step int }

var (
	bracketed    = regexp.MustCompile(`^\[([^%]+)(?:%\d+)?]$`)
	rangePattern = regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9})(?::([1-9]\d{0,8}))?)?$`)
)

// parseIndices gives nil for what it cannot read.
func parseIndices(text string) (ranges indices) {
	list := bracketed.FindStringSubmatch(text)
	if list == nil {
		return nil
	}
	for item := range strings.SplitSeq(list[1], ",") {
		parts := rangePattern.FindStringSubmatch(item)
		if parts == nil {
			return nil
		}
		first, _ := strconv.Atoi(parts[1])
		last, _ := strconv.Atoi(parts[2])
		step, _ := strconv.Atoi(parts[3])
		ranges = append(ranges, indexRange{first, max(first, last), max(step, 1)})
	}
	return ranges
}

func (ranges indices) count() (total int) {
	for _, r := range ranges {
		total += (r.last-r.first)/r.step + 1
	}
	return total
}

func (ranges indices) contain(index int) bool {
	at, _ := slices.BinarySearchFunc(ranges, index, func(r indexRange, index int) int { return r.last - index })
	return at < len(ranges) && index >= ranges[at].first && (index-ranges[at].first)%ranges[at].step == 0
}

// without takes some tasks out.
func (ranges indices) without(gone []int) (left indices) {
	slices.Sort(gone)
	for _, r := range ranges {
		for ; len(gone) > 0 && gone[0] <= r.last; gone = gone[1:] {
			if (indices{r}).contain(gone[0]) {
				if gone[0] > r.first {
					left = append(left, indexRange{r.first, gone[0] - r.step, r.step})
				}
				r.first = gone[0] + r.step
			}
		}
		if r.first <= r.last {
			left = append(left, r)
		}
	}
	return left
}
