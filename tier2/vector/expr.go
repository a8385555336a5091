package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// An expr is a value of a loop after if-conversion: it has no block, and a merge of two paths is a select. The exprs
// of a loop form a graph that has no cycle, except through the next value of a phi. Equal operations are one expr.
//
// Each expr knows how it differs from lane to lane, which decides how it is computed. In a loop over i:
//
//	n, a[0]       uniform   one scalar serves all lanes
//	2*i + n       linear    lane k is the first lane plus k times a constant stride
//	a[i], i*i     varying   it takes a vector

// variation is how a value differs between the iterations of the loop that is vectorised.
type variation uint8

// An operation varies at least as much as its operands do.
const (
	uniform variation = iota
	linear
	varying
)

// operation is what an expr computes.
type operation struct {
	op   ssa.Op // of an invariant, OpConst or else OpInvalid
	typ  ssa.Type
	kind layout.Kind
	cond ssa.Cond
	args [3]*expr  // a phi of an inner loop has one: its value on entry
	loop *ssa.Loop // the innermost loop in which it changes; nil for an invariant
}

type expr struct {
	operation
	value *ssa.Value // of an invariant, and of a phi that the scalar loop has

	variation variation
	stride    int64 // of a linear expr
	interval  ssa.Interval
	// mayWrap marks a linear long that comes from an int, and so is linear only until that int overflows.
	mayWrap bool
	// opaque marks what cannot be computed before the loop, such as a load, a carried value and their users.
	opaque bool
	// isPredicate marks what is 0 or 1. Its vector form is a mask.
	isPredicate bool
	// scalarized marks what takes a scalar instruction for each lane, such as a load at an indirect index.
	scalarized bool
	// preconditions are the checks that make it safe to compute.
	preconditions []*expr

	next    *expr    // of a phi, its value in the next iteration
	carried *carried // of a header phi that is not an induction variable, and of the next value of a scan
	access  *access  // of a load

	demandedBits int // how many of the lowest bits matter to its users
	size         int // caches naturalSize
}

func (e *expr) operands() []*expr {
	if i := slices.Index(e.args[:], nil); i >= 0 {
		return e.args[:i]
	}
	return e.args[:]
}

// isInvariant reports whether e is computed before the loop. It is then uniform too.
func (e *expr) isInvariant() bool { return e.loop == nil }

func (e *expr) isUniform() bool { return e.variation == uniform }

// isAffine reports whether lane k is sure to be the first lane plus k strides, which may be zero.
func (e *expr) isAffine() bool { return e.variation != varying && !e.mayWrap }

// isPredictable reports whether the value of every iteration is known before the loop.
func (e *expr) isPredictable() bool { return e.isAffine() && !e.opaque }

// isInduction reports whether e is a phi of the header to which each iteration adds an invariant.
func (e *expr) isInduction() bool { return e.op == ssa.OpPhi && !e.opaque }

// constant returns the bits of a constant. e may be nil, so that any operand can be asked.
func (e *expr) constant() (int64, bool) {
	if e == nil || e.op != ssa.OpConst {
		return 0, false
	}
	return e.value.Aux, true
}

func (e *expr) isConst(n int64) bool { return e.op == ssa.OpConst && e.value.Aux == n }

// shiftCount returns the count of a shift by a constant.
func (e *expr) shiftCount() int { return int(e.args[1].value.Aux) & (e.typ.Bits() - 1) }

// dependsOn reports whether e is computed from phi within one iteration.
func (e *expr) dependsOn(phi *expr) bool { return e.reaches(phi, false, map[*expr]bool{}) }

// everDependsOn reports whether e is computed from phi, perhaps by way of what earlier iterations have carried.
func (e *expr) everDependsOn(phi *expr) bool { return e.reaches(phi, true, map[*expr]bool{}) }

func (e *expr) reaches(target *expr, acrossIterations bool, seen map[*expr]bool) bool {
	if e == target {
		return true
	}
	if !e.opaque || seen[e] { // a target is opaque, and so is all that uses it
		return false
	}
	seen[e] = true
	for _, a := range e.operands() {
		if a.reaches(target, acrossIterations, seen) {
			return true
		}
	}
	followsNext := e.next != nil && (acrossIterations || e.carried == nil)
	return followsNext && e.next.reaches(target, acrossIterations, seen)
}

// emit appends the scalar form of an operation to b.
func (o operation) emit(b *ssa.Block, args ...*ssa.Value) *ssa.Value {
	v := b.Func.NewValue(o.op, o.typ, args...)
	v.Kind, v.Cond = o.kind, o.cond
	if o.op == ssa.OpLoadElem {
		v.Alias = ssa.Elements(o.kind)
	}
	return b.Emit(v)
}

// mapOperands returns a value for each operand, in order.
func (e *expr) mapOperands(valueOf func(*expr) *ssa.Value) []*ssa.Value {
	values := make([]*ssa.Value, len(e.operands()))
	for i := range values {
		values[i] = valueOf(e.args[i])
	}
	return values
}

func (o operation) mayDivideByZero() bool {
	n, isConstant := o.args[1].constant()
	return isDivision(o.op) && o.typ.IsInteger() && (!isConstant || n == 0)
}

func isDivision(op ssa.Op) bool {
	return op == ssa.OpDiv || op == ssa.OpRem || op == ssa.OpUDiv || op == ssa.OpURem
}

func isBitwise(op ssa.Op) bool { return op == ssa.OpAnd || op == ssa.OpOr || op == ssa.OpXor }

// integerType returns the integer type that is as wide as t.
func integerType(t ssa.Type) ssa.Type {
	if t.Bits() == 64 {
		return ssa.Long
	}
	return ssa.Int
}

func abs(n int64) int64 { return max(n, -n) }
