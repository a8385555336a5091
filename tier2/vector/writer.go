package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// vectorWriter emits the vector forms of a loop's expressions, on demand. Where there is none it sets failed and goes on.
type vectorWriter struct {
	vectorPlan
	width          int          // the rounds that the loop does at a time
	first          []*ssa.Value // the values of the header's phis on entry
	header         *ssa.Block
	stopped        *ssa.Block   // where a check that fails leads
	stoppedAt      []*ssa.Value // the header's phis there, if it may be in the middle of a vector
	blocks         []*ssa.Block // of the loop; the Freq of each is its runs for one of the header
	failed, byLane bool

	levels map[*ssa.Loop]*level // of the loops that are being written; nil stands for the entry
	at     *level

	scalars      map[slice]*ssa.Value
	vectors      map[slice]*ssa.Value
	masks        map[slice]mask
	ensured      map[*expr]bool
	constants    map[[4]uint64]*ssa.Value
	accumulators []*accumulator
	running      map[*carry][]*accumulator
}

// slice names register number i of an expression, in lanes of a size; or, with no size, its scalar in round i.
type slice struct {
	e       *expr
	size, i int
}

// level is where the code of one loop goes.
type level struct {
	b       *ssa.Block
	stop    mask // the lanes that have failed a check
	emitted map[instruction]*ssa.Value
}

// instruction is all that tells two vector operations apart.
type instruction struct {
	op         ssa.Op
	lane, kind layout.Kind
	cond       ssa.Cond
	aux, gap   int64
	args       [3]*ssa.Value
}

func (p vectorPlan) newWriter(entry *ssa.Block, first []*ssa.Value, width int) *vectorWriter {
	w := &vectorWriter{
		vectorPlan: p, width: width, first: first, stopped: p.f.NewBlock(),
		levels:  map[*ssa.Loop]*level{nil: {b: entry, emitted: map[instruction]*ssa.Value{}}},
		scalars: map[slice]*ssa.Value{}, vectors: map[slice]*ssa.Value{}, masks: map[slice]mask{},
		ensured: map[*expr]bool{}, constants: map[[4]uint64]*ssa.Value{}, running: map[*carry][]*accumulator{},
	}
	w.at = w.newLevel(p.Loop, 1)
	w.header = w.at.b
	for i, phi := range p.phis {
		if phi.carry == nil {
			w.scalars[slice{e: phi}] = w.header.NewPhi(phi.t, first[i])
		}
	}
	return w
}

func (w *vectorWriter) newBlock(freq float32) *ssa.Block {
	b := w.f.NewBlock()
	b.Freq, w.blocks = freq, append(w.blocks, b)
	return b
}

func (w *vectorWriter) newLevel(l *ssa.Loop, freq float32) *level {
	w.levels[l] = &level{b: w.newBlock(freq), emitted: map[instruction]*ssa.Value{}}
	return w.levels[l]
}

// within sends code to l, or to the loop around it once l is written, until the result is called.
func (w *vectorWriter) within(l *ssa.Loop) (leave func()) {
	for w.levels[l] == nil {
		l = l.Parent
	}
	was := w.at
	w.at = w.levels[l]
	return func() { w.at = was }
}

// batch returns how many of so many rounds do their loads before any of them stores.
func (p vectorPlan) batch(width int) int {
	if p.mayStop || len(p.stores) == 0 {
		return width
	}
	return p.count()
}

// rounds is a run of those that a vector loop does at a time.
type rounds struct{ from, to int }

func (w *vectorWriter) writeRounds() {
	for _, c := range w.carries {
		w.startCarry(c)
	}
	if w.busy != nil {
		w.writeBusyRounds()
		return
	}
	w.writeLevel(w.Loop)
	for from, batch := 0, w.batch(w.width); from < w.width; from += batch {
		for _, c := range w.carries {
			w.advance(c, rounds{from, from + batch})
		}
		w.store(rounds{from, from + batch})
		clear(w.at.emitted)
	}
}

// registersOf yields the numbers of the registers that hold some rounds in lanes of a size.
func (w *vectorWriter) registersOf(r rounds, size int) func(yield func(int) bool) {
	w.failed = w.failed || size < w.narrowest
	return func(yield func(int) bool) {
		for i := r.from * size / w.bytes; i*w.bytes < r.to*size && yield(i); i++ {
		}
	}
}

func (w *vectorWriter) registers(size int) func(yield func(int) bool) {
	return w.registersOf(rounds{0, w.width}, size)
}

func (w *vectorWriter) shape(lane layout.Kind) *ssa.Shape {
	return &ssa.Shape{Lane: lane, Count: w.bytes >> lane.Shift()}
}

// emit returns the vector that an instruction gives.
func (w *vectorWriter) emit(in instruction, args ...*ssa.Value) *ssa.Value {
	copy(in.args[:], args)
	if v := w.at.emitted[in]; v != nil {
		return v
	}
	v := w.withoutReversing(in, args)
	if v == nil {
		v = w.add(in, ssa.Vector, args...)
	}
	w.at.emitted[in] = v
	return v
}

func (w *vectorWriter) add(in instruction, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := w.at.b.Add(in.op, t, args...)
	v.Shape, v.Kind, v.Cond, v.Aux = w.shape(in.lane), in.kind, in.cond, in.aux
	v.Shape.Gap = in.gap
	return v
}

// withoutReversing moves the reversal of an instruction's arguments to its result, where it may meet that of a store.
func (w *vectorWriter) withoutReversing(in instruction, args []*ssa.Value) *ssa.Value {
	isReversed := func(v *ssa.Value) bool { return v.Op == ssa.OpLaneReverse && v.Shape.Lane.Size() == in.lane.Size() }
	switch {
	case !slices.ContainsFunc(args, isReversed):
		return nil
	case in.op == ssa.OpLaneReverse:
		return args[0].Args[0]
	case in.op != ssa.OpLanewise && in.op != ssa.OpLaneCmp && in.op != ssa.OpBlend:
		return nil
	}
	forward := slices.Clone(args)
	for i, a := range args {
		same := a.Op == ssa.OpSplat || a.Op == ssa.OpVectorConst && isFilledWith(a, a.Shape.Constants[0])
		if isReversed(a) {
			forward[i] = a.Args[0]
		} else if a.Op != ssa.OpConst && !(same && a.Shape.Lane.Size() <= in.lane.Size()) {
			return nil
		}
	}
	return w.reversed(in.lane, w.emit(in, forward...))
}

func (w *vectorWriter) reversed(lane layout.Kind, x *ssa.Value) *ssa.Value {
	return w.emit(instruction{op: ssa.OpLaneReverse, lane: lane}, x)
}

// fail returns a stand-in for a vector that cannot be made.
func (w *vectorWriter) fail() *ssa.Value {
	w.failed = true
	return w.constant(layout.Int, 0)
}

func (w *vectorWriter) constant(lane layout.Kind, bits int64) *ssa.Value {
	return w.sequence(lane, func(int) int64 { return bits })
}

// sequence returns a constant, which is made before the loop.
func (w *vectorWriter) sequence(lane layout.Kind, at func(lane int) int64) *ssa.Value {
	var key [4]uint64
	width := 8 * int(lane.Size())
	lanes := make([]int64, w.bytes>>lane.Shift())
	for i := range lanes {
		lanes[i] = at(i) << (64 - width) >> (64 - width)
		key[i*width/64] |= uint64(lanes[i]) << (64 - width) >> (64 - width) << (i * width % 64)
	}
	if w.constants[key] == nil {
		defer w.within(nil)()
		w.constants[key] = w.add(instruction{op: ssa.OpVectorConst, lane: lane}, ssa.Vector)
		w.constants[key].Shape.Constants = lanes
	}
	return w.constants[key]
}

func isFilledWith(v *ssa.Value, n int64) bool {
	return v.Op == ssa.OpVectorConst && !slices.ContainsFunc(v.Shape.Constants, func(lane int64) bool { return lane != n })
}

func (w *vectorWriter) splat(lane layout.Kind, x *ssa.Value) *ssa.Value {
	if x.Op == ssa.OpConst {
		return w.constant(lane, x.Aux)
	}
	if lane == layout.Long {
		x = w.at.b.Unary(ssa.OpConvert, ssa.Long, x)
	}
	return w.emit(instruction{op: ssa.OpSplat, lane: lane}, x)
}

// pack makes a vector of scalars, in lanes of 4 or 8 bytes.
func (w *vectorWriter) pack(lane layout.Kind, at func(lane int) *ssa.Value) *ssa.Value {
	v, words := w.splat(lane, at(0)), int(lane.Size())/4
	for i := 1; i < w.bytes>>lane.Shift(); i++ {
		v = w.mix(v, w.splat(lane, at(i)), (1<<words-1)<<(i*words))
	}
	return v
}

// mix takes the words of 4 bytes whose bits are set in fromY from y, and the others from x.
func (w *vectorWriter) mix(x, y *ssa.Value, fromY int64) *ssa.Value {
	if w.wide {
		return w.emit(instruction{op: ssa.OpLaneMix, lane: layout.Int, aux: fromY}, x, y)
	}
	return w.blend(layout.Int, mask{bits: w.sequence(layout.Int, func(i int) int64 { return -(fromY >> i & 1) })}, y, x)
}

// laneOf makes a scalar of lane i, which has 4 or 8 bytes.
func (w *vectorWriter) laneOf(lane layout.Kind, x *ssa.Value, i int) *ssa.Value {
	return w.add(instruction{op: ssa.OpLane, lane: lane, aux: int64(i)}, ssa.TypeOf(lane), x)
}

// scalar returns what e is in one of the rounds.
func (w *vectorWriter) scalar(e *expr, round int) *ssa.Value {
	if e.isInvariant() {
		return e.value
	}
	if e.motion == steady {
		round = 0
	}
	key := slice{e: e, i: round}
	if w.scalars[key] == nil {
		defer w.within(e.loop)()
		w.scalars[key] = w.compute(e, round)
	}
	return w.scalars[key]
}

func (w *vectorWriter) compute(e *expr, round int) *ssa.Value {
	switch {
	case e.isStraight() && round > 0:
		first := w.scalar(e, 0)
		return w.at.b.BinaryConst(ssa.OpAdd, first, e.stride*int64(round))
	case e.op == ssa.OpPhi && !e.hidden:
		return w.advanced(w.at.b, e, w.scalar(e, 0), w.f.Int(int32(round)))
	case e.motion == varying && !e.byLane && !e.isQuick(3):
		w.byLane = true
		lanes := w.bytes / e.fullSize()
		return w.laneOf(e.t.Kind(), w.vector(e, e.fullSize(), round/lanes), round%lanes)
	}
	for _, test := range e.needs {
		w.ensure(test)
	}
	var args []*ssa.Value
	for _, a := range e.operands() {
		args = append(args, w.scalar(a, round))
	}
	v := e.emit(w.at.b, args...)
	if e.op == ssa.OpLength && e.args[0].motion != steady {
		for other := 1; other < w.width; other++ {
			row := w.scalar(e.args[0], other)
			w.goOnIf(w.at.b.Cmp(ssa.Eq, e.emit(w.at.b, row), v))
		}
	}
	return v
}

// isQuick reports whether computing e again for one lane is cheaper than taking it out of a vector.
func (e *expr) isQuick(depth int) bool {
	switch {
	case e.motion != varying, e.byLane, e.op == ssa.OpPhi && !e.hidden:
		return true
	case e.op == ssa.OpLoadElem:
		return !e.access.isDisguised()
	}
	return depth > 0 && e.t.IsInteger() && e.wraps() && e.carry == nil && !slices.ContainsFunc(e.operands(), func(a *expr) bool { return !a.isQuick(depth - 1) })
}

// goOnIf stops the vector loop unless cond holds.
func (w *vectorWriter) goOnIf(cond *ssa.Value) {
	const likely = 0.999
	if !cond.IsConst(1) {
		next := w.newBlock(w.at.b.Freq)
		w.at.b.If(cond, next, w.stopped, likely)
		w.at.b = next
	}
}

// ensure stops the vector loop unless a test holds in all lanes. One on vectors takes effect at stopIfAny.
func (w *vectorWriter) ensure(test *expr) {
	if w.ensured[test] || slices.Contains(w.bounds, test) {
		return
	}
	w.ensured[test] = true
	defer w.within(test.loop)()
	x, last := test.args[0], w.width-1
	switch outcomes := test.cond.Outcomes(); {
	case test.motion == steady:
		w.goOnIf(w.scalar(test, 0))
	case test.op == ssa.OpCmp && x.motion == linear && test.args[1].motion == steady && outcomes != ssa.Eq && outcomes != ssa.Ne:
		// It is enough to try the end that is nearer to the limit.
		w.ensureNoWrap(x, test.cond&ssa.Unsigned)
		if x.stride > 0 != (outcomes&ssa.Less != 0) {
			last = 0
		}
		end, limit := w.scalar(x, last), w.scalar(test.args[1], 0)
		w.goOnIf(w.at.b.Cmp(test.cond, end, limit))
	case test.byLane:
		w.byLane = true
		for round := range w.width {
			w.goOnIf(w.scalar(test, round))
		}
	default:
		w.at.stop = w.merged(w.at.stop, w.union(test, true))
	}
}

// ensureNoWrap stops the vector loop unless the lanes of a linear value are in order, with or without a sign.
func (w *vectorWriter) ensureNoWrap(e *expr, sign ssa.Cond) {
	low, high := w.scalar(e, 0), w.scalar(e, w.width-1)
	if e.stride < 0 {
		low, high = high, low
	}
	w.goOnIf(w.at.b.Cmp(ssa.Lt|sign, low, high))
	w.ensureStraight(e)
}

func (w *vectorWriter) ensureStraight(e *expr) {
	switch x := e.args[0]; {
	case !e.bends || e.motion == steady:
	case e.op == ssa.OpZeroExtend:
		w.ensureNoWrap(x, ssa.Unsigned)
	case e.op == ssa.OpConvert && e.t == ssa.Long:
		w.ensureNoWrap(x, 0)
	default:
		for _, a := range e.operands() {
			w.ensureStraight(a)
		}
	}
}

// stopIfAny stops the vector loop if a lane has failed one of a level's checks.
func (w *vectorWriter) stopIfAny(l *level) {
	if l.stop.bits == nil {
		return
	}
	was := w.at
	w.at = l
	failed := w.anyLane(l.stop)
	w.goOnIf(l.b.Not(failed))
	w.at, l.stop = was, mask{}
}
