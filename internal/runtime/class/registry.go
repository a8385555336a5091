package class

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Context is a Java thread, as far as this package needs one. Equal contexts are the same thread.
// An error that stands for a Java exception is a [Thrown], and leaves no exception pending.
type Context interface {
	// LoadClass calls l's loadClass, holding l's lock unless it is parallel capable.
	// It returns neither a class nor an error if that returns null.
	LoadClass(l *Loader, name string) (*Class, error)
	// SetConstantFields gives c's static fields the values of their ConstantValue attributes.
	SetConstantFields(c *Class)
	// RunInitializer runs c's <clinit>.
	RunInitializer(c *Class) error
	// InitializationFailed takes the error that has ended c's initialisation. It returns what is to be thrown
	// now, and the cause for later uses of c to report, which any thread may throw for as long as c lives.
	InitializationFailed(c *Class, err error) (now, cause error)
	// Linking is called once for each class, after it has joined its supertypes' Subclasses and
	// before it can have an instance.
	Linking(c *Class)
	// Await runs wait outside the Java state.
	Await(wait func())
}

const (
	chunkShift = 11
	chunkSize  = 1 << chunkShift
	maxClasses = (layout.CodeStart - layout.MetaStart) / (2 * layout.BlockAlign)

	primitiveKinds = "ZCFDBSIJV" // in the order of newarray's operand
	firstNewarray  = 4
)

type chunk [chunkSize]atomic.Pointer[Class]

// Registry holds the classes of one VM.
type Registry struct {
	Boot                  *Loader
	Base                  *Module // java.base
	Object, String, Class *Class
	// Archive, if there is one, is set before any Java code runs.
	Archive Archive

	mem     layout.Memory
	heap    *heap.Heap
	image   *jimage.Image
	options *flags.Options
	events  *event.Stream

	primitives               [len(primitiveKinds)]*Class
	arrayInterfaces          []*Class
	mirror                   mirrorFields
	stringValue, stringCoder uint32

	count   atomic.Uint32
	classes [maxClasses / chunkSize]*chunk // by ID
	saved   savedClasses

	permanent            arena
	unloadable, unloaded atomic.Int64 // bytes and classes
	published            atomic.Int64

	// mu guards what follows, the tables of every loader and module, and each class's claim and failures.
	mu             sync.Mutex
	loaders        []*Loader // by ID
	modules        []*Module // the named ones, by ID less one
	constraints    map[loaderName]*constraint
	supertypeWaits map[loaderName][]supertypeWait // by the class that is being defined
	bootEntries    []bootEntry

	lifetimes              []*lifetime
	freeIDs, freeLoaderIDs []uint32
	staleLookups           map[*Class]bool // those whose look-up tables name a class that may be unloaded first
}

// NewRegistry returns a registry with no classes.
func NewRegistry(h *heap.Heap, image *jimage.Image, options *flags.Options, events *event.Stream) *Registry {
	return &Registry{
		mem: h.Mem, heap: h, image: image, options: options, events: events,
		constraints: map[loaderName]*constraint{}, supertypeWaits: map[loaderName][]supertypeWait{},
	}
}

// Bootstrap loads the classes that every other one needs. The stubs are installed, and the caller is in the Java state.
func (r *Registry) Bootstrap() error {
	r.Boot = r.newLoader(0, "'bootstrap'", 0, nil)
	r.Boot.classes = make(map[string]uint32, 512)
	r.Base = &Module{Name: baseName, Loader: r.Boot, Object: r.heap.Cells.New(0)}
	r.openBootEntries()
	var cloneable, serializable *Class
	for _, known := range [...]struct {
		class **Class
		name  string
	}{
		{&r.Object, binding.Object}, {&r.String, binding.String}, {&r.Class, binding.Class},
		{&cloneable, binding.Cloneable}, {&serializable, binding.Serializable},
	} {
		c, err := r.Boot.load(nil, known.name, true)
		if c == nil {
			return fmt.Errorf("the run-time image has no usable %s: %w", known.name, orMissing(err, known.name))
		}
		*known.class = c
	}
	r.arrayInterfaces = []*Class{cloneable, serializable}
	r.findFields()
	for c := range r.Classes {
		r.makeMirror(c)
	}
	globals := r.mem.Globals()
	globals.Fields.MirrorClass, globals.Fields.MemberTarget = InjectedOffset, InjectedOffset
	for i := range r.primitives {
		c := r.newPrimitive(layout.Kind(primitiveKinds[i]))
		r.primitives[i] = c
		if c.Kind != layout.Void {
			globals.PrimitiveArrays[firstNewarray+i] = c.ArrayClass().Offset
		}
	}
	return nil
}

func (r *Registry) findFields() {
	r.mirror = findMirrorFields(r.Class)
	r.stringValue = r.String.KnownField(binding.StringValue).Offset
	r.stringCoder = r.String.KnownField(binding.StringCoder).Offset
}

// Close releases the files that the boot loader has open.
func (r *Registry) Close() {
	for _, e := range r.bootEntries {
		e.close()
	}
}

// Primitive returns the class of a primitive kind or of void, and nil for any other kind.
func (r *Registry) Primitive(kind layout.Kind) *Class {
	for _, c := range r.primitives {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// ClassAt returns the class whose block is at o.
func (r *Registry) ClassAt(o layout.Offset) *Class { return r.byID(r.mem.Class(o).ID) }

func (r *Registry) slot(id uint32) *atomic.Pointer[Class] {
	return &r.classes[id>>chunkShift][id%chunkSize]
}

// byID returns nil for the ID of a class that has been unloaded.
func (r *Registry) byID(id uint32) *Class {
	if c := r.slot(id).Load(); c != nil || int(id) >= len(r.saved.positions) {
		return c
	}
	return r.revive(id)
}

// ClassOf returns the class of an object.
func (r *Registry) ClassOf(object layout.Ref) *Class { return r.ClassAt(r.mem.ClassOf(object)) }

// MethodAt returns the method whose block is at o.
func (r *Registry) MethodAt(o layout.Offset) *Method {
	return r.ClassAt(r.mem.Method(o).Class).MethodAt(o)
}

// Count returns the number of classes, arrays and primitive types so far.
func (r *Registry) Count() int { return int(r.published.Load()) }

// Classes yields every class, array and primitive type. The caller is in the Java state.
func (r *Registry) Classes(yield func(*Class) bool) {
	for id := range r.count.Load() {
		if c := r.byID(id); c != nil && !yield(c) {
			return
		}
	}
}

// publish makes a finished class reachable. The caller holds mu.
func (r *Registry) publish(c *Class) {
	id := reuse(&r.freeIDs, r.count.Load())
	if r.classes[id>>chunkShift] == nil {
		r.classes[id>>chunkShift] = new(chunk)
	}
	c.Block.ID = id
	r.slot(id).Store(c)
	if r.mirror.found {
		r.makeMirror(c)
	}
	r.count.Store(max(id+1, r.count.Load()))
	r.published.Add(1)
	r.adopt(c)
	if c.File == nil {
		return
	}
	if c.Super != nil && !c.IsInterface() {
		c.Super.addSubclass(id)
	}
	for _, i := range c.Interfaces {
		i.addSubclass(id)
	}
}

// Text returns the contents of a java.lang.String in modified UTF-8, the form that names have here.
func (r *Registry) Text(s layout.Ref) string {
	value := *r.mem.Field(s, r.stringValue).Ref()
	bytes := r.mem.Bytes(value)
	if *r.mem.Field(s, r.stringCoder).Uint8() != 0 {
		return classfile.EncodeUTF16(layout.Slice[uint16](r.mem.Element(value, layout.Byte, 0), len(bytes)/2))
	}
	return classfile.EncodeLatin1(bytes)
}
