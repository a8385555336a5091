package addrspace

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// An Area is a part of a reservation that is committed from its start up to some point. Any goroutine may grow it.
type Area struct {
	// Advice is what the kernel has been told of the part that Shrink can reach.
	Advice Advice

	start, limit layout.Addr
	unit         layout.Addr // the committed part ends at a multiple of this, or at the limit

	mu  sync.Mutex
	end atomic.Uintptr
}

// NewArea returns the area of the pages from start to limit, with nothing committed.
// The unit is a power of two, and at least a page.
func NewArea(start, limit, unit layout.Addr) *Area {
	page := layout.Addr(os.Getpagesize())
	a := &Area{start: start &^ (page - 1), limit: layout.AlignUp(limit, page), unit: unit}
	a.end.Store(uintptr(a.start))
	return a
}

// End returns the end of the committed part.
func (a *Area) End() layout.Addr { return layout.Addr(a.end.Load()) }

func (a *Area) boundary(end layout.Addr) layout.Addr {
	return min(layout.AlignUp(end, a.unit), a.limit)
}

// Grow commits what the area has below end, and reports false, with nothing changed, if that is refused.
func (a *Area) Grow(end layout.Addr, headroom Headroom) bool {
	if min(end, a.limit) <= a.End() {
		return true
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	from, to := a.End(), a.boundary(end)
	if to <= from {
		return true
	}
	if !Between(from, to).Commit(headroom) {
		a.advise(Between(from, to))
		return false
	}
	a.end.Store(uintptr(to))
	return true
}

// Shrink gives up the units that lie beyond end, and their contents. Nobody may be using them.
func (a *Area) Shrink(end layout.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if keep := a.boundary(end); keep < a.End() {
		if excess := Between(keep, a.End()); excess.Uncommit() {
			a.advise(excess)
			a.end.Store(uintptr(keep))
		}
	}
}

func (a *Area) advise(uncommitted Region) {
	if a.Advice != 0 {
		uncommitted.Advise(a.Advice)
	}
}
