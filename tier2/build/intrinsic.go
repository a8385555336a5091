package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// An intrinsic is a JDK method whose calls are replaced by the IR that computes them. The table of bindings says
// which methods those are. An expansion covers the common case and states its preconditions with require. Each
// is a guard that deoptimizes; once one has failed at a call site, it is a branch to a real call instead.

// An expansion is the replacement of one call.
//
// Each expander returns the result, nil for a void method, and whether it knew the method. It
// declines before it emits anything, and states its preconditions before it has any side effect.
type expansion struct {
	*Builder
	symbol    binding.Method
	callee    *class.Method
	args      []*ssa.Value
	slowPaths []edge // the edges on which a precondition fails
}

// intrinsic expands a call of target if it can.
func (b *Builder) intrinsic(c *call, target *class.Method) bool {
	symbol := target.Binding(binding.Intrinsic)
	if symbol == binding.None {
		return false
	}
	x := &expansion{Builder: b, symbol: symbol, callee: target, args: c.args}
	result, ok := x.expand()
	if !ok {
		return false
	}
	b.log(c, target, true, "(intrinsic)")
	b.arrive(&c.returns, result)
	b.join(x.slowPaths)
	if !b.dead() {
		b.emitCall(c, target, ssa.Direct)
	}
	return true
}

// expand offers the call to each group of expanders.
func (x *expansion) expand() (*ssa.Value, bool) {
	groups := [...]func() (*ssa.Value, bool){
		x.object, x.system, x.classQuery, x.reference, // intrinsic_object.go
		x.math, x.primitive, // intrinsic_number.go
		x.copyOf, x.reflectArray, x.utf16, // intrinsic_array.go
		x.thread, x.virtualThread, // intrinsic_thread.go
		x.checkIndex, x.handleSupport, x.unsafe,
	}
	for _, group := range groups {
		if result, ok := group(); ok {
			return result, true
		}
	}
	return nil, false
}

// require adds a precondition: what follows runs only if cond holds.
func (x *expansion) require(cond *ssa.Value) { x.requireFor(jit.Intrinsic, cond) }

func (x *expansion) requireFor(reason jit.Reason, cond *ssa.Value) {
	if !x.trapped(reason) {
		x.guard(cond, reason)
		return
	}
	x.forked = true
	met, unmet := x.split(cond, 0.99)
	x.block = unmet
	x.arrive(&x.slowPaths)
	x.block = met
}

// nonNull requires that an argument is not null.
func (x *expansion) nonNull(v *ssa.Value) *ssa.Value {
	x.require(x.isNotNull(v))
	return x.assume(v, ssa.Facts{NonNull: true})
}

// checkIndex makes Preconditions.checkIndex a range check like an array's.
func (x *expansion) checkIndex() (*ssa.Value, bool) {
	if x.symbol != binding.CheckIndex {
		return nil, false
	}
	index, length := x.args[0], x.args[1]
	x.requireFor(jit.RangeCheck, x.isNotNegative(length))
	x.requireFor(jit.RangeCheck, x.block.Cmp(ssa.Below, index, length))
	return index, true
}

// handleSupport expands the hooks by which method handles talk to the compiler.
func (x *expansion) handleSupport() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.HandlesIsCompileConstant:
		return x.f.Bool(x.args[0].Op.IsConstant()), true
	case binding.HandlesProfileBoolean:
		return x.args[0], true
	}
	return nil, false
}
