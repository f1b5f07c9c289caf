package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// A client reads the core's REST API. It sends nothing but GET.
type client struct {
	base          string
	http          *http.Client
	maxReplyBytes int64
}

func newClient(base string, timeout time.Duration, maxReplyBytes int64) *client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Compressing would spend the scheduler's CPU to spare a loopback interface.
	transport.DisableCompression = true
	stayPut := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{
		base:          strings.TrimRight(base, "/") + "/ws/v1/",
		http:          &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: stayPut},
		maxReplyBytes: maxReplyBytes,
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

func get[T checked](ctx context.Context, c *client, path string) (T, error) {
	var reply T
	body, err := c.read(ctx, path)
	if err == nil {
		if err = json.Unmarshal(body, &reply); err == nil {
			err = reply.check()
		}
	}
	if err != nil {
		route, _, _ := strings.Cut(path, "?")
		err = fmt.Errorf("/ws/v1/%s: %w", route, err)
	}
	return reply, err
}

func (c *client) read(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", programName)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the URL, which may hold a user's name
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, c.maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(body)) > c.maxReplyBytes:
		return nil, fmt.Errorf("the reply is over --max-reply-bytes, %d", c.maxReplyBytes)
	case response.StatusCode != http.StatusOK:
		refused := refusal{status: response.StatusCode}
		_ = json.Unmarshal(body, &refused) // A proxy's refusal has no message.
		return nil, refused
	}
	return body, nil
}

func (c *client) events(ctx context.Context, start uint64, count int) (eventBatch, error) {
	return get[eventBatch](ctx, c, fmt.Sprintf("events/batch?start=%d&count=%d", start, count))
}

func (c *client) app(ctx context.Context, partition, id string) (appInfo, error) {
	return get[appInfo](ctx, c, partitionPath(partition)+"application/"+url.PathEscape(id))
}

func partitionPath(name string) string { return "partition/" + url.PathEscape(name) + "/" }

// A listing is all that the core lists. The core goes on while it is read, so it is not of one instant.
type listing struct {
	began      time.Time
	partitions []partitionListing
}

type partitionListing struct {
	partitionInfo
	root  queueInfo
	apps  list[appInfo]
	nodes list[nodeInfo]
}

func (c *client) listing(ctx context.Context) (*listing, error) {
	all := &listing{began: time.Now()}
	partitions, err := get[list[partitionInfo]](ctx, c, "partitions")
	if err != nil {
		return nil, err
	}
	if len(partitions) == 0 {
		return nil, errors.New("it has no partition yet")
	}
	for _, info := range partitions {
		one, path := partitionListing{partitionInfo: info}, partitionPath(info.Name)
		if one.root, err = get[queueInfo](ctx, c, path+"queues"); err != nil {
			return nil, err
		}
		if one.nodes, err = get[list[nodeInfo]](ctx, c, path+"nodes"); err != nil {
			return nil, err
		}
		if one.apps, err = get[list[appInfo]](ctx, c, path+"applications/active"); err != nil {
			return nil, err
		}
		all.partitions = append(all.partitions, one)
	}
	// After a restart, the lists that came later lack work that has not ended.
	again, err := get[list[partitionInfo]](ctx, c, "partitions")
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(partitions, func(info partitionInfo) bool { return !slices.Contains(again, info) }) {
		return nil, errors.New("it restarted, or a partition changed, while it was read")
	}
	return all, nil
}
