package rt

import (
	"bytes"
	"hash/crc32"
	"sync"

	"github.com/moka/moka/internal/runtime/layout"
)

// internTable is the weak set of interned strings, open-addressed.
type internTable struct {
	mu    sync.Mutex
	slots []internSlot
	used  int      // slots that are not empty
	young []uint32 // the slots whose strings a young collection may move
}

// internSlot is empty if it is zero, and holds a dead string if only its hash is set.
type internSlot struct {
	hash   uint32
	string layout.Ref
}

// Intern returns the canonical string equal to s.
func (t *Thread) Intern(s layout.Ref) layout.Ref {
	vm, table := t.VM, &t.VM.interned
	data, coder := vm.stringParts(s)
	hash := crc32.ChecksumIEEE(data) | 1<<31
	table.mu.Lock()
	defer table.mu.Unlock()
	if 4*table.used >= 3*len(table.slots) {
		table.rehash(vm)
	}
	mask := uint32(len(table.slots) - 1)
	for i := hash & mask; table.slots[i].hash != 0; i = (i + 1) & mask {
		if slot := table.slots[i]; slot.hash == hash && slot.string != 0 {
			if other, otherCoder := vm.stringParts(slot.string); otherCoder == coder && bytes.Equal(other, data) {
				return slot.string
			}
		}
	}
	table.insert(vm, internSlot{hash, s})
	return s
}

// InternName returns the canonical string for text in modified UTF-8.
func (t *Thread) InternName(s string) layout.Ref { return t.Intern(t.NewName(s)) }

func (table *internTable) insert(vm *VM, slot internSlot) {
	mask := uint32(len(table.slots) - 1)
	i := slot.hash & mask
	for table.slots[i].hash != 0 {
		i = (i + 1) & mask
	}
	table.slots[i] = slot
	table.used++
	table.noteYoung(vm, i)
}

func (table *internTable) noteYoung(vm *VM, i uint32) {
	if vm.Mem.Object(table.slots[i].string) >= vm.Heap.Old.End {
		table.young = append(table.young, i)
	}
}

func (table *internTable) rehash(vm *VM) {
	old, size := table.slots, 4096
	live := 0
	for _, slot := range old {
		if slot.string != 0 {
			live++
		}
	}
	for size < 2*live {
		size *= 2
	}
	table.slots, table.used, table.young = make([]internSlot, size), 0, table.young[:0]
	for _, slot := range old {
		if slot.string != 0 {
			table.insert(vm, slot)
		}
	}
}

func (table *internTable) update(vm *VM, youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	young := table.young
	table.young = young[:0]
	if youngOnly {
		for _, i := range young {
			table.slots[i].string = survivor(table.slots[i].string)
			table.noteYoung(vm, i)
		}
		return
	}
	for i := range table.slots {
		table.slots[i].string = survivor(table.slots[i].string)
	}
}
