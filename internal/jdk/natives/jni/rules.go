package jni

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A rule checks arguments under -Xcheck:jni. One that takes no number is about the first.
type rule func(call)

const badReference = "Bad global or local ref passed to JNI"

// isLive reports whether a jobject is one that the thread may use. That of a weak reference may have lost its object.
func (c call) isLive(object layout.Addr) bool {
	if object%layout.RefSize != 0 {
		return false
	}
	switch c.refType(object) {
	case globalRef:
		return *object.Ref() != 0
	case weakGlobalRef:
		return !c.jni.Weaks.IsFree(object)
	case localRef:
		return c.IsLiveLocal(object) || !c.IsLocal(object) && c.isPassed(object)
	}
	return false
}

// isPassed reports whether a jobject is the class or an argument of a native method that has not returned.
func (c call) isPassed(object layout.Addr) bool {
	for p := range c.Carrier.Physical {
		if p.Code != nil || p.Interpreted() == nil {
			continue
		}
		frame := p.Interpreted()
		m := c.VM.Classes.MethodAt(frame.Method)
		if !m.IsNative() {
			continue
		}
		if object == layout.AddrOf(c.Mem.Cell(m.Class.Block.Mirror)) {
			return true
		}
		for i, k := range c.VM.Signature(m).Params() {
			if k == layout.Reference && object == frame.Locals-layout.Addr(i*layout.SlotSize) {
				return true
			}
		}
	}
	return false
}

// isReference takes NULL, and a weak reference that has been cleared.
func isReference(i int) rule {
	return func(c call) { c.require(c.address(i) == 0 || c.isLive(c.address(i)), badReference) }
}

func isObject(i int) rule {
	return func(c call) { c.require(c.isLive(c.address(i)) && c.object(i) != 0, badReference) }
}

func isDeletable(refType layout.Value, message string) rule {
	return func(c call) {
		if object := c.address(1); object != 0 {
			c.require(refType == weakGlobalRef || c.isLive(object), badReference)
			c.require(c.refType(object) == refType && c.isLive(object), message)
		}
	}
}

const notAClass = "JNI received a class argument that is not a class"

// isAnyClass takes that of a primitive type too.
func isAnyClass(i int) rule {
	return func(c call) {
		isObject(i)(c)
		c.require(c.ClassOf(c.object(i)) == c.VM.Classes.Class, notAClass)
	}
}

func isClass(i int) rule {
	return func(c call) {
		isAnyClass(i)(c)
		c.require(!c.class(i).IsPrimitive(), notAClass)
	}
}

func isClassName(i int) rule {
	return func(c call) {
		name := c.text(i)
		if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") {
			c.warn(`JNI FindClass received a bad class descriptor "` + name + `".  A correct class descriptor has no ` +
				`leading "L" or trailing ";".  Incorrect descriptors will not be accepted in future releases.`)
		}
		c.require(classfile.IsModifiedUTF8(name), `JNI class name is not a valid UTF8 string "`+name+`"`)
	}
}

// isUTF8 only warns, since the text is decoded all the same, and HotSpot lets it pass.
func isUTF8(i int) rule {
	return func(c call) {
		if !classfile.IsModifiedUTF8(c.text(i)) {
			c.warn("JNI string is not valid modified UTF-8")
		}
	}
}

const notThrowable = "JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass"

func isThrowable(c call) {
	isObject(1)(c)
	c.require(c.IsInstance(c.object(1), binding.Throwable), notThrowable)
}

func isThrowableClass(c call) {
	c.require(c.class(1).IsSubtypeOf(c.BootClass(binding.Throwable)), notThrowable)
}

func isString(c call) {
	isObject(1)(c)
	c.require(c.IsInstance(c.object(1), binding.String), "JNI string operation received a non-string")
}

func isArray(c call) {
	isObject(1)(c)
	c.require(c.ClassOf(c.object(1)).IsArray(), "Non-array passed to JNI array operations")
}

func isObjectArray(c call) {
	isArray(c)
	c.require(!c.ClassOf(c.object(1)).Element.IsPrimitive(),
		"Object array expected but not received for JNI array operation")
}

func isPrimitiveArray(c call) {
	isArray(c)
	c.require(c.ClassOf(c.object(1)).Element.IsPrimitive(),
		"Primitive type array expected but not received for JNI array operation")
}

func isArrayOf(k layout.Kind) rule {
	return func(c call) {
		isPrimitiveArray(c)
		c.require(c.ClassOf(c.object(1)).Element.Kind == k, "Array element type mismatch in JNI")
	}
}

// isStaticID tells the two kinds of jfieldID apart, since no object is as large as the offset of a cell.
func isStaticID(id layout.Addr) bool { return id >= layout.CellsStart }

func isInstanceField(k layout.Kind) rule {
	return func(c call) {
		c.require(!isStaticID(c.address(2)), "Static field ID passed to JNI")
		isObject(1)(c)
		f := fieldWithID(c.ClassOf(c.object(1)), c.address(2), false)
		c.require(f != nil, "Wrong field ID passed to JNI")
		c.require(f.Kind == k, "Field type (instance) mismatch in JNI get/set field operations")
	}
}

func isStaticField(k layout.Kind) rule {
	return func(c call) {
		c.require(isStaticID(c.address(2)), "Non-static field ID passed to JNI")
		f := fieldWithID(c.class(1), c.address(2), true)
		c.require(f != nil, "Wrong static field ID passed to JNI")
		c.require(f.Kind == k, "Field type (static) mismatch in JNI get/set field operations")
	}
}

const wrongMethod = "Wrong object class or methodID passed to JNI call"

// methodWithID returns the method of a class's that a jmethodID names, or nil. The number may be anything.
func methodWithID(holder *class.Class, id layout.Addr) *class.Method {
	for c := holder; c != nil; c = c.Super {
		for i := range c.Methods {
			if layout.Addr(c.Methods[i].Offset) == id {
				return &c.Methods[i]
			}
		}
		for _, implemented := range c.Interfaces {
			if m := methodWithID(implemented, id); m != nil {
				return m
			}
		}
	}
	return nil
}

func isMemberMethod(c call) { c.require(methodWithID(c.class(1), c.address(2)) != nil, wrongMethod) }

// A callSubject is what a method is called on.
type callSubject uint8

const (
	theReceiver callSubject = iota
	theClass                // a new instance of it
	nothing
)

// isCallOn checks the method, which is argument i, and the references among those that follow.
func isCallOn(subject callSubject, i int, form argumentForm) rule {
	return func(c call) {
		holder := c.ClassOf(c.object(1))
		if subject != theReceiver {
			holder = c.class(1)
		}
		m := methodWithID(holder, c.address(i))
		c.require(m != nil && m.IsStatic() == (subject == nothing), wrongMethod)
		if isNonvirtual := i > 2; isNonvirtual {
			c.require(c.class(2).IsSubtypeOf(m.Class), wrongMethod)
		}
		args := c.arguments(i+1, form)
		for k := range class.Params(m.Descriptor, false) {
			if slot := args.nextSlot(k); k == layout.Reference {
				c.require(*slot.Addr() == 0 || c.isLive(*slot.Addr()), badReference)
			}
		}
	}
}
