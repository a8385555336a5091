package tiering

import (
	"slices"
	"sync/atomic"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// An installer sends a method's calls and loops to new code, and takes them away from old code.
// Code is never patched: a call goes through the entry in the method's block, and a loop asks for its OSR code.
type installer struct {
	vm           *rt.VM
	methods      *methodTable
	dependencies *dependencyTable
	space        *codeSpace

	lastID atomic.Int64
}

// newID returns the number by which the logs know a compilation.
func (in *installer) newID() int { return int(in.lastID.Add(1)) }

// install puts code in the cache and makes it the method's, unless that has better code or a dependency
// has broken since the view was opened. The view's thread is in the Java state, and reaches no safepoint.
func (in *installer) install(v *View, code *codecache.Code, result *jit.Code) error {
	in.methods.mu.Lock()
	defer in.methods.mu.Unlock()
	r := in.methods.recordLocked(code.Method)
	old := r.codeAt(code.OSR)
	if old != nil && !Outranks(code.Level, old.Level) {
		return transientError("better code is installed")
	}
	addToCache := func() error { return in.vm.Code.Add(code, result.Bytes) }
	if err := in.dependencies.commit(v.t.Thread, code, &v.assumed, addToCache); err != nil {
		return err
	}
	code.Constants = v.cellsNeededBy(result.Constants)
	code.Uses = v.pinned
	in.space.measure()

	replacesCounted := r.level() == LevelCounted || old != nil && old.Level == LevelCounted
	if code.Level == LevelProfiled && replacesCounted {
		// Level 2 code has counted without profiling, so its counts say nothing of the profile's age.
		in.methods.profiles.Start(r.method).Restart(r.method)
	}
	if code.OSR == jit.NoOSR {
		in.replaceMethodCodeLocked(r, old, code)
	} else {
		in.replaceLoopCodeLocked(r, old, code)
	}
	return nil
}

func (in *installer) replaceMethodCodeLocked(r *record, old, code *codecache.Code) {
	r.code = code
	r.asleep = false
	r.oldFrameReports = 0
	setEntry(r.method, code.Start, code.Level)
	in.retireLocked(old, "not used")
}

func (in *installer) replaceLoopCodeLocked(r *record, old, code *codecache.Code) {
	in.retireLocked(old, "OSR invalidation of lower level")
	r.osrCode = append(r.osrCode, code)

	// The frames that are in the loop should ask for it at once, and the next call for code as good.
	p := &in.methods.policy
	due := profile.Counts{Loops: p.loopMask[LevelInterpreted] | p.loopMask[LevelProfiled]}
	if isOptimized(code) {
		due.Calls = p.callMask[LevelInterpreted] | p.callMask[LevelProfiled]
	}
	in.methods.makeDueLocked(r, due)
}

// retireLocked makes code not entrant, and reports whether it was still installed. The code may be nil.
func (in *installer) retireLocked(code *codecache.Code, reason string) bool {
	if code == nil {
		return false
	}
	was := code.Advance(codecache.NotEntrant)
	if was != codecache.Installed {
		return false
	}
	r := in.methods.records[code.Method]
	if r.code == code {
		r.code = nil
		r.asleep = false
		enterInterpreter(r.method, in.vm.Mem)
	}
	r.osrCode = slices.DeleteFunc(r.osrCode, func(other *codecache.Code) bool { return other == code })
	in.space.addRetired(code)
	if events := in.vm.Events; events.Wants(event.KindMadeNotEntrant) {
		events.Emit(event.MadeNotEntrant{Compilation: describe(code), Reason: reason})
	}
	return true
}

// evictLocked retires code, and makes its method earn new code as if it had never run.
func (in *installer) evictLocked(code *codecache.Code, reason string) {
	if in.retireLocked(code, reason) {
		in.methods.resetCountsLocked(in.methods.records[code.Method])
	}
}

func setEntry(m *class.Method, entry layout.Addr, level int) {
	b := m.Block()
	atomic.StoreUintptr((*uintptr)(&b.Entry), uintptr(entry))
	b.Level = uint8(level)
}

func enterInterpreter(m *class.Method, mem layout.Memory) {
	setEntry(m, mem.Stub(layout.StubInterpret), LevelInterpreted)
}
