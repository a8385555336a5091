package aotcache

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Method is what is kept of a method. Its user guards it.
type Method struct {
	Profile []uint32 // see profile.Store.Export
	Codes   []*Code
}

// A pair is a row of a table that is sorted by method.
type pair struct {
	method layout.Offset
	value  uint32
}

// hasCode marks, in the index, the position of a record with code.
const hasCode = 1

type methodTable struct {
	words      []pair
	index      []pair // of the records
	addedWords map[layout.Offset]layout.Offset
	opened     map[layout.Offset]*Method
}

// from returns the rows from a method on.
func from(table []pair, method layout.Offset) []pair {
	for low, high := 0, len(table); ; {
		if low == high {
			return table[low:]
		}
		if middle := (low + high) / 2; table[middle].method < method {
			low = middle + 1
		} else {
			high = middle
		}
	}
}

func find(table []pair, method layout.Offset) uint32 {
	if rows := from(table, method); len(rows) > 0 && rows[0].method == method {
		return rows[0].value
	}
	return 0
}

// announce makes the methods between two offsets that have code report at their first call, when their counters wrap.
func (c *Cache) announce(start, end layout.Offset) {
	for _, row := range from(c.methodTable.index, start) {
		if row.method >= end {
			return
		}
		if b := c.Heap.Mem.Method(row.method); row.value&hasCode != 0 && b.Invocations == 0 {
			b.Invocations = math.MaxUint32
		}
	}
}

// Words implements class.Archive.
func (c *Cache) Words(m *class.Method, size int) layout.Offset {
	if !c.IsStable(m.Offset) {
		return 0
	}
	t := &c.methodTable
	if words := find(t.words, m.Offset); words != 0 {
		return layout.Offset(words)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.addedWords[m.Offset] == 0 && c.meta.fits(size, 4) {
		t.addedWords[m.Offset] = c.meta.take(size, 4)
	}
	return t.addedWords[m.Offset]
}

// Method returns what is kept of m, which the caller may change, or nil if nothing can be.
func (c *Cache) Method(m *class.Method) *Method {
	if !c.IsStable(m.Offset) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open(m.Offset)
}

func (c *Cache) open(method layout.Offset) *Method {
	t := &c.methodTable
	if m := t.opened[method]; m != nil {
		return m
	}
	m := new(Method)
	if position := find(t.index, method); position != 0 {
		in := c.records.At(int(position &^ hasCode))
		m.Profile, m.Codes = snapshot.ReadSlice[uint32](in), make([]*Code, in.Int())
		for i := range m.Codes {
			m.Codes[i] = restoreCode(in, c.text)
		}
	}
	t.opened[method] = m
	return m
}

// saveWords returns the table of instruction words.
func (c *Cache) saveWords() []pair {
	words := slices.Clone(c.methodTable.words)
	for method, at := range c.methodTable.addedWords {
		words = append(words, pair{method, uint32(at)})
	}
	slices.SortFunc(words, func(a, b pair) int { return cmp.Compare(a.method, b.method) })
	return words
}

// saveMethods writes the methods' records, and returns their index and at most maxText bytes of their code.
func (c *Cache) saveMethods(records *snapshot.Writer, cells cellSet, maxText int) (index []pair, text []byte) {
	t := &c.methodTable
	for _, row := range t.index {
		c.open(row.method)
	}
	methods := slices.Sorted(maps.Keys(t.opened))
	var codes []*Code
	size := 0
	for _, method := range methods {
		for _, code := range t.opened[method].Codes {
			codes, size = append(codes, code), size+len(code.Bytes)+codecache.Alignment
		}
	}
	text = make([]byte, 0, min(size, maxText))
	// The code that runs most shares its pages.
	slices.SortStableFunc(codes, func(a, b *Code) int { return b.Level - a.Level })
	for _, code := range codes {
		code.Position = -1
		if len(text)+len(code.Bytes)+codecache.Alignment <= maxText {
			code.Position = len(text)
			text = append(append(text, code.Bytes...), make([]byte, -len(code.Bytes)&(codecache.Alignment-1))...)
		}
	}
	for _, method := range methods {
		m := t.opened[method]
		kept := slices.DeleteFunc(slices.Clone(m.Codes), func(code *Code) bool { return code.Position < 0 })
		if len(kept) == 0 && len(m.Profile) == 0 {
			continue
		}
		index = append(index, pair{method, uint32(records.Len()) | uint32(bit(len(kept) > 0))})
		snapshot.WriteSlice(records, m.Profile)
		records.Int(len(kept))
		for _, code := range kept {
			code.save(records, cells)
		}
	}
	return index, text
}
