package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// table holds a T for each value or each block, by its id, and grows as they are made.
type table[T any] []T

// reset makes the table n zero items, and keeps its memory.
func (t *table[T]) reset(n int) {
	*t = slices.Grow((*t)[:0], n)[:n]
	clear(*t)
}

// at returns the item of an id that may be newer than the table. It is valid until the table next grows.
func (t *table[T]) at(id ssa.ID) *T {
	if int(id) >= len(*t) {
		*t = append(*t, make([]T, int(id)+1-len(*t))...)
	}
	return &(*t)[id]
}

// get is at for reading. It does not grow the table.
func (t table[T]) get(id ssa.ID) (item T) {
	if int(id) < len(t) {
		item = t[id]
	}
	return item
}
