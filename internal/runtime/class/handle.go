package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// A HandleReference names the member of a method handle. Resolving it leaves to the JDK the checks of access
// to a field, and of whether that is static.
type HandleReference struct {
	Holder           *Class
	Name, Descriptor string
	Kind             classfile.RefKind
	Caller           *Class // nil if neither access nor loader constraints are to be checked
	Unconstrained    bool   // loader constraints are not to be checked
}

func (r *HandleReference) isConstrained() bool { return r.Caller != nil && !r.Unconstrained }

// Field resolves a reference to a field.
func (r *HandleReference) Field(ctx Context) (*Field, error) {
	if err := r.Holder.Link(ctx); err != nil {
		return nil, err
	}
	f, err := r.Holder.LookupField(r.Name, r.Descriptor)
	if err == nil && r.isConstrained() {
		err = r.Caller.constrainField(f)
	}
	return f, err
}

// Method resolves a reference to a method or a constructor.
func (r *HandleReference) Method(ctx Context) (*Method, error) {
	holder := r.Holder
	err := holder.Link(ctx)
	if err == nil && (r.Kind == classfile.RefInvokeVirtual || r.Kind == classfile.RefInvokeInterface) {
		err = holder.checkInterface(r.Kind == classfile.RefInvokeInterface)
	}
	if err != nil {
		return nil, err
	}
	m, err := holder.LookupMethod(r.Name, r.Descriptor)
	if r.Name == "<clinit>" || err == nil && PolymorphicKind(m.Class.Name, m.Name) == Generic {
		return nil, Errorf(binding.NoSuchMethodError, "method resolution failed") // the JDK links the latter itself
	}
	if err == nil && r.Caller != nil {
		err = r.Caller.checkMethodAccess(ctx, holder, m)
	}
	if err == nil && r.isConstrained() {
		err = r.Caller.constrainCall(holder, m)
	}
	if err == nil {
		err = holder.checkOwnConstructor(m)
	}
	if err == nil {
		err = holder.checkStatic(m, r.Kind == classfile.RefInvokeStatic)
	}
	if err == nil && r.Kind == classfile.RefInvokeSpecial && r.Caller != nil {
		return r.Caller.selectSpecial(holder, m)
	}
	return m, err
}

// CheckHandleConstant resolves the member of a MethodHandle constant (JVMS 5.4.3.5). The JDK does so again as it
// makes the handle, but would report most failures as an IllegalAccessError.
func (c *Class) CheckHandleConstant(ctx Context, i uint16) error {
	pool := c.File.Pool
	kind, member := pool.MethodHandle(i)
	holder, err := c.ResolveHolder(ctx, member)
	if err != nil {
		return err
	}
	_, name, descriptor := pool.Member(member)
	r := HandleReference{Holder: holder, Name: name, Descriptor: descriptor, Kind: kind, Caller: c}
	switch {
	case kind.IsField():
		_, err = r.Field(ctx)
	case pool.Tag(member) != holder.methodTag():
		is, shouldBe := "InterfaceMethodRef", "MethodRef"
		if holder.IsInterface() {
			is, shouldBe = shouldBe, is
		}
		err = Errorf(binding.IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s. "+
			"Method '%s' at index %d is CONSTANT_%s and should be CONSTANT_%s",
			holder.Name, bareSignature(name, descriptor), i, is, shouldBe)
	case kind != classfile.RefInvokeVirtual || PolymorphicKind(holder.Name, name) != Generic:
		_, err = r.Method(ctx)
	}
	return err
}
