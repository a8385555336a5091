package misc

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/platform/machine"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/malloc"
	"github.com/moka/moka/internal/runtime/rt"
)

func (l *library) unsafeNative(method binding.Method, m *class.Method) rt.Native {
	switch method {
	case binding.UnsafeAllocateMemory:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(l.memory.Allocate(int(a.Long(1)), t.WakeID()))
		}
	case binding.UnsafeReallocateMemory:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			block, size := layout.Addr(a.Long(1)), int(a.Long(2))
			t.BlockingIf(malloc.IsMapping(block), func() { block = l.memory.Reallocate(block, size, t.WakeID()) })
			return layout.Value(block)
		}
	case binding.UnsafeFreeMemory:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			block := layout.Addr(a.Long(1))
			t.BlockingIf(malloc.IsMapping(block), func() { l.memory.Free(block) })
			return 0
		}
	case binding.UnsafeSetMemory:
		return rt.OnRawMemory(setMemory)
	case binding.UnsafeCopyMemory:
		return rt.OnRawMemory(func(t *rt.Thread, a rt.Args) layout.Value {
			copyMemory(t, a, 1)
			return 0
		})
	case binding.UnsafeCopySwapMemory:
		return rt.OnRawMemory(func(t *rt.Thread, a rt.Args) layout.Value {
			copyMemory(t, a, int(a.Long(6)))
			return 0
		})
	case binding.UnsafeObjectFieldOffset, binding.UnsafeStaticFieldOffset, binding.UnsafeStaticFieldBase:
		return reflectedField(method)
	case binding.UnsafeNamedFieldOffset:
		return rt.OnClass(1, namedFieldOffset)
	case binding.UnsafeArrayBaseOffset:
		return onArrayClass(func(c *class.Class) uint32 { return c.Block.Size })
	case binding.UnsafeArrayIndexScale:
		return onArrayClass(func(c *class.Class) uint32 { return c.Element.Kind.Size() })
	case binding.UnsafeShouldBeInitialized:
		return rt.OnClass(1, func(_ *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			return layout.BoolValue(!c.IsInitialized())
		})
	case binding.UnsafeEnsureClassInitialized:
		return rt.OnClass(1, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			t.Initialize(c)
			return 0
		})
	case binding.UnsafeAllocateInstance:
		return rt.OnClass(1, allocateInstance)
	case binding.UnsafeThrowException:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) == 0 {
				return t.ThrowNullPointer()
			}
			return t.ThrowObject(a.Ref(1))
		}
	case binding.UnsafePark:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Park(a.Bool(1), a.Long(2))
			return 0
		}
	case binding.UnsafeUnpark:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) != 0 {
				if other := t.ThreadOf(a.Ref(1)); other != nil {
					other.Unpark()
				}
			}
			return 0
		}
	case binding.UnsafeFullFence:
		return func(_ *rt.Thread, _ rt.Args) layout.Value {
			layout.FullFence()
			return 0
		}
	case binding.UnsafeGetLoadAverage:
		return loadAverage
	}
	plain := accessor(method, m)
	if plain == nil {
		return nil
	}
	raw := rt.OnRawMemory(plain)
	return func(t *rt.Thread, a rt.Args) layout.Value {
		if a.Ref(1) == 0 {
			return raw(t, a)
		}
		return plain(t, a)
	}
}

// address returns the place that arguments i and i+1 name: an object and an offset, or null and an address.
func address(t *rt.Thread, a rt.Args, i int) layout.Addr {
	if base := a.Ref(i); base != 0 {
		return t.Mem.Object(base) + layout.Addr(a.Long(i+1))
	}
	return layout.Addr(a.Long(i + 1))
}

// accessor returns the body of a method that reads or writes one value, or nil for any other.
func accessor(method binding.Method, m *class.Method) rt.Native {
	kind := m.AccessedKind()
	switch method {
	case binding.UnsafeGetVolatile:
		return func(t *rt.Thread, a rt.Args) layout.Value { return address(t, a, 1).LoadVolatile(kind) }
	case binding.UnsafeGet:
		if kind == layout.Boolean {
			return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(*address(t, a, 1).Uint8() != 0) }
		}
		return func(t *rt.Thread, a rt.Args) layout.Value { return address(t, a, 1).Load(kind) }
	case binding.UnsafePutVolatile:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.StoreVolatile(address(t, a, 1), kind, a.Value(3))
			return 0
		}
	case binding.UnsafePut:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.Store(address(t, a, 1), kind, a.Value(3))
			return 0
		}
	case binding.UnsafeCompareAndSet:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(compareAndSet(t, a, kind)) }
	case binding.UnsafeCompareAndExchange:
		return func(t *rt.Thread, a rt.Args) layout.Value { return compareAndExchange(t, a, kind) }
	}
	return nil
}

func compareAndSet(t *rt.Thread, a rt.Args, kind layout.Kind) bool {
	at := address(t, a, 1)
	if kind == layout.Long {
		return at.Atomic64().CompareAndSwap(uint64(a.Long(3)), uint64(a.Long(4)))
	}
	swapped := at.Atomic32().CompareAndSwap(uint32(a.Int(3)), uint32(a.Int(4)))
	if swapped && kind == layout.Reference {
		t.Mem.MarkCard(at)
	}
	return swapped
}

func compareAndExchange(t *rt.Thread, a rt.Args, kind layout.Kind) layout.Value {
	expected := a.Value(3)
	if kind != layout.Long {
		expected = layout.IntValue(a.Int(3))
	}
	for !compareAndSet(t, a, kind) {
		if seen := address(t, a, 1).LoadVolatile(kind); seen != expected {
			return seen
		}
	}
	return expected
}

func setMemory(t *rt.Thread, a rt.Args) layout.Value {
	for start, end := range t.Strips(int(a.Long(3)), rt.StripBytes) {
		fill(address(t, a, 1).Bytes(end)[start:], byte(a.Int(4)))
	}
	return 0
}

// fill sets bytes, of which there are some.
func fill(b []byte, value byte) {
	if value == 0 {
		clear(b)
		return
	}
	b[0] = value
	for done := 1; done < len(b); done *= 2 {
		copy(b[done:], b[:done])
	}
}

// copyMemory reverses the bytes of each element of the given size.
func copyMemory(t *rt.Thread, a rt.Args, elementSize int) {
	size := int(a.Long(5))
	startsInSource := address(t, a, 3)-address(t, a, 1) < layout.Addr(size)
	for start, end := range t.StripsEitherWay(size, rt.StripBytes, startsInSource) {
		to := address(t, a, 3).Bytes(end)[start:]
		copy(to, address(t, a, 1).Bytes(end)[start:])
		if elementSize > 1 {
			for element := range slices.Chunk(to, elementSize) {
				slices.Reverse(element)
			}
		}
	}
}

func onArrayClass(measure func(*class.Class) uint32) rt.Native {
	return rt.OnClass(1, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
		if !c.IsArray() {
			return t.Throw(binding.IllegalArgumentException, "not an array class")
		}
		return layout.Value(measure(c))
	})
}

func reflectedField(method binding.Method) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		switch f := reflection.FieldOf(t, a.Ref(1)); {
		case f.IsStatic() == (method == binding.UnsafeObjectFieldOffset):
			return t.Throw(binding.IllegalArgumentException, "")
		case method == binding.UnsafeStaticFieldBase:
			return layout.RefValue(rt.StaticBase)
		default:
			return offsetOf(f)
		}
	}
}

func offsetOf(f *class.Field) layout.Value {
	if f.IsStatic() {
		return layout.Value(f.Offset - layout.GlobalsStart)
	}
	return layout.Value(f.Offset)
}

func namedFieldOffset(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
	name := t.Name(a.Ref(2))
	if f := c.Field(name); f != nil && f.Class == c {
		return offsetOf(f)
	}
	return t.Throw(binding.InternalError, name)
}

func allocateInstance(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
	return layout.RefValue(t.AllocateInstance(c))
}

// loadAverage is getLoadAverage0(samples, count).
func loadAverage(t *rt.Thread, a rt.Args) layout.Value {
	averages, err := machine.LoadAverages()
	if err != nil {
		return layout.IntValue(-1)
	}
	for i, load := range averages[:a.Int(2)] {
		*t.Mem.Element(a.Ref(1), layout.Double, i).Float64() = load
	}
	return a.Value(2)
}
