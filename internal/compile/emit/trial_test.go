package emit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// A trial runs a few operations on the processor, from a random state, and compares all of the
// state afterwards. The state lies in Thread.Spill: first the registers, then some words of memory.
type trial struct {
	*Emitter
	*rand.Rand
	thread    *thread.Thread
	before    state
	after     state
	given     RegSet // the registers that operands already rely on
	addresses RegSet // those of them that hold addresses
	words     int
	about     string
}

const memoryWords = 16

type state [64 + memoryWords]uint64

// runTrials calls build n times for each level of the host's instruction set.
// It emits operations and says what they do.
func runTrials(t *testing.T, n int, build func(*trial)) {
	if testing.Short() {
		n /= 10
	}
	best := jit.HostTarget(2)
	least := jit.Target{Arch: best.Arch, OnlySSE2: best.Arch == jit.AMD64}
	for _, target := range slices.Compact([]jit.Target{least, jit.HostTarget(0), best}) {
		h := must(heap.New(8 << 20))
		cache, world := must(codecache.New(h.Mem, 64<<20)), must(thread.NewWorld(h.Mem))
		t.Cleanup(func() { cache.Close(); h.Close() })
		e, th, random := must(New(target)), must(world.NewThread(256<<10)), rand.New(rand.NewPCG(1, 2))
		for range n {
			tr := trial{Emitter: e, Rand: random, thread: th}
			if err := tr.run(cache, build); err != nil {
				t.Fatalf("on %+v: %v", target, err)
			}
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (tr *trial) run(cache *codecache.Cache, build func(*trial)) error {
	for i := range tr.before {
		tr.before[i] = tr.Uint64()
	}
	tr.after = tr.before
	all := tr.Ints | tr.Floats
	tr.Reset()
	tr.restoreConstants()
	if m, ok := tr.Machine.(LoadStoreMachine); ok && tr.IntN(2) == 0 {
		m.AssumeNear()
	}
	for r := range all.All {
		tr.Move(I64, R(r), Mem(tr.Spill(int(r))))
	}
	start := tr.Offset()
	build(tr)
	end := tr.Offset()
	for r := range all.All {
		tr.Move(I64, Mem(tr.Spill(int(r))), R(r))
	}
	tr.LeaveVectors()
	tr.JumpTo(tr.inThread(threadLeave))
	code := must(tr.Finish())

	got := (*state)(layout.AddrOf(&tr.thread.Block.Spill).Pointer())
	*got = tr.before
	tr.thread.Mem.Globals().Stubs[layout.StubCall] = must(cache.AddStubs(code))
	tr.thread.Run(layout.StubCall, tr.thread.StackTop-256)
	for i := range got {
		if got[i] != tr.after[i] {
			return fmt.Errorf("%s: place %d is %#x, want %#x\n%s", tr.about, i, got[i], tr.after[i],
				disasm.Listing(tr.Target.Arch, &jit.Code{Bytes: code[start:end]}))
		}
	}
	return nil
}

func oneOf[T any](tr *trial, choices ...T) T { return choices[tr.IntN(len(choices))] }

// value returns the bits of a value of type t, often an extreme one.
func (tr *trial) value(t Type) uint64 {
	if t.IsFloat() {
		f := oneOf(tr, 0, math.Copysign(0, -1), 1, -1.5, 2.5, math.NaN(), math.Inf(1), math.Inf(-1),
			1<<31, -1<<31, 1<<63, -1<<63, 5e-324, tr.NormFloat64(), tr.NormFloat64()*1e12)
		return uint64(FloatImm(t, f).Imm())
	}
	near := uint64(1)<<tr.IntN(8*t.Size()) + uint64(tr.IntN(3)-1)
	return cut(t, oneOf(tr, 0, 1, math.MaxUint64, 1<<(8*t.Size()-1), near, near, -near, uint64(tr.IntN(12)), tr.Uint64()))
}

func cut(t Type, v uint64) uint64 { return v & (math.MaxUint64 >> (64 - 8*t.Size())) }

// signed returns the value of type t in v.
func signed(t Type, v uint64) int64 {
	if t == U8 || t == U16 {
		return int64(cut(t, v))
	}
	return Imm(int64(v)).signed(t)
}

// anyReg favours the first registers, so that operands often coincide with each other and with fixed registers.
func (tr *trial) anyReg(t Type) Reg {
	set := tr.Ints
	if t.IsFloat() {
		set = tr.Floats
	}
	regs := slices.Collect(set.All)
	return regs[tr.IntN(oneOf(tr, 3, 3, len(regs)))]
}

func (tr *trial) give(place int, v uint64) { tr.before[place], tr.after[place] = v, v }

// source returns a register that holds a value of type t.
func (tr *trial) source(t Type) (Reg, uint64) {
	for {
		r := tr.anyReg(t)
		if !tr.given.Has(r) {
			tr.given |= 1 << r
			tr.give(int(r), tr.value(t))
		}
		if v := tr.before[r]; !tr.addresses.Has(r) && v == cut(t, v) {
			return r, v
		}
	}
}

// word returns the address of an unused word of memory, by way of an ordinary register or a fixed one, and
// its place in the state.
func (tr *trial) word(t Type) (Addr, int) {
	place := 64 + tr.words
	tr.words++
	tr.give(place, tr.before[place]-cut(t, tr.before[place])+tr.value(t))
	at := tr.Spill(place)
	if r := tr.anyReg(I64); !tr.given.Has(r) {
		tr.given, tr.addresses = tr.given|1<<r, tr.addresses|1<<r
		if tr.IntN(2) == 0 {
			tr.give(int(r), 3)
			return Addr{at.Base, r, 3, at.Disp - 24}, place
		}
		disp := oneOf[int32](tr, 0, 8, -300, 1<<20)
		tr.give(int(r), uint64(layout.AddrOf(&tr.thread.Block.Spill[place]))-uint64(disp))
		at = At(r, disp)
	}
	return at, place
}

// operand returns a value of type t in a register, in memory or as a constant.
func (tr *trial) operand(t Type, memory bool) (Operand, uint64) {
	switch choice := tr.IntN(3); {
	case choice == 0:
		v := tr.value(t)
		return Imm(signed(t, v)), v
	case choice == 1 && memory:
		at, place := tr.word(t)
		return Mem(at), cut(t, tr.before[place])
	}
	r, v := tr.source(t)
	return R(r), v
}

// expect says that a register is to hold a value of type t. It first drops what does not count:
// the rest of a float register, and the bits of a NaN.
func (tr *trial) expect(t Type, r Reg, v uint64, about ...any) {
	tr.about = fmt.Sprint(about...)
	if t.IsFloat() {
		if done := tr.NewLabel(); toFloat(t, v) != toFloat(t, v) {
			v = uint64(FloatImm(t, math.NaN()).Imm())
			tr.Branch(If(t, R(r), Equal, R(r)), done)
			tr.Move(t, R(r), Imm(int64(v)))
			tr.Bind(done)
		}
		tr.Move(t.Bits(), R(tr.Scratch), R(r))
		tr.Move(I64, R(r), R(tr.Scratch))
	}
	tr.after[r] = cut(max(t, I32), v)
}

func (tr *trial) expectStored(t Type, place int, v uint64) {
	tr.after[place] = tr.before[place] - cut(t, tr.before[place]) + cut(t, v)
}

func toFloat(t Type, bits uint64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func fromFloat(t Type, f float64) uint64 { return uint64(FloatImm(t, f).Imm()) }
