package thread

import "github.com/moka/moka/internal/runtime/layout"

// Handle is a reference that survives collections, until its thread releases it.
type Handle struct {
	t     *Thread
	index int
}

// Handle keeps r. The handles that a native method makes are released when it returns.
func (t *Thread) Handle(r layout.Ref) Handle {
	t.handles = append(t.handles, r)
	return Handle{t, len(t.handles) - 1}
}

// Ref returns the object's present address.
func (h Handle) Ref() layout.Ref { return h.t.handles[h.index] }

// Set makes h keep another object.
func (h Handle) Set(r layout.Ref) { h.t.handles[h.index] = r }

// Release drops h and every newer handle, and returns h's object.
func (h Handle) Release() layout.Ref {
	r := h.Ref()
	h.t.ReleaseHandles(h.index)
	return r
}

// HandleMark returns the argument with which ReleaseHandles drops the handles made from now on.
func (t *Thread) HandleMark() int { return len(t.handles) }

// ReleaseHandles drops the handles made since mark.
func (t *Thread) ReleaseHandles(mark int) { t.handles = t.handles[:mark] }
