package files

import (
	"cmp"
	"io"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The collector may move an array during a system call, so its bytes pass through a buffer outside the heap.
// Programs rely on one read or write being one system call: what it moves is in one piece, whoever else uses the file.
// So the buffer has the full length, unless a regular file lets its part be claimed first.

const (
	smallestBuffer = 8 << 10
	largestPooled  = 1 << 20
	pieceSize      = 128 << 10 // stays in the processor's cache
)

// A bufferPool keeps buffers of up to largestPooled bytes, and maps larger ones.
type bufferPool struct{ idle sync.Pool }

type buffer struct{ bytes []byte }

func (p *bufferPool) take(length int) (*buffer, error) {
	if length > largestPooled {
		bytes, err := addrspace.MapBuffer(length)
		if err != nil {
			return nil, oscall.Exception{Class: binding.OutOfMemoryError}
		}
		return &buffer{bytes}, nil
	}
	b, _ := p.idle.Get().(*buffer)
	if b == nil || cap(b.bytes) < length {
		b = &buffer{make([]byte, min(max(2*length, smallestBuffer), largestPooled))}
	}
	b.bytes = b.bytes[:length]
	return b, nil
}

func (p *bufferPool) give(c oscall.Call, b *buffer) {
	if len(b.bytes) > largestPooled {
		c.Thread.Blocking(func() { addrspace.UnmapBuffer(b.bytes) })
		return
	}
	p.idle.Put(b)
}

// A span is a part of the array that is the first argument.
type span struct{ start, length int }

func (s span) of(c oscall.Call) []byte { return c.Bytes(1)[s.start:][:s.length] }

// onSpan checks the arguments (array, offset, length). An empty span succeeds even on a closed stream.
func onSpan(f func(oscall.Call, *host.File, span) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		s := span{int(c.Int(2)), int(c.Int(3))}
		switch {
		case c.Ref(1) == 0:
			return 0, oscall.Exception{Class: binding.NullPointerException}
		case s.start < 0 || s.length < 0 || s.start+s.length > len(c.Bytes(1)):
			return 0, oscall.Exception{Class: binding.IndexOutOfBoundsException}
		case s.length == 0:
			return 0, nil
		}
		file, err := streamFile(c)
		if err != nil {
			return 0, err
		}
		return f(c, file, s)
	}
}

func (p *bufferPool) read(c oscall.Call, f *host.File, s span) (layout.Value, error) {
	if s.length > largestPooled {
		left, _ := measure(c, f.Available) // 0 if the file cannot say
		if left > 0 {
			s.length = int(min(int64(s.length), max(left, largestPooled)))
		}
		if left > largestPooled && f.IsPositioned() {
			return countOrEnd(p.inPieces(c, f, s, readPiece))
		}
	}
	b, err := p.take(s.length)
	if err != nil {
		return 0, err
	}
	defer p.give(c, b)
	n, err := readSome(c, f, b.bytes)
	for start, end := range c.Thread.Strips(n, rt.StripBytes) {
		copy(s.of(c)[start:end], b.bytes[start:])
	}
	return countOrEnd(n, err)
}

func countOrEnd(n int, err error) (layout.Value, error) {
	if n == 0 {
		return oscall.Int(endOfStream), err
	}
	return oscall.Int(n), nil
}

func (p *bufferPool) write(c oscall.Call, f *host.File, s span) (layout.Value, error) {
	if s.length > largestPooled && f.IsPositioned() {
		n, err := p.inPieces(c, f, s, writePiece)
		if n > 0 || err == nil {
			return 0, err
		}
		// A file in /proc or /sys may refuse offsets. Any other fails again.
	}
	b, err := p.take(s.length)
	if err != nil {
		return 0, err
	}
	defer p.give(c, b)
	for start, end := range c.Thread.Strips(s.length, rt.StripBytes) {
		copy(b.bytes[start:end], s.of(c)[start:])
	}
	return 0, writeAll(c, f, b.bytes)
}

// A mover moves a span between the array and an offset in a file, through a buffer of the span's length.
type mover func(c oscall.Call, d filesys.Descriptor, offset int64, s span, through []byte) (int, error)

// inPieces claims a part of the file by moving its offset, which is atomic, and gives back what it does not use.
func (p *bufferPool) inPieces(c oscall.Call, f *host.File, s span, move mover) (done int, err error) {
	end, err := f.Descriptor().Seek(int64(s.length), io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	b, _ := p.take(pieceSize) // only a larger one can fail
	defer p.give(c, b)
	for done < s.length {
		piece := span{s.start + done, min(s.length-done, pieceSize)}
		n, err := move(c, f.Descriptor(), end-int64(s.length-done), piece, b.bytes[:piece.length])
		if n <= 0 {
			_, seekErr := f.Descriptor().Seek(int64(done-s.length), io.SeekCurrent)
			return done, cmp.Or(err, seekErr)
		}
		done += n
	}
	return done, nil
}

func readPiece(c oscall.Call, d filesys.Descriptor, offset int64, s span, through []byte) (n int, err error) {
	err = c.Uninterrupted(func() (err error) {
		n, err = d.ReadOnceAt(through, offset)
		return err
	})
	return copy(s.of(c), through[:max(n, 0)]), err
}

func writePiece(c oscall.Call, d filesys.Descriptor, offset int64, s span, through []byte) (n int, err error) {
	copy(through, s.of(c))
	err = c.Uninterrupted(func() (err error) {
		n, err = d.WriteOnceAt(through, offset)
		return err
	})
	return n, err
}
