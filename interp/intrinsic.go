package interp

import (
	"math"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// The JDK's own square root and fused multiply-add are slow emulations, which every VM is expected to replace.

// staticWord returns the word of a linked invokestatic.
func staticWord(callee *class.Method) uint32 {
	switch callee.Binding(binding.Intrinsic) {
	case binding.MathSqrt:
		return word(opSqrt, 0)
	case binding.MathFMA:
		return word(opSlow, 0)
	case binding.BitCast:
		return word(opSkip3, 0) // they turn a value into its bits and back
	}
	return word(opInvokeStatic, int(callee.Offset>>layout.BlockShift))
}

// fusedMultiplyAdd does what a call of callee would, if that is Math.fma.
func fusedMultiplyAdd(f *layout.Frame, callee *class.Method) bool {
	if !callee.Is(binding.MathFMA) {
		return false
	}
	k := callee.Result()
	z, y, x := pop(f, k), pop(f, k), pop(f, k)
	if k == layout.Float {
		resume(f, k, layout.FloatValue(arith.FMA32(x.Float(), y.Float(), z.Float())))
	} else {
		resume(f, k, layout.DoubleValue(math.FMA(x.Double(), y.Double(), z.Double())))
	}
	return true
}
