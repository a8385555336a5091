package rt

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// elementRefs names the references of a StackTraceElement, in the order of element.refs.
const (
	elementMirror = iota
	elementClass
	elementMethod
	elementFile
	elementLoader
	elementModule
	elementVersion
	elementRefs
)

// An element is what a StackTraceElement holds for an instruction.
type element struct {
	method layout.Offset
	bci    int32
	line   int32
	refs   [elementRefs]layout.Ref
}

// An elementCache spares a thread that prints similar stack traces from finding names and lines again.
// It holds no roots, so it lasts from one collection to the next.
type elementCache struct {
	collections      uint64
	refs             [elementRefs]uint32 // the offsets of the fields
	line, loaderName uint32
	elements         [1 << elementCacheBits]element
}

const elementCacheBits = 7

func (b *Backtraces) currentElements() *elementCache {
	t := b.t
	c, now := b.elements, t.VM.collections.Load()
	if c == nil {
		c = &elementCache{collections: now}
		holder := t.BootClass(binding.StackTraceElement)
		fields := [elementRefs]binding.Field{
			binding.ElementDeclaringClassObject,
			binding.ElementDeclaringClass,
			binding.ElementMethodName,
			binding.ElementFileName,
			binding.ElementClassLoaderName,
			binding.ElementModuleName,
			binding.ElementModuleVersion,
		}
		for i, field := range fields {
			c.refs[i] = holder.KnownField(field).Offset
		}
		c.line = holder.KnownField(binding.ElementLineNumber).Offset
		c.loaderName = t.FieldOffset(binding.ClassLoaderName)
		b.elements = c
	}
	if c.collections != now {
		c.collections = now
		clear(c.elements[:])
	}
	return c
}

// NewElements returns an array of java.lang.StackTraceElement, which is initialised.
func (b *Backtraces) NewElements(frames []stack.Frame) layout.Ref {
	t := b.t
	c := t.BootClass(binding.StackTraceElement)
	trace := t.NewArray(c.ArrayClass(), len(frames))
	for i, f := range frames {
		object := t.NewObject(c)
		b.FillElement(object, f)
		t.SetElement(trace, i, object)
	}
	return trace
}

// FillElement fills in a java.lang.StackTraceElement.
func (b *Backtraces) FillElement(object layout.Ref, f stack.Frame) {
	b.fillElement(object, f.Method.Offset, int32(f.BCI))
}

func (b *Backtraces) fillElement(object layout.Ref, method layout.Offset, bci int32) {
	t := b.t
	mem, c := t.Mem, b.currentElements()
	const goldenRatio = 0x9e3779b1
	hash := (uint32(method) + uint32(bci)) * goldenRatio
	e := &c.elements[hash>>(32-elementCacheBits)]
	if e.method != method || e.bci != bci {
		*e = b.describeElement(stack.Frame{Method: t.VM.Classes.MethodAt(method), BCI: int(bci)})
	}
	for i, r := range &e.refs {
		*mem.Field(object, c.refs[i]).Ref() = r
	}
	*mem.Field(object, c.line).Int32() = e.line
	t.MarkCards(mem.Object(object), int(mem.SizeOf(object)))
}

func (b *Backtraces) describeElement(f stack.Frame) element {
	t := b.t
	c := f.Method.Class
	name := func(text string) layout.Ref {
		if text == "" {
			return 0
		}
		return t.InternName(text)
	}
	e := element{method: f.Method.Offset, bci: int32(f.BCI), line: int32(f.Line())}
	e.refs = [elementRefs]layout.Ref{
		elementMirror:  c.Mirror(),
		elementClass:   name(c.String()),
		elementMethod:  name(f.Method.Name),
		elementFile:    name(c.File.SourceFile()),
		elementModule:  name(c.Module.Name),
		elementVersion: name(c.Module.Version),
	}
	if !c.Loader.IsBoot() {
		loader := *t.Mem.Cell(c.Loader.Object)
		e.refs[elementLoader] = *t.Mem.Field(loader, b.elements.loaderName).Ref()
	}
	return e
}
