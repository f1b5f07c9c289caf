package main

import "schedmetrics"

// reportNodes reports each partition's nodes, and what other schedulers have put on them.
func (s *sweep) reportNodes(to *schedmetrics.Listing) {
	pinned := s.cluster.Pinned()
	for _, one := range s.listed.partitions {
		partition, foreignPods, reserved := s.partition(one.Name), 0, 0
		for name := range partition.foreign {
			partition.foreign[name] = 0
		}
		for _, info := range one.nodes {
			to.ReportNode(partition.top, s.node(info, pinned[info.NodeID]))
			partition.foreign.add(info.Occupied)
			foreignPods += len(info.ForeignAllocations)
			if info.IsReserved {
				reserved++
			}
		}
		s.reservedNodes.In(partition.top).Gauge().Set(float64(reserved))
		s.foreignPods.In(partition.top).Gauge().Set(float64(foreignPods))
		for name, quantity := range partition.foreign {
			s.foreignResource.In(partition.top).Gauge(name).Set(float64(quantity))
		}
	}
	to.SweepNodes()
}

func (m *mirror) node(info *nodeInfo, pinned quantities) schedmetrics.Node {
	capacity := make(quantities, len(info.Capacity))
	for name, quantity := range info.Capacity {
		capacity[name] = quantity - pinned[name]
	}
	node := schedmetrics.Node{ID: info.NodeID, Capacity: m.types.amounts(capacity)}
	if !info.IsReserved {
		node.Free = m.types.amounts(info.Available)
	}
	switch health := m.cluster.Node(info.NodeID); {
	case health.NotReady:
		node.State = "not_ready"
	case health.Cordoned || !info.Schedulable:
		node.State = "draining"
	}
	return node
}

// readReservations notes which waiting pods have a node kept for them.
func (s *sweep) readReservations() {
	s.reservations = map[string]string{}
	for _, one := range s.listed.partitions {
		for _, info := range one.nodes {
			for _, key := range info.Reservations {
				s.reservations[key] = info.NodeID
			}
		}
	}
}
