package build

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics of Object, System, Class and Reference, which read an object's header or its class block.

// maxClonedFields bounds the code that one clone of an instance expands to.
const maxClonedFields = 32

func (x *expansion) object() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.ObjectInit:
		if facts := x.args[0].Facts; facts.Exact {
			return nil, facts.Class.Block.Flags&layout.ClassFinalizable == 0
		}
		finalizable := x.hasFlag(x.classOf(x.args[0]), layout.ClassFinalizable)
		x.require(x.block.Cmp(ssa.Eq, finalizable, x.f.Int(0)))
		return nil, true
	case binding.ObjectGetClass:
		return x.mirrorOf(x.classOf(x.args[0])), true
	case binding.ObjectHashCode:
		return x.identityHash(x.args[0]), true
	case binding.ObjectNotify, binding.ObjectNotifyAll:
		return nil, x.notify(x.args[0])
	case binding.ObjectClone:
		return x.clone(x.args[0])
	}
	return nil, false
}

func (x *expansion) system() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.SystemIdentityHashCode:
		object := x.args[0]
		hash := func() *ssa.Value { return x.identityHash(object) }
		return x.choose(x.isNotNull(object), 0.99, hash, just(x.f.Int(0))), true
	case binding.SystemNanoTime:
		v := x.leaf(layout.HelperNanoTime, ssa.Long)
		v.Alias = ssa.AnyMemory // what is timed stays between the readings
		return v, true
	case binding.SystemArraycopy:
		return nil, x.arraycopy()
	}
	return nil, false
}

// storedHash reads the hash of an object that is not null: zero until it is asked for.
func (x *expansion) storedHash(object *ssa.Value) *ssa.Value {
	mark := x.loadAt(layout.Int, object, layout.MarkOffset, ssa.AnyMemory)
	return x.block.BinaryConst(ssa.OpUshr, mark, layout.MarkHashShift)
}

func (x *expansion) identityHash(object *ssa.Value) *ssa.Value {
	hash := x.storedHash(object)
	return x.choose(x.isNonZero(hash), 0.99, just(hash), func() *ssa.Value {
		return x.leaf(layout.HelperIdentityHash, ssa.Int, object)
	})
}

// notify is a no-op if this code holds the lock and no thread has waited on the object, which gives it a hash.
func (x *expansion) notify(object *ssa.Value) bool {
	for state := x.stateBefore(); state != nil; state = state.State {
		if slices.Contains(state.Locks(), object.Unrefined()) {
			x.require(x.block.Not(x.storedHash(object)))
			return true
		}
	}
	return false
}

// clone expands Object.clone for an array, or for a small instance whose exact class is known.
func (x *expansion) clone(original *ssa.Value) (*ssa.Value, bool) {
	c := original.Facts.Class
	if c == nil || c.IsInterface() {
		return nil, false
	}
	if c.IsArray() {
		length, zero := x.length(original), x.f.Int(0)
		x.requireShortCopy(c.Element.Kind, length)
		duplicate := x.newArray(c.Element.Kind, x.classOf(original), length)
		duplicate.Facts = duplicate.Facts.And(original.Facts)
		x.copyElements(c.Element.Kind, original, zero, duplicate, zero, length)
		return duplicate, true
	}
	fields := slices.Collect(c.InstanceFields)
	if !isClonedByFields(c) || len(fields) > maxClonedFields || !x.view.IsInitialized(c) {
		return nil, false
	}
	if !original.Facts.Exact && x.view.UniqueSubtype(c) != c {
		return nil, false
	}
	duplicate := x.newInstance(c)
	for _, declared := range fields {
		field := x.field(declared)
		value := x.block.Load(field, original, ssa.Plain)
		x.block.Store(field, duplicate, value, ssa.Plain)
	}
	x.block.Add(ssa.OpPublish, ssa.Void, duplicate)
	return duplicate, true
}

// isClonedByFields reports whether cloning an instance of c is no more than copying its declared fields.
func isClonedByFields(c *class.Class) bool {
	flags := c.Block.Flags & (layout.ClassCloneable | layout.ClassFinalizable)
	return flags == layout.ClassCloneable && c.Block.Shape == layout.Instance && !c.HasInjectedField()
}

func (x *expansion) classQuery() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.ClassIsInstance:
		return x.isInstance(x.args[1], x.mirrored(x.args[0]), false), true
	case binding.ClassIsAssignableFrom:
		return x.isSubtype(x.mirrored(x.nonNull(x.args[1])), x.mirrored(x.args[0])), true
	case binding.ClassCast:
		object, word := x.args[1], x.mirrored(x.args[0])
		x.require(x.isInstance(object, word, true))
		if word.Op == ssa.OpClassConst && !word.Class.IsPrimitive() {
			object = x.assume(object, ssa.InstanceFacts(word.Class, false))
		}
		return object, true
	case binding.ReflectionGetCallerClass:
		return x.callerClass()
	case binding.ClassIsHidden:
		return x.hasFlag(x.mirrored(x.args[0]), layout.ClassHidden), true
	case binding.ClassGetSuperclass:
		word := x.mirrored(x.args[0])
		isInterface := x.hasFlag(word, layout.ClassInterface)
		super := x.block.Select(isInterface, x.f.Int(0), x.loadMeta(layout.Int, word, classSuper))
		mirror := func() *ssa.Value { return x.mirrorOf(super) }
		return x.choose(x.isNonZero(super), 0.9, mirror, just(x.f.Null())), true
	}
	return nil, false
}

func (x *expansion) hasFlag(word *ssa.Value, flag layout.ClassFlags) *ssa.Value {
	flags := x.loadMeta(layout.Byte, word, classFlags)
	return x.isNonZero(x.block.BinaryConst(ssa.OpAnd, flags, int64(flag)))
}

// callerClass knows who called the current method, if that is inlined.
func (x *expansion) callerClass() (*ssa.Value, bool) {
	for s := x.caller; s != nil; s = s.caller {
		if !s.method.IsReflective() {
			return x.mirror(s.method.Class), true
		}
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

func (x *expansion) reference() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.ReachabilityFence:
		x.block.Add(ssa.OpKeepAlive, ssa.Void, x.args[0])
		return nil, true
	case binding.ReferenceGet, binding.ReferenceRefersTo:
		// The collector clears the field, so a loop must read it afresh.
		field := x.field(x.callee.Class.KnownField(binding.ReferenceReferent))
		referent := x.block.Load(field, x.args[0], ssa.Opaque)
		if x.symbol == binding.ReferenceGet {
			return referent, true
		}
		return x.block.Cmp(ssa.Eq, referent, x.args[1]), true
	}
	return nil, false
}
