package snapshot

import (
	"encoding/binary"
	"unsafe"
)

// Writer encodes the state that Go holds beside the mapped memory. Everything is padded to four bytes.
type Writer struct{ data []byte }

// NewWriter returns a writer with room for size bytes.
func NewWriter(size int) *Writer { return &Writer{make([]byte, 0, size)} }

// Data returns what has been written.
func (w *Writer) Data() []byte { return w.data }

// Len returns the position of what is written next.
func (w *Writer) Len() int { return len(w.data) }

func (w *Writer) Uint32(v uint32) { w.data = binary.LittleEndian.AppendUint32(w.data, v) }
func (w *Writer) Uint64(v uint64) { w.data = binary.LittleEndian.AppendUint64(w.data, v) }
func (w *Writer) Int(v int)       { w.Uint32(uint32(v)) }
func (w *Writer) String(s string) { w.Bytes([]byte(s)) }

func (w *Writer) Bool(v bool) {
	if v {
		w.Uint32(1)
	} else {
		w.Uint32(0)
	}
}

func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.data = append(w.data, b...)
	w.pad(padded(len(b)) - len(b))
}

func (w *Writer) pad(n int) { w.data = append(w.data, make([]byte, n)...) }

func padded(size int) int { return (size + 3) &^ 3 }

// Nested writes what write writes as one piece, which a reader can skip and come back to.
func (w *Writer) Nested(write func(*Writer)) {
	var inner Writer
	write(&inner)
	w.Bytes(inner.data)
}

// WriteSlice writes values that hold no pointer and need no more than four bytes of alignment.
func WriteSlice[T any](w *Writer, values []T) { w.Bytes(bytesOf(values)) }

// Reader decodes what a Writer wrote. It trusts its input, whose checksum has been checked.
// Strings and slices are views of the file, and must not be written. See Own.
type Reader struct{ data []byte }

// NewReader returns a reader of Writer.Data, which is aligned to four bytes.
func NewReader(data []byte) *Reader { return &Reader{data} }

// At returns a reader for a position that Writer.Len gave.
func (r Reader) At(position int) *Reader { return &Reader{r.data[position:]} }

func (r *Reader) take(n int) []byte {
	b := r.data[:n:n]
	r.data = r.data[padded(n):]
	return b
}

func (r *Reader) Uint32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }
func (r *Reader) Uint64() uint64 { return binary.LittleEndian.Uint64(r.take(8)) }
func (r *Reader) Int() int       { return int(int32(r.Uint32())) }
func (r *Reader) Bool() bool     { return r.Uint32() != 0 }
func (r *Reader) Bytes() []byte  { return r.take(r.Int()) }
func (r *Reader) Nested() Reader { return Reader{r.Bytes()} }

func (r *Reader) String() string {
	b := r.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// ReadSlice reads what WriteSlice wrote.
func ReadSlice[T any](r *Reader) []T { return valuesIn[T](r.Bytes()) }

// SliceAt returns the n values at a position, and touches none of them.
func SliceAt[T any](r Reader, position, n int) []T {
	return valuesIn[T](r.data[position:][:n*sizeOf[T]()])
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

func valuesIn[T any](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/sizeOf[T]())
}
