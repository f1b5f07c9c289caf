package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"schedmetrics/companion"
)

const eventsPerBatch = 10_000

// A client reads the core's REST API. It sends nothing but GET.
type client struct {
	base          string
	http          *http.Client
	maxReplyBytes int64
	mirror        *mirror
	batchSize     int // of events
}

func newClient(base string, timeout time.Duration, maxReplyBytes int64, mirror *mirror) *client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Compressing would spend the scheduler's CPU to spare a fast network.
	transport.DisableCompression = true
	stayPut := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{
		base:          strings.TrimRight(base, "/") + "/ws/v1/",
		http:          &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: stayPut},
		maxReplyBytes: maxReplyBytes, mirror: mirror, batchSize: eventsPerBatch,
	}
}

// A refusal is a reply with another status than 200.
type refusal struct {
	status  int
	Message string
}

func (r refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("status %d %.200s", r.status, r.Message))
}

// unlessMissing is for the routes that the companion can do without, which a proxy may not pass on.
func unlessMissing(err error) error {
	if refused := (refusal{}); errors.As(err, &refused) && refused.status == http.StatusNotFound {
		return nil
	}
	return err
}

func (c *client) get(ctx context.Context, path string, read func(*stream) error) error {
	return c.getText(ctx, path, func(body io.Reader) error { return read(newStream(body, c.maxReplyBytes)) })
}

func (c *client) getText(ctx context.Context, path string, read func(io.Reader) error) error {
	err := c.request(ctx, path, read)
	if err == nil {
		return nil
	}
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	route, _, _ := strings.Cut(path, "?")
	return fmt.Errorf("/ws/v1/%s: %w", route, err)
}

func (c *client) request(ctx context.Context, path string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", programName)
	response, err := c.http.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which may hold a user's name
	}
	defer response.Body.Close()
	// The connection is used again only if the last line break is read too.
	defer io.CopyN(io.Discard, response.Body, 16)
	if response.StatusCode != http.StatusOK {
		refused := refusal{status: response.StatusCode}
		_ = newStream(response.Body, 1<<16).value(&refused) // A proxy's refusal has no message.
		return refused
	}
	return read(response.Body)
}

// events gives a run of events, whose ids go up from start with none left out.
//
// Once its ring has wrapped, the core can add the newest events to the end of a reply, and nothing marks the place. That
// is after as many as were asked for, or as its own setting allows. So the last one that is taken is asked for again.
func (c *client) events(ctx context.Context, start uint64, most int) (eventBatch, error) {
	for {
		batch, err := c.rawEvents(ctx, start, min(most, c.batchSize))
		taken := len(batch.events)
		if err != nil || taken <= 1 || start+batch.sent == batch.highest+1 {
			return batch, err
		}
		again, err := c.rawEvents(ctx, start+uint64(taken)-1, 1)
		switch {
		case err != nil || again.instance != batch.instance || again.lowest >= start+uint64(taken): // The ring has moved on.
			again.events = nil
			return again, err
		case len(again.events) == 1 && again.events[0].eventHead == batch.events[taken-1].eventHead:
			return batch, nil
		}
		c.batchSize = taken / 2
	}
}

func (c *client) rawEvents(ctx context.Context, start uint64, count int) (batch eventBatch, err error) {
	path := fmt.Sprintf("events/batch?start=%d&count=%d", start, count)
	err = c.get(ctx, path, func(s *stream) error { return batch.read(s, count) })
	return batch, err
}

func (c *client) app(ctx context.Context, partition, id string) (*appInfo, error) {
	info := &appInfo{}
	path := partitionPath(partition) + "application/" + url.PathEscape(id)
	return info, c.get(ctx, path, func(s *stream) error { return info.read(s, c.mirror) })
}

func partitionPath(name string) string { return "partition/" + url.PathEscape(name) + "/" }

// A listing is all that the core lists. The core goes on while it is read, so it is not of one instant.
type listing struct {
	began      time.Time
	partitions []*partitionListing
}

type partitionListing struct {
	partitionInfo
	root       queueInfo
	apps       []*appInfo
	nodes      []*nodeInfo
	rejections []*rejectionInfo
}

func (c *client) listing(ctx context.Context) (*listing, error) {
	all := &listing{began: time.Now()}
	if err := c.checkVersion(ctx); err != nil {
		return nil, err
	}
	partitions, err := c.partitions(ctx)
	if err != nil {
		return nil, err
	}
	if len(partitions) == 0 {
		return nil, errors.New("it has no partition yet")
	}
	for _, info := range partitions {
		one := &partitionListing{partitionInfo: info}
		if err := c.listPartition(ctx, one); err != nil {
			return nil, err
		}
		all.partitions = append(all.partitions, one)
	}
	// After a restart, the lists that came later lack work that has not ended.
	again, err := c.partitions(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(partitions, func(info partitionInfo) bool { return !slices.Contains(again, info) }) {
		return nil, errors.New("it restarted, or a partition changed, while it was read")
	}
	return all, nil
}

func (c *client) partitions(ctx context.Context) (all []partitionInfo, err error) {
	err = c.get(ctx, "partitions", func(s *stream) error {
		return decodeEach(s, func(info *partitionInfo) error {
			all = append(all, *info)
			return companion.Require(info.Name != "", "a partition has no name")
		})
	})
	return all, err
}

func (c *client) listPartition(ctx context.Context, into *partitionListing) error {
	path := partitionPath(into.Name)
	if err := c.get(ctx, path+"queues", func(s *stream) error { return into.root.read(s, 1) }); err != nil {
		return err
	}
	if err := c.get(ctx, path+"nodes", func(s *stream) error {
		return decodeEach(s, func(info *nodeInfo) error {
			into.nodes = append(into.nodes, info)
			return companion.Require(info.NodeID != "", "a node has no id")
		})
	}); err != nil {
		return err
	}
	if err := c.get(ctx, path+"applications/active", func(s *stream) error {
		return s.list(func() error {
			info := &appInfo{}
			into.apps = append(into.apps, info)
			return info.read(s, c.mirror)
		})
	}); err != nil {
		return err
	}
	return unlessMissing(c.get(ctx, path+"applications/rejected", func(s *stream) error {
		return decodeEach(s, func(info *rejectionInfo) error {
			into.rejections = append(into.rejections, info)
			return companion.Require(info.ApplicationID != "", "an application has no id")
		})
	}))
}
