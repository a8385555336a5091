package host

import "sync"

// Handles names Go values by the numbers that Java keeps in place of C pointers.
// The zero value is empty, and 0 is never a handle.
type Handles[T any] struct {
	mu     sync.Mutex
	values []*T
	free   []int64
}

// Add returns a handle for v.
func (t *Handles[T]) Add(v *T) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		handle := t.free[last]
		t.free, t.values[handle-1] = t.free[:last], v
		return handle
	}
	t.values = append(t.values, v)
	return int64(len(t.values))
}

// Get returns the value of a handle, or nil.
func (t *Handles[T]) Get(handle int64) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.get(handle)
}

// Remove ends a handle, and returns its value or nil.
func (t *Handles[T]) Remove(handle int64) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := t.get(handle)
	if v != nil {
		t.values[handle-1], t.free = nil, append(t.free, handle)
	}
	return v
}

func (t *Handles[T]) get(handle int64) *T {
	if handle <= 0 || handle > int64(len(t.values)) {
		return nil
	}
	return t.values[handle-1]
}
