package main

import (
	"encoding/json"
	"strings"

	"schedmetrics"
)

const mostSetsKept = 10_000

// resourceTypes turns the core's quantities into the registry's amounts.
type resourceTypes struct {
	registry *schedmetrics.Registry
	refused  func(error)
	byName   map[string]schedmetrics.Resource
	sets     map[string][]schedmetrics.Amount // by their JSON, so that pods of one size share one
}

func (t *resourceTypes) decode(encoded json.RawMessage) ([]schedmetrics.Amount, error) {
	if set, known := t.sets[string(encoded)]; known || encoded == nil {
		return set, nil
	}
	var given quantities
	if err := json.Unmarshal(encoded, &given); err != nil {
		return nil, err
	}
	if len(t.sets) >= mostSetsKept {
		clear(t.sets)
	}
	set := t.amounts(given)
	t.sets[string(encoded)] = set
	return set, nil
}

func (t *resourceTypes) amounts(given quantities) []schedmetrics.Amount {
	amounts := make([]schedmetrics.Amount, 0, len(given))
	for name, quantity := range given {
		resource, known := t.byName[name]
		if !known {
			var err error
			if resource, err = t.registry.DeclareResource(resourceOptions(name)); err != nil {
				t.refused(err)
				continue
			}
			t.byName[name] = resource
		}
		amounts = append(amounts, schedmetrics.Amount{Resource: resource, Amount: float64(quantity)})
	}
	return amounts
}

func resourceOptions(name string) schedmetrics.ResourceOptions {
	options := schedmetrics.ResourceOptions{Name: name}
	switch {
	case name == "vcore":
		options.Unit, options.Scale = "cores", 0.001
	case name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-"):
		options.Unit = "bytes"
	}
	return options
}

func (q quantities) add(more quantities) {
	for name, quantity := range more {
		q[name] += quantity
	}
}
