// Package label keeps the labels of an assembler, for every architecture.
package label

import "math"

// Label names an offset in the code. The zero Label is never handed out.
type Label int32

const unbound = math.MinInt32

// Table holds where each label is. The zero value is ready to use.
type Table struct {
	offsets []int32 // by label - 1
}

// Reset forgets the labels and keeps the memory.
func (t *Table) Reset() { t.offsets = t.offsets[:0] }

// NewLabel returns a label that is not bound yet.
func (t *Table) NewLabel() Label {
	t.offsets = append(t.offsets, unbound)
	return Label(len(t.offsets))
}

// BindAt places l at an offset, which may lie outside the code.
func (t *Table) BindAt(l Label, offset int) { t.offsets[l-1] = int32(offset) }

// Offset returns where l is, and whether it is bound.
func (t *Table) Offset(l Label) (offset int, bound bool) {
	return int(t.offsets[l-1]), t.offsets[l-1] != unbound
}
