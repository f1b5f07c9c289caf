package main

import (
	"encoding/json"
	"fmt"
	"io"
)

// The most that is held of a reply at once. A pod is a few kB, and a node with its pods under 1 MB.
const maxValueBytes = 16 << 20

// A stream decodes a reply piece by piece, since a large cluster's is many times the size of what is kept of it.
type stream struct {
	decoder *json.Decoder
	body    io.Reader
	maxSize int64
	size    int64 // so far
	skipped json.RawMessage
}

// fields says where an object's values go: to a pointer, or to a func() error that reads the value itself.
type fields map[string]any

func newStream(body io.Reader, maxSize int64) *stream {
	s := &stream{body: body, maxSize: maxSize}
	s.decoder = json.NewDecoder(s)
	return s
}

func (s *stream) Read(into []byte) (int, error) {
	if s.size-s.decoder.InputOffset() > maxValueBytes {
		return 0, fmt.Errorf("one value of the reply is over %d bytes", maxValueBytes)
	}
	count, err := s.body.Read(into[:min(len(into), 1<<20)])
	if s.size += int64(count); s.size > s.maxSize {
		return 0, fmt.Errorf("the reply is over --max-reply-bytes, %d", s.maxSize)
	}
	return count, err
}

func (s *stream) value(into any) error { return s.decoder.Decode(into) }

func (s *stream) skip() error { return s.value(&s.skipped) }

// list reads a whole reply that is an array. The core writes an empty one as [], never as null.
func (s *stream) list(item func() error) error { return s.sequence('[', "a list", false, item) }

// each gives the reader of a field that is an array, or null.
func (s *stream) each(item func() error) func() error {
	return func() error { return s.sequence('[', "a list", true, item) }
}

func (s *stream) object(wanted fields) error {
	return s.sequence('{', "an object", false, func() error {
		name, err := s.decoder.Token()
		if err != nil {
			return err
		}
		switch into := wanted[name.(string)].(type) {
		case nil:
			return s.skip()
		case func() error:
			return into()
		default:
			return s.value(into)
		}
	})
}

func (s *stream) sequence(opening json.Delim, what string, mayBeNull bool, item func() error) error {
	first, err := s.decoder.Token()
	switch {
	case err != nil || first == nil && mayBeNull:
		return err
	case first != opening:
		return fmt.Errorf("the value at byte %d is not %s", s.decoder.InputOffset(), what)
	}
	for s.decoder.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = s.decoder.Token()
	return err
}
