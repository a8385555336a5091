package ssatest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// prelude names the parameters, classes and fields of every random program.
const prelude = `
class B A
entry:
  i0 = Param int aux=0
  i1 = Param int aux=1
  i2 = Param int aux=2
  l0 = Param long aux=3
  o0 = Param ref aux=4 facts=A
  o1 = Param ref aux=5 facts=A
  a0 = Param ref aux=6 facts=[I
  a1 = Param ref aux=7 facts=[I
  bytes = Param ref aux=8 facts=[B
  floats = Param ref aux=9 facts=[F
  longs = Param ref aux=10 facts=[J
  goto names
names:
  x = Load int o0 field=A.x:I
  y = Load int o0 field=A.y:B
  next = Load ref o0 field=A.next:L
  z = Load int o0 field=A.unused:I
  static = LoadStatic ref field=A.static:L
  value = Load int object:8:[LInteger; field=Integer.value:I
  b = New ref class=B
  own = Load int b field=B.own:I
`

// generator builds a random structured program, much as the graph builder would.
type generator struct {
	*rand.Rand
	f       *ssa.Func
	b       *ssa.Block   // nil in unreachable code
	vars    []*ssa.Value // see the constants below
	parent  *ssa.Value   // the state of the caller
	bci     int32
	arch    jit.Arch
	budget  int
	longest int     // about the most elements of an array
	exits   *[]edge // of the innermost loop
	skips   *[]edge // to its next round

	x, y, next, static, value *ssa.Field
	own                       *ssa.Field // of the subclass
	a, subclass               *class.Class
	cache                     *ssa.Value
	params                    []*ssa.Value
}

// The variables, in the order of the parameters that they start as.
const (
	firstInt, numInts       = 0, 3
	longVar                 = 3
	firstObject, numObjects = 4, 2
	firstArray, numArrays   = 6, 2
	bytesVar                = 8
	floatsVar               = 9
	longsVar                = 10
	boxVar                  = 11
)

type edge struct {
	from *ssa.Block
	vars []*ssa.Value
}

func newGenerator(t *testing.T, seed uint64) *generator {
	f := Parse(t, prelude)
	DropProofs(f)
	names := f.Blocks[1].Values
	g := &generator{
		Rand:     rand.New(rand.NewPCG(seed, 1)),
		f:        f,
		b:        f.Blocks[1],
		budget:   4 + int(seed%24),
		longest:  8,
		arch:     targetFor(seed).Arch,
		x:        names[0].Field,
		y:        names[1].Field,
		next:     names[2].Field,
		static:   names[4].Field,
		value:    names[5].Field,
		cache:    names[5].Args[0],
		subclass: names[6].Class,
		own:      names[7].Field,
		a:        names[0].Field.Class,
		params:   slices.Clone(f.Entry.Values[:boxVar]),
	}
	g.own.Offset = g.a.Block.Size
	g.b.Values, g.vars = nil, slices.Clone(g.params)
	g.vars = append(g.vars, g.box(g.vars[0]))
	return g
}

func (g *generator) program() *ssa.Func {
	for g.budget > 0 && g.b != nil {
		g.statement()
	}
	g.finish()
	return g.f
}

func (g *generator) finish() {
	if g.b != nil {
		g.b.Add(ssa.OpReturn, ssa.Void, g.vars[:firstObject+g.IntN(3)]...)
		g.b.Exit()
		g.b = nil
	}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) state() *ssa.Value {
	g.bci++
	s := g.b.Add(ssa.OpState, ssa.Void, g.vars...)
	for i := range s.Args {
		if g.IntN(2) == 0 {
			s.Args[i] = g.f.Dead()
		}
	}
	s.Frame = &ssa.Frame{Method: &class.Method{Class: g.a, Name: "m"}, BCI: g.bci, Locals: int32(len(s.Args))}
	s.State = g.parent
	return s
}

func (g *generator) guard(cond *ssa.Value) {
	g.b.Guard(cond, g.state(), jit.Trap{Reason: jit.UnstableIf})
}

func (g *generator) nonNull(v *ssa.Value) *ssa.Value {
	g.guard(g.b.Cmp(ssa.Ne, v, g.f.Null()))
	return g.b.Refine(v, ssa.Facts{NonNull: true})
}

func (g *generator) constant() *ssa.Value {
	n := pick[int32](g, 0, 0, 1, 1, 1, 2, 3, 4, 7, 8, 31, 255, -1, -1, -2, math.MaxInt32, math.MinInt32, math.MaxInt32-3)
	return g.f.Int(n)
}

func (g *generator) intVar() *ssa.Value { return g.vars[firstInt+g.IntN(numInts)] }
func (g *generator) object() *ssa.Value { return g.vars[firstObject+g.IntN(numObjects)] }
func (g *generator) array() *ssa.Value  { return g.vars[firstArray+g.IntN(numArrays)] }

func (g *generator) length(array *ssa.Value) *ssa.Value {
	return g.b.Unary(ssa.OpLength, ssa.Int, g.nonNull(array))
}

// index returns a checked index that is often in range.
func (g *generator) index(array *ssa.Value) *ssa.Value {
	b, length, i := g.b, g.length(array), g.intVar()
	switch g.IntN(10) {
	case 0, 1:
		i = g.f.Int(g.Int32N(2))
	case 2:
		i = b.BinaryConst(ssa.OpAdd, i, g.Int64N(5)-2)
	case 3:
		i = b.Binary(ssa.OpSub, b.BinaryConst(ssa.OpSub, length, 1), i)
	case 4:
		i = b.Binary(ssa.OpAnd, i, b.BinaryConst(ssa.OpSub, length, 1))
	case 5:
		i = b.Binary(ssa.OpAdd, b.BinaryConst(ssa.OpMul, i, g.Int64N(4)), g.intVar())
	}
	g.guard(b.Cmp(ssa.Below, i, length))
	return i
}

func (g *generator) integer(depth int) *ssa.Value {
	b := g.b
	if depth == 0 {
		return pick(g, g.intVar, g.intVar, g.constant)()
	}
	switch x := g.integer(g.IntN(depth)); g.IntN(16) {
	case 0, 1:
		return b.Load(pick(g, g.x, g.x, g.y), g.nonNull(g.object()), ssa.Plain)
	case 2, 3:
		array := g.array()
		return b.LoadElem(layout.Int, array, g.index(array))
	case 4:
		return b.Load(g.value, g.nonNull(g.vars[boxVar]), ssa.Plain)
	case 5:
		return g.length(g.array())
	case 6:
		return b.Narrow(pick(g, layout.Byte, layout.Char, layout.Short), x)
	case 7:
		y := g.integer(depth - 1)
		g.guard(b.Cmp(ssa.Ne, y, g.f.Int(0)))
		return b.Binary(pick(g, ssa.OpDiv, ssa.OpRem), x, y)
	case 8:
		return b.Unary(ssa.OpConvert, ssa.Int, g.vars[longVar])
	case 9:
		return b.Unary(pick(g, ssa.OpNeg, ssa.OpAbs), ssa.Int, x)
	default:
		return b.Binary(g.operator(), x, g.integer(depth-1))
	}
}

func (g *generator) operator() ssa.Op {
	return pick(g,
		ssa.OpAdd, ssa.OpAdd, ssa.OpSub, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpMin,
		ssa.OpMax, ssa.OpShl, ssa.OpShr, ssa.OpUshr,
	)
}

func (g *generator) condition() *ssa.Value {
	switch g.IntN(8) {
	case 0:
		return g.b.Cmp(pick(g, ssa.Eq, ssa.Ne), g.object(), pick(g, g.f.Null(), g.object()))
	case 1:
		return g.b.InstanceOf(g.object(), g.subclass, pick(g, 0, ssa.NullPasses))
	}
	cond := pick(g, ssa.Eq, ssa.Ne, ssa.Lt, ssa.Le, ssa.Gt, ssa.Ge, ssa.Below)
	return g.b.Cmp(cond, g.integer(g.IntN(2)), g.integer(g.IntN(2)))
}

func (g *generator) allocate(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	state := g.state()
	v := g.b.Add(op, ssa.Ref, args...)
	v.Class, v.State, v.Facts = c, state, ssa.Facts{Class: c, Exact: true, NonNull: true}
	return v
}

func (g *generator) box(x *ssa.Value) *ssa.Value {
	v := g.allocate(ssa.OpBox, g.value.Class, x, g.cache)
	v.Field = g.value
	return v
}

func (g *generator) statement() {
	g.budget--
	b, object := g.b, firstObject+g.IntN(numObjects)
	switch g.IntN(32) {
	case 0, 1, 2:
		g.vars[firstInt+g.IntN(numInts)] = g.integer(g.IntN(4))
	case 3:
		op := pick(g, ssa.OpAdd, ssa.OpMul, ssa.OpXor)
		g.vars[longVar] = b.Binary(op, g.vars[longVar], b.Unary(ssa.OpConvert, ssa.Long, g.integer(1)))
	case 4, 5, 6:
		g.vars[object] = g.allocate(ssa.OpNew, pick(g, g.a, g.a, g.subclass))
	case 7, 8:
		b.Store(pick(g, g.x, g.x, g.y), g.nonNull(g.object()), g.integer(2), ssa.Plain)
	case 9:
		b.Store(g.next, g.nonNull(g.object()), g.object(), ssa.Plain)
	case 10:
		g.vars[object] = pick(g, g.object(), g.f.Null(), b.Load(g.static, nil, ssa.Plain))
	case 11:
		g.vars[object] = b.Load(g.next, g.nonNull(g.object()), ssa.Plain)
	case 12, 13:
		array := g.array()
		b.StoreElem(layout.Int, array, g.index(array), g.integer(2))
	case 14:
		c := g.params[firstArray].Facts.Class
		g.vars[firstArray+g.IntN(numArrays)] = g.allocate(ssa.OpNewArray, c, g.f.Int(2+g.Int32N(2)), g.f.ClassConst(c))
	case 15:
		g.vars[boxVar] = g.box(g.integer(1))
	case 16:
		if state := g.state(); g.IntN(2) == 0 {
			b.Store(g.static, nil, g.object(), ssa.Plain)
		} else {
			b.Add(ssa.OpCall, ssa.Int, g.object()).State = state
		}
	case 17:
		g.guard(g.condition())
	case 18:
		g.inlined()
	case 19:
		g.jump()
	case 20, 21, 22, 23:
		g.branch()
	case 24, 25, 26, 27:
		g.readIfAble()
	default:
		g.loop(g.statements)
	}
}

// readIfAble reads a field that only a branch protects.
func (g *generator) readIfAble() {
	object, sum := g.object(), firstInt+1+g.IntN(numInts-1)
	test, field := g.b.Cmp(ssa.Ne, object, g.f.Null()), pick(g, g.x, g.y)
	if g.IntN(2) == 0 {
		test, field = g.b.InstanceOf(object, g.subclass, 0), g.own
	}
	other := g.split(test, g.odds())
	object = g.b.Refine(object, ssa.Facts{Class: field.Class, NonNull: true})
	g.vars[sum] = g.b.Binary(ssa.OpAdd, g.vars[sum], g.b.Load(field, object, ssa.Plain))
	g.merge(g.edge(), other)
}

func (g *generator) statements() {
	for n := g.IntN(4); n > 0 && g.b != nil && g.budget > 0; n-- {
		g.statement()
	}
}

// inlined runs statements under a caller's state, and perhaps a lock.
func (g *generator) inlined() {
	parent, exits := g.parent, g.exits
	locked := g.nonNull(g.object())
	g.parent, g.exits = g.state(), nil
	g.b.Add(ssa.OpLock, ssa.Void, locked).State = g.parent
	g.statements()
	g.b.Add(ssa.OpUnlock, ssa.Void, locked)
	g.parent, g.exits = parent, exits
}

func (g *generator) edge() edge { return edge{g.b, slices.Clone(g.vars)} }

// split continues where cond holds, and returns the other way.
func (g *generator) split(cond *ssa.Value, odds float32) edge {
	then, otherwise := g.f.NewBlock(), g.f.NewBlock()
	g.b.If(cond, then, otherwise, odds)
	g.b = then
	return edge{otherwise, slices.Clone(g.vars)}
}

func (g *generator) odds() float32 { return pick[float32](g, 0.5, 0.5, 0.01, 0.99) }

func (g *generator) jump() {
	if g.exits != nil {
		target := pick(g, g.exits, g.skips)
		*target = append(*target, g.split(g.condition(), pick[float32](g, 0.9, 0.999)))
	}
}

func (g *generator) branch() {
	other := g.split(g.condition(), g.odds())
	g.statements()
	first := g.edge()
	g.b, g.vars = other.from, other.vars
	g.statements()
	g.merge(first, g.edge())
}

func (g *generator) merge(edges ...edge) {
	g.b = g.f.NewBlock()
	g.vars = nil
	for i, v := range edges[0].vars {
		phi := g.b.NewPhi(v.Type)
		for _, e := range edges {
			phi.Args = append(phi.Args, e.vars[i])
		}
		g.vars = append(g.vars, phi)
	}
	for _, e := range edges {
		e.from.Goto(g.b)
	}
}

// loop counts with the first int, which the body may change too.
func (g *generator) loop(body func()) {
	step, cond := pick[int64](g, 1, 1, 1, 1, 2, 3), pick(g, ssa.Lt, ssa.Lt, ssa.Le)
	first := pick(g, g.f.Int(0), g.f.Int(1), g.intVar())
	makeLimit := pick(g, g.intVar, g.constant, func() *ssa.Value { return g.length(g.array()) })
	limit := makeLimit()
	if g.IntN(4) == 0 {
		step, cond, first, limit = -step, cond.Swapped(), g.b.BinaryConst(ssa.OpSub, limit, 1), first
	}
	g.vars[firstInt] = first
	g.merge(g.edge())
	header, state := g.b, g.state()
	poll := header.Add(ssa.OpPoll, ssa.Void)
	poll.State, poll.Flags = state, pick(g, 0, 0, ssa.NoRiskyHoisting, ssa.NoHoisting)
	poll.Aux = pick[int64](g, 0, 0, ssa.PollInLongLoop)
	var exits, skips []edge
	outerExits, outerSkips, atTop := g.exits, g.skips, g.IntN(4) > 0
	g.exits, g.skips = &exits, &skips
	odds := pick[float32](g, 0.995, 0.9999)
	test := func() { exits = append(exits, g.split(g.b.Cmp(cond, g.vars[firstInt], limit), odds)) }
	if atTop {
		test()
	}
	body()
	rounds := append(skips, g.edge())
	if g.IntN(2) == 0 {
		g.merge(rounds...)
		rounds = []edge{g.edge()}
	}
	for _, e := range rounds {
		g.b, g.vars = e.from, e.vars
		g.vars[firstInt] = g.b.BinaryConst(ssa.OpAdd, g.vars[firstInt], step)
		if !atTop {
			test()
		}
		g.b.Goto(header)
		for i, phi := range header.Phis {
			phi.Args = append(phi.Args, g.vars[i])
		}
	}
	g.exits, g.skips = outerExits, outerSkips
	g.merge(exits...)
}

// newMachine returns one with fresh, random parameters.
func (g *generator) newMachine(seed uint64) *machine {
	r := rand.New(rand.NewPCG(seed, 2))
	m := &machine{boxField: g.value, arch: g.arch}
	size := int64(2 + r.IntN(2)*r.IntN(40) + r.IntN(2)*r.IntN(g.longest))
	for i, p := range g.params {
		choices := []int64{
			0, 1, 2, r.Int64N(size), size, r.Int64N(size) - 2, math.MaxInt32 - r.Int64N(4),
			math.MinInt32 + r.Int64N(4),
		}
		d := datum{n: choices[r.IntN(4+r.IntN(5))]}
		switch c := p.Facts.Class; {
		case c == nil:
		case r.IntN(20) == 0:
			d = datum{}
		case c == g.params[i-1].Facts.Class && r.IntN(3) == 0:
			d = m.roots[i-1]
		case c.IsArray():
			d = datum{ref: newThing(c, size+r.Int64N(2)*r.Int64N(2*size))}
			for j, k := int64(0), c.Element.Kind; j < d.ref.length; j++ {
				n := r.Int64N(2*size) - size/2
				if k == layout.Float {
					n = fromFloat(ssa.Float, float64(n)/3)
				} else if r.IntN(4) == 0 {
					n = int64(r.Uint64())
				}
				d.ref.store(j, k, datum{n: n})
			}
		default:
			d = datum{ref: newThing([]*class.Class{g.a, g.subclass}[r.IntN(2)], 0)}
			d.ref.store(int64(g.next.Offset), layout.Reference, d)
		}
		m.roots = append(m.roots, d)
	}
	m.roots = append(m.roots, m.roots[firstObject])
	return m
}
