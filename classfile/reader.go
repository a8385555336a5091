package classfile

// A reader decodes big-endian values. Past the end it yields zeros and remembers that it ran short,
// so that callers check once instead of at every read.
type reader struct {
	data  []byte
	pos   int
	short bool
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.data)-r.pos {
		r.pos, r.short = len(r.data), true
		return nil
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

func (r *reader) u8() uint8 {
	if b := r.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) u16() uint16 {
	if b := r.bytes(2); len(b) == 2 {
		return uint16(b[0])<<8 | uint16(b[1])
	}
	return 0
}

func (r *reader) u32() uint32 {
	if b := r.bytes(4); len(b) == 4 {
		return uint32(b[0])<<24 | uint32(b[1])<<16 | uint32(b[2])<<8 | uint32(b[3])
	}
	return 0
}

// count reads the length of a table whose entries take at least size bytes each.
// A length that cannot fit reads as 0, so that a few bytes never cause a large allocation.
func (r *reader) count(size int) int {
	n := int(r.u16())
	if n*size > len(r.data)-r.pos {
		r.pos, r.short = len(r.data), true
		return 0
	}
	return n
}

func (r *reader) indexes() Indexes { return r.bytes(2 * r.count(2)) }

// attributes steps over an attribute table.
func (r *reader) attributes(pool *Pool) Attributes {
	start := r.pos
	for range r.count(6) {
		r.bytes(2)
		r.bytes(int(r.u32()))
	}
	return Attributes{pool: pool, table: r.data[start:r.pos]}
}

// exhausted reports whether the reads took exactly the bytes that there were.
func (r *reader) exhausted() bool { return !r.short && r.pos == len(r.data) }
