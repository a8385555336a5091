package jdbc

// A driver.Value is an interface, and putting a number or a string in one allocates. That would cost more than all the
// rest of reading a row, so values share allocations. These are small, since a value that is kept keeps its slab.

import "unsafe"

const (
	slabValues    = 63 // 64 strings and the allocator's header would just miss a size class
	slabTextBytes = 512
)

// A slab holds the values that interfaces point to. Each element is written once. T must not be shaped like a pointer,
// which an interface holds directly.
type slab[T int64 | float64 | string] struct {
	values *[slabValues]T
	free   int
	zero   any // a T, for its type word
}

// box returns any(value).
func (s *slab[T]) box(value T) any {
	if s.free == 0 {
		s.renew()
	}
	s.free--
	element := &s.values[s.free]
	*element = value
	return withData(s.zero, unsafe.Pointer(element))
}

func (s *slab[T]) renew() {
	var zero T
	s.values, s.free, s.zero = new([slabValues]T), slabValues, zero
}

// withData returns an interface that has the type of another.
func withData(model any, data unsafe.Pointer) any {
	type words struct{ typ, data unsafe.Pointer }
	(*words)(unsafe.Pointer(&model)).data = data
	return model
}

// A textSlab holds the bytes of short strings. Each is written once.
type textSlab struct {
	bytes []byte
	used  int
}

// copy returns string(text).
func (s *textSlab) copy(text []byte) string {
	if len(text) == 0 || len(text) > slabTextBytes/4 {
		return string(text)
	}
	if len(text) > len(s.bytes)-s.used {
		s.bytes, s.used = make([]byte, slabTextBytes), 0
	}
	place := s.bytes[s.used:]
	s.used += copy(place, text)
	return unsafe.String(&place[0], len(text))
}
