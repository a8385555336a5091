package ssa

// pool hands out slices from chunks that outlive a compilation, so that the next one allocates nothing.
type pool[T any] struct {
	chunks [][]T
	next   int // the first chunk not yet in use
	free   []T
}

const chunkSize = 512

// take returns n elements that hold whatever their last user left.
func (p *pool[T]) take(n int) []T {
	if n > len(p.free) {
		if n > chunkSize/2 {
			return make([]T, n)
		}
		if p.next == len(p.chunks) {
			p.chunks = append(p.chunks, make([]T, chunkSize))
		}
		p.free = p.chunks[p.next]
		p.next++
	}
	taken := p.free[:n:n]
	p.free = p.free[n:]
	return taken
}

func (p *pool[T]) reset() { p.next, p.free = 0, nil }
