package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// vectorWriter emits the vector forms of a loop's values, on demand. Where there is none it sets failed and goes on.
type vectorWriter struct {
	*vectorPlan
	f             *ssa.Func
	entry, b      *ssa.Block
	trial, failed bool

	scalars    map[*ssa.Value]*ssa.Value // the linear values, in the first round of the fast loop's current run
	invariants map[invariantKey]*ssa.Value
	anchored   map[*ssa.Value]*ssa.Value // the least index of each base

	// For the current part.
	part    int
	vectors map[*ssa.Value]*ssa.Value
	masks   map[*ssa.Value]mask
	reached map[*ssa.Block]mask
	loaded  map[place]*ssa.Value
}

// invariantKey names a vector made before the loop: of a value or, with no value, of a constant.
type invariantKey struct {
	value *ssa.Value
	lane  layout.Kind
	bits  int64
}

func (p *vectorPlan) newWriter(entry, body *ssa.Block, phis []*ssa.Value) *vectorWriter {
	w := &vectorWriter{
		vectorPlan: p, f: entry.Func, entry: entry, b: body,
		scalars: map[*ssa.Value]*ssa.Value{}, invariants: map[invariantKey]*ssa.Value{}, anchored: map[*ssa.Value]*ssa.Value{},
	}
	for i, phi := range p.Header.Phis {
		w.scalars[phi] = phis[i]
	}
	w.startPart(0)
	return w
}

func (w *vectorWriter) startPart(part int) {
	w.part, w.vectors, w.masks = part, map[*ssa.Value]*ssa.Value{}, map[*ssa.Value]mask{}
	w.reached, w.loaded = map[*ssa.Block]mask{}, map[place]*ssa.Value{}
}

func (w *vectorWriter) isNarrow() bool { return w.ints != layout.Int }

func (w *vectorWriter) shapeOf(t ssa.Type) *ssa.Shape {
	s := &ssa.Shape{Lane: t.Kind(), Count: w.count}
	if t == ssa.Int {
		s.Lane = w.ints
	}
	w.failed = w.failed || t == ssa.Ref || s.Size() > w.bytes
	return s
}

func (w *vectorWriter) add(op ssa.Op, t ssa.Type, shape *ssa.Shape, args ...*ssa.Value) *ssa.Value {
	switch op {
	case ssa.OpLaneReverse, ssa.OpUnzip, ssa.OpZip:
		w.failed = w.failed || shape.Size() < 16
	}
	v := w.b.Add(op, t, args...)
	v.Shape = &ssa.Shape{Lane: shape.Lane, Count: shape.Count}
	return v
}

// fail returns a stand-in for a vector that cannot be made.
func (w *vectorWriter) fail(t ssa.Type) *ssa.Value {
	w.failed = true
	return w.add(ssa.OpVectorConst, ssa.Vector, w.shapeOf(t))
}

func (w *vectorWriter) inEntry(emit func() *ssa.Value) *ssa.Value {
	body := w.b
	w.b = w.entry
	v := emit()
	w.b = body
	return v
}

func (w *vectorWriter) splat(x *ssa.Value) *ssa.Value {
	if x.Op == ssa.OpConst {
		return w.constant(x.Type, x.Aux)
	}
	key := invariantKey{value: x}
	if w.invariants[key] == nil {
		w.invariants[key] = w.inEntry(func() *ssa.Value { return w.add(ssa.OpSplat, ssa.Vector, w.shapeOf(x.Type), x) })
	}
	return w.invariants[key]
}

func (w *vectorWriter) constant(t ssa.Type, bits int64) *ssa.Value {
	key := invariantKey{lane: t.Kind(), bits: bits}
	if w.invariants[key] == nil {
		w.invariants[key] = w.sequence(t, func(int) int64 { return bits })
	}
	return w.invariants[key]
}

func (w *vectorWriter) sequence(t ssa.Type, at func(lane int) int64) *ssa.Value {
	return w.inEntry(func() *ssa.Value { return w.sequenceHere(t, at) })
}

func (w *vectorWriter) sequenceHere(t ssa.Type, at func(lane int) int64) *ssa.Value {
	v := w.add(ssa.OpVectorConst, ssa.Vector, w.shapeOf(t))
	unused := 64 - 8*v.Shape.Lane.Size()
	for lane := range w.count {
		v.Shape.Constants = append(v.Shape.Constants, at(lane)<<unused>>unused)
	}
	return v
}

// typeOfLanes is the scalar type that a vector stands for.
func typeOfLanes(v *ssa.Value) ssa.Type { return ssa.TypeOf(v.Shape.Lane) }

func isZeroVector(v *ssa.Value) bool {
	return v.Op == ssa.OpVectorConst && !slices.ContainsFunc(v.Shape.Constants, func(n int64) bool { return n != 0 })
}

// hasLanewise reports whether every vector unit has an instruction for op.
func hasLanewise(op ssa.Op, lane layout.Kind) bool {
	switch op {
	case ssa.OpAdd, ssa.OpSub:
		return true
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return !lane.IsFloat()
	case ssa.OpMul:
		return lane != layout.Byte && lane != layout.Long
	case ssa.OpShl, ssa.OpUshr:
		return lane == layout.Int || lane == layout.Long
	case ssa.OpShr:
		return lane == layout.Int
	case ssa.OpAbs, ssa.OpMin, ssa.OpMax:
		return lane == layout.Int || lane.IsFloat()
	case ssa.OpNeg, ssa.OpDiv, ssa.OpFMA, ssa.OpSqrt, ssa.OpFloor, ssa.OpCeil, ssa.OpRint:
		return lane.IsFloat()
	}
	return false
}

func (w *vectorWriter) lanewise(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	x, y := args[0], args[len(args)-1]
	if !x.Shape.Lane.IsFloat() && isZeroVector(x) {
		switch op {
		case ssa.OpMul, ssa.OpShl:
			return x
		case ssa.OpAdd:
			return y
		}
	}
	if !hasLanewise(op, x.Shape.Lane) {
		return w.compose(op, x, y)
	}
	v := w.add(ssa.OpLanewise, ssa.Vector, x.Shape, args...)
	v.Aux = int64(op)
	return v
}

// lanes returns the values that v has in the rounds of the current part.
func (w *vectorWriter) lanes(v *ssa.Value) *ssa.Value {
	if isInvariant(w.Loop, v) {
		return w.splat(v)
	}
	if w.vectors[v] == nil {
		w.vectors[v] = w.translate(v)
	}
	return w.vectors[v]
}

func (w *vectorWriter) translate(v *ssa.Value) *ssa.Value {
	switch v.Op {
	case ssa.OpPhi:
		if v.Block == w.Header {
			return w.counterLanes(v)
		}
		result := w.lanes(v.Args[0])
		for i, pred := range v.Block.Preds[1:] {
			result = w.blend(w.edgeMask(pred, v.Block), w.lanes(v.Args[i+1]), result)
		}
		return result
	case ssa.OpSelect:
		return w.blend(w.maskOf(v.Args[0]), w.lanes(v.Args[1]), w.lanes(v.Args[2]))
	case ssa.OpCmp:
		return w.blend(w.maskOf(v), w.constant(ssa.Int, 1), w.constant(ssa.Int, 0))
	case ssa.OpLoadElem:
		return w.load(v)
	case ssa.OpNarrow:
		return w.narrowed(w.lanes(v.Args[0]), v.Kind)
	case ssa.OpConvert:
		return w.convert(w.lanes(v.Args[0]), v.Type)
	case ssa.OpZeroExtend:
		return w.lanewise(ssa.OpAnd, w.convert(w.lanes(v.Args[0]), ssa.Long), w.constant(ssa.Long, math.MaxUint32))
	case ssa.OpShl, ssa.OpShr, ssa.OpUshr:
		return w.lanewise(v.Op, w.lanes(v.Args[0]), w.shiftCount(v))
	case ssa.OpRotateRight:
		if n, ok := v.ConstOperand(v.Op); ok {
			x := w.lanes(v.Args[0])
			return w.lanewise(ssa.OpOr, w.lanewise(ssa.OpUshr, x, v.Args[1]), w.lanewise(ssa.OpShl, x, w.f.Const(ssa.Int, int64(v.Type.Bits())-n)))
		}
	case ssa.OpDiv, ssa.OpRem:
		if v.Type == ssa.Int {
			return w.divide(v)
		}
	case ssa.OpMul:
		isInt := func(a *ssa.Value) bool {
			return a.Op == ssa.OpConvert && a.Args[0].Type == ssa.Int || a.Op == ssa.OpConst && a.Aux == int64(int32(a.Aux))
		}
		if w.wide && v.Type == ssa.Long && isInt(v.Args[0]) && isInt(v.Args[1]) {
			return w.product(0, w.lanes(v.Args[0]), w.lanes(v.Args[1]))
		}
	}
	if !hasLanewise(v.Op, v.Type.Kind()) && !hasLanewise(v.Op, layout.Float) {
		return w.fail(v.Type)
	}
	args := make([]*ssa.Value, len(v.Args))
	for i, a := range v.Args {
		args[i] = w.lanes(a)
	}
	return w.lanewise(v.Op, args...)
}

func (w *vectorWriter) counterLanes(phi *ssa.Value) *ssa.Value {
	step := constantStep(phi)
	if step == 0 {
		return w.fail(phi.Type)
	}
	first := w.add(ssa.OpSplat, ssa.Vector, w.shapeOf(phi.Type), w.scalars[phi])
	return w.lanewise(ssa.OpAdd, first, w.sequence(phi.Type, func(lane int) int64 { return int64(w.part*w.count+lane) * step }))
}

func (w *vectorWriter) shiftCount(shift *ssa.Value) *ssa.Value {
	count := shift.Args[1]
	if count.Op == ssa.OpConst {
		return count
	}
	bits := int64(shift.Type.Bits() - 1)
	if isInvariant(w.Loop, count) {
		return w.splat(asUnsigned(w.entry, w.entry.BinaryConst(ssa.OpAnd, count, bits), shift.Type))
	}
	return w.convert(w.lanewise(ssa.OpAnd, w.lanes(count), w.constant(ssa.Int, bits)), shift.Type)
}

// narrowed is OpNarrow. Narrow lanes hold only the low bits anyway.
func (w *vectorWriter) narrowed(x *ssa.Value, k layout.Kind) *ssa.Value {
	if k.Size() >= w.ints.Size() {
		return x
	}
	if k == layout.Char {
		return w.lanewise(ssa.OpAnd, x, w.constant(ssa.Int, math.MaxUint16))
	}
	unused := w.f.Int(32 - 8*int32(k.Size()))
	return w.lanewise(ssa.OpShr, w.lanewise(ssa.OpShl, x, unused), unused)
}

func (w *vectorWriter) convert(x *ssa.Value, to ssa.Type) *ssa.Value {
	from := typeOfLanes(x)
	switch {
	case from == to:
		return x
	case from == ssa.Long && to != ssa.Int, to == ssa.Long && from != ssa.Int:
		return w.fail(to)
	}
	result := w.add(ssa.OpLaneConvert, ssa.Vector, w.shapeOf(to), x)
	if to != ssa.Int || !from.IsFloat() || !w.wide {
		return result
	}
	// The least int stands for all that does not fit. Java wants the greatest above the range, and zero for NaN.
	limit := w.b.Unary(ssa.OpConvert, from, w.f.Long(1<<31))
	result = w.lanewise(ssa.OpXor, result, w.resized(w.compare(ssa.Ge, x, w.splat(limit)), ssa.Int).bits)
	return w.lanewise(ssa.OpAnd, result, w.resized(w.compare(ssa.Eq, x, x), ssa.Int).bits)
}
