package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// motion is how a value differs between the rounds of the loop that runs on vectors.
type motion uint8

const (
	steady motion = iota // not at all
	linear               // by a constant
	varying
)

// operation is what an expr computes. Two exprs with the same one are the same expr.
type operation struct {
	op   ssa.Op // of an invariant, OpConst or OpInvalid
	t    ssa.Type
	kind layout.Kind
	cond ssa.Cond
	args [3]*expr
	loop *ssa.Loop // the innermost in which it changes; nil for an invariant
}

// expr is a value of a loop with the branches taken out, so that a merge is a select.
type expr struct {
	operation
	value *ssa.Value // of an invariant, and of a phi that the loop has

	motion motion
	stride int64
	bends  bool // it is linear only while some int that it widens does not wrap
	hidden bool // it takes a load or an inner loop to compute, and so cannot be known before the loop
	test   bool // it is 0 or 1, and its vector form is a mask
	byLane bool // it takes a scalar instruction for each lane
	span   ssa.Interval
	needs  []*expr // the tests that make it safe to compute

	next   *expr        // of a phi, the value for the next round
	carry  *carry       // of a phi of the header, and of the next value of a scan
	access *arrayAccess // of a load

	demand int // how many of the lowest bits matter
	size   int // of its lanes; see naturalSize
}

func (e *expr) operands() []*expr {
	if i := slices.Index(e.args[:], nil); i >= 0 {
		return e.args[:i]
	}
	return e.args[:]
}

func (e *expr) isInvariant() bool { return e.loop == nil }

func (e *expr) constant() (int64, bool) {
	if e == nil || e.op != ssa.OpConst {
		return 0, false
	}
	return e.value.Aux, true
}

func (e *expr) is(n int64) bool { return e.op == ssa.OpConst && e.value.Aux == n }

// isStraight reports whether the lanes are exactly the first one plus multiples of the stride.
func (e *expr) isStraight() bool { return e.motion != varying && !e.bends }

func (e *expr) fullSize() int { return e.t.Bits() / 8 }

func (g *loopBody) invariant(v *ssa.Value) *expr {
	if g.exprs[v] == nil {
		e := &expr{operation: operation{t: v.Type}, value: v, span: visibleInterval(v, visibleDepth)}
		if v.Op == ssa.OpConst {
			e.op = v.Op
		}
		e.test = v.Type == ssa.Int && e.span.Within(ssa.Between(0, 1))
		g.exprs[v] = e
	}
	return g.exprs[v]
}

func (g *loopBody) number(t ssa.Type, n int64) *expr { return g.invariant(g.f.Const(t, n)) }

// emit appends the scalar form of an operation to b.
func (o operation) emit(b *ssa.Block, args ...*ssa.Value) *ssa.Value {
	v := b.Func.NewValue(o.op, o.t, args...)
	v.Kind, v.Cond = o.kind, o.cond
	if o.op == ssa.OpLoadElem {
		v.Alias = ssa.Elements(o.kind)
	}
	return b.Emit(v)
}

func (o operation) mayDivideByZero() bool {
	n, isConstant := o.args[1].constant()
	return o.op >= ssa.OpDiv && o.op <= ssa.OpURem && o.t.IsInteger() && (!isConstant || n == 0)
}

// intern returns the expr of an operation as it is. One on invariants is done before the loop.
func (g *loopBody) intern(o operation) *expr {
	e := &expr{operation: o}
	divides := o.mayDivideByZero()
	e.hidden = divides || o.op == ssa.OpLoadElem
	if e.hidden {
		e.loop = g.Loop
	}
	for _, a := range e.operands() {
		l := a.loop
		for l != nil && !l.Contains(g.current.Header) {
			l = l.Parent
		}
		if l != nil && (e.loop == nil || l.Depth > e.loop.Depth) {
			e.loop = l
		}
		e.motion, e.bends, e.hidden = max(e.motion, a.motion), e.bends || a.bends, e.hidden || a.hidden
	}
	if known := g.interned[e.operation]; known != nil {
		return known
	}
	if e.isInvariant() {
		var args []*ssa.Value
		for _, a := range e.operands() {
			args = append(args, a.value)
		}
		g.interned[e.operation] = g.invariant(o.emit(g.Preheader(), args...))
		return g.interned[e.operation]
	}
	g.interned[e.operation] = e
	e.findStride()
	e.span = resultInterval(o.op, o.t, o.kind, e.operands(), func(a *expr) ssa.Interval { return a.span })
	e.test = o.op == ssa.OpCmp || o.op >= ssa.OpAnd && o.op <= ssa.OpXor && o.args[0].test && o.args[1].test
	if divides && e.motion == steady {
		g.need(e, g.compare(ssa.Ne, o.args[1], g.number(o.t, 0)))
	}
	return e
}

// findStride finds whether an operation on linear values is linear.
func (e *expr) findStride() {
	if e.motion != linear {
		return
	}
	x, y := e.args[0], e.args[1]
	n, isConstant := y.constant()
	const limit = 1 << 20
	switch {
	case !e.t.IsInteger():
	case e.op == ssa.OpAdd:
		e.stride = x.stride + y.stride
	case e.op == ssa.OpSub:
		e.stride = x.stride - y.stride
	case e.op == ssa.OpNeg:
		e.stride = -x.stride
	case e.op == ssa.OpMul && isConstant && -limit < n && n < limit:
		e.stride = x.stride * n
	case e.op == ssa.OpShl && isConstant && 0 <= n && n < 20:
		e.stride = x.stride << n
	case e.op == ssa.OpConvert, e.op == ssa.OpZeroExtend:
		e.stride, e.bends = x.stride, e.bends || e.t == ssa.Long
	}
	if e.stride == 0 || e.stride < -limit || e.stride > limit {
		e.motion, e.stride = varying, 0
	}
}

func (g *loopBody) unary(op ssa.Op, t ssa.Type, x *expr) *expr {
	return g.simplified(operation{op: op, t: t, args: [3]*expr{x}})
}

func (g *loopBody) binary(op ssa.Op, x, y *expr) *expr {
	return g.simplified(operation{op: op, t: x.t, args: [3]*expr{x, y}})
}

func (g *loopBody) compare(c ssa.Cond, x, y *expr) *expr {
	return g.simplified(operation{op: ssa.OpCmp, t: ssa.Int, cond: c, args: [3]*expr{x, y}})
}

// cut returns x as an array of k gives it back.
func (g *loopBody) cut(k layout.Kind, x *expr) *expr {
	if k.Widened() == k || x.span.Within(ssa.IntervalOfKind(k, ssa.Int)) {
		return x
	}
	return g.intern(operation{op: ssa.OpNarrow, t: ssa.Int, kind: k, args: [3]*expr{x}})
}

// simplified is intern, after rewriting an operation into those that vectors have.
func (g *loopBody) simplified(o operation) *expr {
	x, y := o.args[0], o.args[1]
	if o.op.Commutes() && x.motion == steady && y.motion != steady {
		x, y = y, x
		o.args[0], o.args[1] = x, y
	}
	switch o.op {
	case ssa.OpSelect:
		return g.choice(x, y, o.args[2])
	case ssa.OpCmp:
		return g.comparison(o.cond, x, y)
	case ssa.OpConvert:
		return g.conversion(o.t, x)
	}
	if !o.t.IsInteger() {
		return g.intern(o)
	}
	n, isConstant := y.constant()
	switch {
	case isConstant && n == 0 && (o.op == ssa.OpAdd || o.op == ssa.OpSub || o.op == ssa.OpOr || o.op == ssa.OpXor):
		return x
	case o.op == ssa.OpAdd && x.is(0):
		return y
	case isConstant && n == 0 && (o.op == ssa.OpAnd || o.op == ssa.OpMul):
		return y
	case o.op >= ssa.OpAnd && o.op <= ssa.OpXor && x.test && y.test:
		return g.logic(o.op, x, y)
	case o.op == ssa.OpMul && o.t == ssa.Long && x.motion == varying && isConstant && n > 2 && ((n-1)&(n-2) == 0 || n&(n+1) == 0) && sizeFor(x.span) > 4:
		if n&(n+1) == 0 { // lanes of longs have no quick product
			return g.binary(ssa.OpSub, g.binary(ssa.OpShl, x, g.number(ssa.Int, int64(bits.Len64(uint64(n))))), x)
		}
		return g.binary(ssa.OpAdd, g.binary(ssa.OpShl, x, g.number(ssa.Int, int64(bits.Len64(uint64(n))-1))), x)
	case o.op == ssa.OpRotateRight:
		return g.binary(ssa.OpOr, g.binary(ssa.OpUshr, x, y), g.binary(ssa.OpShl, x, g.unary(ssa.OpNeg, ssa.Int, y)))
	case o.op == ssa.OpDiv && isConstant && n > 1 && n&(n-1) == 0:
		if x.span.Lo < 0 {
			x = g.binary(ssa.OpAdd, x, g.binary(ssa.OpAnd, g.binary(ssa.OpShr, x, g.number(ssa.Int, int64(o.t.Bits()-1))), g.number(o.t, n-1)))
		}
		return g.binary(ssa.OpShr, x, g.number(ssa.Int, int64(bits.TrailingZeros64(uint64(n)))))
	case o.op == ssa.OpRem && max(x.motion, y.motion) != steady:
		rest := g.binary(ssa.OpSub, x, g.binary(ssa.OpMul, g.binary(ssa.OpDiv, x, y), y))
		if isConstant && n != 0 {
			rest.span = rest.span.Intersect(ssa.BinaryInterval(ssa.OpRem, o.t, x.span, y.span))
		}
		return rest
	case o.op == ssa.OpAbs && x.span.Lo >= 0:
		return x
	case o.op == ssa.OpAbs && x.op == ssa.OpSub && sizeFor(x.args[0].span.Union(x.args[1].span)) < 4: // a distance needs no wider lanes
		distance := g.binary(ssa.OpSub, g.binary(ssa.OpMax, x.args[0], x.args[1]), g.binary(ssa.OpMin, x.args[0], x.args[1]))
		distance.span.Lo = max(distance.span.Lo, 0)
		return distance
	}
	return g.intern(o)
}

func (g *loopBody) conversion(to ssa.Type, x *expr) *expr {
	switch {
	case x.t == to:
		return x
	case to == ssa.Int && (x.op == ssa.OpConvert && x.t == ssa.Long || x.op == ssa.OpZeroExtend) && x.args[0].t == ssa.Int:
		return x.args[0]
	case to == ssa.Long && x.t == ssa.Float:
		x = g.conversion(ssa.Double, x)
	}
	e := g.intern(operation{op: ssa.OpConvert, t: to, args: [3]*expr{x}})
	if g.wide && to == ssa.Long && x.t == ssa.Double && e.motion != steady && e.needs == nil {
		g.need(e, g.compare(ssa.Lt, g.unary(ssa.OpAbs, x.t, x), g.invariant(g.f.Double(wholeDoubles))))
	}
	return e
}

func (g *loopBody) comparison(c ssa.Cond, x, y *expr) *expr {
	if x.motion == steady && y.motion != steady {
		c, x, y = c.Swapped(), y, x
	}
	switch {
	case x.test && y.is(0) && c == ssa.Ne:
		return x
	case x.test && y.is(0) && c == ssa.Eq && !x.isInvariant():
		return g.not(x)
	}
	return g.intern(operation{op: ssa.OpCmp, t: ssa.Int, cond: c, args: [3]*expr{x, y}})
}

func (g *loopBody) not(test *expr) *expr {
	x, y := test.args[0], test.args[1]
	switch test.op {
	case ssa.OpCmp:
		return g.compare(test.cond.Negated(x.t), x, y)
	case ssa.OpAnd:
		return g.or(g.not(x), g.not(y))
	case ssa.OpOr:
		return g.and(g.not(x), g.not(y))
	case ssa.OpXor:
		return g.logic(ssa.OpXor, g.not(x), y)
	}
	return g.compare(ssa.Eq, test, g.never)
}

func (g *loopBody) and(x, y *expr) *expr { return g.logic(ssa.OpAnd, x, y) }
func (g *loopBody) or(x, y *expr) *expr  { return g.logic(ssa.OpOr, x, y) }

func (g *loopBody) logic(op ssa.Op, x, y *expr) *expr {
	if x.op == ssa.OpConst {
		x, y = y, x
	}
	switch {
	case y == g.always && op == ssa.OpXor:
		return g.not(x)
	case y == g.always && op == ssa.OpOr, y == g.never && op == ssa.OpAnd:
		return y
	case y.op == ssa.OpConst, x == y && op != ssa.OpXor:
		return x
	}
	return g.intern(operation{op: op, t: ssa.Int, args: [3]*expr{x, y}})
}

// holds returns the test that x is not zero.
func (g *loopBody) holds(x *expr) *expr { return g.compare(ssa.Ne, x, g.never) }

// choice returns x where cond is not zero, and else y.
func (g *loopBody) choice(cond, x, y *expr) *expr {
	cond = g.holds(cond)
	switch {
	case x == y, cond == g.always:
		return x
	case cond == g.never:
		return y
	case x.t == ssa.Ref:
		g.failed = true
	case x.test && y.test:
		return g.or(g.and(cond, x), g.and(g.not(cond), y))
	case x.t == ssa.Long && x.is(1) && y.is(0):
		return g.conversion(ssa.Long, cond)
	case cond.op == ssa.OpCmp && x.t.IsInteger() && !cond.cond.IsUnsigned() && cond.cond != ssa.Eq && cond.cond != ssa.Ne:
		if a, b := cond.args[0], cond.args[1]; a == x && b == y || a == y && b == x {
			if cond.cond&ssa.Less != 0 == (a == x) {
				return g.binary(ssa.OpMin, x, y)
			}
			return g.binary(ssa.OpMax, x, y)
		}
	}
	return g.intern(operation{op: ssa.OpSelect, t: x.t, args: [3]*expr{cond, x, y}})
}

// visibleDepth bounds the expressions that visibleInterval looks into.
const visibleDepth = 4

// visibleInterval is what a look at v and the few values before it tells of it.
func visibleInterval(v *ssa.Value, depth int) ssa.Interval {
	switch {
	case !v.Type.IsInteger():
		return ssa.IntervalOf(ssa.Long)
	case v.Op == ssa.OpConst:
		return ssa.Exactly(v.Aux)
	case depth == 0:
		return ssa.IntervalOf(v.Type)
	case v.Op == ssa.OpPhi && !v.Block.IsHeader():
		r := visibleInterval(v.Args[0], depth-1)
		for _, a := range v.Args[1:] {
			r = r.Union(visibleInterval(a, depth-1))
		}
		return r
	case v.Op.IsLoad():
		return ssa.IntervalOfKind(v.Kind, v.Type)
	case !v.Op.IsPure() && !v.Op.IsPinned():
		return ssa.IntervalOf(v.Type)
	}
	return resultInterval(v.Op, v.Type, v.Kind, v.Args, func(a *ssa.Value) ssa.Interval { return visibleInterval(a, depth-1) })
}

// resultInterval bounds an operation by its arguments alone, so that the bounds also hold in a lane whose round would not have come to it.
func resultInterval[T any](op ssa.Op, t ssa.Type, k layout.Kind, args []T, of func(T) ssa.Interval) ssa.Interval {
	all := ssa.IntervalOf(t)
	if !t.IsInteger() {
		return ssa.IntervalOf(ssa.Long)
	}
	switch op {
	case ssa.OpCmp:
		return ssa.Between(0, 1)
	case ssa.OpLoadElem, ssa.OpNarrow:
		return ssa.IntervalOfKind(k, t)
	case ssa.OpLength:
		return ssa.Between(0, layout.MaxArrayLength)
	case ssa.OpBitCount:
		return ssa.Between(0, 64)
	case ssa.OpSelect:
		return of(args[1]).Union(of(args[2]))
	case ssa.OpZeroExtend:
		if x := of(args[0]); x.Lo >= 0 {
			return x
		}
		return ssa.Between(0, math.MaxUint32)
	case ssa.OpConvert:
		if x := of(args[0]); x.Within(all) {
			return x
		}
	case ssa.OpNeg:
		if x := of(args[0]); x.Lo > all.Lo {
			return ssa.Between(-x.Hi, -x.Lo)
		}
	case ssa.OpAbs:
		if x := of(args[0]); x.Lo > all.Lo {
			return ssa.Between(0, max(x.Hi, -x.Lo))
		}
	default:
		if len(args) == 2 {
			return ssa.BinaryInterval(op, t, of(args[0]), of(args[1]))
		}
	}
	return all
}
