package layout

// An object starts with a mark word and a class word, and an array goes on with its length.
// A new object's mark word is zero. Sizes are multiples of ObjectAlign.
const (
	MarkOffset   = 0
	ClassOffset  = 4 // the Offset of the class block
	LengthOffset = 8
	HeaderSize   = 8
	ObjectAlign  = 8
)

// The mark word. The owner of a lock is the thread that has the object on its lock stack.
const (
	MarkLocked    = 1 << 0
	MarkContended = 1 << 1 // a thread is parked on the lock, so unlocking must wake it
	MarkAgeShift  = 2
	MarkAgeMask   = 15 << MarkAgeShift
	MarkHashShift = 6 // the identity hash; zero until it is asked for
)

// MaxArrayLength is the longest array.
const MaxArrayLength = 1<<31 - 3

// Code that has no poll takes at most so many bytes of an array at once, or so many references whose classes it
// checks. That bounds the time for which it keeps a safepoint waiting.
const (
	MaxUnpolledBytes  = 4 << 20
	MaxUnpolledChecks = 32 << 10
)

// ArrayBase is the offset of the first element of an array of k.
func ArrayBase(k Kind) uint32 {
	if k.Shift() == 3 {
		return 16
	}
	return 12
}

// ClassOf returns the class word of an object.
func (m Memory) ClassOf(r Ref) Offset { return *m.Field(r, ClassOffset).Offset() }

// Length returns the length of an array.
func (m Memory) Length(r Ref) int { return int(*m.Field(r, LengthOffset).Int32()) }

// Element returns the address of element i of an array of k.
func (m Memory) Element(r Ref, k Kind, i int) Addr {
	return m.Field(r, ArrayBase(k)) + Addr(i)<<k.Shift()
}

// SizeOf returns the size of an object in bytes.
func (m Memory) SizeOf(r Ref) uint64 {
	c := m.Class(m.ClassOf(r))
	if !c.Shape.IsArray() {
		return uint64(c.Size)
	}
	return c.ArraySize(m.Length(r))
}

// The views of an array's elements are valid until the next safepoint. Writing references needs StoreRef.

func (m Memory) Bytes(r Ref) []byte   { return Slice[byte](m.Element(r, Byte, 0), m.Length(r)) }
func (m Memory) Chars(r Ref) []uint16 { return Slice[uint16](m.Element(r, Char, 0), m.Length(r)) }
func (m Memory) Ints(r Ref) []int32   { return Slice[int32](m.Element(r, Int, 0), m.Length(r)) }
func (m Memory) Longs(r Ref) []int64  { return Slice[int64](m.Element(r, Long, 0), m.Length(r)) }
func (m Memory) Refs(r Ref) []Ref     { return Slice[Ref](m.Element(r, Reference, 0), m.Length(r)) }

// CopyRefs is copy for references that other threads may be reading: none is ever seen half written,
// which Go's own copy does not promise. The caller marks the cards.
func CopyRefs(dst, src []Ref) {
	if len(dst) == 0 {
		return
	}
	PublishFence() // as StoreRef releases
	src = src[:len(dst)]
	if AddrOf(&dst[0]) <= AddrOf(&src[0]) {
		//lint:ignore S1001 copy may tear a reference
		for i, r := range src {
			dst[i] = r
		}
		return
	}
	for i := len(dst) - 1; i >= 0; i-- {
		dst[i] = src[i]
	}
}
