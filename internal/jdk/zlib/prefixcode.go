package zlib

// A prefixCode is a canonical Huffman code for writing one alphabet.
type prefixCode struct {
	size    int // no later symbol has a code
	lengths [fixedLiteralSymbols]uint8
	codes   [fixedLiteralSymbols]uint16
}

func (c *prefixCode) used() []uint8 { return c.lengths[:c.size] }

func (c *prefixCode) cost(counts []uint16) (bits int) {
	for symbol, n := range counts {
		bits += int(n) * int(c.lengths[symbol])
	}
	return bits
}

// assign derives the codes from their lengths.
func (c *prefixCode) assign() {
	var count, next [maxCodeLength + 1]uint16
	for _, length := range c.used() {
		count[length]++
	}
	for length := 2; length <= maxCodeLength; length++ {
		next[length] = (next[length-1] + count[length-1]) << 1
	}
	for symbol, length := range c.used() {
		c.codes[symbol] = reversed(next[length], length)
		next[length]++
	}
}

func (c *prefixCode) encode(symbol int) (bits int, n uint8) {
	return int(c.codes[symbol]), c.lengths[symbol]
}

// encodeSpan encodes a symbol and the extra bits that pick value from its span.
func (c *prefixCode) encodeSpan(symbol int, s span, value uint16) (bits int, n uint8) {
	bits, n = c.encode(symbol)
	return bits | int(value-s.base)<<(n&15), n + s.extra
}

// A node of a Huffman tree. Its rank is its count and then its height, so that
// among equal counts the shallower subtree is merged first.
type node struct {
	rank uint32
	id   uint16 // a symbol, or literalSymbols and up for an inner node
}

// A nodeHeap is a binary min-heap. Several trees are equally good, and how the
// heap breaks ties decides that ours is zlib's.
type nodeHeap []node

func (h nodeHeap) sink(i int) {
	n := h[i]
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].rank <= h[child].rank {
			child++
		}
		if n.rank <= h[child].rank {
			break
		}
		h[i] = h[child]
	}
	h[i] = n
}

// fit picks lengths of at most limit bits for symbols that occur counts times.
func (c *prefixCode) fit(counts []uint16, limit uint8) {
	var storage [literalSymbols]node
	heap := nodeHeap(storage[:0])
	for symbol, n := range counts {
		if n != 0 {
			heap, c.size = append(heap, node{uint32(n) << 8, uint16(symbol)}), symbol+1
		}
	}
	for len(heap) < 2 { // some readers reject a code of fewer symbols
		spare := 0
		if c.size <= 2 {
			spare, c.size = c.size, c.size+1
		}
		heap = append(heap, node{1 << 8, uint16(spare)})
	}
	for i := len(heap)/2 - 1; i >= 0; i-- {
		heap.sink(i)
	}

	// The inner node literalSymbols+i has the children merged[2i] and merged[2i+1].
	merged := make([]uint16, 0, 2*literalSymbols)
	for len(heap) > 1 {
		a := heap[0]
		heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
		heap.sink(0)
		b := heap[0]
		height := max(a.rank&0xff, b.rank&0xff) + 1
		heap[0] = node{a.rank&^0xff + b.rank&^0xff + height, uint16(literalSymbols + len(merged)/2)}
		heap.sink(0)
		merged = append(merged, a.id, b.id)
	}
	c.measure(merged, limit)
}

// measure sets the lengths from a tree whose nodes are listed rarest first.
func (c *prefixCode) measure(merged []uint16, limit uint8) {
	var depths [2 * literalSymbols]uint8
	var leaves [maxCodeLength + 1]int
	tooDeep := 0
	for i := len(merged) - 1; i >= 0; i-- {
		id, depth := merged[i], depths[literalSymbols+i/2]+1
		if depth > limit {
			depth = limit
			tooDeep++
		}
		depths[id] = depth
		if id < literalSymbols {
			c.lengths[id] = depth
			leaves[depth]++
		}
	}
	if tooDeep == 0 {
		return
	}

	// Make room by pairing a leaf at the limit with the deepest leaf above it.
	for ; tooDeep > 0; tooDeep -= 2 {
		depth := limit - 1
		for leaves[depth] == 0 {
			depth--
		}
		leaves[depth]--
		leaves[depth+1] += 2
		leaves[limit]--
	}
	depth := limit
	for _, id := range merged {
		if id < literalSymbols {
			for leaves[depth] == 0 {
				depth--
			}
			c.lengths[id] = depth
			leaves[depth]--
		}
	}
}
