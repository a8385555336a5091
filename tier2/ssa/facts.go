package ssa

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Facts is what is known of a reference: its static type, and whether it may be null. The zero Facts knows nothing.
// Facts form a lattice, in which And is the meet and Or the join.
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
func (a Facts) ImpliesType(b Facts) bool { return a.impliesClass(b) && a.impliesElements(b.Elements) }

func (a Facts) impliesClass(b Facts) bool {
	switch {
	case b.Class == nil:
		return true
	case b.Exact:
		return a.Exact && a.Class == b.Class
	}
	return a.Class != nil && a.Class.IsSubtypeOf(b.Class)
}

func (a Facts) impliesElements(want layout.Kind) bool {
	switch have := a.elements(); {
	case want == 0:
		return true
	case want == AnyElements:
		return have != 0
	case have == 0 || have == AnyElements:
		return false
	default:
		return Elements(have) == Elements(want)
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
	if b.Class == nil || a.Exact || !b.Exact && a.impliesClass(b) {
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
	if a.Exact {
		return false, true
	}
	// Two classes that are not interfaces share an instance only if one extends the other.
	anyInterface := a.Class.Bottom().IsInterface() || c.Bottom().IsInterface()
	return false, !anyInterface && !c.IsSubtypeOf(a.Class)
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
	// An allocation differs from every other, and from the parameters and constants.
	hasOwnOrigin := func(v *Value) bool { return v.IsAllocation() || v.Block == f.Entry }
	switch {
	case x == y:
		return false
	case x.IsAllocation() && hasOwnOrigin(y), y.IsAllocation() && hasOwnOrigin(x):
		return true
	case x.Op == OpObjectConst && y.Op == OpObjectConst:
		return true
	}
	return a.Exact && !b.MayHaveClass(a.Class) || b.Exact && !a.MayHaveClass(b.Class)
}
