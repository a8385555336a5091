// Package tiering decides what is compiled and when, runs the compilers, and looks after their code.
//
// The invariants:
//   - The engine's lock is never held across a safepoint or a compilation.
//   - Code is installed, and its bets are checked, in one step under that lock, in the Java state.
//   - Code whose bet is lost is invalidated, and its frames are marked, within one safepoint, before
//     the class or the call site target that breaks the bet is used.
//   - A compiler's error or panic costs speed, never the program.
package tiering

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// Engine is the rt.Compiler of one VM.
type Engine struct {
	vm       *rt.VM
	policy   policy
	target   jit.Target
	profiles profile.Store
	rules    profile.Rules

	cache       *aotcache.Cache // nil without -XX:AOTCache
	keptText    layout.Addr     // where its code lies
	startTime   time.Duration   // the process's processor time when the cache was opened
	hasOutgrown atomic.Bool     // see outgrow
	// The effort that the cache has saved this run, and that it could save the next besides.
	reused, gained atomic.Int64

	graphBytes atomic.Int64 // how much has gone into events
	lastID     atomic.Int64
	isEarly    atomic.Bool // the VM has only just started from a snapshot

	mu         sync.Mutex
	methods    map[*class.Method]*record
	queues     [tiers]queue
	crew       crew
	bets       betTable
	space      housekeeping
	exceptions map[string]layout.Cell // the shared stackless ones, by class
}

// New returns an engine for a VM whose stubs are installed, and sets the interpreter's report intervals.
// It starts no goroutine until there is something to compile; they end when the VM halts.
func New(vm *rt.VM) *Engine {
	o := vm.Options
	e := &Engine{vm: vm, policy: newPolicy(o), target: jit.HostTarget(o.UseAVX), crew: newCrew(o),
		profiles: profile.Store{Mem: vm.Mem}, methods: map[*class.Method]*record{}}
	e.rules = profile.Rules{Mature: e.policy.mature, TrapLimit: o.PerMethodTrapLimit}
	enterThroughStubs(vm.Classes.Object, vm.Mem)
	enterThroughStubs(vm.Classes.Class, vm.Mem)
	e.setIntervals(0)
	if vm.Snapshot != nil && e.policy.background && !e.policy.eager {
		e.holdBack()
	}
	if o.DeoptimizeALot {
		e.startThread(e.deoptimizeALot)
	}
	return e
}

// Invoked says that m's invocation counter is due.
func (e *Engine) Invoked(t *thread.Thread, m *class.Method) {
	if e.policy.highest == levelInterpreted || e.isQuickEnough(m) {
		return
	}
	e.mu.Lock()
	r := e.recordOf(m)
	e.wake(r)
	var job *task
	if !e.revive(owner(t), r, jit.NoOSR) {
		job = e.considerMethod(r, true)
	}
	e.mu.Unlock()
	e.compileNow(t, job)
}

// Looped says that an interpreted frame of m is at a loop header with its back-edge counter due.
// It returns the code to move the frame to, or zero.
func (e *Engine) Looped(t *thread.Thread, m *class.Method, bci int) layout.Addr {
	if code := e.looped(t, m, bci, levelInterpreted); code != nil {
		return code.Start
	}
	return 0
}

// LoopedInCode is Looped for the compiled frame at t's anchor. The way to better code leads through the interpreter.
func (e *Engine) LoopedInCode(t *thread.Thread, m *class.Method, bci int) {
	if e.isQuickEnough(m) {
		return
	}
	frame := e.newestFrame(t)
	if e.looped(t, m, bci, frame.Code.Level) != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.makeDue(e.methods[m], profile.Counts{Loops: e.policy.loopMask[levelInterpreted]})
		deopt.Mark(t, frame)
	}
}

// Aborting has the interpreter take over the frames that might catch an Error, and those that have no handler for a poll.
func (e *Engine) Aborting(t *thread.Thread) {
	e.vm.Walker.Physical(t, func(frame stack.Physical) bool {
		if code := frame.Code; code != nil && (tierOf(code.Level) == optimizingTier || code.Method.CatchesErrors()) {
			deopt.Mark(t, frame)
		}
		return true
	})
}

// Surprised leaves an exception to the interpreter if the frame is of level 4, which compiles no handlers for it.
func (e *Engine) Surprised(t *thread.Thread) {
	if frame := e.newestFrame(t); frame.Code != nil && tierOf(frame.Code.Level) == optimizingTier {
		deopt.Mark(t, frame)
	}
}

// looped returns code for the loop that is better than the level at which its frame runs, or nil.
func (e *Engine) looped(t *thread.Thread, m *class.Method, bci, level int) *codecache.Code {
	if e.policy.highest == levelInterpreted {
		return nil
	}
	e.mu.Lock()
	r := e.recordOf(m)
	var whole, loop *task
	wholeSettled := e.revive(owner(t), r, jit.NoOSR)
	if !e.revive(owner(t), r, bci) {
		if !wholeSettled {
			whole = e.considerMethod(r, false)
		}
		loop = e.considerLoop(r, bci, level)
	}
	e.mu.Unlock()
	e.compileNow(t, whole)
	e.compileNow(t, loop)

	e.mu.Lock()
	defer e.mu.Unlock()
	if code := r.codeAt(bci); code != nil && outranks(code.Level, level) {
		return code
	}
	return nil
}

// outranks reports whether code of one level should replace code of another.
func outranks(level, other int) bool {
	rank := [...]int{levelInterpreted: 0, levelCounted: 1, levelProfiled: 2, levelSimple: 3, levelOptimized: 4}
	return rank[level] > rank[other]
}

func isOptimized(code *codecache.Code) bool { return code.Level == levelOptimized }

func (e *Engine) newestFrame(t *thread.Thread) (frame stack.Physical) {
	e.vm.Walker.Physical(t, func(p stack.Physical) bool {
		frame = p
		return false
	})
	return frame
}

// considerMethod asks the policy about a whole method, which may just have been called. It returns
// the task, if any, that the caller must compile itself.
func (e *Engine) considerMethod(r *record, called bool) *task {
	s, l := e.standingOf(r, wholeMethod), e.load()
	s.heated = called && slices.ContainsFunc(r.loops, isOptimized)
	s.level = r.level()
	if level := e.policy.next(s, l); level != s.level {
		return e.request(r, jit.NoOSR, level)
	}
	if s.level == levelInterpreted && e.policy.profiles(s, l) {
		e.profiles.Start(r.method)
	}
	return nil
}

// considerLoop is considerMethod for a loop whose frame runs at a level.
func (e *Engine) considerLoop(r *record, bci, level int) *task {
	s := e.standingOf(r, oneLoop)
	s.level = level
	if code := r.codeAt(bci); code != nil && outranks(code.Level, level) {
		s.level = code.Level
	}
	next := e.policy.next(s, e.load())
	if next == s.level || r.returnsToBetterCode(next) || !r.canEnterAt(bci) {
		return nil
	}
	return e.request(r, bci, next)
}

func (e *Engine) standingOf(r *record, u unit) standing {
	s := standing{loop: u == oneLoop, all: r.counts(), trivial: r.trivial, barred: r.barred[u], scaling: r.scaling}
	if p := e.profiles.Of(r.method); p != nil {
		s.profiled = p.Fresh(r.method)
	}
	return s
}

func (e *Engine) load() load {
	l := load{filled: e.space.filled}
	for t := range e.queues {
		l.queued[t] = float64(len(e.queues[t].tasks)) / float64(e.crew.limit)
	}
	return l
}

// Threw says that an exception has reached bci in an interpreted frame of m.
func (e *Engine) Threw(m *class.Method, bci int) {
	if e.policy.highest == levelOptimized {
		e.profiles.Threw(m, bci)
	}
}

func owner(t *thread.Thread) *rt.Thread { return t.Owner.(*rt.Thread) }

// setIntervals sets the interpreter's report intervals to the policy's, or to more where least has more bits.
func (e *Engine) setIntervals(least uint32) {
	globals := e.vm.Mem.Globals()
	globals.InvocationMask, globals.BackEdgeMask = e.policy.callMask[levelInterpreted]|least, e.policy.loopMask[levelInterpreted]|least
}

// holdBack lets only what is very hot report in the first moments. They are the whole of a short
// program, which would be over before it had won back the cost of compiling what is lukewarm.
func (e *Engine) holdBack() {
	const moments = 10 * time.Millisecond
	e.setIntervals(1<<10 - 1)
	e.isEarly.Store(true)
	e.vm.After(moments, func() { e.setIntervals(0) })
	e.vm.After(3*moments, func() { e.isEarly.Store(false) })
}

// isQuickEnough reports whether m runs level 2 code that a short program would be wrong to trade for level 3.
func (e *Engine) isQuickEnough(m *class.Method) bool {
	const manyCalls, manyLoops = 1 << 14, 1 << 17
	b := m.Block()
	return e.isEarly.Load() && e.cache == nil && b.Level == levelCounted && b.Invocations < manyCalls && b.BackEdges < manyLoops
}
