package abi

import (
	"runtime"
	"unsafe"
)

// A Store holds copies of the texts and amounts of many tasks in a few blocks, which are quick to pin.
type Store struct {
	texts   blocks[byte]
	amounts blocks[Amount]
}

func (s *Store) copyText(to *Str, text Str) {
	if text.Len > 0 {
		*to = Str{s.texts.copy(text.Data, text.Len), text.Len}
	}
}

// Pin pins every copy.
func (s *Store) Pin(pinner *runtime.Pinner) {
	s.texts.pin(pinner)
	s.amounts.pin(pinner)
}

// Clear forgets the copies, and keeps room for the next.
func (s *Store) Clear() {
	s.texts = blocks[byte]{open: s.texts.open[:0]}
	s.amounts = blocks[Amount]{open: s.amounts.open[:0]}
}

// blocks never move an item. Each is twice as long as the last, so a store that is reused soon has only one.
type blocks[T byte | Amount] struct {
	open []T
	full [][]T
}

func (b *blocks[T]) copy(first *T, count int) *T {
	if count == 0 {
		return nil
	}
	if len(b.open)+count > cap(b.open) {
		b.full, b.open = append(b.full, b.open), make([]T, 0, max(2*cap(b.open), count, 256))
	}
	b.open = append(b.open, unsafe.Slice(first, count)...)
	return &b.open[len(b.open)-count]
}

func (b *blocks[T]) pin(pinner *runtime.Pinner) {
	pinner.Pin(unsafe.SliceData(b.open))
	for _, block := range b.full {
		pinner.Pin(unsafe.SliceData(block))
	}
}
