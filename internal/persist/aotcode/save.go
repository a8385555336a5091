package aotcode

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

const (
	// Every run makes a little code that the cache lacks. That is a reason to write only from one part in so many.
	leastNewShare = 16
	// textShare says that the saved code may take one part in so many of the code cache.
	textShare = 4

	// A method that has come promotedShare of the way to level 4 is compiled at that level for the cache: the busiest
	// leastPromoted in any case, so that what a small program saves does not hang on how busy the machine is,
	// and others for as long as the run's own compilations took, but at most longestPromotion.
	promotedShare    = 0.1
	leastPromoted    = 16
	longestPromotion = 2 * time.Second
)

// A deferredTask is a compilation that is done for the cache alone, when the run is over.
type deferredTask struct {
	method     *class.Method
	level, osr int
	// unresolved is what tier 1 could not resolve when the method first got warm. The code leaves the same
	// unresolved, and so is valid from that point of the next run on.
	unresolved []reference
}

// Save writes the cache, if the run has enough to add. The VM has halted.
func (s *Session) Save() error {
	if !s.hasEnoughToAdd() {
		return nil
	}
	maxText := int(s.vm.Code.Usage().Size / textShare)
	return s.cache.Save(s.processorTime(), maxText, s.complete)
}

// StartedEmpty reports whether the run had no usable file.
func (s *Session) StartedEmpty() bool { return s.cache.Generation() == 0 }

func (s *Session) hasEnoughToAdd() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.StartedEmpty() || s.cache.HasNewClasses() || s.newWork*leastNewShare > s.reusedWork
}

// complete adds the deferred code and the profiles to the cache.
func (s *Session) complete() {
	var noDeadline time.Time
	tier1Tasks, promoted := s.plan()
	s.compileAll(tier1Tasks, noDeadline)

	certain := min(len(promoted), leastPromoted)
	s.compileAll(promoted[:certain], noDeadline)
	budget := min(time.Duration(s.vm.Counters.CompileTime.Load()), longestPromotion)
	s.compileAll(promoted[certain:], time.Now().Add(budget))

	s.exportProfiles()
}

// plan returns the tasks for tier 1, and those for tier 2 with the busiest method first.
func (s *Session) plan() (tier1Tasks, promoted []deferredTask) {
	s.mu.Lock()
	defer s.mu.Unlock()
	activity := map[*class.Method]uint64{}
	for m, state := range s.methods {
		if state == nil || !state.hasReported {
			continue
		}
		tier1Tasks = append(tier1Tasks, state.deferred...)
		if !state.hasTier1Code(jit.NoOSR) && s.engine.WasPassedOver(m) {
			tier1Tasks = append(tier1Tasks, deferredTask{m, tiering.UnprofiledLevel(m), jit.NoOSR, s.neverLinked(m)})
		}
		if s.deservesTier2Locked(m) {
			promoted = append(promoted, deferredTask{method: m, level: tiering.LevelOptimized, osr: jit.NoOSR})
			_, counts := s.engine.Progress(m)
			activity[m] = uint64(counts.Calls) + uint64(counts.Loops)
		}
	}
	slices.SortFunc(promoted, func(a, b deferredTask) int { return cmp.Compare(activity[b.method], activity[a.method]) })
	return tier1Tasks, promoted
}

func (s *Session) deservesTier2Locked(m *class.Method) bool {
	if !s.engine.ApproachesTier2(m, promotedShare) {
		return false
	}
	s.importProfileLocked(m)
	return s.engine.HasMatureProfile(m)
}

// neverLinked lists the instructions of an interpreted method that may need a class and have not run.
func (s *Session) neverLinked(m *class.Method) (list []reference) {
	code := m.Code().Bytes
	for bci := 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		needsClass := in.Op.IsInvoke() || in.Op == bytecode.New || in.Op == bytecode.Getstatic
		if needsClass && *s.vm.Mem.At(m.Word(bci, layout.LinkWord)).Uint32() == 0 {
			list = append(list, reference{method: m, at: bci})
		}
		bci = in.Next
	}
	return list
}

// compileAll works on every processor, until the deadline if there is one. No thread can enter the Java state
// of a world that has halted, as a view must. But nothing moves any more, so the workers belong to an empty one.
func (s *Session) compileAll(tasks []deferredTask, deadline time.Time) {
	world, err := thread.NewWorld(s.vm.Mem)
	if err != nil {
		return
	}
	defer world.Close()
	queue := make(chan deferredTask, len(tasks))
	for _, task := range tasks {
		queue <- task
	}
	close(queue)

	const maxWorkers, tasksEach = 16, 8
	wanted := (len(tasks) + tasksEach - 1) / tasksEach
	var workers sync.WaitGroup
	for range min(wanted, maxWorkers, s.vm.Options.Parallelism()) {
		workers.Go(func() { s.work(world, queue, deadline) })
	}
	workers.Wait()
}

func (s *Session) work(world *thread.World, queue <-chan deferredTask, deadline time.Time) {
	base, err := world.NewThread(0)
	if err != nil {
		return
	}
	t := &rt.Thread{Thread: base, VM: s.vm}
	compiler := s.engine.NewPrecompiler()
	for task := range queue {
		if !deadline.IsZero() && time.Now().After(deadline) {
			break
		}
		s.compile(t, compiler, task)
	}
	base.Enter()
	base.Exit()
}

// compile adds the code of a task to the cache. A failure only leaves the cache without it.
func (s *Session) compile(t *rt.Thread, compiler *tiering.Precompiler, task deferredTask) {
	view := &observedView{View: s.engine.OpenView(t, task.method, task.level), session: s, hidden: task.unresolved}
	recorder := s.cache.NewRecorder(task.method, view)
	if recorder == nil {
		return
	}
	result, _ := compiler.Compile(task.method, task.level, task.osr, recorder)
	code, _ := recorder.Finish(task.level, task.osr, result)
	if code == nil {
		return
	}
	code.Provisional = task.level != tiering.LevelSimple
	s.mu.Lock()
	defer s.mu.Unlock()
	s.methods[task.method].add(code)
}

func (s *Session) exportProfiles() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for m, state := range s.methods {
		if state != nil && s.engine.HasProfile(m) {
			s.importProfileLocked(m) // so that the new profile includes the old
			state.entry.Profile = s.engine.ExportProfile(m, s.cache.IsStable)
		}
	}
}
