package main

import (
	"strings"

	"schedmetrics"
)

// A partition has a queue for each account that has had a job in it, and for its ancestors. The one with the name ""
// is the cluster.
type partition struct {
	name         string
	top          *schedmetrics.Queue
	queues       map[string]*queue // by path
	size, usable sum               // of all its nodes, and of the active ones
	hasJobs      bool
}

type queue struct {
	*schedmetrics.Queue
	account string
}

func (m *mirror) partition(name string) *partition {
	if m.partitions[name] == nil {
		top := m.registry.Cluster()
		if name != "" {
			var err error
			top, err = m.registry.RegisterPartition(name)
			m.note(err)
		}
		m.partitions[name] = &partition{name: name, top: top, queues: map[string]*queue{}, size: sum{}, usable: sum{}}
	}
	return m.partitions[name]
}

// begin reports the nodes and the accounts. They come before the jobs, or one that arrived since the last poll would
// read as waiting beside room that was taken meanwhile.
func (m *mirror) begin(s *survey) {
	m.settings = s.settings
	s.tree.countHeld(s.jobs)
	for _, p := range m.partitions {
		p.size, p.usable, p.hasJobs = sum{}, sum{}, false
	}
	for _, n := range s.nodes {
		for _, name := range append([]string{""}, n.partitions...) {
			p := m.partition(name)
			p.size.add(n.capacity)
			if n.state == active {
				p.usable.add(n.capacity)
			}
		}
	}
	m.reportNodes(s.nodes)
	for _, p := range m.partitions {
		m.note(p.top.SetResources(schedmetrics.Total, m.part(p.size, 1)...))
		for _, q := range p.queues {
			m.setPromises(p, q)
		}
	}
}

// queueOf counts a job that waits in several partitions in the first that is large enough for it.
func (m *mirror) queueOf(j *job) *schedmetrics.Queue {
	name, _, several := strings.Cut(j.partition, ",")
	if several {
		for other := range strings.SplitSeq(j.partition, ",") {
			if m.couldHold(m.partitions[other], j) {
				name = other
				break
			}
		}
	}
	p := m.partition(name)
	p.hasJobs = true
	return m.queue(p, j.account)
}

func (m *mirror) couldHold(p *partition, j *job) bool {
	for _, q := range j.resources {
		if p == nil || isResource(q.name) && !m.ignores(q.name) && q.amount > p.size[q.name] {
			return false
		}
	}
	return true
}

func (m *mirror) queue(in *partition, account string) *schedmetrics.Queue {
	tree := &m.settings.tree
	path := tree.path(account)
	if in.queues[path] == nil {
		registered, err := in.top.RegisterQueue(path)
		if err != nil {
			m.note(err)
			return in.top
		}
		in.queues[path] = &queue{registered, account}
		m.setPromises(in, in.queues[path])
		if a := tree.accounts[account]; a != nil && a.parent != nil {
			m.queue(in, a.parent.account)
		}
	}
	return in.queues[path].Queue
}

// setPromises gives a queue its account's limits and share.
func (m *mirror) setPromises(in *partition, q *queue) {
	a := m.settings.tree.accounts[q.account]
	if a == nil {
		return
	}
	m.note(q.SetResources(schedmetrics.Max, m.amounts(a.maxIn(in.name))...))
	if a.parent != nil && !a.sharesParents {
		m.note(q.SetResources(schedmetrics.FairShare, m.part(in.usable, a.share())...))
	}
}

// finish removes the partitions that Slurm no longer has, and the queues that jobs have left because their account has
// another parent.
func (m *mirror) finish(s *survey) {
	for name, p := range m.partitions {
		if name != "" && len(p.size) == 0 && !p.hasJobs && s.blind[partNodes] == "" {
			m.note(m.registry.RemovePartition(name))
			delete(m.partitions, name)
			continue
		}
		for path, q := range p.queues {
			if s.tree.path(q.account) != path {
				m.note(p.top.RemoveQueue(path))
				delete(p.queues, path)
			}
		}
	}
}

// part gives a share of what nodes have.
func (m *mirror) part(whole sum, share float64) []schedmetrics.Amount {
	var list tres
	for name, amount := range whole {
		if !m.ignores(name) {
			list = append(list, quantity{name, amount * share})
		}
	}
	return m.amounts(list)
}

func (m *mirror) reportNodes(nodes []node) {
	mark, err := m.registry.Mark()
	m.note(err)
	for _, n := range nodes {
		report := schedmetrics.Node{ID: n.name, State: n.state, Capacity: m.amounts(n.capacity), Free: m.amounts(n.free())}
		first := ""
		if len(n.partitions) > 0 {
			first, report.Also = n.partitions[0], n.partitions[1:]
		}
		m.note(m.partition(first).top.ReportNode(report))
	}
	_, err = m.registry.Cluster().SweepNodes(mark)
	m.note(err)
}
