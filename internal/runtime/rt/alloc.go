package rt

import (
	"fmt"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// NewObject returns an instance of c with zero fields. It runs no initialiser and never collects.
func (t *Thread) NewObject(c *class.Class) layout.Ref {
	return t.writeHeader(t.allocate(uint64(c.Block.Size)), c, 0)
}

// NewArray returns an array of the array class c. It never collects, so a length that the program
// chose goes to AllocateArray.
func (t *Thread) NewArray(c *class.Class, length int) layout.Ref {
	return t.writeHeader(t.allocate(c.Block.ArraySize(length)), c, length)
}

// NewPrimitiveArray is NewArray for elements of a primitive kind.
func (t *Thread) NewPrimitiveArray(k layout.Kind, length int) layout.Ref {
	return t.NewArray(t.VM.Classes.Primitive(k).ArrayClass(), length)
}

// NewBytes returns a byte array that holds a copy of data.
func (t *Thread) NewBytes(data []byte) layout.Ref {
	array := t.NewPrimitiveArray(layout.Byte, len(data))
	copy(t.Mem.Bytes(array), data)
	return array
}

// NewDirectBuffer returns a java.nio.ByteBuffer over memory that outlives it. It runs Java code.
func (t *Thread) NewDirectBuffer(at layout.Addr, size int) layout.Ref {
	return t.New(binding.NewDirectByteBuffer, layout.Value(at), layout.Value(size))
}

// NewRefs returns an array of element that holds the given references.
func (t *Thread) NewRefs(element *class.Class, refs ...layout.Ref) layout.Ref {
	array := t.NewArray(element.ArrayClass(), len(refs))
	for i, r := range refs {
		t.SetElement(array, i, r)
	}
	return array
}

// SetElement stores a reference in an array, unchecked.
func (t *Thread) SetElement(array layout.Ref, i int, value layout.Ref) {
	t.Mem.StoreRef(t.Mem.Element(array, layout.Reference, i), value)
}

func (t *Thread) allocate(size uint64) layout.Ref {
	if r := t.VM.Heap.Allocate(t.Block, size); r != 0 {
		return r
	}
	return t.Mutator.overdraw(size)
}

func (t *Thread) writeHeader(r layout.Ref, c *class.Class, length int) layout.Ref {
	*t.Mem.Field(r, layout.ClassOffset).Offset() = c.Offset
	if c.IsArray() {
		*t.Mem.Field(r, layout.LengthOffset).Int32() = int32(length)
	}
	layout.PublishFence()
	return r
}

// allocateOrCollect returns size zeroed bytes, or throws OutOfMemoryError.
func (t *Thread) allocateOrCollect(size uint64) layout.Ref {
	return t.collectUntil(size, func() layout.Ref { return t.VM.Heap.Allocate(t.Block, size) })
}

// collectUntil returns what allocate does once there is room for its size bytes, or throws OutOfMemoryError.
func (t *Thread) collectUntil(size uint64, allocate func() layout.Ref) layout.Ref {
	vm := t.VM
	t.Thread.Poll() // a loop that allocates may have no poll of its own
	t.Mutator.stress()
	for {
		seen := vm.collections.Load()
		if !vm.Heap.Overdue() {
			if r := allocate(); r != 0 {
				return r
			}
		}
		if !t.Mutator.makeRoom(seen, size) {
			return 0
		}
	}
}

// Instantiate does what the new instruction does for an initialised class. Objects may move.
func (t *Thread) Instantiate(c *class.Class) layout.Ref {
	r := t.allocateOrCollect(uint64(c.Block.Size))
	if r == 0 {
		return 0
	}
	return t.writeHeader(r, c, 0)
}

// RegisterFinalizer has an object finalized when it dies, if its class asks for that. Objects may move.
func (t *Thread) RegisterFinalizer(object layout.Ref) layout.Ref {
	if t.ClassOf(object).Block.Flags&layout.ClassFinalizable == 0 {
		return object
	}
	h := t.Handle(object)
	t.CallStatic(binding.FinalizerRegister, layout.RefValue(object))
	object = h.Release()
	if t.Failed() {
		return 0
	}
	t.Mem.MarkCard(t.Mem.Object(object)) // it may be old by now, and level 4 code takes it for young
	return object
}

// AllocateArray does what newarray does for the array class c. Objects may move.
func (t *Thread) AllocateArray(c *class.Class, length int) layout.Ref {
	switch {
	case length < 0:
		t.Throw(binding.NegativeArraySizeException, fmt.Sprint(length))
		return 0
	case length > layout.MaxArrayLength:
		t.ThrowOutOfMemory("Requested array size exceeds VM limit")
		return 0
	}
	size := c.Block.ArraySize(length)
	if size > layout.MaxUnpolledBytes {
		return t.allocateLongArray(c, length)
	}
	r := t.allocateOrCollect(size)
	if r == 0 {
		return 0
	}
	return t.writeHeader(r, c, length)
}

// allocateLongArray clears the array in strips. An array of references passes for one of ints meanwhile, so that no
// collection follows what was there before.
func (t *Thread) allocateLongArray(c *class.Class, length int) layout.Ref {
	const header = 16 // up to the first element of any array, or past it
	size := c.Block.ArraySize(length)
	var dirty int
	r := t.collectUntil(size, func() (r layout.Ref) {
		r, dirty = t.VM.Heap.AllocateUncleared(t.Block, size)
		return r
	})
	if r == 0 {
		return 0
	}
	meanwhile := c
	if c.Element.Kind == layout.Reference {
		meanwhile = t.VM.Classes.Primitive(layout.Int).ArrayClass()
	}
	clear(t.Mem.Object(r).Bytes(header))
	h := t.Handle(t.writeHeader(r, meanwhile, length))
	for start, end := range t.Strips(dirty-header, StripBytes) {
		t.Prefault(h.Ref(), layout.Byte, start, end-start)
		clear(t.Mem.Field(h.Ref(), header).Bytes(end)[start:])
	}
	layout.PublishFence() // the marker may have found it already
	return t.writeHeader(h.Release(), c, length)
}

// AllocateMultiArray does what multianewarray does.
func (t *Thread) AllocateMultiArray(c *class.Class, lengths []int32) layout.Ref {
	for _, length := range lengths {
		if length < 0 {
			return t.AllocateArray(c, int(length))
		}
	}
	array := t.AllocateArray(c, int(lengths[0]))
	if array == 0 || len(lengths) == 1 {
		return array
	}
	h := t.Handle(array)
	for i := range int(lengths[0]) {
		row := t.AllocateMultiArray(c.Element, lengths[1:])
		if row == 0 {
			h.Set(0)
			break
		}
		t.SetElement(h.Ref(), i, row)
	}
	return h.Release()
}

// Clone returns a shallow copy of an object. Objects may move.
func (t *Thread) Clone(object layout.Ref) layout.Ref {
	mem, size := t.Mem, t.Mem.SizeOf(object)
	if size > layout.MaxUnpolledBytes && t.ClassOf(object).IsArray() {
		return t.cloneLongArray(object)
	}
	h := t.Handle(object)
	twin := t.allocateOrCollect(size)
	object = h.Release()
	if twin == 0 {
		return 0
	}
	*mem.Field(twin, layout.ClassOffset).Offset() = mem.ClassOf(object)
	// Go's copy keeps words whole only if they are aligned, and another thread may be writing the original.
	start, length := mem.Field(twin, layout.HeaderSize), int(size)-layout.HeaderSize
	copy(start.Bytes(length), mem.Field(object, layout.HeaderSize).Bytes(length))
	if mem.Class(mem.ClassOf(twin)).Shape != layout.PrimitiveArray {
		t.MarkCards(start, length)
	}
	layout.PublishFence()
	return t.RegisterFinalizer(twin)
}

func (t *Thread) cloneLongArray(array layout.Ref) layout.Ref {
	c, length := t.ClassOf(array), t.Mem.Length(array)
	original := t.Handle(array)
	defer original.Release()
	twin := t.Handle(t.allocateLongArray(c, length))
	if twin.Ref() == 0 {
		return 0
	}
	k := c.Element.Kind
	for start, end := range t.Strips(length, StripBytes>>k.Shift()) {
		t.Prefault(twin.Ref(), k, start, end-start)
		t.CopyElements(k, twin.Ref(), start, original.Ref(), start, end-start)
	}
	layout.PublishFence()
	return twin.Ref()
}

// CopyElements copies between arrays of k, within their bounds and with no store check. It does not poll.
func (t *Thread) CopyElements(k layout.Kind, dst layout.Ref, to int, src layout.Ref, from, count int) {
	if k != layout.Reference {
		size := count << k.Shift()
		copy(t.Mem.Element(dst, k, to).Bytes(size), t.Mem.Element(src, k, from).Bytes(size))
		return
	}
	slots := t.Mem.Refs(dst)[to : to+count]
	layout.CopyRefs(slots, t.Mem.Refs(src)[from:])
	t.VM.GC.NoteCopy(slots)
}

// MarkCards is the write barrier for size bytes of references copied to start.
func (t *Thread) MarkCards(start layout.Addr, size int) { t.VM.Heap.MarkCards(start, size) }
