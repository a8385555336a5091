package zip

import "github.com/moka/moka/internal/jdk/natives/oscall"

// A source reads the arguments, from the i'th, that name a buffer. It also returns the index after them.
type source func(c oscall.Call, i int) (p []byte, next int)

// The library has checked the bounds of both kinds.

func inArray(c oscall.Call, i int) ([]byte, int) {
	return c.Bytes(i)[c.Int(i+1):][:c.Int(i+2)], i + 3
}

func inMemory(c oscall.Call, i int) ([]byte, int) { return c.Buffer(i), i + 2 }

// buffers is the zlib.Lender of a stream's latest call. The thread is in the Java state while the stream has them.
// The library holds the stream's lock throughout, and keeps native memory from being freed.
type buffers struct {
	call          oscall.Call
	input, output source // a dictionary has no output
}

// lendBoth starts a call whose arguments are (this, stream, input, output), and returns the index after those too.
func (b *buffers) lendBoth(c oscall.Call, input, output source) (dst, src []byte, next int) {
	*b = buffers{c, input, output}
	return b.both()
}

// lendDictionary starts a call whose arguments are (stream, dictionary).
func (b *buffers) lendDictionary(c oscall.Call, from source) []byte {
	*b = buffers{call: c, input: from}
	return b.dictionary()
}

func (b *buffers) both() (dst, src []byte, next int) {
	src, next = b.input(b.call, 2)
	dst, next = b.output(b.call, next)
	return dst, src, next
}

func (b *buffers) dictionary() []byte {
	p, _ := b.input(b.call, 1)
	return p
}

func (b *buffers) TakeBack() { b.call.Thread.Leave() }

func (b *buffers) Lend() (dst, src []byte) {
	b.call.Thread.Enter()
	b.call.Thread.Safepoint()
	if b.output == nil {
		return nil, b.dictionary()
	}
	dst, src, _ = b.both()
	return dst, src
}
