// Package arena lets a compiler reuse the memory of its short-lived slices from one compilation to the next.
package arena

// Arena hands out slices that stay valid until it is reset. The zero value is ready to use.
type Arena[T any] struct {
	chunk []T // all zero from used on
	used  int
}

// Take returns n zero values, with no room to append.
func (a *Arena[T]) Take(n int) []T {
	const smallestChunk = 64
	if a.used+n > len(a.chunk) {
		a.chunk = make([]T, max(smallestChunk, 2*len(a.chunk), n))
		a.used = 0
	}
	start := a.used
	a.used += n
	return a.chunk[start:a.used:a.used]
}

// New returns a pointer to a zero value.
func (a *Arena[T]) New() *T { return &a.Take(1)[0] }

// Clone returns a copy of a slice.
func (a *Arena[T]) Clone(from []T) []T {
	to := a.Take(len(from))
	copy(to, from)
	return to
}

// Reset takes back all that the arena has handed out.
func (a *Arena[T]) Reset() {
	clear(a.chunk[:a.used])
	a.used = 0
}
