package aotcache

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Method is what is saved of a method. Whoever gets it from the cache guards it.
type Method struct {
	Profile []uint32 // see profile.Store.Export
	Codes   []*Code  // the oldest first
}

// A row belongs to a table that is sorted by method.
type row struct {
	method layout.Offset
	value  uint32
}

// hasCode marks, in the index, the position of a record with code. Positions are multiples of four.
const hasCode = 1

type methodTable struct {
	// From the file.
	words []row // where each method's instruction words lie, since code may read those
	index []row // where its record lies

	addedWords map[layout.Offset]layout.Offset
	opened     map[layout.Offset]*Method
}

func newMethodTable() methodTable {
	return methodTable{addedWords: map[layout.Offset]layout.Offset{}, opened: map[layout.Offset]*Method{}}
}

// rowsFrom returns the rows from a method on.
func rowsFrom(table []row, method layout.Offset) []row {
	return table[sort.Search(len(table), func(i int) bool { return table[i].method >= method }):]
}

// valueOf returns that of a method's row, or zero.
func valueOf(table []row, method layout.Offset) uint32 {
	if rows := rowsFrom(table, method); len(rows) > 0 && rows[0].method == method {
		return rows[0].value
	}
	return 0
}

// reportAtFirstCall finds the methods between two offsets that have saved code, and sets their counters
// so that the first call wraps them to zero, which makes them report.
func (c *Cache) reportAtFirstCall(start, end layout.Offset) {
	for _, r := range rowsFrom(c.methods.index, start) {
		if r.method >= end {
			return
		}
		if b := c.Heap.Mem.Method(r.method); r.value&hasCode != 0 && b.Invocations == 0 {
			b.Invocations = math.MaxUint32
		}
	}
}

// Words implements class.Archive.
func (c *Cache) Words(m *class.Method, size int) layout.Offset {
	const wordAlign = 4
	if !c.IsStable(m.Offset) {
		return 0
	}
	if words := valueOf(c.methods.words, m.Offset); words != 0 {
		return layout.Offset(words)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	added := c.methods.addedWords
	if added[m.Offset] == 0 && c.meta.fits(size, wordAlign) {
		added[m.Offset] = c.meta.take(size, wordAlign)
	}
	return added[m.Offset]
}

// Method returns what is saved of m, which the caller may change, or nil if nothing can be.
func (c *Cache) Method(m *class.Method) *Method {
	if !c.IsStable(m.Offset) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.openMethod(m.Offset)
}

// The remaining methods need the lock.

func (c *Cache) openMethod(method layout.Offset) *Method {
	if m := c.methods.opened[method]; m != nil {
		return m
	}
	m := new(Method)
	if position := valueOf(c.methods.index, method) &^ hasCode; position != 0 {
		m.read(c.records.At(int(position)), c.text)
	}
	c.methods.opened[method] = m
	return m
}

// saveWords returns the table of instruction words.
func (c *Cache) saveWords() []row {
	words := slices.Clone(c.methods.words)
	for method, at := range c.methods.addedWords {
		words = append(words, row{method, uint32(at)})
	}
	slices.SortFunc(words, func(a, b row) int { return cmp.Compare(a.method, b.method) })
	return words
}

// saveMethods writes the methods' records, and returns their index and at most maxText bytes of their code.
func (c *Cache) saveMethods(records *snapshot.Writer, cells cellSet, maxText int) (index []row, text []byte) {
	for _, r := range c.methods.index {
		c.openMethod(r.method)
	}
	opened := c.methods.opened
	methods := slices.Sorted(maps.Keys(opened))
	var codes []*Code
	for _, method := range methods {
		codes = append(codes, opened[method].Codes...)
	}
	text = layOutText(codes, maxText)

	for _, method := range methods {
		saved := Method{Profile: opened[method].Profile}
		saved.Codes = slices.DeleteFunc(slices.Clone(opened[method].Codes), isLeftOut)
		position := uint32(records.Len())
		switch {
		case len(saved.Codes) > 0:
			position |= hasCode
		case len(saved.Profile) == 0:
			continue
		}
		index = append(index, row{method, position})
		saved.write(records, cells)
	}
	return index, text
}

// leftOut is the Position of code for which the text has no room.
const leftOut = -1

func isLeftOut(code *Code) bool { return code.Position == leftOut }

// layOutText returns at most maxSize bytes of machine code, and sets each Position.
// Level 4 code comes first, so that what runs most shares its pages and is the last to be left out.
func layOutText(codes []*Code, maxSize int) []byte {
	paddedSize := func(code *Code) int { return layout.AlignUp(len(code.Bytes), codecache.Alignment) }
	total := 0
	for _, code := range codes {
		total += paddedSize(code)
	}
	text := make([]byte, min(total, maxSize))
	slices.SortStableFunc(codes, func(a, b *Code) int { return b.Level - a.Level })
	end := 0
	for _, code := range codes {
		if end+paddedSize(code) > len(text) {
			code.Position = leftOut
			continue
		}
		code.Position = end
		copy(text[end:], code.Bytes)
		end += paddedSize(code)
	}
	return text[:end]
}

func (m *Method) write(w *snapshot.Writer, cells cellSet) {
	snapshot.WriteSlice(w, m.Profile)
	w.Int(len(m.Codes))
	for _, code := range m.Codes {
		code.write(w, cells)
	}
}

func (m *Method) read(in *snapshot.Reader, text []byte) {
	m.Profile = snapshot.ReadSlice[uint32](in)
	m.Codes = make([]*Code, in.Int())
	for i := range m.Codes {
		m.Codes[i] = readCode(in, text)
	}
}
