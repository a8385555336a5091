package vector

import (
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// A loop is sparse if only its busy rounds do anything, and what they do has no vector form: a store of a narrow element,
// which must leave its neighbours alone, or one to the next free place. Vectors then only find the busy rounds, which are done one by one.

// needsScalarStores reports whether some store has no vector form.
func (g *loopBody) needsScalarStores() bool {
	return slices.ContainsFunc(g.stores, func(s *arrayAccess) bool {
		return !s.regular || s.index.motion == steady || s.when != g.always && (!g.wide || s.kind.Size() < 4)
	})
}

// asSparse reports whether the loop is sparse.
func (g *loopBody) asSparse() bool {
	first := slices.IndexFunc(g.accesses, (*arrayAccess).isStore)
	busy := g.accesses[first].when
	if busy.motion == steady || len(g.nests)+len(g.fields) > 0 || slices.ContainsFunc(g.checkedIn, func(b *ssa.Block) bool { return g.path(g.Header, b) != busy }) {
		return false
	}
	// The stores come last, and each once.
	if len(g.accesses)-first != len(g.stores) || slices.ContainsFunc(g.accesses[first:], func(a *arrayAccess) bool { return a.when != busy }) {
		return false
	}
	for _, c := range g.carries {
		if c.index < 0 {
			return false
		}
		c.phi.next = g.expr(c.phi.value.Args[ssa.BackEdge])
		when, value := g.updateOf(c.phi)
		if when != busy || dependsOn(busy, c.phi, false) {
			return false
		}
		c.kind, c.term = occasional, value
	}
	for _, a := range g.accesses {
		if a.isDisguised() {
			return false
		}
		if a.regular {
			g.check(a.inRange)
		}
		if a.isStore() || !dependsOn(busy, a.loaded, false) {
			continue
		}
		if !a.regular || a.index.motion == steady {
			return false
		}
		behind := ssa.Le // no store may change what the vectors have read for a later round
		if a.index.stride < 0 {
			behind = ssa.Ge
		}
		for _, s := range g.stores {
			if s.alias == a.alias && s.index != a.index {
				g.check(g.or(g.compare(ssa.Ne, s.array, a.array), g.compare(behind, s.index, a.index)))
			}
		}
	}
	g.busy, g.mayStop = busy, true
	g.demand(busy, allBits)
	return !g.failed && !slices.Contains(g.bounds, g.never)
}

// writeBusyRounds is writeRounds for a sparse loop.
func (w *vectorWriter) writeBusyRounds() {
	f, bitsPerRound := w.f, 1
	if !w.wide {
		bitsPerRound = 4
	}
	set := f.Long(0)
	for i := range w.registers(1) {
		more := w.add(instruction{op: ssa.OpLaneBits, lane: layout.Byte}, ssa.Long, w.plain(w.mask(w.busy, 1, i)))
		set = w.at.b.Binary(ssa.OpOr, set, w.at.b.BinaryConst(ssa.OpShl, more, int64(i*w.bytes)))
	}
	before := w.at.b
	set = before.BinaryConst(ssa.OpAnd, set, int64(^uint64(0)/(1<<bitsPerRound-1)))

	share := min(0.95, w.stores[0].blocks[0].Freq/w.Header.Freq)
	odds := share * float32(w.width) / (1 + share*float32(w.width))
	header, after := w.newBlock(0), w.newBlock(0)
	before.If(before.Cmp(ssa.Ne, set, f.Long(0)), header, after, odds)
	w.at.b, set = header, header.NewPhi(ssa.Long, set)
	round := header.BinaryConst(ssa.OpUshr, header.Unary(ssa.OpTrailingZeros, ssa.Int, set), int64(bits.Len(uint(bitsPerRound))-1))
	r := roundWriter{w, map[*expr]*ssa.Value{}, map[*expr]bool{}}
	for _, phi := range w.phis {
		if phi.carry == nil {
			r.values[phi] = w.advanced(header, phi, w.scalars[slice{e: phi}], round)
		} else {
			r.values[phi] = header.NewPhi(phi.t, w.running[phi.carry][0].phi)
		}
		w.stoppedAt = append(w.stoppedAt, r.values[phi])
	}
	r.write()
	for _, c := range w.carries {
		a, next := w.running[c][0], r.values[c.term]
		r.values[c.phi].Args = append(r.values[c.phi].Args, next)
		a.next = after.NewPhi(c.phi.t, a.phi, next)
	}
	b := w.at.b
	set.Args = append(set.Args, b.Binary(ssa.OpAnd, set, b.BinaryConst(ssa.OpSub, set, 1)))
	b.If(b.Cmp(ssa.Ne, set.Args[ssa.BackEdge], f.Long(0)), header, after, odds)
	w.at.b = after
}

// roundWriter emits one busy round.
type roundWriter struct {
	w       *vectorWriter
	values  map[*expr]*ssa.Value
	checked map[*expr]bool
}

func (r roundWriter) write() {
	w := r.w
	r.values[w.busy], r.values[w.not(w.busy)] = w.f.Int(1), w.f.Int(0)
	for _, test := range w.checks {
		r.check(test)
	}
	for _, c := range w.carries {
		r.value(c.term)
	}
	for _, s := range w.stores {
		r.check(s.inRange)
		r.value(s.index)
		r.value(s.value)
	}
	for _, s := range w.stores {
		w.at.b.StoreElem(s.kind, r.value(s.array), r.value(s.index), r.value(s.value))
	}
}

func (r roundWriter) check(test *expr) {
	if !r.checked[test] && !slices.Contains(r.w.bounds, test) {
		r.checked[test] = true
		r.w.goOnIf(r.value(test))
	}
}

func (r roundWriter) value(e *expr) *ssa.Value {
	if e.isInvariant() {
		r.values[e] = e.value
	}
	if r.values[e] != nil {
		return r.values[e]
	}
	for _, test := range e.needs {
		r.check(test)
	}
	var args []*ssa.Value
	for _, a := range e.operands() {
		args = append(args, r.value(a))
	}
	if e.mayDivideByZero() {
		r.w.goOnIf(r.w.at.b.Cmp(ssa.Ne, args[1], r.w.f.Const(e.t, 0)))
	}
	r.values[e] = e.emit(r.w.at.b, args...)
	return r.values[e]
}

// Suits reports whether the rare ways through a loop only store elements and add to sums. A vector loop
// does that better by itself than by stopping each time.
func Suits(l *ssa.Loop, rare []*ssa.Block) bool {
	latch := l.Latch()
	for _, p := range rare {
		for _, phi := range latch.Phis {
			v, own := phi.Args[latch.PredIndex(p)], loop.PhiFedBy(l, phi)
			if own != nil && v != own && (v.Op != ssa.OpAdd || v.Args[0] != own) {
				return false
			}
		}
	}
	return onlyComputes(l)
}
