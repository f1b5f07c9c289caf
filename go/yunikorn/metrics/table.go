package metrics

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"schedmetrics"
)

// A queueTable fits YuniKorn's queues, which are unrelated names, onto the registry's tree.
type queueTable struct {
	registry *schedmetrics.Registry
	states   *viewStates
	byName   sync.Map // of *QueueMetrics

	changing sync.Mutex
	users    map[string]int // by path, the queues that are at or below it
}

func newQueueTable(registry *schedmetrics.Registry, states *viewStates) *queueTable {
	return &queueTable{registry: registry, states: states, users: map[string]int{}}
}

func (t *queueTable) get(name string) *QueueMetrics {
	if known, found := t.byName.Load(name); found {
		return known.(*QueueMetrics)
	}
	if name == "" {
		return &QueueMetrics{table: t}
	}
	t.changing.Lock()
	defer t.changing.Unlock()
	if known, found := t.byName.Load(name); found {
		return known.(*QueueMetrics)
	}
	m := &QueueMetrics{table: t, name: strings.Clone(name)}
	queue, err := t.register(m)
	if err != nil {
		// Past the limit on queues it ignores writes, and is not kept.
		return m
	}
	m.queue.Store(queue)
	for _, level := range levels(m.path) {
		t.users[level]++
	}
	t.byName.Store(m.name, m)
	return m
}

func (t *queueTable) register(m *QueueMetrics) (*schedmetrics.Queue, error) {
	if m.path = m.name; isPath(m.name) {
		if queue, err := t.registry.RegisterQueue(m.path); err == nil {
			return queue, nil
		}
	}
	m.path = standIn(m.name)
	return t.registry.RegisterQueue(m.path)
}

// isPath spares the registry a call that it would count as refused. A rejected application brings any name that it asked for.
func isPath(name string) bool {
	return utf8.ValidString(name) && !strings.HasPrefix(name, standInMark) && !slices.Contains(strings.Split(name, "."), "")
}

// No queue in YuniKorn's configuration starts with this.
const standInMark = "?"

// standIn gives a path of one segment, and another for each name.
func standIn(name string) string {
	const longest = 200
	escaped := strings.ReplaceAll(url.QueryEscape(name), ".", "%2E")
	if len(escaped) > longest {
		escaped = fmt.Sprintf("%s#%.16x", escaped[:longest], sha256.Sum256([]byte(name)))
	}
	return standInMark + escaped
}

// levels gives the path and its ancestors, from the bottom up.
func levels(path string) []string {
	var found []string
	for end := len(path); end >= 0; end = strings.LastIndexByte(path[:end], '.') {
		found = append(found, path[:end])
	}
	return found
}

// remove removes the queue of this name; if only is given, then only if it is still that one.
func (t *queueTable) remove(name string, only *QueueMetrics) {
	t.changing.Lock()
	defer t.changing.Unlock()
	known, _ := t.byName.Load(name)
	m, found := known.(*QueueMetrics)
	if !found || only != nil && only != m {
		return
	}
	t.byName.Delete(name)
	// A queue that has children stays in the tree, emptied, until the last of them goes.
	m.clearCluster()
	_ = m.queue.Swap(nil).ResetWith(schedmetrics.ResetOptions{Counters: true})
	for _, level := range levels(m.path) {
		if t.users[level]--; t.users[level] == 0 {
			delete(t.users, level)
			_ = t.registry.RemoveQueue(level)
		}
	}
}

func (t *queueTable) reset() {
	for _, known := range t.byName.Range {
		known.(*QueueMetrics).Reset()
	}
}
