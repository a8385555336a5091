package loader

import (
	"cmp"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The flags of ClassLoader.defineClass0.
const (
	nestmate      = 1
	hidden        = 2
	strong        = 4
	vmAnnotations = 8
)

// argument returns a function that reads a reference argument at the time it is called.
func argument(a rt.Args, i int) func() layout.Ref { return func() layout.Ref { return a.Ref(i) } }

// arrayPart copies the part of a byte array that arguments i to i+2 name, or throws.
func arrayPart(t *rt.Thread, a rt.Args, i int) []byte {
	array, offset, length := a.Ref(i), int(a.Int(i+1)), int(a.Int(i+2))
	switch {
	case array == 0:
		t.ThrowNullPointer()
	case offset < 0 || length < 0 || offset+length > t.Mem.Length(array):
		t.Throw(binding.ArrayIndexOutOfBoundsException, "")
	default:
		return slices.Clone(t.Mem.Bytes(array)[offset : offset+length])
	}
	return nil
}

// Define returns the new class, or nil with an exception pending.
func Define(t *rt.Thread, loader *class.Loader, d class.Definition) *class.Class {
	if !t.Failed() && !loader.IsBoot() && !d.Hidden {
		t.VM.Agents.Transform(t, loader, &d)
	}
	if !t.Failed() {
		t.Mutator.MakeRoomForClass()
	}
	if t.Failed() {
		return nil
	}
	d.Source = cmp.Or(d.Source, "__JVM_DefineClass__")
	c, err := loader.Define(t, d)
	t.Fail(err)
	return c
}

// defineFromArray is defineClass1(loader, name, array, offset, length, domain, source).
func defineFromArray(t *rt.Thread, a rt.Args) layout.Value {
	return defineFromLoader(t, a, arrayPart(t, a, 2))
}

// defineFromBuffer is defineClass2(loader, name, directBuffer, offset, length, domain, source).
func defineFromBuffer(t *rt.Thread, a rt.Args) layout.Value {
	data := (*t.Field(a.Ref(2), binding.BufferAddress).Addr() + layout.Addr(a.Int(3))).Bytes(int(a.Int(4)))
	if !t.VM.Image.Holds(data) {
		copied := make([]byte, len(data))
		if !t.TouchRawMemory(func() { copy(copied, data) }) {
			return 0
		}
		data = copied
	}
	return defineFromLoader(t, a, data)
}

func defineFromLoader(t *rt.Thread, a rt.Args, data []byte) layout.Value {
	d := class.Definition{
		Name:   internalName(t, a.Ref(1)),
		Bytes:  data,
		Domain: argument(a, 5),
		Source: t.GoString(a.Ref(6)),
	}
	return Define(t, t.VM.Classes.LoaderOf(a.Ref(0)), d).MirrorValue()
}

// defineByUnsafe is Unsafe.defineClass0(name, array, offset, length, loader, domain).
func defineByUnsafe(t *rt.Thread, a rt.Args) layout.Value {
	d := class.Definition{Name: internalName(t, a.Ref(1)), Bytes: arrayPart(t, a, 2), Domain: argument(a, 6)}
	return Define(t, t.VM.Classes.LoaderOf(a.Ref(5)), d).MirrorValue()
}

// defineByLookup is defineClass0(loader, lookup, name, array, offset, length, domain, initialize, flags, data).
func defineByLookup(t *rt.Thread, a rt.Args) layout.Value {
	lookup, flags := t.VM.Classes.Mirrored(a.Ref(1)), a.Int(8)
	d := class.Definition{
		Name:    internalName(t, a.Ref(2)),
		Bytes:   arrayPart(t, a, 3),
		Source:  "__JVM_LookupDefineClass__",
		Hidden:  flags&hidden != 0,
		Weak:    flags&strong == 0,
		Trusted: flags&vmAnnotations != 0,
		Domain:  argument(a, 6),
		Data:    argument(a, 9),
	}
	if flags&nestmate != 0 && !t.Failed() {
		var err error
		d.NestHost, err = lookup.NestHost(t)
		if err != nil {
			return t.Fail(err)
		}
		d.Source = d.NestHost.String()
	}
	c := Define(t, lookup.Loader, d)
	if c == nil {
		return 0
	}
	mirror := t.Handle(c.Mirror())
	if a.Bool(7) {
		t.Initialize(c)
	} else {
		t.Fail(c.Link(t))
	}
	return layout.RefValue(mirror.Ref())
}
