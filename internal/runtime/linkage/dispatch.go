package linkage

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Select returns the method that the newest frame's call of m runs for a receiver, and leaves it where generated
// code looks first. It returns nil, having thrown, if there is none; only then may objects move.
func Select(t *rt.Thread, receiver layout.Ref, m *class.Method) *class.Method {
	c := t.ClassOf(receiver)
	target, err := c.Select(m)
	switch {
	case err == nil && m.Block().Dispatch == layout.DispatchLookup:
		c.Remember(m.Offset, target.Offset)
	case err != nil && atVirtualCall(t):
		target, err = c.SelectVirtual(m) // not remembered, since an invokeinterface has the same key
	}
	t.Fail(err)
	return target
}

// currentCall returns the method of the newest frame and the call that it stands at, or nil if it has no bytecode.
func currentCall(t *rt.Thread) (*class.Method, bytecode.Instruction) {
	for f := range t.Frames {
		if f.Method.IsNative() {
			break
		}
		return f.Method, bytecode.Decode(f.Method.Code().Bytes, f.BCI)
	}
	return nil, bytecode.Instruction{}
}

// atVirtualCall reports whether the newest frame stands at an invokevirtual, or at a method handle's twin of that.
func atVirtualCall(t *rt.Thread) bool {
	caller, in := currentCall(t)
	if in.Op == bytecode.Invokestatic {
		_, name, _ := caller.Pool().Member(in.PoolIndex())
		return binding.Polymorphic(binding.MethodHandle, name) == binding.LinkToVirtual
	}
	return in.Op == bytecode.Invokevirtual
}

// ThrowAbstractMethod throws the error of the newest frame's call, for which a vtable has given an abstract method.
func ThrowAbstractMethod(t *rt.Thread, receiver layout.Ref, selected *class.Method) {
	resolved := selected
	if caller, in := currentCall(t); in.Op == bytecode.Invokevirtual {
		named, err := caller.Class.ResolveMethod(nil, in.PoolIndex())
		if err == nil && named.Name == selected.Name {
			resolved = named
		}
	}
	t.Fail(t.ClassOf(receiver).AbstractMethod(resolved, selected))
}

// CheckReceiver throws what an invokeinterface does if its receiver lacks the interface that it names.
func CheckReceiver(t *rt.Thread, receiver layout.Ref, named *class.Class) {
	if c := t.ClassOf(receiver); !rt.IsSubtype(c, named) {
		t.Fail(c.NotImplementing(named))
	}
}
