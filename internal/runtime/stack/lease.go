package stack

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/layout"
)

// Leases tell which compiled code has frozen frames, though nobody can list the frozen stacks.
//
// The lease of some code is an array of the mirrors that it needs. Each frozen frame refers to the lease of its
// code, and this table does so weakly, so the collector finds out when the last such frame has gone.
type Leases struct {
	mu     sync.Mutex
	byCode map[*codecache.Code]*lease
	// generation counts the times that code may have been invalidated, or that code or bytecode has been freed.
	generation uint32
}

type lease struct{ object atomic.Uint32 }

func (l *Leases) of(code *codecache.Code) *lease {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCode == nil {
		l.byCode = map[*codecache.Code]*lease{}
	}
	if l.byCode[code] == nil {
		l.byCode[code] = new(lease)
	}
	return l.byCode[code]
}

// Held returns the code that frozen frames may still run. The world is stopped, and code may be invalidated
// or freed before it goes on.
func (l *Leases) Held() map[*codecache.Code]bool {
	l.generation++
	maps.DeleteFunc(l.byCode, func(_ *codecache.Code, lease *lease) bool { return lease.object.Load() == 0 })
	held := make(map[*codecache.Code]bool, len(l.byCode))
	for code := range l.byCode {
		held[code] = true
	}
	return held
}

// UpdateWeak replaces each lease by what survivor returns for it. The world is stopped.
func (l *Leases) UpdateWeak(survivor func(layout.Ref) layout.Ref) {
	for _, lease := range l.byCode {
		if object := layout.Ref(lease.object.Load()); object != 0 {
			lease.object.Store(uint32(survivor(object)))
		}
	}
}
