package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// expansion replaces a call of one of the JDK's methods by the values that compute it.
//
// Each expander returns the result, nil for a void method, and whether it knew the method. It
// declines before it emits anything, and states its requirements before it has any effect.
type expansion struct {
	*Builder
	callee *class.Method
	args   []*ssa.Value
	unmet  []edge // the paths on which a requirement fails
}

// intrinsic expands a call of target if it can.
func (b *Builder) intrinsic(c *call, target *class.Method) bool {
	if !target.Class.Loader.IsBoot() {
		return false
	}
	expand := expanderFor(target.Class.Name)
	if expand == nil {
		return false
	}
	x := &expansion{Builder: b, callee: target, args: c.args}
	result, ok := expand(x)
	if !ok {
		return false
	}
	b.log(c, target, true, "(intrinsic)")
	b.arrive(&c.returns, result)
	b.join(x.unmet)
	if !b.dead() {
		b.emitCall(c, target, ssa.Direct)
	}
	return true
}

func expanderFor(className string) func(*expansion) (*ssa.Value, bool) {
	switch className {
	case "java/lang/Math", "java/lang/StrictMath":
		return (*expansion).math
	case "java/lang/Integer", "java/lang/Long", "java/lang/Short", "java/lang/Character":
		return (*expansion).integer
	case "java/lang/Float", "java/lang/Double":
		return (*expansion).floatBits
	case "java/lang/Object":
		return (*expansion).object
	case "java/lang/System":
		return (*expansion).system
	case "java/lang/Class":
		return (*expansion).classQuery
	case "jdk/internal/reflect/Reflection":
		return (*expansion).callerClass
	case "java/lang/Thread":
		return (*expansion).thread
	case "java/lang/VirtualThread", "jdk/internal/vm/Continuation":
		return (*expansion).virtualThread
	case "java/lang/ref/Reference":
		return (*expansion).reference
	case "java/lang/invoke/MethodHandleImpl":
		return (*expansion).handleSupport
	case "java/lang/reflect/Array":
		return (*expansion).reflectArray
	case "java/util/Arrays":
		return (*expansion).copyOf
	case "jdk/internal/util/Preconditions":
		return (*expansion).checkIndex
	case "java/lang/StringUTF16":
		return (*expansion).utf16
	case "jdk/internal/misc/Unsafe":
		return (*expansion).unsafe
	}
	return nil
}

// require goes on only if cond holds. That is a bet until it has failed here; then the other case calls the method.
func (x *expansion) require(cond *ssa.Value) { x.requireFor(jit.Intrinsic, cond) }

func (x *expansion) requireFor(reason jit.Reason, cond *ssa.Value) {
	if !x.trapped(reason) {
		x.guard(cond, reason)
		return
	}
	x.forked = true
	met, unmet := x.split(cond, 0.99)
	x.block = unmet
	x.arrive(&x.unmet)
	x.block = met
}

// present requires that an argument is not null.
func (x *expansion) present(v *ssa.Value) *ssa.Value {
	x.require(x.isNotNull(v))
	return x.assume(v, ssa.Facts{NonNull: true})
}

// checkIndex makes Preconditions.checkIndex a range check like an array's.
func (x *expansion) checkIndex() (*ssa.Value, bool) {
	if x.callee.Name != "checkIndex" {
		return nil, false
	}
	index, length := x.args[0], x.args[1]
	x.requireFor(jit.RangeCheck, x.isNotNegative(length))
	x.requireFor(jit.RangeCheck, x.block.Cmp(ssa.Below, index, length))
	return index, true
}

func (x *expansion) handleSupport() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "isCompileConstant":
		return x.f.Bool(x.args[0].Op.IsConstant()), true
	case "profileBoolean":
		return x.args[0], true
	}
	return nil, false
}
