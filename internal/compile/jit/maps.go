package jit

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Maps holds the sites of one piece of code, compactly encoded. The zero value is empty.
//
// The encoding is a stream of records made of varints, which name each other by position:
//
//	refs   count, locations
//	scope  caller's scope or 0, method, bci, count, locals, count, stack
//	site   refs, innermost scope or 0, resume and action, reason, count, locks, count, objects
//
// Neighbouring sites mostly agree on their references and outer scopes, so a record that
// equals the last one of its kind and depth is not written again.
type Maps struct {
	index   []indexEntry // by PC
	data    []byte
	methods []*class.Method
	classes []*class.Class
	recent  []span // the last refs record, then the last scope record at each depth
}

type indexEntry struct{ pc, site uint32 }

type span struct{ start, end int }

// Reset empties m and keeps its buffers.
func (m *Maps) Reset() {
	*m = Maps{m.index[:0], m.data[:0], m.methods[:0], m.classes[:0], m.recent[:0]}
}

// Clone returns a copy that shares nothing with m, and has no room to spare.
func (m *Maps) Clone() Maps {
	return Maps{slices.Clone(m.index), slices.Clone(m.data), slices.Clone(m.methods), slices.Clone(m.classes), nil}
}

// Len returns the number of sites.
func (m *Maps) Len() int { return len(m.index) }

// Methods returns the methods that the sites' scopes name.
func (m *Maps) Methods() []*class.Method { return m.methods }

// Add encodes s, which the caller may then reuse. Sites may come in any order.
func (m *Maps) Add(s *Site) {
	if len(m.data) == 0 {
		m.data = append(m.data, 0) // so that position 0 names no record
	}
	start := len(m.data)
	m.putLocations(s.Refs)
	refs, scope := m.share(0, start), 0
	for depth := range s.Scopes {
		sc := &s.Scopes[depth]
		start = len(m.data)
		method := intern(&m.methods, sc.Method)
		m.put(scope, method, sc.BCI)
		m.putLocations(sc.Locals)
		m.putLocations(sc.Stack)
		scope = m.share(1+depth, start)
	}

	i, _ := m.search(s.PC)
	m.index = slices.Insert(m.index, i, indexEntry{uint32(s.PC), uint32(len(m.data))})
	m.put(refs, scope, int(s.Resume)|int(s.Trap.Action)<<actionShift, int(s.Trap.Reason), len(s.Locks))
	for _, lock := range s.Locks {
		m.put(boolBit(lock.Elided))
		m.putLocation(lock.Object)
	}
	m.put(len(s.Objects))
	for i := range s.Objects {
		o := &s.Objects[i]
		m.put(intern(&m.classes, o.Class), o.Length, boolBit(o.Box), len(o.Fields))
		for _, f := range o.Fields {
			m.put(int(f.Offset), int(f.Kind))
			m.putLocation(f.Value)
		}
	}
}

func (m *Maps) search(pc int) (int, bool) {
	return slices.BinarySearchFunc(m.index, uint32(pc), func(e indexEntry, pc uint32) int { return cmp.Compare(e.pc, pc) })
}

// share ends the record that began at start, and returns its position or that of an equal one.
func (m *Maps) share(slot, start int) int {
	if slot == len(m.recent) {
		m.recent = append(m.recent, span{})
	}
	last := &m.recent[slot]
	if bytes.Equal(m.data[last.start:last.end], m.data[start:]) {
		m.data = m.data[:start]
	} else {
		*last = span{start, len(m.data)}
	}
	return last.start
}

// intern returns the index of a value in a table, to which it adds the value if it is new.
func intern[T comparable](table *[]T, value T) int {
	i := slices.Index(*table, value)
	if i < 0 {
		i = len(*table)
		*table = append(*table, value)
	}
	return i
}

func boolBit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (m *Maps) put(values ...int) {
	for _, v := range values {
		m.data = binary.AppendUvarint(m.data, uint64(v))
	}
}

func (m *Maps) putLocations(list []Location) {
	m.put(len(list))
	for _, l := range list {
		m.putLocation(l)
	}
}

// A location starts with a byte that holds its Where, its Kind and whether it is Wide.
const (
	kindShift = 3
	wideShift = 6
	fieldMask = 7
)

const locationKinds = "IJFDL"

// A site's Resume and its trap's Action share a number, with the Action above.
const actionShift = 2

func (m *Maps) putLocation(l Location) {
	if l.Where == Dead {
		m.data = append(m.data, 0)
		return
	}
	kind := 0
	switch l.Kind {
	case layout.Long:
		kind = 1
	case layout.Float:
		kind = 2
	case layout.Double:
		kind = 3
	case layout.Reference:
		kind = 4
	}
	head := int(l.Where) | kind<<kindShift | boolBit(l.Wide || l.Addend != 0)<<wideShift
	m.data = append(m.data, byte(head))
	m.put(int(l.At))
	if l.Addend != 0 {
		m.put(int(l.Addend))
	}
}
