package verify

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

func (v *verifier) accessField() {
	holder, name, descriptor := v.member()
	value := v.typeOf(descriptor)
	switch v.in.Op {
	case bytecode.Getstatic:
		v.push(value)
	case bytecode.Putstatic:
		v.pop(value)
	case bytecode.Getfield:
		v.checkProtected(v.pop(v.named(holder)), holder, name, descriptor)
		v.push(value)
	case bytecode.Putfield:
		v.pop(value)
		// A constructor may set its own class's fields before it calls another constructor.
		if v.frame.peek() == uninitializedThis && holder == v.name && v.file.Field(name, descriptor) != nil {
			v.pop(uninitializedThis)
		} else {
			v.checkProtected(v.pop(v.named(holder)), holder, name, descriptor)
		}
	}
}

func (v *verifier) invoke() {
	holder, name, descriptor := v.callee()
	op := v.in.Op
	if op == bytecode.Invokespecial && name != "<init>" {
		v.checkSpecial(holder)
	}
	params := make([]vtype, 0, 16)
	result := descriptor[len("()"):] // once the parameters are cut off too
	for p := range classfile.Params(descriptor) {
		params = append(params, v.typeOf(p))
		result = result[len(p):]
	}
	for _, p := range slices.Backward(params) {
		v.pop(p)
	}
	switch {
	case name == "<init>":
		v.construct(holder, descriptor)
		if result != "V" { // the format checks let an InterfaceMethodref through
			v.fail("Return type must be void in <init> method", "")
		}
	case op == bytecode.Invokespecial:
		v.pop(v.self)
	case op == bytecode.Invokevirtual:
		v.checkProtected(v.pop(v.named(holder)), holder, name, descriptor)
	case op == bytecode.Invokeinterface:
		v.pop(v.named(holder))
	}
	if result != "V" {
		v.push(v.typeOf(result))
	}
}

// checkSpecial checks that invokespecial names the current class, a superclass or a direct superinterface.
func (v *verifier) checkSpecial(holder string) {
	if holder == v.name || holder == v.file.SuperName() {
		return
	}
	namesClass := v.inferring && v.tag() == classfile.TagMethodref // the old verifier takes the constant's word
	for i := range v.file.Interfaces.Len() {
		if v.file.InterfaceName(i) == holder && !namesClass {
			return
		}
	}
	if !v.subclass(v.name, holder) {
		v.fail(badSpecialClass, "")
	} else if holder != v.nameOf(object) && isInterface(v.load(holder)) {
		v.fail(badSpecialIndirect, "")
	}
}

// construct pops the object on which a constructor is called, and makes all its copies initialised.
func (v *verifier) construct(holder, descriptor string) {
	t := v.pop(anyReference)
	switch t.kind() {
	case uninitializedThis:
		if holder != v.name && holder != v.file.SuperName() {
			v.fail(badInitCall, "Type '"+holder+"' is not assignable to "+v.describe(v.self))
		}
		v.frame.replace(t, v.self)
		v.frame.thisUninit = false
	case uninitialized:
		created := v.className(bytecode.Decode(v.code.Bytes, t.index()).PoolIndex())
		if created != holder {
			v.fail(wrongInit, "Type '"+holder+"' is not assignable to '"+created+"'")
		} else if v.isProtected(holder, "<init>", descriptor) {
			v.fail(badProtectedInit, v.notAssignable(v.named(holder), v.stackSlot(), v.self))
		}
		v.frame.replace(t, v.named(holder))
	default:
		v.fail(badInitOperand, "Invalid type: "+v.describe(t)+" ("+v.stackSlot()+")")
	}
}
