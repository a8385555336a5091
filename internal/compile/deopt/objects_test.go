package deopt

import (
	"slices"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

func field(c *class.Class, name string, value jit.Location) jit.ObjectField {
	f := c.Field(name)
	return jit.ObjectField{Offset: f.Offset, Kind: f.Kind, Value: value}
}

func (f *fixture) get(object layout.Ref, name string) layout.Value {
	declared := f.classes.ClassAt(f.mem.ClassOf(object)).Field(name)
	return f.mem.Field(object, declared.Offset).Load(declared.Kind)
}

func TestVirtualObjectsMayFormCycles(t *testing.T) {
	f := newFixture(t)
	existing := f.NewObject(f.subject)
	element := func(i int, value jit.Location) jit.ObjectField {
		offset := f.mem.Element(0, layout.Reference, i) - f.mem.Object(0)
		return jit.ObjectField{Offset: uint32(offset), Kind: layout.Reference, Value: value}
	}
	// The first leads to the array, which leads back to it, to itself, to the second and to a real object.
	objects := []jit.Object{
		{Class: f.subject, Fields: []jit.ObjectField{
			field(f.subject, "next", virtual(1)),
			field(f.subject, "large", f.inRegister(4, layout.Long, 1<<40)),
			field(f.subject, "small", immediate(layout.Int, -1)),
		}},
		{Class: f.classes.Object.ArrayClass(), Length: 5, Fields: []jit.ObjectField{
			element(0, virtual(0)), element(1, virtual(1)), element(2, virtual(2)), element(4, f.inCell(existing)),
		}},
		{Class: f.subject, Fields: []jit.ObjectField{field(f.subject, "next", virtual(2))}},
	}
	scopes := slices.Concat(f.scope(virtual(0), virtual(2)), f.scope(virtual(0)))
	frames := f.rebuild(jit.Site{Scopes: scopes, Objects: objects})

	first, second := frames[0].locals[0].Ref(), frames[0].locals[1].Ref()
	if inlined := frames[1].locals[0].Ref(); inlined != first || first == second {
		t.Fatalf("the outer frame has %d and %d, and the inner one %d", first, second, inlined)
	}
	if small, large := f.get(first, "small").Int(), f.get(first, "large").Long(); small != -1 || large != 1<<40 {
		t.Errorf("the first object holds %d and %d", small, large)
	}
	array := f.get(first, "next").Ref()
	if got, want := f.mem.Refs(array), []layout.Ref{first, array, second, 0, existing}; !slices.Equal(got, want) {
		t.Errorf("the array holds %d, want %d", got, want)
	}
	if f.get(second, "next").Ref() != second || f.get(second, "large") != 0 {
		t.Error("the second object must hold itself and nothing else")
	}
}

func TestABoxComesFromItsCacheWhereValueOfWouldTakeIt(t *testing.T) {
	f := newFixture(t)
	boxOf := func(c *class.Class, kind layout.Kind, value int64) layout.Ref {
		box := jit.Object{Class: c, Box: true, Fields: []jit.ObjectField{field(c, "value", immediate(kind, value))}}
		return f.rebuild(jit.Site{Scopes: f.scope(virtual(0)), Objects: []jit.Object{box}})[0].locals[0].Ref()
	}
	for _, c := range []struct {
		name      string
		kind      layout.Kind
		low, high int64
		uncached  []int64
	}{
		{"Integer", layout.Int, -128, 127, []int64{-129, 128}},
		{"Long", layout.Long, -128, 127, []int64{-129, 128, 1 << 32}},
		{"Byte", layout.Int, -128, 127, nil},
		{"Character", layout.Int, 0, 127, []int64{128, 0xffff}},
	} {
		boxClass := f.load("java/lang/" + c.name)
		holder := f.load("java/lang/" + c.name + "$" + c.name + "Cache")
		if box := boxOf(boxClass, c.kind, 1); f.get(box, "value") != 1 {
			t.Errorf("%s: with no cache yet, the box of 1 holds %d", c.name, f.get(box, "value"))
		}
		must(t, holder.Initialize(inertContext{}))
		array := f.NewArray(boxClass.ArrayClass(), int(c.high-c.low+1))
		*holder.Field("cache").StaticAddr().Ref() = array
		cache := f.mem.Refs(array)
		for i := range cache {
			cache[i] = f.NewObject(boxClass)
		}
		for _, value := range []int64{c.low, 1, c.high} {
			if boxOf(boxClass, c.kind, value) != cache[value-c.low] {
				t.Errorf("%s: the box of %d is not the cached one", c.name, value)
			}
		}
		for _, value := range c.uncached {
			box := boxOf(boxClass, c.kind, value)
			if slices.Contains(cache, box) || f.get(box, "value").Int() != int32(value) {
				t.Errorf("%s: the box of %d is not a new one with that value", c.name, value)
			}
		}
	}

	boolean := f.load("java/lang/Boolean")
	for value, name := range []string{"FALSE", "TRUE"} {
		constant := f.NewObject(boolean)
		*boolean.Field(name).StaticAddr().Ref() = constant
		if boxOf(boolean, layout.Int, int64(value)) != constant {
			t.Errorf("the box of %d is not Boolean.%s", value, name)
		}
	}
}

func (f *fixture) wantLocks(want ...layout.LockEntry) {
	f.t.Helper()
	if got := f.thread.Locks(); !slices.Equal(got, want) {
		f.t.Fatalf("the lock stack is %+v, want %+v", got, want)
	}
	// Each object must stay locked against others until its oldest entry is released, and no longer.
	other := f.newThread()
	for _, entry := range slices.Backward(want) {
		f.thread.UnlockTop()
		isFree := other.TryLock(entry.Object)
		if isFree {
			other.UnlockTop()
		}
		if isFree != (entry.Nested == 0) {
			f.t.Errorf("after the release of %+v, the object being free is %v", entry, isFree)
		}
	}
}

func TestElidedLocksAreTakenInTheirPlaces(t *testing.T) {
	f := newFixture(t)
	callers, taken, unshared := f.NewObject(f.subject), f.NewObject(f.subject), f.NewObject(f.subject)
	f.thread.TryLock(callers)
	f.thread.TryLock(taken)
	frames := f.rebuild(jit.Site{
		Scopes:  f.scope(virtual(0)),
		Objects: []jit.Object{{Class: f.subject}},
		Locks: []jit.Lock{
			{Object: virtual(0), Elided: true},
			{},
			{Object: f.inCell(unshared), Elided: true},
			{Object: virtual(0), Elided: true},
			{Object: f.inCell(callers), Elided: true},
		},
	})
	made := frames[0].locals[0].Ref()
	f.wantLocks(
		layout.LockEntry{Object: callers},
		layout.LockEntry{Object: made},
		layout.LockEntry{Object: taken},
		layout.LockEntry{Object: unshared},
		layout.LockEntry{Object: made, Nested: 1},
		layout.LockEntry{Object: callers, Nested: 1})
}

func TestAnElidedLockTakesOverFromALaterRealOne(t *testing.T) {
	f := newFixture(t)
	object := f.NewObject(f.subject)
	f.thread.TryLock(object)
	elided := jit.Lock{Object: f.inCell(object), Elided: true}
	f.rebuild(jit.Site{Scopes: f.scope(), Locks: []jit.Lock{elided, elided, {}}})
	f.wantLocks(
		layout.LockEntry{Object: object},
		layout.LockEntry{Object: object, Nested: 1},
		layout.LockEntry{Object: object, Nested: 1})
}
