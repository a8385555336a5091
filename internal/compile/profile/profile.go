// Package profile keeps what the interpreter and level 3 code learn about a method, and its traps.
//
// A profile is a header, and then the counters of each branch, switch, virtual call and type check, in the order of
// the bytecode. Such an instruction finds its counters by an offset in its own words. The profile of
//
//	static int size(List<?> list) { return list == null ? 0 : list.size(); }
//
// has two counters for the branch, and six for the call: two classes, their counts, other classes and nulls.
// Traps and exceptions are rare, so they are marks in a separate array that is made on demand.
//
// The invariants:
//   - A profile lies in the mapped metadata, and once it is published it never moves or goes away.
//   - Counters are plain words that threads update without synchronisation. They guide speed, never results.
//   - Store.mu guards the making of a profile and its marks. No other lock of the compilers is taken under it.
//   - A compiler sees a Snapshot, so one compilation gets one answer to each question.
package profile

import (
	"iter"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Counts are a method's calls and back edges.
type Counts struct{ Calls, Loops uint32 }

// CountsOf returns the counters of m, which wrap.
func CountsOf(m *class.Method) Counts {
	b := m.Block()
	return Counts{b.Invocations, b.BackEdges}
}

// Since returns how far c has come from an earlier reading.
func (c Counts) Since(start Counts) Counts {
	// Threads lose each other's increments, so a counter may be a little behind where it was.
	advance := func(from, to uint32) uint32 { return uint32(max(0, int32(to-from))) }
	return Counts{advance(start.Calls, c.Calls), advance(start.Loops, c.Loops)}
}

// Plus returns the sum of two counts.
func (c Counts) Plus(more Counts) Counts { return Counts{c.Calls + more.Calls, c.Loops + more.Loops} }

// Profile is the start of a method's profile. The counters of its instructions follow.
type Profile struct {
	born      Counts // the method's counters when profiling began
	restarted Counts // and when the policy last began to wait for a profile
	size      uint32
	marks     layout.Offset // a mark for each byte of bytecode, once something has gone wrong
	traps     [jit.NumReasons]uint16
}

// A mark is a set of things that have happened at an instruction: bit r is a trap for Reason r.
type mark uint16

const threw mark = 1 << jit.NoTrap

// The build fails here if a mark has too few bits for the reasons.
const _ = mark(1 << (jit.NumReasons - 1))

const (
	headerSize = uint32(unsafe.Sizeof(Profile{}))
	branchSize = uint32(unsafe.Sizeof(layout.BranchProfile{}))
	typesSize  = uint32(unsafe.Sizeof(layout.TypeProfile{}))
)

// Store holds the profiles of one VM. Any goroutine may use it.
type Store struct {
	Mem layout.Memory

	mu sync.Mutex // for allocation and marks
}

// Of returns m's profile, or nil if profiling has not begun.
func (s *Store) Of(m *class.Method) *Profile {
	if at := loadOffset(&m.Block().Profile); at != 0 {
		return s.profileAt(at)
	}
	return nil
}

func (s *Store) profileAt(at layout.Offset) *Profile { return (*Profile)(s.Mem.At(at).Pointer()) }

func loadOffset(p *layout.Offset) layout.Offset {
	return layout.Offset(atomic.LoadUint32((*uint32)(p)))
}

func publishOffset(p *layout.Offset, at layout.Offset) { atomic.StoreUint32((*uint32)(p), uint32(at)) }

// words returns the whole profile, with its header.
func (p *Profile) words() []uint32 { return layout.Slice[uint32](layout.AddrOf(p), int(p.size/4)) }

func headerOf(words []uint32) *Profile { return (*Profile)(unsafe.Pointer(&words[0])) }

func typesOf(words []uint32) *layout.TypeProfile {
	return (*layout.TypeProfile)(unsafe.Pointer(&words[0]))
}

// Start returns m's profile, which it makes if there is none. From then on the interpreter fills it.
func (s *Store) Start(m *class.Method) *Profile {
	if p := s.Of(m); p != nil {
		return p
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.Of(m); p != nil {
		return p
	}
	size := headerSize
	for site := range sitesOf(m) {
		*s.Mem.At(m.Word(site.bci, layout.ProfileWord)).Uint32() = site.offset
		size += site.size
	}
	at := m.Class.Alloc(int(size), 8)
	p := s.profileAt(at)
	p.born = CountsOf(m)
	p.restarted = p.born
	p.size = size
	publishOffset(&m.Block().Profile, at)
	return p
}

// A site is an instruction that has counters.
type site struct {
	bci          int
	offset, size uint32 // of its counters in the profile, in bytes
	countsTypes  bool   // they are a layout.TypeProfile, and not plain counts
}

func (s site) countersIn(words []uint32) []uint32 { return words[s.offset/4:][:s.size/4] }

func sitesOf(m *class.Method) iter.Seq[site] {
	return func(yield func(site) bool) {
		code := m.Code().Bytes
		offset := headerSize
		for bci := 0; bci < len(code); {
			in := bytecode.Decode(code, bci)
			size := counterSize(m, in)
			if size != 0 && !yield(site{bci, offset, size, !in.Op.IsIf() && !in.Op.IsSwitch()}) {
				return
			}
			offset += size
			bci = in.Next
		}
	}
}

// counterSize returns the size of an instruction's counters.
func counterSize(m *class.Method, in bytecode.Instruction) uint32 {
	switch op := in.Op; {
	case op.IsIf():
		return branchSize
	case op.IsSwitch():
		return 4 * uint32(1+in.Extra)
	case op == bytecode.Invokevirtual:
		owner, name, _ := m.Pool().Member(in.PoolIndex())
		if class.PolymorphicKind(owner, name) != class.NotPolymorphic {
			return 0
		}
		return typesSize
	case op == bytecode.Checkcast || op == bytecode.Instanceof || op == bytecode.Invokeinterface:
		return typesSize
	}
	return 0
}

// CounterOffset returns where the counters of the instruction at bci lie in the profile that m has.
func (s *Store) CounterOffset(m *class.Method, bci int) layout.Offset {
	return *s.Mem.At(m.Word(bci, layout.ProfileWord)).Offset()
}

// Age returns the counts since the profile began.
func (p *Profile) Age(m *class.Method) Counts { return CountsOf(m).Since(p.born) }

// ResetAge makes the profile as young as a new one, for a method whose code has counted without filling it.
func (p *Profile) ResetAge(m *class.Method) { p.born = CountsOf(m) }

// Fresh returns the counts since the profile began, or was last restarted.
func (p *Profile) Fresh(m *class.Method) Counts { return CountsOf(m).Since(p.restarted) }

// Restart makes Fresh count from zero. What the profile has learnt stays.
func (p *Profile) Restart(m *class.Method) { p.restarted = CountsOf(m) }

// MakeDue moves m's counters on so that the next count of each reports under its mask, and returns
// how far they moved. The profile's age stays.
func (s *Store) MakeDue(m *class.Method, masks Counts) Counts {
	b, was := m.Block(), CountsOf(m)
	b.Invocations, b.BackEdges = was.Calls|masks.Calls, was.Loops|masks.Loops
	skipped := Counts{masks.Calls &^ was.Calls, masks.Loops &^ was.Loops}
	if p := s.Of(m); p != nil {
		p.born, p.restarted = p.born.Plus(skipped), p.restarted.Plus(skipped)
	}
	return skipped
}

// Threw records that an exception was raised at bci, or came out of the call there.
func (s *Store) Threw(m *class.Method, bci int) {
	p := s.Start(m)
	if s.markAt(p, bci)&threw == 0 {
		s.addMark(m, p, bci, threw)
	}
}

// History is what had gone wrong at an instruction before a trap.
type History struct {
	Trapped bool // for the same reason
	Threw   bool
	Traps   int // in the whole method for that reason, with the new one
}

// Trap records a speculation that has failed.
func (s *Store) Trap(m *class.Method, bci int, reason jit.Reason) History {
	p := s.Start(m)
	was := s.addMark(m, p, bci, 1<<reason)
	if traps := p.traps[reason]; traps < math.MaxUint16 {
		p.traps[reason] = traps + 1
	}
	return History{Trapped: was&(1<<reason) != 0, Threw: was&threw != 0, Traps: int(p.traps[reason])}
}

func (s *Store) marks(p *Profile, n int) []mark {
	at := loadOffset(&p.marks)
	if at == 0 {
		return nil
	}
	return layout.Slice[mark](s.Mem.At(at), n)
}

func (s *Store) markAt(p *Profile, bci int) mark {
	if marks := s.marks(p, bci+1); marks != nil {
		return marks[bci]
	}
	return 0
}

func (s *Store) addMark(m *class.Method, p *Profile, bci int, add mark) (was mark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(m.Code().Bytes)
	if p.marks == 0 {
		publishOffset(&p.marks, m.Class.Alloc(2*n, 2))
	}
	marks := s.marks(p, n)
	was = marks[bci]
	marks[bci] = was | add
	return was
}
