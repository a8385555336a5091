//go:build linux

package vm

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// maxTransfer is the most that a stream copies between the heaps at once.
const maxTransfer = 64 << 10

// streamFor returns the name of the class that a Go reader or writer becomes for a target, and the cost.
func (w *worker) streamFor(t reflect.Type, target *javaClass) (class string, _ cost) {
	input, output := impossible, impossible
	if t.Implements(reflect.TypeFor[io.Reader]()) {
		input = nearness(w.BootClass(binding.InputStream), target)
		if target.Name == binding.Reader {
			return binding.Reader, converting
		}
	}
	if t.Implements(reflect.TypeFor[io.Writer]()) {
		output = nearness(w.BootClass(binding.OutputStream), target)
	}
	switch {
	case input < output:
		return binding.InputStream, input
	case output < input:
		return binding.OutputStream, output
	}
	return "", impossible
}

func (w *worker) fromStream(v reflect.Value, target *javaClass) (layout.Value, error) {
	s := &goStream{guard: w.guardArguments(), mayStall: mayStall(v.Interface())}
	class, _ := w.streamFor(v.Type(), target)
	if class == binding.OutputStream {
		s.writer = v.Interface().(io.Writer)
		return w.extend([]binding.Method{binding.OutputStreamWriteByte, binding.OutputStreamWrite}, s.writeByte, s.write)
	}
	s.reader = v.Interface().(io.Reader)
	input, err := w.extend([]binding.Method{binding.InputStreamReadByte, binding.InputStreamRead}, s.readByte, s.read)
	if err != nil || class == binding.InputStream {
		return input, err
	}
	return w.made(w.New(binding.NewInputStreamReader, input, layout.RefValue(w.NewString("UTF-8"))))
}

// A goStream is what is behind a Java stream that a Go reader or writer has become. Closing it does nothing.
type goStream struct {
	reader io.Reader
	writer io.Writer
	guard  *argumentGuard

	mayStall bool
	stalled  atomic.Bool // a read or a write has been left behind, with its buffer

	spare   atomic.Pointer[[]byte] // a buffer, since Java's arrays move
	pending atomic.Pointer[error]  // it came with the last bytes that were read
}

// mayStall is false for the common streams that are only memory.
func mayStall(stream any) bool {
	switch stream.(type) {
	case *bytes.Buffer, *bytes.Reader, *strings.Builder, *strings.Reader:
		return false
	}
	return true
}

// transfer runs a read or a write, which must not hold up Close or an abort.
func (s *goStream) transfer(w *worker, f func() error) error {
	switch {
	case s.stalled.Load():
		return errLeftBehind
	case !s.mayStall:
		return w.runGoCode(s.guard, f)
	}
	return w.runGoCode(nil, func() error {
		err := w.send(func() error { return s.guard.use(f) }).waitUnlessStopped(w)
		if err == errLeftBehind {
			s.stalled.Store(true)
		}
		return err
	})
}

func (s *goStream) keepBuffer(buffer *[]byte) {
	if !s.stalled.Load() {
		s.spare.Store(buffer)
	}
}

func (s *goStream) takeBuffer(size int) *[]byte {
	buffer := s.spare.Swap(nil)
	if buffer == nil {
		buffer = new([]byte)
	}
	size = min(size, maxTransfer)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	return buffer
}

// fill reads at least one byte, and returns -1 at the end or if it throws.
func (s *goStream) fill(w *worker, buffer []byte) int {
	var n int // which is not this goroutine's if the read is left behind
	err := s.transfer(w, func() (err error) {
		if pending := s.pending.Swap(nil); pending != nil {
			return *pending
		}
		const mostTries = 100
		for range mostTries {
			n, err = s.reader.Read(buffer)
			if n < 0 || n > len(buffer) {
				n, err = 0, io.ErrShortBuffer
			}
			if n > 0 || err != nil {
				return err
			}
		}
		return io.ErrNoProgress
	})
	if err != errLeftBehind && n > 0 {
		if err != nil {
			s.pending.Store(new(err))
		}
		return n
	}
	if err != io.EOF {
		w.failAs(binding.IOException, err)
	}
	return -1
}

func (s *goStream) readByte(w *worker, _ rt.Args) (layout.Value, error) {
	buffer := s.takeBuffer(1)
	defer s.keepBuffer(buffer)
	if s.fill(w, *buffer) < 0 {
		return layout.IntValue(-1), nil
	}
	return layout.IntValue(int32((*buffer)[0])), nil
}

func (s *goStream) read(w *worker, args rt.Args) (layout.Value, error) {
	offset, length, ok := w.checkRange(args)
	if !ok || length == 0 {
		return 0, nil
	}
	buffer := s.takeBuffer(length)
	defer s.keepBuffer(buffer)
	n := s.fill(w, *buffer)
	copy(w.Mem.Bytes(args.Ref(1))[offset:], (*buffer)[:max(n, 0)])
	return layout.IntValue(int32(n)), nil
}

func (s *goStream) drain(w *worker, buffer []byte) {
	w.failAs(binding.IOException, s.transfer(w, func() error {
		n, err := s.writer.Write(buffer)
		if err == nil && n < len(buffer) {
			return io.ErrShortWrite
		}
		return err
	}))
}

func (s *goStream) writeByte(w *worker, args rt.Args) (layout.Value, error) {
	buffer := s.takeBuffer(1)
	defer s.keepBuffer(buffer)
	(*buffer)[0] = byte(args.Int(1))
	s.drain(w, *buffer)
	return 0, nil
}

func (s *goStream) write(w *worker, args rt.Args) (layout.Value, error) {
	offset, length, _ := w.checkRange(args)
	buffer := s.takeBuffer(length)
	defer s.keepBuffer(buffer)
	for end := offset + length; offset < end && !w.Failed(); {
		n := copy(*buffer, w.Mem.Bytes(args.Ref(1))[offset:end])
		s.drain(w, (*buffer)[:n])
		offset += n
	}
	return 0, nil
}

// checkRange returns the offset and the length that follow a receiver and a byte array, or throws.
func (w *worker) checkRange(args rt.Args) (offset, length int, ok bool) {
	offset, length = int(args.Int(2)), int(args.Int(3))
	switch array := args.Ref(1); {
	case array == 0:
		w.ThrowNullPointer()
	case offset < 0 || length < 0 || offset+length > w.Mem.Length(array):
		w.Throw(binding.IndexOutOfBoundsException, "")
	default:
		return offset, length, true
	}
	return 0, 0, false
}

// storeStream reports whether a Java stream fits a variable.
func (w *worker) storeStream(object layout.Ref, to reflect.Value) bool {
	var stream io.Closer
	switch {
	case w.IsInstance(object, binding.InputStream):
		stream = javaReader{javaStream{w.ctx, w.keep(object)}}
	case w.IsInstance(object, binding.OutputStream):
		stream = javaWriter{javaStream{w.ctx, w.keep(object)}}
	default:
		return false
	}
	fits := reflect.TypeOf(stream).AssignableTo(to.Type())
	if fits {
		to.Set(reflect.ValueOf(stream))
	}
	return fits
}

// A javaStream is a Java stream as Go uses it, with the context of the call that returned it.
type javaStream struct {
	ctx    context.Context
	object *Object
}

type (
	javaReader struct{ javaStream }
	javaWriter struct{ javaStream }
)

// exactName returns the name by which Call finds just one of the JDK's methods.
func exactName(method binding.Method) string {
	m := method.Members()[0]
	return m.Name + "(" + classfile.SourceParams(m.Descriptor) + ")"
}

// Close works even if the context has ended.
func (s javaStream) Close() error {
	_, err := Call[Void](context.WithoutCancel(s.ctx), s.object, exactName(binding.AutoCloseableClose))
	return err
}

func (r javaReader) Read(p []byte) (int, error) {
	p = p[:min(len(p), maxTransfer)]
	n, err := Call[int](r.ctx, r.object, exactName(binding.InputStreamRead), p, 0, len(p))
	if n < 0 {
		return 0, io.EOF
	}
	return min(n, len(p)), err
}

func (w javaWriter) Write(p []byte) (written int, err error) {
	for part := range slices.Chunk(p, maxTransfer) {
		if _, err := Call[Void](w.ctx, w.object, exactName(binding.OutputStreamWrite), part, 0, len(part)); err != nil {
			return written, err
		}
		written += len(part)
	}
	return written, nil
}
