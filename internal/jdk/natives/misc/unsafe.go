package misc

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func (l *library) unsafeNative(m *class.Method) rt.Native {
	switch m.Name {
	case "registerNatives":
		return rt.Nothing
	case "allocateMemory0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(l.memory.Allocate(int(a.Long(1)), t.WakeID()))
		}
	case "reallocateMemory0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(l.memory.Reallocate(layout.Addr(a.Long(1)), int(a.Long(2)), t.WakeID()))
		}
	case "freeMemory0":
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			l.memory.Free(layout.Addr(a.Long(1)))
			return 0
		}
	case "setMemory0":
		return rt.OnRawMemory(setMemory)
	case "copyMemory0":
		return rt.OnRawMemory(func(t *rt.Thread, a rt.Args) layout.Value {
			copyMemory(t, a)
			return 0
		})
	case "copySwapMemory0":
		return rt.OnRawMemory(func(t *rt.Thread, a rt.Args) layout.Value {
			for element := range slices.Chunk(copyMemory(t, a), int(a.Long(6))) {
				slices.Reverse(element)
			}
			return 0
		})
	case "objectFieldOffset0", "staticFieldOffset0", "staticFieldBase0":
		return reflectedField(m.Name)
	case "objectFieldOffset1":
		return rt.OnClass(1, namedFieldOffset)
	case "arrayBaseOffset0":
		return onArrayClass(func(c *class.Class) uint32 { return c.Block.Size })
	case "arrayIndexScale0":
		return onArrayClass(func(c *class.Class) uint32 { return c.Element.Kind.Size() })
	case "shouldBeInitialized0":
		return rt.OnClass(1, func(_ *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			return layout.BoolValue(!c.IsInitialized())
		})
	case "ensureClassInitialized0":
		return rt.OnClass(1, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			t.Initialize(c)
			return 0
		})
	case "allocateInstance":
		return rt.OnClass(1, allocateInstance)
	case "throwException":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) == 0 {
				return t.ThrowNullPointer()
			}
			return t.ThrowObject(a.Ref(1))
		}
	case "park":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Park(a.Bool(1), a.Long(2))
			return 0
		}
	case "unpark":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) != 0 {
				if other := t.ThreadOf(a.Ref(1)); other != nil {
					other.Unpark()
				}
			}
			return 0
		}
	case "fullFence":
		return func(_ *rt.Thread, _ rt.Args) layout.Value {
			layout.FullFence()
			return 0
		}
	case "getLoadAverage0":
		return loadAverage
	}
	plain := accessor(m)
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
func accessor(m *class.Method) rt.Native {
	if !strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;J") {
		return nil
	}
	kind, volatile := m.Result(), strings.HasSuffix(m.Name, "Volatile")
	if params := slices.Collect(m.Params()); len(params) > 3 {
		kind = params[3]
	}
	switch {
	case strings.HasPrefix(m.Name, "get") && volatile:
		return func(t *rt.Thread, a rt.Args) layout.Value { return address(t, a, 1).LoadVolatile(kind) }
	case strings.HasPrefix(m.Name, "get") && kind == layout.Boolean:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(*address(t, a, 1).Uint8() != 0) }
	case strings.HasPrefix(m.Name, "get"):
		return func(t *rt.Thread, a rt.Args) layout.Value { return address(t, a, 1).Load(kind) }
	case strings.HasPrefix(m.Name, "put") && volatile:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.StoreVolatile(address(t, a, 1), kind, a.Value(3))
			return 0
		}
	case strings.HasPrefix(m.Name, "put"):
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.Store(address(t, a, 1), kind, a.Value(3))
			return 0
		}
	case strings.HasPrefix(m.Name, "compareAndSet"):
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(compareAndSet(t, a, kind)) }
	case strings.HasPrefix(m.Name, "compareAndExchange"):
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
	b := address(t, a, 1).Bytes(int(a.Long(3)))
	if value := byte(a.Int(4)); value == 0 || len(b) == 0 {
		clear(b)
	} else {
		b[0] = value
		for done := 1; done < len(b); done *= 2 {
			copy(b[done:], b[:done])
		}
	}
	return 0
}

// copyMemory returns the destination.
func copyMemory(t *rt.Thread, a rt.Args) []byte {
	to := address(t, a, 3).Bytes(int(a.Long(5)))
	copy(to, address(t, a, 1).Bytes(len(to)))
	return to
}

func onArrayClass(measure func(*class.Class) uint32) rt.Native {
	return rt.OnClass(1, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
		if !c.IsArray() {
			return t.Throw("java/lang/IllegalArgumentException", "not an array class")
		}
		return layout.Value(measure(c))
	})
}

func reflectedField(name string) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		switch f := reflection.FieldOf(t, a.Ref(1)); {
		case f.IsStatic() != strings.HasPrefix(name, "static"):
			return t.Throw("java/lang/IllegalArgumentException", "")
		case name == "staticFieldBase0":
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
	return t.Throw("java/lang/InternalError", name)
}

func allocateInstance(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
	switch {
	case c == t.VM.Classes.Class:
		return t.Throw("java/lang/IllegalAccessException", c.String())
	case c.IsAbstract():
		return t.Throw("java/lang/InstantiationException", c.String())
	case !t.Initialize(c):
		return 0
	}
	return layout.RefValue(t.Instantiate(c))
}

// loadAverage is getLoadAverage0(samples, count).
func loadAverage(t *rt.Thread, a rt.Args) layout.Value {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return layout.IntValue(-1)
	}
	for i, load := range info.Loads[:a.Int(2)] {
		*t.Mem.Element(a.Ref(1), layout.Double, i).Float64() = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return a.Value(2)
}
