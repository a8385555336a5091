package ssa

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// World reads the running program's constants for the simplifier.
type World interface {
	// Fold returns the constant that a load or an OpLength gives, or nil. Every argument is a constant, and none is null.
	Fold(f *Func, v *Value) *Value
}

// Facts is what is known of a reference. The zero Facts knows nothing.
type Facts struct {
	Class   *class.Class // the object, if there is one, is an instance of it; may be nil
	Exact   bool         // its class is Class itself
	NonNull bool
	// Elements, unless it is zero, says that the object is an array of that kind, where Class does not say so.
	// Booleans and bytes count as one kind.
	Elements layout.Kind
}

// AnyElements is the Elements of an array of an unknown kind.
const AnyElements = layout.Void

// InstanceFacts returns what a type check proves. Unlike a declaration, that holds for interfaces too.
func InstanceFacts(c *class.Class, nonNull bool) Facts {
	return Facts{Class: c, Exact: c.IsLeaf(), NonNull: nonNull}
}

// elements returns the kind of the array's elements, or zero if the object may be no array.
func (a Facts) elements() layout.Kind {
	if a.Class != nil && a.Class.IsArray() {
		return a.Class.Element.Kind
	}
	return a.Elements
}

// withElements returns a with the news that the object is an array of k, unless k is zero.
func (a Facts) withElements(k layout.Kind) Facts {
	switch {
	case a.Class != nil && a.Class.IsArray():
		a.Elements = 0
	case k != 0 && (a.Elements == 0 || k != AnyElements):
		a.Elements = k
	}
	return a
}

// Implies reports whether b holds wherever a does.
func (a Facts) Implies(b Facts) bool { return (a.NonNull || !b.NonNull) && a.ImpliesType(b) }

// ImpliesType is Implies, without regard to null.
func (a Facts) ImpliesType(b Facts) bool {
	if b.Class != nil && (a.Class == nil || !a.Class.IsSubtypeOf(b.Class) || b.Exact && (!a.Exact || a.Class != b.Class)) {
		return false
	}
	switch have := a.elements(); {
	case b.Elements == 0:
		return true
	case have == 0 || have == AnyElements || b.Elements == AnyElements:
		return have != 0 && b.Elements == AnyElements
	default:
		return Elements(have) == Elements(b.Elements)
	}
}

// DeclaredFacts returns what holds of a variable declared with class c, which may be nil. The verifier
// lets any object pass for an interface.
func DeclaredFacts(c *class.Class) Facts {
	if c == nil || c.Bottom().IsInterface() {
		return Facts{}
	}
	return Facts{Class: c, Exact: c.IsLeaf()}
}

// Element returns what holds of the elements of an array of references.
func (a Facts) Element() Facts {
	if a.Class == nil || a.Class.Element == nil {
		return Facts{}
	}
	return Facts{Class: a.Class.Element, Exact: a.Class.Element.IsLeaf()}
}

// And returns what is known of a reference of which a and b hold. It prefers b's class if neither is narrower.
func (a Facts) And(b Facts) Facts {
	if b.Class == nil || a.Exact || !b.Exact && a.Class != nil && a.Class.IsSubtypeOf(b.Class) {
		b.Class, b.Exact = a.Class, a.Exact
	}
	b.NonNull = a.NonNull || b.NonNull
	return b.withElements(a.Elements)
}

// Or returns what is known of a reference of which a or b holds.
func (a Facts) Or(b Facts) Facts {
	either := Facts{NonNull: a.NonNull && b.NonNull}
	switch {
	case a.Class == b.Class:
		either.Class, either.Exact = a.Class, a.Exact && b.Exact
	case a.Class == nil || b.Class == nil:
	case a.Class.IsSubtypeOf(b.Class):
		either.Class = b.Class
	case b.Class.IsSubtypeOf(a.Class):
		either.Class = a.Class
	}
	if a.elements() == b.elements() {
		return either.withElements(a.elements())
	}
	return either
}

// MergedFacts returns what holds of all the values.
func MergedFacts(values []*Value) Facts {
	var merged Facts
	first, nullable := true, false
	for _, v := range values {
		switch {
		case v.IsNull():
			nullable = true
		case first:
			merged, first = v.Facts, false
		default:
			merged = merged.Or(v.Facts)
		}
	}
	merged.NonNull = merged.NonNull && !nullable
	return merged
}

// IsInstance decides, if the facts are enough, whether an object that is not null is an instance of c.
func (a Facts) IsInstance(c *class.Class) (is, known bool) {
	switch {
	case a.Class == nil:
		return false, false
	case a.Class.IsSubtypeOf(c):
		return true, true
	}
	// Two classes that are not interfaces share an instance only if one extends the other.
	return false, a.Exact || !c.IsSubtypeOf(a.Class) && !a.Class.Bottom().IsInterface() && !c.Bottom().IsInterface()
}

// MayHaveClass reports whether the facts allow an object's class to be c itself.
func (a Facts) MayHaveClass(c *class.Class) bool {
	return a.Class == nil || a.Class == c || !a.Exact && c.IsSubtypeOf(a.Class)
}

// IsAllocation reports whether v is an object that did not exist before it.
func (v *Value) IsAllocation() bool { return v.Op == OpNew || v.Op == OpNewArray }

// Distinct reports whether two references cannot be the same object. Both may still be null.
func (f *Func) Distinct(x, y *Value) bool {
	a, b := x.Facts, y.Facts
	x, y = x.Unrefined(), y.Unrefined()
	older := func(v *Value) bool { return v.IsAllocation() || v.Block == f.Entry }
	switch {
	case x == y:
		return false
	case x.IsAllocation() && older(y), y.IsAllocation() && older(x), x.Op == OpObjectConst && y.Op == OpObjectConst:
		return true
	}
	return a.Exact && !b.MayHaveClass(a.Class) || b.Exact && !a.MayHaveClass(b.Class)
}

func (b *Block) simplifyRefCmp(c Cond, x, y *Value) *Value {
	f := b.Func
	switch {
	case x.Unrefined() == y.Unrefined():
		return f.Bool(c == Eq)
	case y.IsNull() && x.Facts.NonNull, x.IsNull() && y.Facts.NonNull,
		(x.Facts.NonNull || y.Facts.NonNull) && f.Distinct(x, y):
		return f.Bool(c == Ne)
	}
	return nil
}

func (b *Block) simplifyObjectQuery(v, x *Value) *Value {
	f := b.Func
	switch v.Op {
	case OpInstanceOf:
		return b.DecideInstanceOf(v, x.Facts)
	case OpIsSubtype:
		if y := v.Args[1]; x == y {
			return f.Bool(true)
		} else if x.Op == OpClassConst && y.Op == OpClassConst {
			return f.Bool(x.Class.IsSubtypeOf(y.Class))
		} else if x.Op == OpClassOf && y.Op == OpClassConst {
			return b.InstanceOf(x.Args[0], y.Class, NotNull)
		}
	case OpClassOf:
		if x.Facts.Exact {
			return f.ClassConst(x.Facts.Class)
		}
		x = x.Unrefined()
		if x.Op == OpNewArray {
			return x.Args[1]
		}
	case OpLength:
		x = x.Unrefined()
		if x.Op == OpNewArray {
			return x.Args[0]
		}
		return f.foldLoad(v)
	}
	return nil
}

// InstanceOf emits a type test.
func (b *Block) InstanceOf(object *Value, c *class.Class, flags Flags) *Value {
	v := b.Func.NewValue(OpInstanceOf, Int, object)
	v.Class, v.Flags = c, flags
	return b.Emit(v)
}

// DecideInstanceOf returns a simpler form of the type test v, given facts of its object, or nil.
func (b *Block) DecideInstanceOf(v *Value, facts Facts) *Value {
	f, x, nullPasses := b.Func, v.Args[0], v.Flags&NullPasses != 0
	if x.IsNull() {
		return f.Bool(nullPasses)
	}
	if facts.NonNull {
		v.Flags = NotNull
	}
	switch is, known := facts.IsInstance(v.Class); {
	case !known:
		return nil
	case v.Flags&NotNull != 0 || is == nullPasses:
		return f.Bool(is)
	case is:
		return b.Cmp(Ne, x, f.Null())
	}
	return b.Cmp(Eq, x, f.Null())
}

// foldLoad reads from a box or from a constant.
func (f *Func) foldLoad(v *Value) *Value {
	if v.Op == OpLoad {
		if box := v.Args[0].Unrefined(); box.Op == OpBox && box.Field == v.Field {
			return box.Args[0]
		}
	}
	for _, a := range v.Args {
		if !a.Op.IsConstant() || a.IsNull() {
			return nil
		}
	}
	return f.World.Fold(f, v)
}

// Refine returns x with more facts, which hold from here on.
func (b *Block) Refine(x *Value, facts Facts) *Value {
	facts = x.Facts.And(facts)
	if facts == x.Facts || x.Op.IsConstant() {
		return x
	}
	v := b.Add(OpRefine, Ref, x.Unrefined())
	v.Facts = facts
	return v
}
