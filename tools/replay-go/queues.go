package main

import (
	"cmp"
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
	case path == "":
		return p.RemovePartition(partition)
	default:
		return p.ifRegistered(partition, path, func(top, _ *schedmetrics.Queue) error { return top.RemoveQueue(path) })
	}
}

func (p *player) rename(arguments []string) error {
	partition, path := p.split(arguments[0])
	newPartition, newPath := p.split(arguments[1])
	switch {
	case path == "":
		return errors.New("the cluster or a partition cannot be renamed")
	case newPartition != partition || newPath == "":
		return fmt.Errorf("%q is not a queue in the same partition as %q", arguments[1], arguments[0])
	}
	return p.ifRegistered(partition, path, func(_, queue *schedmetrics.Queue) error { return queue.Rename(newPath) })
}

func (p *player) ifRegistered(partition, path string, change func(top, queue *schedmetrics.Queue) error) error {
	top := cmp.Or(p.tops[partition], p.Cluster())
	queue, err := top.FindQueue(path)
	switch {
	case errors.Is(err, schedmetrics.ErrNotFound):
		return nil
	case err != nil:
		return err
	}
	return change(top, queue)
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
	amounts, keys := splitFields(arguments[3:])
	err := parseKeys(keys, "not TYPE=AMOUNT", func(key, value string) error {
		if key != "also" {
			return fmt.Errorf("unknown key %q in node", key)
		}
		node.Also = strings.Split(value, ",")
		return p.registerAgain(node.Also)
	})
	if err != nil {
		return err
	}
	for _, field := range amounts {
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

func (p *player) registerAgain(partitions []string) error {
	for _, name := range partitions {
		if p.tops[name] == nil {
			return fmt.Errorf("%q is not a declared partition", name)
		}
		if _, err := p.registerPartition(name); err != nil {
			return err
		}
	}
	return nil
}
