package profile

import (
	"slices"
	"testing"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/testing/javatest"
)

func newStore(t *testing.T) (*Store, *class.Registry, *Rules) {
	h, err := heap.New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	classes := class.NewRegistry(h, javatest.Image(t), flags.Default(), nil)
	if err := classes.Bootstrap(); err != nil {
		t.Fatal(err)
	}
	return &Store{Mem: h.Mem}, classes, &Rules{ClassAt: classes.ClassAt, Mature: func(c Counts) bool { return c.Calls >= 10 }, TrapLimit: 3}
}

// Every instruction of String gets counters of its own, and a snapshot reads them as they were.
func TestCountersOfEveryInstruction(t *testing.T) {
	s, classes, rules := newStore(t)
	for i := range classes.String.Methods {
		m := &classes.String.Methods[i]
		if m.Code() == nil {
			continue
		}
		s.Start(m)
		each := func(visit func(bytecode.Instruction, layout.Addr)) {
			for code, bci := m.Code().Bytes, 0; bci < len(code); bci = bytecode.Decode(code, bci).Next {
				if in := bytecode.Decode(code, bci); counterSize(m, in) != 0 {
					visit(in, s.Mem.At(m.Block().Profile+s.CounterOffset(m, bci)))
				}
			}
		}
		each(func(in bytecode.Instruction, at layout.Addr) {
			if n := uint32(in.BCI); in.Op.IsIf() || in.Op.IsSwitch() {
				copy(layout.Slice[uint32](at, int(counterSize(m, in)/4)), slices.Repeat([]uint32{n}, 1000))
			} else {
				layout.Slice[layout.TypeProfile](at, 1)[0] = layout.TypeProfile{
					Class: [2]layout.Offset{classes.Object.Offset, classes.String.Offset}, Count: [2]uint32{1, 2 + n}, Other: 3, Nulls: 4}
			}
		})
		frozen := s.Freeze(m, rules)
		each(func(in bytecode.Instruction, at layout.Addr) {
			*at.Uint32() = 0
			var ok bool
			switch n := uint32(in.BCI); {
			case in.Op.IsIf():
				ok = frozen.Branch(in.BCI) == layout.BranchProfile{Taken: n, NotTaken: n}
			case in.Op.IsSwitch():
				ok = slices.Equal(frozen.Switch(in.BCI), slices.Repeat([]uint32{n}, 1+in.Extra))
			default:
				ok = frozen.Types(in.BCI) == jit.Types{Class: [2]*class.Class{classes.String, classes.Object}, Count: [2]uint32{2 + n, 1}, Other: 3, Nulls: 4}
			}
			if !ok {
				t.Errorf("%v: wrong counters for %v at %d", m, in.Op, in.BCI)
			}
		})
	}
}

func TestAge(t *testing.T) {
	s, classes, rules := newStore(t)
	m := classes.String.Method("hashCode", "()I")
	m.Block().Invocations = 1<<32 - 4 // about to wrap
	if s.Freeze(m, rules).Mature() {
		t.Error("mature with no profile")
	}
	p := s.Start(m)
	m.Block().Invocations += 10
	p.Restart(m)
	s.MakeDue(m, Counts{Calls: 127})
	m.Block().Invocations++
	if frozen := s.Freeze(m, rules); m.Block().Invocations&127 != 0 || p.Fresh(m).Calls != 1 || frozen.Invocations() != 11 || !frozen.Mature() {
		t.Errorf("the counter is %d, of which %d are fresh and %d profiled", m.Block().Invocations, p.Fresh(m).Calls, frozen.Invocations())
	}
}

func TestTraps(t *testing.T) {
	s, classes, rules := newStore(t)
	m := classes.String.Method("hashCode", "()I")
	first := s.Trap(m, 1, jit.NullCheck)
	s.Threw(m, 1)
	if second := s.Trap(m, 1, jit.NullCheck); first != (History{Traps: 1}) || second != (History{true, true, 2}) {
		t.Errorf("histories %+v and %+v", first, second)
	}
	frozen := s.Freeze(m, rules)
	s.Trap(m, 2, jit.NullCheck)
	if !frozen.Trapped(1, jit.NullCheck) || !frozen.Threw(1) || frozen.Trapped(1, jit.RangeCheck) || frozen.Trapped(2, jit.NullCheck) || frozen.Threw(2) {
		t.Error("a snapshot must hold the marks of its time, and no others")
	}
	if !s.Freeze(m, rules).Trapped(5, jit.NullCheck) {
		t.Error("past the limit the whole method must count as having trapped")
	}
}
