package jdbc

// A driver.Value is an interface, and putting a number or a string in one allocates. That would cost more than all the
// rest of reading a row, so values share allocations. These are small, since a value that is kept keeps its slab.

import (
	"strings"
	"unsafe"
)

const (
	slabValues    = 64
	slabTextBytes = 512
)

// A slab holds the values that interfaces point to. Each element is written once. T must not be shaped like a pointer,
// which an interface holds directly.
type slab[T int64 | float64 | string] []T

// box returns any(value).
func (s *slab[T]) box(value T) any {
	if len(*s) == 0 {
		*s = make([]T, slabValues)
	}
	element := &(*s)[0]
	*element, *s = value, (*s)[1:]

	type words struct{ typ, data unsafe.Pointer }
	var zero T
	boxed := any(zero)
	(*words)(unsafe.Pointer(&boxed)).data = unsafe.Pointer(element)
	return boxed
}

// A textSlab holds the bytes of short strings.
type textSlab struct{ strings.Builder }

// copy returns string(text).
func (s *textSlab) copy(text []byte) string {
	if len(text) > slabTextBytes/4 {
		return string(text)
	}
	if len(text) > s.Cap()-s.Len() {
		s.Reset()
		s.Grow(slabTextBytes)
	}
	start := s.Len()
	s.Write(text)
	return s.String()[start:]
}
