package class

import (
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// A class's look-up table caches the targets of interface calls, and the subtype checks that its display cannot answer.
// Generated code probes it as layout.Memory.Lookup does, and calls the runtime on a miss.
//
// Readers take no lock. That is safe because:
//   - An entry is filled by one 64-bit store, and does not change while the program runs.
//   - A table is at most half full, so each probe ends at an empty entry.
//   - A larger copy replaces it by one 64-bit store of its offset and its mask. The old one stays readable.

// Remember adds an entry to c's look-up table.
func (c *Class) Remember(key, value layout.Offset) {
	r := c.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mem.Lookup(c.Offset, key) != 0 {
		return
	}
	if value == layout.NotSubtype && r.ClassAt(key).IsUnloadable() {
		if r.staleLookups == nil {
			r.staleLookups = map[*Class]bool{}
		}
		r.staleLookups[c] = true
	}
	entry := uint64(value)<<32 | uint64(key)
	c.lookups++
	if table := c.lookupTable(); 2*c.lookups <= len(table) {
		insert(table, entry)
	} else {
		c.growLookupTable(entry)
	}
}

// growLookupTable replaces the table by a larger one, which has one more entry.
func (c *Class) growLookupTable(entry uint64) {
	const minEntries = 8
	mem := c.registry.mem
	old := c.lookupTable()
	size := max(minEntries, 2*len(old))
	offset := c.Alloc(lookupEntrySize*size, layout.BlockAlign)
	grown := layout.Slice[atomic.Uint64](mem.At(offset), size)
	for i := range old {
		if kept := old[i].Load(); kept != 0 {
			insert(grown, kept)
		}
	}
	insert(grown, entry)
	mask := uint64(lookupEntrySize * (size - 1))
	(mem.At(c.Offset) + layout.LookupOffset).Atomic64().Store(mask<<32 | uint64(offset))
}

const lookupEntrySize = int(unsafe.Sizeof(layout.LookupEntry{}))

func (c *Class) lookupTable() []atomic.Uint64 {
	entries := int(c.Block.LookupMask)/lookupEntrySize + 1
	return layout.Slice[atomic.Uint64](c.registry.mem.At(c.Block.LookupTable), entries)
}

func insert(table []atomic.Uint64, entry uint64) {
	key := layout.Offset(entry)
	i := int(layout.LookupHash(key)) / lookupEntrySize
	for !table[i%len(table)].CompareAndSwap(0, entry) {
		i++
	}
}

// forgetLookups empties c's look-up table, which has a key that may come to mean another class.
func (c *Class) forgetLookups() {
	clear(c.lookupTable())
	c.lookups = 0
}
