package snapshot

import (
	"cmp"
	"iter"
	"slices"
)

// An Index finds numbers by name where it lies in the file, so that no map has to be built from it.
// It holds hashes, and no name.
type Index []indexEntry

type indexEntry struct{ hash, number uint32 }

func hashOf(name string) (hash uint32) {
	for i := range len(name) {
		hash = 31*hash + uint32(name[i])
	}
	return hash
}

// Index writes an index of the numbers.
func (w *Writer) Index(numbers map[string]uint32) {
	var x Index
	for name, number := range numbers {
		x = append(x, indexEntry{hashOf(name), number})
	}
	slices.SortFunc(x, func(a, b indexEntry) int { return cmp.Compare(a.hash, b.hash) })
	WriteSlice(w, x)
}

// Index reads what Writer.Index wrote.
func (r *Reader) Index() Index { return ReadSlice[indexEntry](r) }

// Candidates yields the numbers that may be the name's. The caller tells which one is.
func (x Index) Candidates(name string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		hash := hashOf(name)
		i, _ := slices.BinarySearchFunc(x, hash, func(e indexEntry, hash uint32) int { return cmp.Compare(e.hash, hash) })
		for _, e := range x[i:] {
			if e.hash != hash || !yield(e.number) {
				return
			}
		}
	}
}

// All yields every number.
func (x Index) All(yield func(uint32) bool) {
	for _, e := range x {
		if !yield(e.number) {
			return
		}
	}
}
