package build

import (
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// maxClonedFields bounds the code that one clone of an instance expands to.
const maxClonedFields = 32

func (x *expansion) object() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "getClass":
		return x.mirrorOf(x.classOf(x.args[0])), true
	case "hashCode":
		return x.identityHash(x.args[0]), true
	case "clone":
		return x.clone(x.args[0])
	}
	return nil, false
}

func (x *expansion) system() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "identityHashCode":
		object := x.args[0]
		return x.choose(x.isNotNull(object), 0.99, func() *ssa.Value { return x.identityHash(object) }, just(x.f.Int(0))), true
	case "nanoTime":
		v := x.leaf(layout.HelperNanoTime, ssa.Long)
		v.Alias = ssa.AnyMemory // what is timed stays between the readings
		return v, true
	case "arraycopy":
		return nil, x.arraycopy()
	}
	return nil, false
}

// identityHash reads the hash of an object that is not null.
func (x *expansion) identityHash(object *ssa.Value) *ssa.Value {
	mark := x.loadAt(layout.Int, object, layout.MarkOffset, ssa.AnyMemory)
	hash := x.block.BinaryConst(ssa.OpUshr, mark, layout.MarkHashShift)
	return x.choose(x.isNonZero(hash), 0.99, just(hash), func() *ssa.Value {
		return x.leaf(layout.HelperIdentityHash, ssa.Int, object)
	})
}

func (x *expansion) clone(original *ssa.Value) (*ssa.Value, bool) {
	c := original.Facts.Class
	if c == nil || c.IsInterface() {
		return nil, false
	}
	if c.IsArray() {
		length, zero := x.length(original), x.f.Int(0)
		duplicate := x.newArray(c.Element.Kind, x.classOf(original), length)
		duplicate.Facts = duplicate.Facts.And(original.Facts)
		x.copyElements(c.Element.Kind, original, zero, duplicate, zero, length)
		return duplicate, true
	}
	var fields []*class.Field
	for field := range c.InstanceFields {
		fields = append(fields, field)
	}
	plain := c.Block.Flags&(layout.ClassCloneable|layout.ClassFinalizable) == layout.ClassCloneable && c.Block.Shape == layout.Instance
	if !plain || c.HasInjectedField() || len(fields) > maxClonedFields || !x.view.IsInitialized(c) || !original.Facts.Exact && x.view.UniqueSubtype(c) != c {
		return nil, false
	}
	duplicate := x.newInstance(c)
	for _, declared := range fields {
		field := x.field(declared)
		x.block.Store(field, duplicate, x.block.Load(field, original, ssa.Plain), ssa.Plain)
	}
	x.block.Add(ssa.OpPublish, ssa.Void, duplicate)
	return duplicate, true
}

func (x *expansion) classQuery() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "isInstance":
		return x.isInstance(x.args[1], x.mirrored(x.args[0]), false), true
	case "isAssignableFrom":
		return x.isSubtype(x.mirrored(x.present(x.args[1])), x.mirrored(x.args[0])), true
	case "cast":
		object, word := x.args[1], x.mirrored(x.args[0])
		x.require(x.isInstance(object, word, true))
		if word.Op == ssa.OpClassConst && !word.Class.IsPrimitive() {
			object = x.assume(object, instanceFacts(word.Class, false))
		}
		return object, true
	}
	c := x.constantClass(0)
	switch {
	case c == nil:
	case x.callee.Name == "isHidden":
		return x.f.Bool(c.IsHidden()), true
	case x.callee.Name == "getSuperclass" && c.Super != nil && !c.IsInterface():
		return x.mirror(c.Super), true
	}
	return nil, false
}

// constantClass returns the class that argument i stands for, if it is a constant java.lang.Class.
func (x *expansion) constantClass(i int) *class.Class {
	if i >= len(x.args) || x.args[i].Op != ssa.OpObjectConst {
		return nil
	}
	return x.view.Mirrored(x.args[i].Object())
}

func (x *expansion) thread() (*ssa.Value, bool) {
	if name := x.callee.Name; name != "currentThread" && name != "currentCarrierThread" {
		return nil, false
	}
	v := x.block.Add(ssa.OpLoadThread, ssa.Ref)
	v.Kind, v.Aux, v.Alias = layout.Reference, threadObject, ssa.Immutable
	v.Facts = ssa.Facts{Class: x.callee.Class, NonNull: true}
	return v, true
}

func (x *expansion) reference() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "reachabilityFence":
		x.block.Add(ssa.OpKeepAlive, ssa.Void, x.args[0])
		return nil, true
	case "get", "refersTo0":
		// The collector clears the field, so a loop must read it afresh.
		referent := x.block.Load(x.field(x.callee.Class.Field("referent")), x.args[0], ssa.Opaque)
		if x.callee.Name == "get" {
			return referent, true
		}
		return x.block.Cmp(ssa.Eq, referent, x.args[1]), true
	}
	return nil, false
}
