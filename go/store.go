package schedmetrics

import (
	"unsafe"

	"schedmetrics/internal/abi"
)

// A store holds copies of the texts and amounts of a batch in a few blocks, which are quick to pin.
type store struct {
	texts   blocks[byte]
	amounts blocks[Amount]
}

// copyText is inlined, since most texts are empty.
func (s *store) copyText(to *abi.Str, text string) {
	if text != "" {
		s.copyGiven(to, text)
	}
}

func (s *store) copyGiven(to *abi.Str, text string) {
	copied := s.texts.copy(unsafe.Slice(unsafe.StringData(text), len(text)))
	*to = abi.Str{Data: unsafe.SliceData(copied), Len: len(copied)}
}

// blocks never move an item. Each is twice as long as the last, so a store that is reused soon has only one.
type blocks[T byte | Amount] struct {
	open []T
	full [][]T
}

func (b *blocks[T]) copy(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	if len(b.open)+len(items) > cap(b.open) {
		b.full, b.open = append(b.full, b.open), make([]T, 0, max(2*cap(b.open), len(items), 256))
	}
	before := len(b.open)
	b.open = append(b.open, items...)
	return b.open[before:]
}

func (b *blocks[T]) pin(l *loan) {
	pinArray(l, b.open)
	for _, block := range b.full {
		pinArray(l, block)
	}
}

func (b *blocks[T]) clear() { b.open, b.full = b.open[:0], nil }
