package main

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

const (
	pollsPerSettings = 4
	// In seconds. Each poll asks accounting again for so long a past, since an ending reaches it late.
	accountingLag = 5 * 60
	// In seconds. After a longer outage, only so much is made up for.
	longestCatchUp = 6 * 60 * 60
	// With more messages than this waiting for slurmdbd, accounting may be behind by any time.
	smallBacklog = 1000
)

// A survey is all that one poll has read.
type survey struct {
	*settings
	diagnostics
	listedBy int64 // squeue had answered by then
	horizon  int64 // what ended before this has been counted
	jobs     []*job
	endings  []*job
	nodes    []node
	blind    blindSpots
}

// A follower reads all that it can see of the cluster, and only then reports it. So a failed poll changes nothing.
type follower struct {
	client client
	log    *slog.Logger
	mirror *mirror
	ledger *ledger

	settings      *settings
	pollsWithThem int
	horizon       int64
	blind         blindSpots

	main, backfill pulse
	visible        *schedmetrics.Family
}

func newFollower(session companion.Session) (*follower, error) {
	m, err := newMirror(session)
	if err != nil {
		return nil, err
	}
	f := &follower{client: client{session.Timeout}, log: session.Log, mirror: m, ledger: newLedger(m)}
	f.main.operation, f.backfill.operation = "scheduling_cycle", "backfill"
	f.visible, err = m.registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "slurm_visible", LabelNames: []string{"part"},
		Help: "0 for a part of the cluster that the companion cannot see; its log says why.",
	})
	return f, err
}

func (f *follower) poll(ctx context.Context) error {
	s, err := f.survey(ctx)
	if err != nil {
		f.pollsWithThem = pollsPerSettings // A controller may come back with others.
		return err
	}
	if f.horizon != 0 {
		// What happened during an outage is about to be played, and times stand still on a stale page.
		f.mirror.note(f.mirror.registry.SetStale(""))
	}
	f.mirror.begin(s)
	f.ledger.update(s)
	f.mirror.finish(s)
	f.mirror.note(f.main.record(f.mirror.registry, s.since, s.main))
	f.mirror.note(f.backfill.record(f.mirror.registry, s.since, s.backfill))
	f.announce(s.blind)

	f.horizon = s.horizon
	if !s.hasSlurmdbd || s.blind[partAccounting] == "" && s.backlog <= smallBacklog {
		f.horizon = max(f.horizon, s.now-accountingLag)
	}
	return nil
}

func (f *follower) survey(ctx context.Context) (s *survey, err error) {
	if err := f.refreshSettings(ctx); err != nil {
		return nil, err
	}
	s = &survey{settings: f.settings, blind: maps.Clone(f.settings.blind)}
	began := time.Now()
	if s.diagnostics, err = f.client.diagnose(ctx); err != nil {
		return nil, err
	}
	if s.horizon = max(f.horizon, s.now-longestCatchUp); f.horizon == 0 {
		s.horizon = s.now
	}
	if s.jobs, err = f.client.listJobs(ctx); err != nil {
		return nil, err
	}
	s.listedBy = s.now + int64(time.Since(began).Seconds()) + 1
	if s.nodes, err = f.client.listNodes(ctx); s.blind.excuse(partNodes, err) != nil {
		return nil, err
	}
	// Last, so that accounting has had the most time to learn what squeue showed.
	if s.hasSlurmdbd && s.blind[partAccounting] == "" {
		if s.endings, err = f.client.listEndings(ctx, s.horizon-1, s.now); s.blind.excuse(partAccounting, err) != nil {
			return nil, err
		}
	}
	return s, nil
}

func (f *follower) refreshSettings(ctx context.Context) error {
	if f.pollsWithThem++; f.settings != nil && f.pollsWithThem < pollsPerSettings {
		return nil
	}
	fresh, err := f.client.readSettings(ctx)
	if err != nil {
		return err
	}
	if f.settings == nil {
		f.log.Info("found Slurm", "cluster", fresh.cluster, "version", fresh.version)
	} else if fresh.blind[partAccounts] != "" {
		fresh.tree = f.settings.tree // Jobs stay in their queues while slurmdbd is away.
	}
	f.settings, f.pollsWithThem = fresh, 0
	return nil
}

// announce logs each part once as it goes out of sight, and once as it comes back.
func (f *follower) announce(blind blindSpots) {
	for _, part := range parts {
		if blind[part] == "" {
			f.visible.Gauge(part).Set(1)
		} else {
			f.visible.Gauge(part).Set(0)
		}
		if blind[part] != "" && f.blind[part] == "" {
			f.log.Warn("cannot see "+part, "why", blind[part])
		} else if blind[part] == "" && f.blind[part] != "" {
			f.log.Info("can see " + part + " again")
		}
	}
	f.blind = blind
}
