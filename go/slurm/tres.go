package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The types that Slurm counts and limits, but that no node runs out of.
const (
	nodeCount = "node"
	billing   = "billing"
	jobCount  = "jobs"
)

const (
	memory      = "memory"
	countSuffix = "KMGTP"
)

// A tres is a list of Slurm's trackable resources, with memory in bytes and without the prefix "gres/".
type tres []quantity

type quantity struct {
	name   string
	amount float64
}

// parseTRES reads a list such as "cpu=2,mem=1.50G,node=2,gres/gpu=8".
func parseTRES(text string) (tres, error) {
	if isAbsent(text) {
		return nil, nil
	}
	var list tres
	for item := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(strings.TrimSpace(item), "=")
		scale := 1.0
		if isInBytes(name) {
			scale = 1 << 20
		}
		if last := len(number) - 1; last > 0 && strings.IndexByte(countSuffix, number[last]) >= 0 {
			number, scale = number[:last], math.Pow(1024, float64(1+strings.IndexByte(countSuffix, number[last])))
		}
		amount, err := strconv.ParseFloat(number, 64)
		if err != nil || name == "" || !(amount >= 0 && amount*scale <= 1<<64) {
			return nil, fmt.Errorf("%q is no list such as cpu=2,mem=4G", text)
		}
		switch name {
		case "energy", "vmem", "pages", "fs/disk": // Measured, and never asked for.
		case "mem":
			list = append(list, quantity{memory, amount * scale})
		default:
			list = append(list, quantity{strings.TrimPrefix(name, "gres/"), amount * scale})
		}
	}
	return list, nil
}

// isAbsent knows the ways in which Slurm's commands print nothing.
func isAbsent(text string) bool {
	switch text {
	case "", "N/A", "(null)", "None", "NONE", "Unknown":
		return true
	}
	return false
}

func isInBytes(name string) bool {
	return name == "mem" || name == memory || strings.HasPrefix(name, "bb/")
}

func isResource(name string) bool { return name != nodeCount && name != billing && name != jobCount }

// isOffNodes is true of licenses and burst buffers, which would read as missing from every node.
func isOffNodes(name string) bool {
	return strings.HasPrefix(name, "license/") || strings.HasPrefix(name, "bb/")
}

func (t tres) of(name string) float64 {
	for _, q := range t {
		if q.name == name {
			return q.amount
		}
	}
	return 0
}

// A sum of several lists.
type sum map[string]float64

func (s sum) add(list tres) {
	for _, q := range list {
		s[q.name] += q.amount
	}
}

// A tresCache parses each distinct list once. Most jobs, and most nodes, are alike.
type tresCache map[string]tres

func (c tresCache) parse(text string) (tres, error) {
	list, known := c[text]
	if known {
		return list, nil
	}
	text = strings.Clone(text) // The names would otherwise keep the whole row alive.
	list, err := parseTRES(text)
	if err == nil {
		c[text] = list
	}
	return list, err
}
