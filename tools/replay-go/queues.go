package main

import (
	"errors"
	"fmt"
	"strings"

	"schedmetrics"
)

// split gives the parts of a QUEUE. The path of a top is empty, and so is the partition outside one.
func (p *player) split(queue string) (partition, path string) {
	if partition, path, found := strings.Cut(queue, "/"); found && p.tops[partition] != nil {
		return partition, path
	}
	if queue == "-" {
		return "", ""
	}
	return "", queue
}

func (p *player) registerPartition(name string) (top *schedmetrics.Queue, err error) {
	p.tops[name], err = p.RegisterPartition(name)
	return p.tops[name], err
}

func (p *player) queue(name string) (queue *schedmetrics.Queue, err error) {
	partition, path := p.split(name)
	queue = p.Cluster()
	if partition != "" {
		queue, err = p.registerPartition(partition)
	}
	if err == nil && path != "" {
		queue, err = queue.RegisterQueue(path)
	}
	return queue, err
}

func (p *player) checkTop(name string) error {
	if _, path := p.split(name); path != "" {
		return fmt.Errorf("%q is neither - nor a declared partition's NAME/", name)
	}
	return nil
}

func (p *player) remove(arguments []string) error {
	switch partition, path := p.split(arguments[0]); {
	case partition == "" && path == "":
		return errors.New("the cluster cannot be removed")
	case partition == "":
		return p.RemoveQueue(path)
	case path == "":
		return p.RemovePartition(partition)
	default:
		if err := p.tops[partition].RemoveQueue(path); !errors.Is(err, schedmetrics.ErrGone) {
			return err
		}
		return nil
	}
}

func changeSet(change func(*schedmetrics.Queue, schedmetrics.State, ...schedmetrics.Amount) error) func(*player, []string) error {
	return func(p *player, arguments []string) error {
		t, err := p.resolve(schedmetrics.StateOfResources, arguments[0], arguments[1], arguments[2:])
		if err != nil {
			return err
		}
		return change(t.queue, t.state, t.amounts...)
	}
}

func (p *player) node(arguments []string) error {
	if err := p.checkTop(arguments[1]); err != nil {
		return err
	}
	node := schedmetrics.Node{ID: arguments[0], State: arguments[2]}
	for _, field := range arguments[3:] {
		name, free, capacity, err := parseNodeAmounts(field)
		if err != nil {
			return err
		}
		resource, err := p.RegisterResource(name)
		if err != nil {
			return err
		}
		node.Free = append(node.Free, schedmetrics.Amount{Resource: resource, Amount: free})
		node.Capacity = append(node.Capacity, schedmetrics.Amount{Resource: resource, Amount: capacity})
	}
	top, err := p.queue(arguments[1])
	if err != nil {
		return err
	}
	return top.ReportNode(node)
}
