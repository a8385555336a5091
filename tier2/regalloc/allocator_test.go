package regalloc

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// builder writes a function from structured code. Variables become values, with phis where paths meet.
type builder struct {
	f      Func
	kinds  []ValueInfo // by variable
	vars   []Value
	blocks []*draft
	at     *draft
}

type draft struct {
	Block
	preds, succs []int32
	index        int32
	vars         []Value // at its end
}

func newBuilder(kinds ...ValueInfo) *builder {
	b := &builder{kinds: kinds, vars: make([]Value, len(kinds))}
	b.f.Reset()
	b.open(1)
	for i := range kinds {
		b.kinds[i].Hint = noReg
		b.instr(i, 0)
	}
	return b
}

// open starts a block that follows preds.
func (b *builder) open(freq float32, preds ...*draft) {
	d := &draft{index: int32(len(b.blocks))}
	d.Freq, d.Instrs.Start, d.Phis = freq, int32(len(b.f.Instrs)), spanFrom(len(b.f.Phis), b.f.Phis)
	for _, p := range preds {
		addEdge(p, d)
		b.vars = slices.Clone(p.vars)
	}
	b.blocks, b.at = append(b.blocks, d), d
}

func addEdge(from, to *draft) {
	from.succs, to.preds = append(from.succs, to.index), append(to.preds, from.index)
}

func (b *builder) close(operands ...Operand) *draft {
	b.instr(-1, 0, operands...)
	b.at.Instrs.End, b.at.vars = int32(len(b.f.Instrs)), slices.Clone(b.vars)
	return b.at
}

func (b *builder) use(variable int, u Use) Operand { return Operand{Value: b.vars[variable], Use: u} }

// instr adds an instruction that sets a variable, unless that is negative.
func (b *builder) instr(variable int, flags Flags, operands ...Operand) {
	start := len(b.f.Operands)
	b.f.Operands = append(b.f.Operands, operands...)
	in := Instr{Operands: spanFrom(start, b.f.Operands), Flags: flags, Reg: noReg}
	if variable >= 0 {
		in.Def = b.f.NewValue(b.kinds[variable])
		b.vars[variable] = in.Def
	}
	b.f.Instrs = append(b.f.Instrs, in)
}

func (b *builder) phi(variable int, args ...Value) (firstArg int) {
	firstArg, b.vars[variable] = len(b.f.PhiArgs), b.f.NewValue(b.kinds[variable])
	b.f.Phis = append(b.f.Phis, Phi{b.vars[variable], int32(firstArg)})
	b.f.PhiArgs = append(b.f.PhiArgs, args...)
	b.at.Phis.End++
	return firstArg
}

func (b *builder) branch(test int, odds float32, then, otherwise func()) {
	top := b.close(b.use(test, InRegister))
	b.open(top.Freq*odds, top)
	then()
	left := b.close()
	b.open(top.Freq*(1-odds), top)
	otherwise()
	right := b.close()
	b.open(top.Freq, left, right)
	for i := range b.vars {
		if left.vars[i] != right.vars[i] {
			b.phi(i, left.vars[i], right.vars[i])
		}
	}
}

// loop runs body ten times. The body may set only the variables in changed.
func (b *builder) loop(test int, changed []int, body func()) Span {
	preheader := b.close()
	b.open(10*preheader.Freq, preheader)
	var args []int
	for _, i := range changed {
		args = append(args, b.phi(i, b.vars[i], 0))
	}
	header := b.close(b.use(test, InRegister))
	b.open(9*preheader.Freq, header)
	body()
	addEdge(b.close(), header)
	for n, i := range changed {
		b.f.PhiArgs[args[n]+1] = b.vars[i]
	}
	span := spanFrom(int(header.index), b.blocks)
	for _, d := range b.blocks[header.index:] {
		if d.Loop.Len() == 0 {
			d.Loop = span
		}
	}
	b.open(preheader.Freq, header)
	return span
}

// allocate ends the function with a use of every variable.
func (b *builder) allocate(t *testing.T, a *Allocator, registers int) *Func {
	t.Helper()
	for i := range b.vars {
		b.instr(-1, 0, b.use(i, InRegister))
	}
	b.close()
	for _, d := range b.blocks {
		start := len(b.f.Edges)
		b.f.Edges = append(append(b.f.Edges, d.preds...), d.succs...)
		d.Preds = Span{int32(start), int32(start + len(d.preds))}
		d.Succs = spanFrom(int(d.Preds.End), b.f.Edges)
		b.f.Blocks = append(b.f.Blocks, d.Block)
	}
	a.Allocate(&b.f, (1<<registers-1)*(1<<32+1))
	if err := Check(&b.f); err != nil {
		t.Fatal(err)
	}
	return &b.f
}

func movesIn(f *Func, blocks Span) (moves []Move) {
	for _, block := range Of(f.Blocks, blocks) {
		for _, in := range Of(f.Instrs, block.Instrs) {
			moves = append(moves, Of(f.Moves, in.Moves)...)
		}
		moves = append(moves, Of(f.Moves, block.EdgeMoves)...)
	}
	return moves
}

func integers(n int) []ValueInfo { return slices.Repeat([]ValueInfo{{Size: 8}}, n) }

func TestSpillsStayOutOfALoop(t *testing.T) {
	b := newBuilder(integers(12)...)
	loop := b.loop(0, []int{0, 1}, func() {
		b.instr(1, InPlace, b.use(1, InRegister), b.use(2, Anywhere))
		b.instr(1, InPlace, b.use(1, InRegister), b.use(0, Anywhere))
		b.instr(-1, 0, b.use(1, InRegister), b.use(7, Observed), b.use(11, Observed))
		b.instr(0, InPlace, b.use(0, InRegister))
	})
	if moves := movesIn(b.allocate(t, new(Allocator), 5), loop); len(moves) > 0 {
		t.Errorf("the loop has moves: %v", moves)
	}
}

func TestARareCallPaysForItsOwnSpills(t *testing.T) {
	b := newBuilder(integers(4)...)
	var cold int32
	loop := b.loop(0, []int{0, 1}, func() {
		b.branch(1, 0.001, func() {
			cold = b.at.index
			b.instr(-1, Call|Safepoint)
		}, func() {})
		b.instr(1, InPlace, b.use(1, InRegister), b.use(2, InRegister))
		b.instr(0, InPlace, b.use(0, InRegister))
	})
	f := b.allocate(t, new(Allocator), 8)
	if moves := append(movesIn(f, Span{loop.Start, cold}), movesIn(f, Span{cold + 1, loop.End})...); len(moves) > 0 {
		t.Errorf("the usual path has moves: %v", moves)
	}
}

func TestAValueIsStoredOnceForManyCalls(t *testing.T) {
	b := newBuilder(integers(1)...)
	for range 3 {
		b.branch(0, 0.5, func() { b.instr(-1, Call|Safepoint) }, func() {})
	}
	f := b.allocate(t, new(Allocator), 4)
	if stores := slices.DeleteFunc(slices.Clone(f.Moves), func(m Move) bool { return m.To.IsReg() }); len(stores) != 1 {
		t.Errorf("stores: %v", stores)
	}
}

func TestAConversionGivesNoHintAcrossClasses(t *testing.T) {
	const counter, float, merged = 0, 1, 2
	b := newBuilder(ValueInfo{Size: 8}, ValueInfo{Size: 8, Float: true}, ValueInfo{Size: 8})
	b.loop(counter, []int{counter, float}, func() {
		outer := b.vars[merged]
		b.branch(counter, 0.5, func() {
			carried := b.vars[float]
			b.instr(float, InPlace, b.use(float, InRegister))
			b.instr(merged, InPlace, b.use(float, InRegister))
			b.vars[float] = carried
		}, func() { b.instr(merged, 0) })
		b.instr(float, 0, b.use(merged, InRegister))
		b.vars[merged] = outer
	})
	f := b.allocate(t, new(Allocator), 4)
	changesClass := func(m Move) bool { return m.To.IsReg() && m.To.Reg().IsFloat() != f.Values[m.Value].Float }
	if i := slices.IndexFunc(f.Moves, changesClass); i >= 0 {
		t.Errorf("a move changes class: %v", f.Moves[i])
	}
}

func TestCheckFindsAMissingRoot(t *testing.T) {
	b := newBuilder(ValueInfo{Size: 4, Traced: true})
	b.instr(-1, Safepoint)
	f := b.allocate(t, new(Allocator), 4)
	f.Instrs[1].Roots = Span{}
	if Check(f) == nil {
		t.Error("no error")
	}
}

// randomCode adds statements that set only the variables in writable.
func randomCode(b *builder, r *rand.Rand, writable []int, depth int) {
	anyVar := func() int { return r.IntN(len(b.vars)) }
	for range r.IntN(7) {
		target := writable[r.IntN(len(writable))]
		operands := []Operand{b.use(anyVar(), Use(r.IntN(2))), b.use(anyVar(), Use(r.IntN(2)))}
		state := []Operand{b.use(anyVar(), Observed), b.use(anyVar(), Observed)}
		switch n := r.IntN(12); {
		case n < 2 && depth > 0:
			nested := func() { randomCode(b, r, writable, depth-1) }
			b.branch(anyVar(), [...]float32{0.001, 0.5, 0.9}[r.IntN(3)], nested, nested)
		case n < 4 && depth > 0:
			changed := map[int]bool{target: true}
			for range r.IntN(len(writable)) {
				changed[writable[r.IntN(len(writable))]] = true
			}
			inner := slices.Sorted(maps.Keys(changed))
			b.loop(anyVar(), inner, func() { randomCode(b, r, inner, depth-1) })
		case n == 4:
			operands[0].Use, operands[1].Use = Anywhere, Anywhere
			b.instr(target, Call|Safepoint, append(operands, state...)...)
		case n == 5:
			b.instr(target, Safepoint, append([]Operand{{Use: Temp}}, state...)...)
		case n == 6:
			b.instr(target, EarlyDef, append(operands, Operand{Use: FloatTemp})...)
		case n == 7:
			b.instr(-1, 0, append(operands, state...)...)
		case n == 8:
			info := b.kinds[target]
			info.Constant = true
			b.vars[target] = b.f.NewValue(info)
		case n == 9:
			if from := anyVar(); b.kinds[from] == b.kinds[target] {
				b.vars[target] = b.vars[from]
			}
		default:
			b.instr(target, InPlace|Commutes*Flags(r.IntN(2)), operands...)
		}
	}
}

func TestRandomFunctions(t *testing.T) {
	var a Allocator
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 1))
		kinds, all := make([]ValueInfo, 2+r.IntN(14)), []int(nil)
		for i := range kinds {
			kinds[i] = [...]ValueInfo{
				{Size: 8}, {Size: 8},
				{Size: 4, Traced: true}, {Size: 4, Traced: true},
				{Size: 8, Float: true}, {Size: 32, Float: true},
			}[r.IntN(6)]
			all = append(all, i)
		}
		b := newBuilder(kinds...)
		randomCode(b, r, all, 3)
		b.allocate(t, &a, 4+r.IntN(5))
	}
}
