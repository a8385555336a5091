package ccall

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// A Table holds global references, or weak ones. Any thread in the Java state may use it.
type Table struct {
	mu     sync.Mutex
	memory growing
	top    atomic.Uintptr // zero until the first is made
	free   []layout.Addr
}

// New returns a jobject for an object, or zero for null or if there is no memory.
func (t *Table) New(object layout.Ref) (slot layout.Addr) {
	if object == 0 {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		slot, t.free = t.free[last], t.free[:last]
	} else {
		slot = t.grow()
	}
	if slot != 0 {
		*slot.Ref() = object
	}
	return slot
}

func (t *Table) grow() (slot layout.Addr) {
	slot = layout.Addr(t.top.Load())
	if slot == 0 {
		if t.memory.reserve() != nil {
			return 0
		}
		slot = t.memory.Start
	}
	if !t.memory.reaches(slot + layout.RefSize) {
		return 0
	}
	t.top.Store(uintptr(slot + layout.RefSize))
	return slot
}

// Has reports whether a jobject is, or has been, one of the table's.
func (t *Table) Has(object layout.Addr) bool {
	return object < layout.Addr(t.top.Load()) && object >= t.memory.Start
}

// IsFree reports whether one of the table's references has been deleted. It is slow for one that holds null.
func (t *Table) IsFree(object layout.Addr) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return *object.Ref() == 0 && slices.Contains(t.free, object)
}

// Delete frees one of the table's references, and ignores any other.
func (t *Table) Delete(object layout.Addr) {
	if !t.Has(object) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	*object.Ref() = 0
	t.free = append(t.free, object)
}

// slots is for a stopped world.
func (t *Table) slots() []layout.Ref {
	top := layout.Addr(t.top.Load())
	if top == 0 {
		return nil
	}
	return layout.Slice[layout.Ref](t.memory.Start, int(top-t.memory.Start)/layout.RefSize)
}

func (t *Table) close() error {
	if t.top.Load() == 0 {
		return nil
	}
	return t.memory.Unmap()
}
