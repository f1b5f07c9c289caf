package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

const active = "active"

type node struct {
	name, state         string
	partitions          []string
	capacity, allocated tres
	reserved            bool
}

func (c client) listNodes(ctx context.Context) (nodes []node, err error) {
	err = c.run(ctx, []string{"scontrol", "--all", "--oneliner", "--details", "--local", "show", "nodes"}, func(output io.Reader) (err error) {
		nodes, err = readNodes(output)
		return err
	})
	return nodes, err
}

func readNodes(output io.Reader) (nodes []node, err error) {
	lists, lines := tresCache{}, 0
	err = readLines(output, func(line string) error {
		lines++
		if !strings.HasPrefix(line, "NodeName=") { // A comment goes on, or there are no nodes.
			return nil
		}
		// What an administrator has typed, such as the reason, comes after AllocTRES.
		before, after, whole := strings.Cut(strings.TrimPrefix(line, "NodeName="), " AllocTRES=")
		if !whole {
			return errCutShort
		}
		value := func(key string) string {
			_, rest, _ := strings.Cut(before, key)
			return strings.Clone(untilSpace(rest))
		}
		flags := strings.Split(value(" State="), "+")
		n := node{name: strings.Clone(untilSpace(before)), reserved: slices.Contains(flags, "RESERVED")}
		if names := value(" Partitions="); !isAbsent(names) {
			n.partitions = strings.Split(names, ",")
		}
		var capacityErr, allocatedErr error
		n.capacity, capacityErr = lists.parse(value(" CfgTRES="))
		n.allocated, allocatedErr = lists.parse(untilSpace(after))
		n.capacity = n.capacity.withGPUs(func() float64 { return countGPUs(value(" Gres=")) })
		n.allocated = n.allocated.withGPUs(func() float64 { return countGPUs(value(" GresUsed=")) })
		n.state = nodeState(flags, n.allocated != nil)
		nodes = append(nodes, n)
		return errors.Join(capacityErr, allocatedErr)
	})
	if err == nil && lines == 0 {
		err = errCutShort
	}
	return nodes, err
}

func untilSpace(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// nodeState takes the parts of a state such as "MIXED+DRAIN".
func nodeState(flags []string, busy bool) string {
	is := func(any ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(any, flag) })
	}
	switch {
	case is("DOWN", "ERROR", "REBOOT_ISSUED"):
		return "down"
	case is("DRAIN", "FAIL", "INVALID_REG") && busy:
		return "draining"
	case is("DRAIN", "FAIL", "INVALID_REG"):
		return "drained"
	case is("POWERING_UP"): // It has been given a job.
		return active
	case is("POWERED_DOWN", "POWERING_DOWN", "FUTURE"):
		return "off"
	case is("NOT_RESPONDING", "UNKNOWN"):
		return "unresponsive"
	case is("MAINTENANCE"):
		return "maintenance"
	}
	return active
}

// free leaves nothing on a node that is in a reservation.
func (n *node) free() tres {
	free := make(tres, len(n.capacity))
	for i, q := range n.capacity {
		free[i].name = q.name
		if !n.reserved {
			free[i].amount = max(q.amount-n.allocated.of(q.name), 0)
		}
	}
	return free
}
