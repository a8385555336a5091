package tiering

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

// A scheduler turns the reports of counters into compilations. At each report it
//
//  1. lets the archive install saved code, which may settle the matter;
//  2. asks the policy for a level, and queues a task if that is not the present one, under the table's lock;
//  3. compiles the task itself, with no lock held, if the thread is to wait for it or it is overdue.
//
// For example, the interpreter reports a method's 32nd call, and a level 3 task is queued. If the method reports
// 256 calls later and no worker has taken the task, the reporting thread takes it back and compiles it.
//
// Its methods run in the Java state, and may reach a safepoint unless their names end in Locked.
type scheduler struct {
	vm      *rt.VM
	policy  *policy
	methods *methodTable
	queue   *compileQueue
	space   *codeSpace
	driver  *driver
	archive Archive

	favoursCountedCode atomic.Bool // see start
}

// start sets the interpreter's report intervals. Just after a start from a snapshot, only what is very hot reports.
// Those moments are the whole of a short program, which would end before compiling lukewarm methods had paid.
func (s *scheduler) start() {
	if s.vm.Snapshot == nil || !s.policy.background || s.policy.eager {
		s.setIntervals(0)
		return
	}
	const (
		startupMask      = 1<<10 - 1
		interpreterDelay = 10 * time.Millisecond
		countedCodeDelay = 30 * time.Millisecond
	)
	s.setIntervals(startupMask)
	s.favoursCountedCode.Store(true)
	s.vm.After(interpreterDelay, func() { s.setIntervals(0) })
	s.vm.After(countedCodeDelay, func() { s.favoursCountedCode.Store(false) })
}

// setIntervals sets the interpreter's report intervals to the policy's, or to more where leastMask has more bits.
func (s *scheduler) setIntervals(leastMask uint32) {
	globals := s.vm.Mem.Globals()
	globals.InvocationMask = s.policy.callMask[LevelInterpreted] | leastMask
	globals.BackEdgeMask = s.policy.loopMask[LevelInterpreted] | leastMask
}

// staysCounted reports whether m runs level 2 code that a short program would be wrong to trade for level 3.
func (s *scheduler) staysCounted(m *class.Method) bool {
	const manyCalls, manyLoops = 1 << 14, 1 << 17
	b := m.Block()
	lukewarm := b.Invocations < manyCalls && b.BackEdges < manyLoops
	return s.favoursCountedCode.Load() && b.Level == LevelCounted && lukewarm
}

func (s *scheduler) invoked(t *rt.Thread, m *class.Method) {
	if s.policy.highest == LevelInterpreted || s.staysCounted(m) {
		return
	}
	s.methods.mu.Lock()
	r := s.methods.recordLocked(m)
	wakeLocked(r)
	s.methods.mu.Unlock()
	if !s.archive.Supply(t, m, jit.NoOSR) {
		s.run(t, s.considerCall(r))
	}
}

// looped returns code for a loop that is better than the level at which its frame runs, or nil.
func (s *scheduler) looped(t *rt.Thread, m *class.Method, bci, level int) *codecache.Code {
	if s.policy.highest == LevelInterpreted {
		return nil
	}
	methodSupplied := s.archive.Supply(t, m, jit.NoOSR)
	loopSupplied := s.archive.Supply(t, m, bci)
	if !loopSupplied {
		var methodTask *task
		s.methods.mu.Lock()
		r := s.methods.recordLocked(m)
		if !methodSupplied {
			methodTask = s.considerMethodLocked(r, false)
		}
		loopTask := s.considerLoopLocked(r, bci, level)
		s.methods.mu.Unlock()
		s.run(t, methodTask)
		s.run(t, loopTask)
	}
	if code := s.methods.installedCode(m, bci); code != nil && Outranks(code.Level, level) {
		return code
	}
	return nil
}

// loopedInCode moves a compiled frame to better code, if there is any, by way of the interpreter:
// the frame is deoptimized, and its next back edge reports.
func (s *scheduler) loopedInCode(t *rt.Thread, m *class.Method, bci int) {
	if s.staysCounted(m) {
		return
	}
	frame := newestFrame(s.vm, t.Thread)
	if s.looped(t, m, bci, frame.Code.Level) == nil {
		return
	}
	deopt.Mark(t.Thread, frame)
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	s.methods.makeDueLocked(s.methods.recordLocked(m), profile.Counts{Loops: s.policy.loopMask[LevelInterpreted]})
}

// run compiles a task, if there is one. Level 3 code may be only a stopgap, so the policy is then asked again.
func (s *scheduler) run(t *rt.Thread, job *task) {
	for job != nil {
		s.driver.compile(t, job)
		if job.level != LevelProfiled || !s.policy.background {
			return
		}
		job = s.considerSuccessor(job)
	}
}

// The methods that consider something return the task, if any, that the caller must compile itself.

func (s *scheduler) considerCall(r *record) *task {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	return s.considerMethodLocked(r, true)
}

func (s *scheduler) considerSuccessor(done *task) *task {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	switch r := done.record; {
	case r.codeAt(done.osr) == nil: // it failed, or its class has been unloaded since
		return nil
	case done.osr == jit.NoOSR:
		return s.considerMethodLocked(r, true)
	default:
		return s.considerLoopLocked(r, done.osr, done.level)
	}
}

// considerMethodLocked asks the policy about a whole method, which may just have been called.
func (s *scheduler) considerMethodLocked(r *record, called bool) *task {
	c := s.methods.candidateLocked(r, wholeMethod)
	c.level = r.level()
	c.followsLoop = called && slices.ContainsFunc(r.osrCode, isOptimized)
	l := s.load()
	if next := s.policy.next(c, l); next != c.level {
		return s.requestLocked(r, jit.NoOSR, next)
	}
	if c.level == LevelInterpreted && s.policy.profilesInInterpreter(c, l) {
		s.methods.profiles.Start(r.method)
	}
	return nil
}

// considerLoopLocked asks the policy about a loop whose frame runs at a level.
func (s *scheduler) considerLoopLocked(r *record, bci, level int) *task {
	c := s.methods.candidateLocked(r, oneLoop)
	c.level = level
	if code := r.codeAt(bci); code != nil && Outranks(code.Level, level) {
		c.level = code.Level
	}
	next := s.policy.next(c, s.load())
	if next == c.level || s.awaitsNextCallLocked(r, next) || !canEnterAt(r.method, bci) {
		return nil
	}
	return s.requestLocked(r, bci, next)
}

func (s *scheduler) load() load {
	return load{queued: s.queue.tasksPerWorker(), filled: s.space.filledShare()}
}

// awaitsNextCallLocked reports whether OSR code would be wasted, because the loop will probably end soon and
// the method's next call will run at that level. Frames that keep reporting all the same get their OSR code.
func (s *scheduler) awaitsNextCallLocked(r *record, level int) bool {
	const longCall, fewReports = 10_000, 4
	counts := r.counts()
	loopsPerCall := counts.Loops / max(1, counts.Calls)
	if loopsPerCall >= longCall {
		return false
	}
	if r.code != nil && !Outranks(level, r.code.Level) {
		r.oldFrameReports++
		return r.oldFrameReports <= fewReports
	}
	return s.queue.find(taskKey{r, wholeMethod, tierOf(level)}) != nil
}

// canEnterAt reports whether a frame at that loop header has only its locals to hand over.
func canEnterAt(m *class.Method, bci int) bool {
	refMaps, err := m.RefMaps()
	if err != nil {
		return false
	}
	at, _ := refMaps.At(bci)
	return len(at.Stack) == 0
}

// requestLocked orders a compilation. It returns the task if the caller is to compile it itself.
func (s *scheduler) requestLocked(r *record, osr, level int) *task {
	if pending := s.queue.find(taskKey{r, unitOf(osr), tierOf(level)}); pending != nil {
		if isOverdueLocked(pending) && s.queue.takeBack(pending) {
			return pending
		}
		return nil
	}
	if r.excluded {
		reportNotCompilable(s.vm.Events, r, unitOf(osr), level, "")
		r.neverCompile(wholeMethod)
		r.neverCompile(oneLoop)
		return nil
	}
	if s.space.isPaused() {
		return nil
	}
	job := &task{record: r, osr: osr, level: level, blocking: !s.policy.background}
	if s.queue.submit(job, time.Now()) {
		return nil
	}
	return job
}

// isOverdueLocked reports whether waiting for a tier 1 task has cost about as much as compiling it would.
// The workers may be deep in tier 2, or have no processor.
func isOverdueLocked(job *task) bool {
	breakEven := profile.Counts{Calls: 256, Loops: 4096}
	if job.record.level() == LevelCounted { // waiting costs it only its profile
		breakEven = profile.Counts{Calls: 4096, Loops: 32768}
	}
	waited := job.record.counts().Since(job.queued.counts)
	return tierOf(job.level) == quickTier && (waited.Calls >= breakEven.Calls || waited.Loops >= breakEven.Loops)
}
