package tiering

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A sweeper frees code, which only a stopped world allows. A sweep walks every stack, marks the frames of
// invalidated code, and frees the retired code that has no frames. One follows each invalidation, one
// precedes each full collection, and there is a safepoint for it alone once enough retired code has piled up.
//
// Level 1 and level 4 code counts nothing, so cold code is found by giving it a second chance. When the cache is
// crowded, each method is put to sleep: its code stays installed, but a call goes to the interpreter, whose first
// report wakes the code again. What is still asleep at the next such ageing pass has not been called, and is evicted.
type sweeper struct {
	vm           *rt.VM
	methods      *methodTable
	dependencies *dependencyTable
	space        *codeSpace
	installer    *installer
}

// afterCompilation ages or sweeps the cache if that is due. The thread is in the Java state.
func (s *sweeper) afterCompilation(t *thread.Thread) {
	if s.space.needsAgeing() {
		s.makeRoom(t)
	} else if s.space.needsSweep() {
		s.sweepAfter(t, func() {})
	}
}

// makeRoom frees what it can, and evicts the code that has stayed asleep.
func (s *sweeper) makeRoom(t *thread.Thread) {
	s.sweepAfter(t, func() {
		if s.space.startAgeing() {
			s.ageLocked()
		}
	})
}

// pauseCompilers stops compilation for a while, since the cache is full of code that is in use.
func (s *sweeper) pauseCompilers() {
	deservesWarning := s.space.pause()
	if deservesWarning {
		s.vm.Events.Emit(event.CodeCacheFull{CodeCacheUsage: s.space.usage()})
	}
}

// sweepAfter stops the world, runs f under the method table's lock, and sweeps.
func (s *sweeper) sweepAfter(t *thread.Thread, f func()) {
	t.StopWorld(func() {
		s.methods.mu.Lock()
		defer s.methods.mu.Unlock()
		f()
		s.sweepLocked()
	})
}

// freeRetired sweeps if there is retired code. The world is stopped.
func (s *sweeper) freeRetired() {
	if !s.space.hasRetired() {
		return
	}
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	s.sweepLocked()
}

// invalidate retires code whose frames must not run on either, and sweeps. The world is stopped.
func (s *sweeper) invalidate(codes []*codecache.Code, reason string) {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	for _, code := range codes {
		s.installer.retireLocked(code, reason)
		code.Advance(codecache.Invalidated)
	}
	s.sweepLocked()
}

func (s *sweeper) sweepLocked() {
	hasFrames := s.vm.Walker.Leases.Held() // frozen frames are marked when they thaw
	s.eachCompiledFrame(func(t *thread.Thread, frame stack.Physical) {
		state := frame.Code.State()
		if state != codecache.Installed {
			hasFrames[frame.Code] = true
		}
		if state == codecache.Invalidated {
			deopt.Mark(t, frame)
		}
	})
	for _, code := range s.space.takeRetired(hasFrames) {
		s.free(code)
	}
	s.space.measure()
	s.dependencies.prune()
}

func (s *sweeper) free(code *codecache.Code) {
	for _, cell := range code.Constants {
		s.vm.Heap.Cells.Free(cell)
	}
	// A failure costs only memory: the kernel would not take the pages back, or the addresses cannot be reused.
	_ = s.vm.Code.Free(code)
}

// ageLocked puts the methods that are awake to sleep, and evicts the code of those that are asleep.
// OSR code goes with its method's, or at once if that has none. Code with a frame on a stack is left alone.
func (s *sweeper) ageLocked() {
	hasFrames := map[*codecache.Code]bool{}
	s.eachCompiledFrame(func(_ *thread.Thread, frame stack.Physical) { hasFrames[frame.Code] = true })
	for code := range s.vm.Code.All {
		if hasFrames[code] || code.State() != codecache.Installed {
			continue
		}
		switch r := s.methods.records[code.Method]; {
		case r.code == code && !r.asleep:
			s.putToSleepLocked(r)
		case r.asleep || r.code == nil:
			s.installer.evictLocked(code, "unloading")
		}
	}
}

func (s *sweeper) putToSleepLocked(r *record) {
	r.asleep = true
	enterInterpreter(r.method, s.vm.Mem)
	s.methods.makeDueLocked(r, profile.Counts{Calls: s.methods.policy.callMask[LevelInterpreted]})
}

// wakeLocked sends calls to the code of a sleeping method again.
func wakeLocked(r *record) {
	if r.asleep {
		r.asleep = false
		setEntry(r.method, r.code.Start, r.code.Level)
	}
}

func (s *sweeper) eachCompiledFrame(visit func(*thread.Thread, stack.Physical)) {
	for _, t := range s.vm.World.Threads() {
		s.vm.Walker.Physical(t, func(frame stack.Physical) bool {
			if frame.Code != nil {
				visit(t, frame)
			}
			return true
		})
	}
}
