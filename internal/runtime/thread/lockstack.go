package thread

import (
	"fmt"
	"slices"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Locks returns the thread's lock stack: an entry for each time that it has entered a monitor, the oldest first.
func (t *Thread) Locks() []layout.LockEntry {
	return layout.Slice[layout.LockEntry](t.lockBase, t.LockCount())
}

// LockCount returns the length of the lock stack.
func (t *Thread) LockCount() int { return int((t.Block.LockTop - t.lockBase) / lockEntrySize) }

// Holds reports whether the thread owns the object's monitor.
func (t *Thread) Holds(object layout.Ref) bool {
	return t.mark(object).Load()&layout.MarkLocked != 0 && t.hasAcquired(object)
}

// hasAcquired reports whether the lock stack has an acquisition of object that is not hidden. It remembers where
// it found one, or a recursion that enters an outer monitor again at each level would take quadratic time.
func (t *Thread) hasAcquired(object layout.Ref) bool {
	hint := &t.lockHints[int(object)%len(t.lockHints)]
	locks := t.Locks()
	if *hint > 0 && *hint <= len(locks) && locks[*hint-1].Object == object {
		return true
	}
	i := t.findLock(object)
	if i >= 0 {
		*hint = i + 1
	}
	return i >= 0
}

// HideLocks makes the acquisitions so far those of somebody else, as a carrier's are to its virtual thread.
// Releasing the entry that it pushes undoes that.
func (t *Thread) HideLocks() {
	clear(t.lockHints[:])
	t.PushLock(layout.LockEntry{Nested: 1})
}

// findLock returns the index of the newest acquisition of object that is not hidden, or -1.
func (t *Thread) findLock(object layout.Ref) int {
	for i, entry := range slices.Backward(t.Locks()) {
		if entry.Object == object {
			return i
		}
		if entry.Object == 0 { // the entries below are hidden
			break
		}
	}
	return -1
}

// JNI may hold a monitor for longer than the frames that have called it, and those release the newest entries.
// So its acquisitions are kept below theirs.

// visibleLocks returns the acquisitions that are not hidden.
func (t *Thread) visibleLocks() []layout.LockEntry { return t.Locks()[t.findLock(0)+1:] }

func indexOfLock(locks []layout.LockEntry, object layout.Ref) int {
	return slices.IndexFunc(locks, func(entry layout.LockEntry) bool { return entry.Object == object })
}

// MakeLockOldest moves the newest acquisition below all others.
func (t *Thread) MakeLockOldest() {
	locks := t.visibleLocks()
	last := len(locks) - 1
	newest := locks[last]
	oldest := &locks[indexOfLock(locks, newest.Object)] // which is the one that releases
	newest.Nested, oldest.Nested = oldest.Nested, newest.Nested
	copy(locks[1:], locks[:last])
	locks[0] = newest
}

// UnlockOldest undoes the oldest acquisition of an object, and reports whether there is one.
func (t *Thread) UnlockOldest(object layout.Ref) bool {
	locks := t.visibleLocks()
	i := indexOfLock(locks, object)
	if i < 0 {
		return false
	}
	oldest, newer := locks[i], locks[i+1:]
	if next := indexOfLock(newer, object); next >= 0 {
		oldest.Nested, newer[next].Nested = newer[next].Nested, oldest.Nested
	}
	copy(locks[i:], newer)
	locks[len(locks)-1] = oldest
	t.UnlockTop()
	return true
}

// PushLock records an acquisition. Deoptimization uses it, and PopLock, to put entries in order.
func (t *Thread) PushLock(entry layout.LockEntry) {
	b := t.Block
	if b.LockTop == b.LockLimit {
		t.growLocks()
	}
	b.LockTop += lockEntrySize
	locks := t.Locks()
	locks[len(locks)-1] = entry
}

// PopLock forgets the newest acquisition, and leaves its object locked.
func (t *Thread) PopLock() layout.LockEntry {
	locks := t.Locks()
	t.Block.LockTop -= lockEntrySize
	return locks[len(locks)-1]
}

func (t *Thread) growLocks() {
	old := t.Locks()
	region, err := addrspace.Map(max(64<<10, 2*t.locks.Size), addrspace.ForVM)
	if err != nil {
		panic(fmt.Errorf("%w: %w", heap.ErrExhausted, addrspace.Refusal("a thread's locks")))
	}
	t.lockBase = region.Start + lockEntrySize
	t.Block.LockTop = t.lockBase + layout.Addr(len(old))*lockEntrySize
	t.Block.LockLimit = region.Start + layout.Addr(region.Size)
	copy(t.Locks(), old)
	t.dropLockRegion()
	t.locks = region
}

func (t *Thread) dropLockRegion() {
	if t.locks.Size != 0 {
		_ = t.locks.Unmap() // fails only for a range that is not a mapping
	}
}
