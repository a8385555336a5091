package codegen

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

// follower is a Machine that runs the branches of a switch, which all go forward, as they are emitted.
type follower struct {
	emit.Machine
	regs     [2]int32
	labels   emit.Label
	skipping emit.Label // where control has gone
}

func (m *follower) NewLabel() emit.Label {
	m.labels++
	return m.labels
}

func (m *follower) Bind(l emit.Label) {
	if l == m.skipping {
		m.skipping = 0
	}
}

func (m *follower) Jump(l emit.Label) {
	if m.skipping == 0 {
		m.skipping = l
	}
}

func (m *follower) Branch(t emit.Test, l emit.Label) {
	x, y := m.regs[t.X.Reg()], int32(t.Y.Imm())
	holds := map[emit.Cond]bool{
		emit.Equal: x == y, emit.NotEqual: x != y, emit.Less: x < y, emit.GreaterEqual: x >= y,
		emit.AboveEqual: uint32(x) >= uint32(y),
	}
	if holds[t.Cond] {
		m.Jump(l)
	}
}

func (m *follower) Move(_ emit.Type, dst, src emit.Operand) { m.regs[dst.Reg()] = m.regs[src.Reg()] }

func (m *follower) Binary(_ emit.Op, _ emit.Type, dst, x emit.Reg, y emit.Operand) {
	m.regs[dst] = m.regs[x] - int32(y.Imm())
}

func (m *follower) JumpTable(index emit.Reg, targets []emit.Label) {
	if m.skipping == 0 {
		m.Jump(targets[m.regs[index]])
	}
}

func TestRandomSwitches(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 2))
		var g Generator
		b := new(ssa.Block)
		for i := range 2 + r.Int32N(20) {
			s := &ssa.Block{Index: i}
			b.Succs, b.Odds = append(b.Succs, s), append(b.Odds, [...]float32{0, 0.01, 0.05, 0.9}[r.IntN(4)])
			g.places = append(g.places, placement{label: emit.Label(i + 1), target: s})
		}
		key, gap := [...]int64{math.MinInt32, -5, 0, math.MaxInt32 - 30}[r.IntN(4)], [...]int64{1, 3, 1 << 27}[r.IntN(3)]
		keys := []int32{math.MinInt32, 0, math.MaxInt32}
		for n := r.IntN(40); n > 0 && key <= math.MaxInt32; n, key = n-1, key+1+r.Int64N(gap) {
			b.Cases = append(b.Cases, ssa.Case{Key: int32(key), Succ: r.Int32N(int32(len(b.Succs)))})
			keys = append(keys, int32(key)-1, int32(key), int32(key)+1)
		}
		for _, key := range keys {
			m := &follower{regs: [2]int32{key}, labels: emit.Label(len(b.Succs))}
			g.asm = &emit.Emitter{Machine: m}
			next := emit.Label(1 + r.IntN(len(b.Succs)))
			g.writeSwitch(b, 0, 1, next)
			if m.skipping == 0 {
				m.skipping = next
			}
			if want := emit.Label(b.SuccFor(key) + 1); m.skipping != want {
				t.Fatalf("seed %d: key %d goes to %d, want %d", seed, key, m.skipping, want)
			}
		}
	}
}
