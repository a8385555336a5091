package class

import (
	"fmt"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// Target is what an instruction's class, field or method reference resolves to.
type Target struct {
	// Class is the class of new, checkcast and instanceof; the array class of the instructions that make
	// arrays; and the class that a field or method reference names.
	Class  *Class
	Field  *Field
	Method *Method // for invokespecial, the selected one
	// Needs is the class that must be initialised first, or nil if the running method proves that it is, or is being.
	Needs *Class
}

// Target resolves an instruction of m and applies the checks that depend on its opcode. It initialises
// nothing, and is not for ldc or invokedynamic.
func (m *Method) Target(ctx Context, in bytecode.Instruction) (t Target, err error) {
	c, index := m.Class, in.PoolIndex()
	switch in.Op {
	case bytecode.Newarray:
		t.Class = c.registry.ClassAt(c.registry.mem.Globals().PrimitiveArrays[in.Operand])
	case bytecode.Checkcast, bytecode.Instanceof, bytecode.Multianewarray:
		t.Class, err = c.ResolveClass(ctx, index)
	case bytecode.Anewarray:
		if t.Class, err = c.ResolveClass(ctx, index); err == nil {
			t.Class = t.Class.ArrayClass()
		}
	case bytecode.New:
		if t.Class, err = c.ResolveClass(ctx, index); err == nil && t.Class.IsAbstract() {
			err = &Error{Class: "java/lang/InstantiationError", Message: t.Class.String()}
		}
		t.Needs = t.Class
	default:
		if t.Class, err = c.ResolveHolder(ctx, index); err != nil {
			break
		}
		if in.Op.IsInvoke() {
			err = m.methodTarget(ctx, in, &t)
		} else {
			err = m.fieldTarget(ctx, in, &t)
		}
	}
	if err != nil {
		return Target{}, err
	}
	// Only the initialising thread can be in a static method of a class that is not yet initialised.
	if t.Needs == c && m.IsStatic() {
		t.Needs = nil
	}
	return t, nil
}

func staticWord(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func (m *Method) fieldTarget(ctx Context, in bytecode.Instruction, t *Target) error {
	f, err := m.Class.ResolveField(ctx, in.PoolIndex())
	if err != nil {
		return err
	}
	static := in.Op == bytecode.Getstatic || in.Op == bytecode.Putstatic
	if f.IsStatic() != static {
		return &Error{Class: IncompatibleClassChangeError, Message: fmt.Sprintf("Expected %s field %v.%s", staticWord(static), t.Class, f.Name)}
	}
	if t.Field = f; static {
		t.Needs = f.Class
	}
	if !f.IsFinal() || in.Op == bytecode.Getstatic || in.Op == bytecode.Getfield {
		return nil
	}
	initializer := "<init>"
	if static {
		initializer = "<clinit>"
	}
	var from string
	switch {
	case f.Class != m.Class:
		from = fmt.Sprintf("class (%v) than the field's declaring class", m.Class)
	case m.Class.File.Major >= classfile.Java9 && m.Name != initializer:
		from = fmt.Sprintf("method (%s) than the initializer method %s ", m.Name, initializer)
	default:
		return nil
	}
	return &Error{Class: IllegalAccessError, Message: fmt.Sprintf("Update to %s final field %v.%s attempted from a different %s",
		staticWord(static), t.Class, f.Name, from)}
}

func (m *Method) methodTarget(ctx Context, in bytecode.Instruction, t *Target) (err error) {
	if t.Method, err = m.Class.ResolveMethod(ctx, in.PoolIndex()); err != nil {
		return err
	}
	if callee := t.Method; callee.IsStatic() != (in.Op == bytecode.Invokestatic) {
		name := classfile.SourceMethod(t.Class.Name, callee.Name, callee.Descriptor)
		words := "Expecting non-static method"
		switch in.Op {
		case bytecode.Invokestatic:
			words = "Expected static method"
		case bytecode.Invokespecial, bytecode.Invokeinterface:
			words = "Expected instance not static method"
		}
		return &Error{Class: IncompatibleClassChangeError, Message: words + " '" + name + "'"}
	}
	switch in.Op {
	case bytecode.Invokestatic:
		t.Needs = t.Method.Class
	case bytecode.Invokespecial:
		t.Method, err = m.Class.ResolveSpecial(ctx, in.PoolIndex())
	case bytecode.Invokeinterface:
		if !m.Class.Trusted { // the JDK is compiled as a whole, so its receivers have the types that it names
			t.Method = t.Class.alias(t.Method)
		}
	}
	return err
}

// LinkWord returns what layout.LinkWord holds for the instruction.
func (t Target) LinkWord() uint32 {
	switch {
	case t.Field != nil:
		return t.Field.LinkWord()
	case t.Method != nil:
		return uint32(t.Method.Offset)
	}
	return uint32(t.Class.Offset)
}
