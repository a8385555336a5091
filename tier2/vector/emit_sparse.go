package vector

import (
	"math"
	"math/bits"

	"github.com/moka/moka/tier2/ssa"
)

// A trip of a sparse loop (see analysis_sparse.go) turns the mask of its active iterations into the bits of a long,
// and runs a scalar loop over those:
//
//	for set = bits(a[i:i+32] > 0); set != 0; set &= set - 1 {
//		j = i + trailingZeros(set)
//		b[n++] = a[j]
//	}
//
// A check that fails there leaves at that very iteration, since those before it have made their stores.

// emitSparse emits the body of a sparse loop, whose header's phis have the values in start on entry.
func (l *vectorLoop) emitSparse(start []*ssa.Value) {
	f, main := l.exprs.f, l.scopes.of(l.Loop)
	outer := make([]*loopPhi, len(l.phis)) // for the carried values
	for _, c := range l.carried {
		outer[c.index] = l.loopPhis.add(c.phi.typ.Kind(), start[c.index])
		l.results[c] = outer[c.index]
	}

	first, odds := l.activeBits(main), l.oddsOfActive()
	header, after := l.scopes.newBlock(0), l.scopes.newBlock(0)
	main.Block.If(main.Block.Cmp(ssa.Ne, first, f.Long(0)), header, after, odds)
	main.Block = header
	set := header.NewPhi(ssa.Long, first)
	lowest := header.Unary(ssa.OpTrailingZeros, ssa.Int, set)
	number := header.BinaryConst(ssa.OpUshr, lowest, int64(bits.TrailingZeros(uint(l.unit.BitsPerMaskByte()))))

	iteration := newActiveIteration(l.body, l.scopes)
	for i, phi := range l.phis {
		if phi.isInduction() {
			iteration.values[phi] = advanceInduction(header, phi, l.inductions[i], number)
		} else {
			iteration.values[phi] = header.NewPhi(phi.typ, outer[i].phi)
		}
		l.atSparseExit = append(l.atSparseExit, iteration.values[phi])
	}
	iteration.emit()
	for _, c := range l.carried {
		inner, next := iteration.values[c.phi], iteration.value(c.term)
		inner.Args = append(inner.Args, next)
		outer[c.index].next = after.NewPhi(c.phi.typ, outer[c.index].phi, next)
	}

	latch := main.Block
	rest := latch.Binary(ssa.OpAnd, set, latch.BinaryConst(ssa.OpSub, set, 1))
	set.Args = append(set.Args, rest)
	latch.If(latch.Cmp(ssa.Ne, rest, f.Long(0)), header, after, odds)
	main.Block = after
}

// activeBits returns a long with one bit set for each active iteration.
func (l *vectorLoop) activeBits(main *scope) *ssa.Value {
	set := l.exprs.f.Long(0)
	for register := range l.registers(1) {
		more := main.MaskToBits(l.masks.register(l.active, 1, register))
		more = main.Block.BinaryConst(ssa.OpShl, more, int64(register*l.unit.Bytes))
		set = main.Block.Binary(ssa.OpOr, set, more)
	}
	lowestOfEachByte := uint64(math.MaxUint64) / (1<<l.unit.BitsPerMaskByte() - 1)
	return main.Block.BinaryConst(ssa.OpAnd, set, int64(lowestOfEachByte))
}

// oddsOfActive returns the odds of one more active iteration in a trip, such that their number comes out as profiled.
func (l *vectorLoop) oddsOfActive() float32 {
	share := min(0.95, l.memory.stores[0].blocks[0].Freq/l.Header.Freq)
	return share * float32(l.width) / (1 + share*float32(l.width))
}

// activeIteration emits one active iteration as scalar code.
type activeIteration struct {
	body    *body
	scopes  *scopes
	in      *scope
	values  map[*expr]*ssa.Value // the caller puts in those of the header's phis
	checked map[*expr]bool
}

func newActiveIteration(b *body, scopes *scopes) activeIteration {
	g := b.exprs
	values := map[*expr]*ssa.Value{b.active: g.always.value, g.not(b.active): g.never.value}
	return activeIteration{body: b, scopes: scopes, in: scopes.of(b.Loop), values: values, checked: map[*expr]bool{}}
}

// emit computes all that may take the side exit before it stores anything.
func (a activeIteration) emit() {
	for _, test := range a.body.exprs.checks {
		a.check(test)
	}
	for _, c := range a.body.carried {
		a.value(c.term)
	}
	for _, s := range a.body.memory.stores {
		a.check(s.inRange)
		a.value(s.index)
		a.value(s.value)
	}
	for _, s := range a.body.memory.stores {
		a.in.Block.StoreElem(s.kind, a.value(s.array), a.value(s.index), a.value(s.value))
	}
}

func (a activeIteration) check(test *expr) {
	if a.checked[test] || a.body.exprs.isBound(test) {
		return
	}
	a.checked[test] = true
	a.scopes.exitUnless(a.in, a.value(test))
}

func (a activeIteration) value(e *expr) *ssa.Value {
	if e.isInvariant() {
		return e.value
	}
	if known := a.values[e]; known != nil {
		return known
	}
	for _, test := range e.preconditions {
		a.check(test)
	}
	args := e.mapOperands(a.value)
	if e.mayDivideByZero() {
		a.scopes.exitUnless(a.in, a.in.Block.Cmp(ssa.Ne, args[1], a.body.exprs.f.Const(e.typ, 0)))
	}
	a.values[e] = e.emit(a.in.Block, args...)
	return a.values[e]
}
