package class

import (
	"fmt"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Target is what an instruction's class, field or method reference resolves to.
type Target struct {
	// Class is the class of new, checkcast and instanceof; the array class of the instructions that make
	// arrays; and the class that a field or method reference names.
	Class  *Class
	Field  *Field
	Method *Method // for invokespecial, the selected one
	// Receiver is an interface that the receiver must be tested for, since neither the verifier nor dispatch does so.
	Receiver *Class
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
		t.Class, err = c.ResolveClass(ctx, index)
		if err == nil {
			t.Class = t.Class.ArrayClass()
		}
	case bytecode.New:
		t.Class, err = c.ResolveClass(ctx, index)
		if err == nil {
			err = t.Class.checkInstantiable()
		}
		t.Needs = t.Class
	default:
		t.Class, err = c.ResolveHolder(ctx, index)
		if err != nil {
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

func (c *Class) checkInstantiable() error {
	switch {
	case c.IsAbstract():
		return &Error{Class: binding.InstantiationError, Message: c.String()}
	case c == c.registry.Class:
		return &Error{Class: binding.IllegalAccessError, Message: c.String()}
	}
	return nil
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
		return Errorf(binding.IncompatibleClassChangeError,
			"Expected %s field %v.%s", staticWord(static), t.Class, f.Name)
	}
	t.Field = f
	if static {
		t.Needs = f.Class
	}
	if writes := in.Op == bytecode.Putstatic || in.Op == bytecode.Putfield; writes && f.IsFinal() {
		return m.checkFinalWrite(t.Class, f)
	}
	return nil
}

// checkFinalWrite checks that m may write a final field, which it names through holder.
func (m *Method) checkFinalWrite(holder *Class, f *Field) error {
	initializer := "<init>"
	if f.IsStatic() {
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
	return Errorf(binding.IllegalAccessError, "Update to %s final field %v.%s attempted from a different %s",
		staticWord(f.IsStatic()), holder, f.Name, from)
}

func (m *Method) methodTarget(ctx Context, in bytecode.Instruction, t *Target) (err error) {
	c, holder := m.Class, t.Class
	if in.Op == bytecode.Invokevirtual || in.Op == bytecode.Invokeinterface {
		err = holder.checkInterface(in.Op == bytecode.Invokeinterface)
	}
	if err == nil {
		t.Method, err = c.ResolveMethod(ctx, in.PoolIndex())
	}
	if err == nil {
		err = holder.checkStatic(t.Method, in.Op == bytecode.Invokestatic)
	}
	if err != nil {
		return err
	}
	switch in.Op {
	case bytecode.Invokestatic:
		t.Needs = t.Method.Class
	case bytecode.Invokespecial:
		t.Receiver = m.SpecialReceiver(in)
		t.Method, err = c.selectSpecial(holder, t.Method)
	case bytecode.Invokeinterface:
		if !m.ChecksReceivers() {
			break
		}
		t.Method = holder.alias(t.Method)
		if block := t.Method.Block(); block.Dispatch != layout.DispatchLookup || block.Class != holder.Offset {
			t.Receiver = holder
		}
	}
	return err
}

// ChecksReceivers reports whether m's calls may have a Target.Receiver. The JDK is compiled as a whole, so its
// receivers have the types that it names.
func (m *Method) ChecksReceivers() bool { return !m.Class.Trusted }

// SpecialReceiver returns the Target.Receiver of an invokespecial, which is known without resolving it.
func (m *Method) SpecialReceiver(in bytecode.Instruction) *Class {
	if !m.Class.IsInterface() || !m.ChecksReceivers() {
		return nil
	}
	_, name, _ := m.Pool().Member(in.PoolIndex())
	if name == "<init>" {
		return nil
	}
	return m.Class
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
