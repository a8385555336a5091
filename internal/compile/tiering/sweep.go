package tiering

import (
	"slices"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// Retired code is freed at the next safepoint of the engine's own, which comes once there is enough of it.
//
// Level 1 and level 4 code counts nothing, so cold code is found by a second chance. When the cache is
// crowded, all methods are put to sleep: a call goes to the interpreter, whose first report wakes the
// code again. What is still asleep when room is next needed has not been called since, and goes.
const (
	leastGarbage = 256 << 10 // bytes of retired code that are worth a safepoint
	crowded      = 0.7       // the share of the cache at which methods are first put to sleep
	overfull     = 0.8       // and at which sleepers are evicted
	leastNap     = 20 * time.Millisecond
	firstRest    = 10 * time.Millisecond
	longestRest  = 5 * time.Second
)

// housekeeping is the engine's view of the code cache. The engine's lock guards it.
type housekeeping struct {
	retiredCode []*codecache.Code
	garbage     uint64 // bytes retired since the last sweep
	used        uint64
	filled      float64
	sleptAt     time.Time // when methods were last put to sleep, or zero

	// When nothing can be evicted the compilers rest, each time for longer.
	restUntil         time.Time
	rest              time.Duration
	fullCount, rested int
}

func (h *housekeeping) added(u codecache.Usage) {
	h.used, h.filled = u.Used, float64(u.Used)/float64(u.Size)
}

func (h *housekeeping) retired(code *codecache.Code) {
	h.retiredCode = append(h.retiredCode, code)
	h.garbage += uint64(code.Size)
}

func (h *housekeeping) isResting() bool {
	if !h.restUntil.IsZero() && time.Now().After(h.restUntil) {
		h.restUntil = time.Time{}
		h.rested++
	}
	return !h.restUntil.IsZero()
}

// atSafepoint stops the world and runs f under the engine's lock. Then it sweeps.
func (e *Engine) atSafepoint(t *thread.Thread, f func()) {
	t.StopWorld(func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		f()
		e.sweep()
	})
}

// sweep marks the frames of invalidated code, and frees the retired code that has no frames.
func (e *Engine) sweep() {
	running := e.vm.Walker.Leases.Held() // frozen frames are marked when they thaw
	e.eachCompiledFrame(func(t *thread.Thread, frame stack.Physical) {
		if state := frame.Code.State(); state != codecache.Installed {
			running[frame.Code] = true
			if state == codecache.Invalidated {
				deopt.Mark(t, frame)
			}
		}
	})
	e.space.retiredCode = slices.DeleteFunc(e.space.retiredCode, func(code *codecache.Code) bool {
		if !running[code] {
			e.free(code)
		}
		return !running[code]
	})
	e.space.garbage = 0
	e.space.added(e.vm.Code.Usage())
	e.bets.prune()
}

func (e *Engine) eachCompiledFrame(visit func(*thread.Thread, stack.Physical)) {
	for _, t := range e.vm.World.Threads() {
		e.vm.Walker.Physical(t, func(frame stack.Physical) bool {
			if frame.Code != nil {
				visit(t, frame)
			}
			return true
		})
	}
}

func (e *Engine) free(code *codecache.Code) {
	for _, cell := range code.Constants {
		e.vm.Heap.Cells.Free(cell)
	}
	// A failure costs only memory: the kernel would not take the pages back, or the addresses cannot be reused.
	_ = e.vm.Code.Free(code)
}

// tidy follows each compilation. It sweeps or evicts if that is due.
func (e *Engine) tidy(t *thread.Thread) {
	e.mu.Lock()
	h := &e.space
	littered := h.garbage > max(leastGarbage, h.used/8)
	ageing := (h.filled > overfull || h.filled > crowded && h.sleptAt.IsZero()) && e.vm.Options.UseCodeCacheFlushing && time.Since(h.sleptAt) > leastNap
	e.mu.Unlock()
	if ageing {
		e.makeRoom(t)
	} else if littered {
		e.atSafepoint(t, func() {})
	}
}

// makeRoom frees what it can, and evicts the code that has slept through a nap.
func (e *Engine) makeRoom(t *thread.Thread) {
	e.atSafepoint(t, func() {
		if !e.vm.Options.UseCodeCacheFlushing || time.Since(e.space.sleptAt) < leastNap {
			return
		}
		e.space.sleptAt = time.Now()
		running := map[*codecache.Code]bool{}
		e.eachCompiledFrame(func(_ *thread.Thread, frame stack.Physical) { running[frame.Code] = true })
		for code := range e.vm.Code.All {
			switch r := e.methods[code.Method]; {
			case running[code] || code.State() != codecache.Installed:
			case r.code == code && !r.asleep:
				r.asleep = true
				e.interpret(r.method)
				e.makeDue(r, profile.Counts{Calls: e.policy.callMask[levelInterpreted]})
			case r.asleep || r.code == nil:
				e.retire(code, "unloading")
				e.forget(r)
			}
		}
	})
}

// wake sends calls to the code of a sleeping method again.
func (e *Engine) wake(r *record) {
	if r.asleep {
		r.asleep = false
		setEntry(r.method, r.code.Start, r.code.Level)
	}
}

// giveUpForNow stops compilation for a while, since the cache is full of code that is in use.
func (e *Engine) giveUpForNow() {
	e.mu.Lock()
	defer e.mu.Unlock()
	h := &e.space
	if h.isResting() {
		return
	}
	h.rest = min(max(firstRest, 2*h.rest), longestRest)
	h.restUntil = time.Now().Add(h.rest)
	// With flushing the first few rests end in an eviction, and are no news.
	h.fullCount++
	if h.fullCount == 1 && !e.vm.Options.UseCodeCacheFlushing || h.fullCount == 8 && e.vm.Options.UseCodeCacheFlushing {
		e.vm.Events.Emit(event.CodeCacheFull{CodeCacheUsage: e.usage()})
	}
}

// CodeCacheUsage describes the code cache as it is now.
func (e *Engine) CodeCacheUsage() event.CodeCacheUsage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.usage()
}

func (e *Engine) usage() event.CodeCacheUsage {
	u, h := e.vm.Code.Usage(), &e.space
	disabled := h.isResting()
	return event.CodeCacheUsage{
		Size: u.Size, Used: u.Used, MaxUsed: u.MaxUsed, Low: uintptr(u.Low), Top: uintptr(u.Top), High: uintptr(u.High),
		Blobs: u.Stubs + u.Methods, Methods: u.Methods, FullCount: h.fullCount, Disabled: disabled, Stopped: h.fullCount, Restarted: h.rested,
	}
}
