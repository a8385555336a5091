package tier1

// arena hands out zeroed slices that stay valid until it is reset, and reuses their memory afterwards.
type arena[T any] struct{ chunk []T }

func (a *arena[T]) take(n int) []T {
	if cap(a.chunk)-len(a.chunk) < n {
		a.chunk = make([]T, 0, max(2*cap(a.chunk), n, 16))
	}
	start := len(a.chunk)
	a.chunk = a.chunk[:start+n]
	taken := a.chunk[start : start+n : start+n]
	clear(taken)
	return taken
}

func (a *arena[T]) clone(from []T) []T {
	to := a.take(len(from))
	copy(to, from)
	return to
}

func (a *arena[T]) reset() { a.chunk = a.chunk[:0] }
