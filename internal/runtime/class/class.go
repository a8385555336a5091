// Package class loads, links and initialises classes, and answers questions about them.
//
// The invariants:
//   - What generated code reads, and all state that changes, is in the mapped blocks. The exported
//     fields of a Class, Method or Field never change, so any goroutine may read them.
//   - Defining a class never collects garbage. Only what runs Java code, through Context, does.
//   - A nil Context asks for an answer without side effects: nothing is loaded or initialised,
//     and ErrUnresolved stands in for what would need that.
//   - No lock is held while Java code runs or a safepoint is awaited.
package class

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Class is a class, an interface, an array class or a primitive type.
type Class struct {
	Name   string // with slashes; an array's descriptor; a primitive's keyword
	File   *classfile.File
	Access classfile.Flags
	Loader *Loader
	Module *Module
	Offset layout.Offset // of Block
	Block  *layout.Class

	Super         *Class   // nil for Object and primitives
	Interfaces    []*Class // the direct ones
	AllInterfaces []*Class
	Element       *Class      // of an array
	Kind          layout.Kind // of a value of this type

	Fields  []Field  // declared, in the file's order
	Methods []Method // declared, in the file's order
	VTable  []*Method

	// Trusted says that the VM honours the JDK's internal annotations in this class.
	Trusted bool

	registry                *Registry
	bindings                binding.Rows
	methodIndex, fieldIndex memberIndex
	life                    *lifetime
	placement               Placement
	fieldsEnd               uint32   // where a subclass's fields may start
	depth                   int      // the number of superclasses, counting those of an array's element
	aliases                 sync.Map // of an interface, by number
	subclasses              atomic.Pointer[subclass]
	nestHost                atomic.Pointer[Class]
	nestError               atomic.Pointer[string]          // why its claim to a host failed
	rewritten               atomic.Pointer[map[string]bool] // see Field.IsRewritten
	parent                  *Class                          // the supertype that comes before c in a display
	source                  string
	checked                 bool // by the verifier, when it is linked
	lookups                 int  // the entries in the look-up table
	claim                   *claim
	failures                map[*atomic.Uint32]*Error // of resolving constants and call sites, by their slots
	initializationError     error                     // the cause that later uses of an erroneous class report
}

// subclass is a link in a list that only grows at its head.
type subclass struct {
	id   uint32
	next *subclass
}

func (c *Class) addSubclass(id uint32) { c.subclasses.Store(&subclass{id, c.subclasses.Load()}) }

// String returns c's name as Class.getName spells it.
func (c *Class) String() string {
	name := classfile.BinaryName(c.Name)
	if c.Bottom().Block != nil && c.Bottom().IsHidden() {
		if i := strings.LastIndex(name, hiddenMark); i >= 0 {
			return name[:i] + "/" + name[i+1:]
		}
	}
	return name
}

// LogName returns the name that events use: in UTF-8, with slashes, one of them before a hidden class's number.
func (c *Class) LogName() string { return classfile.ToUTF8(strings.ReplaceAll(c.String(), ".", "/")) }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Access.Has(classfile.Interface) }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Element != nil }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Kind != layout.Reference }

// IsHidden reports whether c is a hidden class.
func (c *Class) IsHidden() bool { return c.Block.Flags&layout.ClassHidden != 0 }

// IsAbstract reports whether new cannot make an instance of c.
func (c *Class) IsAbstract() bool { return c.Access.Has(classfile.Abstract | classfile.Interface) }

// IsLeaf reports whether c can never have a subtype other than itself.
func (c *Class) IsLeaf() bool { return c.Bottom().Access.Has(classfile.Final) }

// Bottom returns c without its array dimensions.
func (c *Class) Bottom() *Class {
	for c.Element != nil {
		c = c.Element
	}
	return c
}

// Package returns the name of c's package, with slashes.
func (c *Class) Package() string {
	c = c.Bottom()
	if c.File == nil {
		return binding.LangPackage
	}
	return classfile.PackageOf(c.Name)
}

// Descriptor returns c as a field descriptor.
func (c *Class) Descriptor() string {
	if c.IsPrimitive() {
		return string(c.Kind)
	}
	return classfile.DescriptorOf(c.Name)
}

// State returns how far c has come.
func (c *Class) State() layout.ClassState {
	return layout.ClassState(atomic.LoadUint32((*uint32)(&c.Block.State)))
}

// IsInitialized reports whether c's initialiser has finished.
func (c *Class) IsInitialized() bool { return c.State() == layout.Initialized }

// Mirror returns c's java.lang.Class. The caller is in the Java state.
func (c *Class) Mirror() layout.Ref { return *c.registry.mem.Cell(c.Block.Mirror) }

// MirrorValue is Mirror as the result of a native method. It is null if c is nil.
func (c *Class) MirrorValue() layout.Value {
	if c == nil {
		return 0
	}
	return layout.RefValue(c.Mirror())
}

// Subclasses yields the classes that directly extend or implement c.
func (c *Class) Subclasses(yield func(*Class) bool) {
	for s := c.subclasses.Load(); s != nil; s = s.next {
		if !yield(c.registry.byID(s.id)) {
			return
		}
	}
}

// IsSubtypeOf reports whether a value of class c is an instance of super.
func (c *Class) IsSubtypeOf(super *Class) bool {
	switch {
	case c == super:
		return true
	case super.Block.CheckOffset != 0:
		return c.Block.Display[super.depth] == super.Offset
	case super.IsArray():
		return c.IsArray() && c.Element.IsSubtypeOf(super.Element)
	case super.IsInterface():
		for _, i := range c.AllInterfaces {
			if i == super {
				return true
			}
		}
		return false
	}
	for c != nil && c != super {
		c = c.Super
	}
	return c != nil
}

// isSubclassOf is IsSubtypeOf by superclasses alone.
func (c *Class) isSubclassOf(super *Class) bool {
	return c == super || !super.IsInterface() && c.IsSubtypeOf(super)
}

// Field returns the field of that name in c or its nearest superclass, or nil.
func (c *Class) Field(name string) *Field {
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Name == name {
				return f
			}
		}
	}
	return nil
}

// InstanceFields yields every field that an instance of c has, inherited ones included.
func (c *Class) InstanceFields(yield func(*Field) bool) {
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() && !yield(f) {
				return
			}
		}
	}
}
