package ssatest

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// arrayProgram is one loop of the kind that the vectoriser looks for.
func (g *generator) arrayProgram() *ssa.Func {
	g.longest = 200
	kinds := []int{firstArray, firstArray + 1, bytesVar, floatsVar, longsVar}
	l := arrayLoop{g, []int{pick(g, kinds...), pick(g, firstArray, firstArray+1, bytesVar, bytesVar)}}
	g.loop(func() {
		for range 1 + g.IntN(2) {
			l.statement()
		}
	})
	g.finish()
	return g.f
}

type arrayLoop struct {
	*generator
	arrays []int
}

func (l arrayLoop) place(array int) (*ssa.Value, *ssa.Value) {
	b, i, length := l.b, l.vars[firstInt], l.length(l.vars[array])
	switch l.IntN(17) {
	case 0, 1:
		i = b.BinaryConst(ssa.OpAdd, i, pick[int64](l.generator, -1, 1, 2, 7, 8))
	case 2:
		i = b.Binary(ssa.OpAdd, i, l.params[1])
	case 3:
		i = b.BinaryConst(ssa.OpAdd, b.BinaryConst(ssa.OpMul, i, pick[int64](l.generator, 2, 2, 3, 4, -3)), l.Int64N(4))
	case 4:
		i = b.Binary(ssa.OpSub, b.BinaryConst(ssa.OpSub, length, 1), i)
	case 5:
		i = l.f.Int(1)
	case 7:
		op := pick(l.generator, ssa.OpMin, ssa.OpMax)
		near := b.BinaryConst(ssa.OpAdd, i, l.Int64N(5)-2)
		bound := pick(l.generator, l.f.Int(0), l.params[1], b.BinaryConst(ssa.OpSub, length, 1))
		i = b.Binary(op, near, bound)
	case 8:
		l.guard(b.Cmp(ssa.Ne, length, l.f.Int(0)))
		offset := pick(l.generator, l.f.Int(1), l.params[1], b.BinaryConst(ssa.OpSub, length, 1))
		i = b.Binary(ssa.OpRem, b.Binary(ssa.OpAdd, i, offset), length)
	case 6:
		i = b.BinaryConst(ssa.OpAnd, l.term(ssa.Int, 0), 7)
	}
	l.guard(b.Cmp(ssa.Below, i, length))
	return l.vars[array], i
}

func (l arrayLoop) term(t ssa.Type, depth int) *ssa.Value {
	b := l.b
	switch n := l.IntN(8); {
	case depth > 0 && t.IsFloat():
		op := pick(l.generator, ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpDiv, ssa.OpMax)
		return b.Binary(op, l.term(t, depth-1), l.term(t, l.IntN(depth)))
	case depth > 0 && n == 0 && t == ssa.Int:
		return b.Narrow(pick(l.generator, layout.Byte, layout.Char), l.term(t, depth-1))
	case depth > 0 && n == 1:
		op := pick(l.generator, ssa.OpDiv, ssa.OpRem)
		return b.BinaryConst(op, l.term(t, depth-1), pick[int64](l.generator, -7, 2, 3, 16))
	case depth > 0 && n == 2:
		op := pick(l.generator, ssa.OpAnd, ssa.OpShr, ssa.OpUshr, ssa.OpShl, ssa.OpMul)
		return b.BinaryConst(op, l.term(t, depth-1), pick[int64](l.generator, 1, 3, 8, 15, 255))
	case depth > 0 && n == 3:
		return b.Unary(pick(l.generator, ssa.OpAbs, ssa.OpNeg), t, l.term(t, depth-1))
	case depth > 0 && n == 4:
		return b.Select(l.test(), l.term(t, depth-1), l.term(t, 0))
	case depth > 0:
		op := l.operator()
		if op >= ssa.OpShl {
			return b.Binary(op, l.term(t, depth-1), l.term(ssa.Int, 0))
		}
		return b.Binary(op, l.term(t, depth-1), l.term(t, l.IntN(depth)))
	case n < 3:
		x := pick(l.generator,
			l.constant(),
			l.constant(),
			l.params[1],
			l.vars[firstInt],
			l.vars[pick(l.generator, firstInt, 2)],
		)
		return b.Unary(ssa.OpConvert, t, x)
	}
	array, i := l.place(pick(l.generator, l.arrays...))
	return b.Unary(ssa.OpConvert, t, b.LoadElem(array.Facts.Class.Element.Kind, array, i))
}

func (l arrayLoop) test() *ssa.Value {
	t := pick(l.generator, ssa.Int, ssa.Int, ssa.Int, ssa.Float, ssa.Long)
	c := pick(l.generator, ssa.Eq, ssa.Ne, ssa.Lt, ssa.Le, ssa.Gt, ssa.Ge)
	if t == ssa.Int && l.IntN(8) == 0 {
		c = ssa.Below
	}
	return l.b.Cmp(c, l.term(t, 0), l.term(t, 0))
}

func (l arrayLoop) statement() {
	for i := firstArray; i < boxVar; i++ {
		l.vars[i] = l.params[i]
	}
	switch sum := &l.vars[pick(l.generator, 2, 2, longVar)]; l.IntN(16) {
	case 0, 1:
		other := l.split(l.test(), l.odds())
		l.statement()
		first := l.edge()
		l.b, l.vars = other.from, other.vars
		if l.IntN(2) == 0 {
			l.statement()
		}
		l.merge(first, l.edge())
	case 2:
		*l.exits = append(*l.exits, l.split(l.b.Cmp(ssa.Ne, l.term(ssa.Int, 0), l.f.Int(5)), 0.999))
	case 3:
		scaled := l.b.BinaryConst(ssa.OpMul, *sum, pick[int64](l.generator, 0, 2, 31))
		*sum = l.b.Binary(ssa.OpAdd, scaled, l.term((*sum).Type, 0))
	case 4, 5:
		op := pick(l.generator, ssa.OpAdd, ssa.OpSub, ssa.OpXor, ssa.OpOr, ssa.OpMin)
		*sum = l.b.Binary(op, *sum, l.term((*sum).Type, l.IntN(2)))
	case 6:
		array := l.vars[pick(l.generator, l.arrays...)]
		k, even := array.Facts.Class.Element.Kind, l.b.BinaryConst(ssa.OpMul, l.vars[firstInt], 2)
		for _, offset := range l.Perm(2) {
			i := l.b.BinaryConst(ssa.OpAdd, even, int64(offset))
			l.guard(l.b.Cmp(ssa.Below, i, l.length(array)))
			l.b.StoreElem(k, array, i, l.term(ssa.TypeOf(k), l.IntN(2)))
		}
	case 7:
		o := l.nonNull(l.params[firstObject])
		l.b.Store(l.x, o, l.b.Binary(ssa.OpAdd, l.b.Load(l.x, o, ssa.Plain), l.term(ssa.Int, 0)), ssa.Plain)
	case 10:
		other := l.split(l.test(), l.odds())
		array := l.vars[pick(l.generator, l.arrays...)]
		k := array.Facts.Class.Element.Kind
		x := l.term(ssa.TypeOf(k), l.IntN(2))
		l.guard(l.b.Cmp(ssa.Below, l.vars[2], l.length(array)))
		l.b.StoreElem(k, array, l.vars[2], x)
		l.vars[2] = l.b.BinaryConst(ssa.OpAdd, l.vars[2], 1)
		l.merge(l.edge(), other)
	case 8:
		*sum = l.term((*sum).Type, l.IntN(2))
	case 9:
		x := l.term((*sum).Type, 0)
		cond := pick(l.generator, ssa.Lt, ssa.Le, ssa.Gt, ssa.Ge)
		wins := l.b.Cmp(cond, x, pick(l.generator, *sum, *sum, l.term(x.Type, 0)))
		*sum, l.vars[1] = l.b.Select(wins, x, *sum), l.b.Select(wins, l.vars[firstInt], l.vars[1])
	default:
		array, i := l.place(pick(l.generator, l.arrays...))
		k := array.Facts.Class.Element.Kind
		l.b.StoreElem(k, array, i, l.term(ssa.TypeOf(k), l.IntN(4)))
	}
}
