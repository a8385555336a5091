package verify

import (
	"slices"

	"github.com/moka/moka/classfile"
)

// assignable reports whether a value of type from may be used as a to.
func (v *verifier) assignable(from, to vtype) bool {
	switch {
	case from == to || to == top:
		return true
	case to == anyReference:
		return from.isReference()
	case to.kind() != class:
		return false
	}
	return from == null || from.kind() == class && v.subclass(v.nameOf(from), v.nameOf(to))
}

// subclass is assignable for class names. Any class fits an interface, which is checked at run time instead.
func (v *verifier) subclass(from, to string) bool {
	if from == to || to == v.nameOf(object) {
		return true
	}
	if isArray(to) {
		from, ok := elementClass(from)
		to, both := elementClass(to)
		return ok && both && v.subclass(from, to)
	}
	target := v.load(to)
	switch {
	case target == nil:
		return false
	case isInterface(target):
		countsAsObject := v.inferring && len(from) == len("[I") // to HotSpot's old verifier
		return !isArray(from) || countsAsObject || to == "java/lang/Cloneable" || to == "java/io/Serializable"
	}
	return !isArray(from) && extends(v.load(from), target)
}

// load returns nil once verification has failed.
func (v *verifier) load(name string) Class {
	if v.err != nil {
		return nil
	}
	if name == v.name {
		return v.class // a hidden class is in no loader's table
	}
	c, err := v.class.Resolve(name)
	if err != nil {
		v.err = err
		return nil
	}
	return c
}

func isInterface(c Class) bool { return c != nil && c.File().Access.Has(classfile.Interface) }

func extends(c, ancestor Class) bool {
	for ; c != nil; c = c.Super() {
		if c.File() == ancestor.File() {
			return true
		}
	}
	return false
}

// join returns the most precise type to which both a and b are assignable: a itself, if that will do.
func (v *verifier) join(a, b vtype) vtype {
	switch {
	case a == b || a.kind() == class && b == null:
		return a
	case a == null && b.kind() == class:
		return b
	case a.kind() != class || b.kind() != class:
		return top
	}
	if name := v.commonSuperclass(v.nameOf(a), v.nameOf(b)); name != v.nameOf(a) {
		return v.named(name)
	}
	return a
}

func (v *verifier) commonSuperclass(a, b string) string {
	root := v.nameOf(object)
	switch {
	case a == b:
		return a
	case a == root || b == root:
		return root
	case isArray(a) || isArray(b):
		a, ok := elementClass(a)
		b, both := elementClass(b)
		if ok && both {
			return "[" + classfile.DescriptorOf(v.commonSuperclass(a, b))
		}
		return root
	}
	first := v.load(a)
	if isInterface(first) {
		return root // and b need not exist
	}
	other := v.load(b)
	for c := first; c != nil; c = c.Super() {
		if extends(other, c) {
			return c.Name()
		}
	}
	return root
}

type superclass struct {
	Class
	name string
}

// isProtected reports whether a reference names a protected member of a superclass in another
// package. Such a member may be used only on objects of the current class (JVMS 4.10.1.8).
func (v *verifier) isProtected(holder, name, descriptor string) bool {
	first := slices.IndexFunc(v.supers, func(s superclass) bool { return s.name == holder })
	if first < 0 {
		return false
	}
	for _, c := range v.supers[first:] {
		find := c.File().Field
		if descriptor[0] == '(' {
			find = c.File().Method
		}
		if m := find(name, descriptor); m != nil {
			return m.Access.Has(classfile.Protected) && !v.class.SamePackage(c.Class)
		}
	}
	return false
}

// checkProtected checks the object on which a member is used, just popped from the stack.
func (v *verifier) checkProtected(receiver vtype, holder, name, descriptor string) {
	actual := v.nameOf(receiver)
	clonesArray := isArray(actual) && name == "clone"
	if receiver == null || actual == v.name || clonesArray || !v.isProtected(holder, name, descriptor) {
		return
	}
	// In an interface any class would fit, but a plain Object must not.
	if !v.assignable(receiver, v.self) || actual == v.nameOf(object) {
		v.fail(badProtectedAccess.with(v.in.Op), v.notAssignable(receiver, v.stackSlot(), v.self))
	}
}
