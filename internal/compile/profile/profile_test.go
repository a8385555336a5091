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
	isMature := func(c Counts) bool { return c.Calls >= 10 }
	return &Store{Mem: h.Mem}, classes, &Rules{ClassAt: classes.ClassAt, Mature: isMature, TrapLimit: 3}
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
					Class: [2]layout.Offset{classes.Object.Offset, classes.String.Offset},
					Count: [2]uint32{1, 2 + n}, Other: 3, Nulls: 4,
				}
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
				byCount := [2]*class.Class{classes.String, classes.Object}
				ok = frozen.Types(in.BCI) == jit.Types{Class: byCount, Count: [2]uint32{2 + n, 1}, Other: 3, Nulls: 4}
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
	frozen := s.Freeze(m, rules)
	counter, fresh := m.Block().Invocations, p.Fresh(m).Calls
	if counter&127 != 0 || fresh != 1 || frozen.Invocations() != 11 || !frozen.Mature() {
		t.Errorf("the counter is %d, of which %d are fresh and %d profiled", counter, fresh, frozen.Invocations())
	}
}

func TestTraps(t *testing.T) {
	s, classes, rules := newStore(t)
	m := classes.String.Method("hashCode", "()I")
	first := s.Trap(m, 1, jit.NullCheck)
	s.Threw(m, 1)
	second := s.Trap(m, 1, jit.NullCheck)
	if first != (History{Traps: 1}) || second != (History{true, true, 2}) {
		t.Errorf("histories %+v and %+v", first, second)
	}
	frozen := s.Freeze(m, rules)
	s.Trap(m, 2, jit.NullCheck)
	hasItsOwn := frozen.Trapped(1, jit.NullCheck) && frozen.Threw(1)
	hasOthers := frozen.Trapped(1, jit.RangeCheck) || frozen.Trapped(2, jit.NullCheck) || frozen.Threw(2)
	if !hasItsOwn || hasOthers {
		t.Error("a snapshot must hold the marks of its time, and no others")
	}
	if !s.Freeze(m, rules).Trapped(5, jit.NullCheck) {
		t.Error("past the limit the whole method must count as having trapped")
	}
}

// Two stores with the same classes at the same offsets stand for two runs.
func TestAnExportedProfileIsScaledAndNamesOnlyStableClasses(t *testing.T) {
	s, classes, _ := newStore(t)
	m := classes.String.Method("valueOf", "(Ljava/lang/Object;)Ljava/lang/String;")
	sites := slices.Collect(sitesOf(m))
	branch, call := sites[0], sites[1]
	words := s.Start(m).words()
	m.Block().Invocations += 3 * maxExportedCalls // which makes the divisor 4
	copy(branch.countersIn(words), []uint32{400, 1})
	*typesOf(call.countersIn(words)) = layout.TypeProfile{
		Class: [2]layout.Offset{classes.Object.Offset, classes.String.Offset}, Count: [2]uint32{40, 80},
	}
	s.Trap(m, branch.bci, jit.UnstableIf)
	s.Trap(m, call.bci, jit.NullCheck)
	s.Threw(m, call.bci)
	exported := s.Export(m, func(block layout.Offset) bool { return block != classes.Object.Offset })

	s, classes, rules := newStore(t)
	m = classes.String.Method(m.Name, m.Descriptor)
	s.Import(m, exported, func(layout.Offset) bool { return true })
	frozen := s.Freeze(m, rules)
	if got := frozen.Invocations(); got != 3*maxExportedCalls/4 {
		t.Errorf("it stands for %d calls", got)
	}
	if got := frozen.Branch(branch.bci); got != (layout.BranchProfile{Taken: 100, NotTaken: 1}) {
		t.Errorf("the branch has %+v", got)
	}
	want := jit.Types{Class: [2]*class.Class{classes.String}, Count: [2]uint32{20}, Other: 10}
	if got := frozen.Types(call.bci); got != want {
		t.Errorf("the call has %+v, want %+v", got, want)
	}
	if !frozen.Trapped(branch.bci, jit.UnstableIf) || !frozen.Threw(call.bci) || frozen.Trapped(call.bci, jit.NullCheck) {
		t.Error("all marks must be kept, but that of a check which has thrown")
	}
}
