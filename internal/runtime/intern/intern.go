// Package intern is the table of interned strings. It holds them weakly.
//
// The table is open-addressed, with linear probing. A string that dies leaves its hash behind as a tombstone, so that
// probes go on past it, until the table is next rebuilt. The slots of young strings are listed, so that a young
// collection does not have to visit the others.
package intern

import (
	"bytes"
	"hash/crc32"
	"sync"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
)

// Contents returns a view of a java.lang.String's bytes, and its coder.
type Contents func(s layout.Ref) (data []byte, coder uint8)

// Table is the interned strings of one VM. Init must come first.
type Table struct {
	contents   Contents
	firstYoung func() layout.Ref

	mu    sync.Mutex
	slots []slot   // a power of two of them
	used  int      // the slots that are not empty
	young []uint32 // the indexes of the strings that a young collection may move
}

// A slot is empty if it is zero, and a tombstone if only its hash is set.
type slot struct {
	hash   uint32
	string layout.Ref
}

const (
	minSlots = 4096
	// hashPresent keeps every hash from being zero.
	hashPresent = 1 << 31
)

// Init tells the table how to read strings, and from which reference on they are young at the moment.
func (t *Table) Init(contents Contents, firstYoung func() layout.Ref) {
	t.contents = contents
	t.firstYoung = firstYoung
}

// Intern returns the canonical string equal to s. The caller is in the Java state.
func (t *Table) Intern(s layout.Ref) layout.Ref {
	data, coder := t.contents(s)
	return t.FindOrAdd(s, Hash(0, data), func(candidate layout.Ref) bool {
		otherData, otherCoder := t.contents(candidate)
		return otherCoder == coder && bytes.Equal(otherData, data)
	})
}

// Hash extends the hash of a string, which starts as zero, with more of its bytes.
func Hash(hash uint32, data []byte) uint32 { return crc32.Update(hash, crc32.IEEETable, data) }

// FindOrAdd returns the first string with the hash of s that accept takes. If there is none, it adds s and returns it.
func (t *Table) FindOrAdd(s layout.Ref, hash uint32, accept func(layout.Ref) bool) layout.Ref {
	hash |= hashPresent
	t.mu.Lock()
	defer t.mu.Unlock()
	if 4*t.used >= 3*len(t.slots) {
		t.rebuild()
	}
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; t.slots[i].hash != 0; i = (i + 1) & mask {
		candidate := t.slots[i]
		if candidate.hash == hash && candidate.string != 0 && accept(candidate.string) {
			return candidate.string
		}
	}
	t.insert(slot{hash, s})
	return s
}

func (t *Table) insert(s slot) {
	mask := uint32(len(t.slots) - 1)
	i := s.hash & mask
	for t.slots[i].hash != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = s
	t.used++
	t.noteIfYoung(i)
}

func (t *Table) noteIfYoung(i uint32) {
	if t.slots[i].string >= t.firstYoung() {
		t.young = append(t.young, i)
	}
}

// rebuild drops the tombstones, and leaves the table at most half full.
func (t *Table) rebuild() {
	old := t.slots
	live := 0
	for _, s := range old {
		if s.string != 0 {
			live++
		}
	}
	size := minSlots
	for size < 2*live {
		size *= 2
	}
	t.slots = make([]slot, size)
	t.used = 0
	t.young = t.young[:0]
	for _, s := range old {
		if s.string != 0 {
			t.insert(s)
		}
	}
}

// UpdateWeak replaces each string by what survivor returns for it, which is null for a dead one. The world is stopped.
// Unless youngOnly is set, the young generation is empty.
func (t *Table) UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	young := t.young
	t.young = young[:0]
	if youngOnly {
		for _, i := range young {
			t.slots[i].string = survivor(t.slots[i].string)
			t.noteIfYoung(i)
		}
		return
	}
	for i := range t.slots {
		t.slots[i].string = survivor(t.slots[i].string)
	}
}

// Save adds the table to a snapshot. The young generation is empty.
func (t *Table) Save(w *snapshot.Writer) {
	t.rebuild()
	w.Int(t.used)
	snapshot.WriteSlice(w, t.slots)
}

// Restore is the counterpart of Save.
func (t *Table) Restore(in *snapshot.File) {
	t.used = in.Int()
	t.slots = snapshot.Own(in, snapshot.ReadSlice[slot](&in.Reader))
}
