package tiering

import (
	"errors"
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

// install puts compiled code in the cache and sends the method's calls, or its loop, to it.
func (e *Engine) install(t *rt.Thread, r *record, code *codecache.Code, result *jit.Code, v *view) error {
	err := e.tryInstall(t, r, code, result, v)
	if errors.Is(err, codecache.ErrFull) {
		e.makeRoom(t.Thread)
		err = e.tryInstall(t, r, code, result, v)
	}
	if errors.Is(err, codecache.ErrFull) {
		e.giveUpForNow()
		return setback(err.Error())
	}
	return err
}

func (e *Engine) tryInstall(t *rt.Thread, r *record, code *codecache.Code, result *jit.Code, v *view) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	old := r.codeAt(code.OSR)
	if old != nil && !outranks(code.Level, old.Level) {
		return setback("better code is installed")
	}
	if err := e.checkBets(v); err != nil {
		return err
	}
	if err := e.vm.Code.Add(code, result.Bytes); err != nil {
		return err
	}
	code.Constants, code.Uses = v.ownedAmong(result.Constants), v.used
	e.bets.add(t, code, v)
	e.space.added(e.vm.Code.Usage())

	if code.Level == levelProfiled && (old != nil && old.Level == levelCounted || r.level() == levelCounted) {
		e.profiles.Start(r.method).Restart(r.method) // level 2 code has counted without profiling
	}
	if code.OSR == jit.NoOSR {
		r.code, r.asleep, r.stragglers = code, false, 0
		setEntry(r.method, code.Start, code.Level)
		e.retire(old, "not used")
		return nil
	}
	e.retire(old, "OSR invalidation of lower level")
	r.loops = append(r.loops, code)
	// The frames that are in the loop should ask for it at once, and the next call for code as good.
	due := profile.Counts{Loops: e.policy.loopMask[levelInterpreted] | e.policy.loopMask[levelProfiled]}
	if isOptimized(code) {
		due.Calls = e.policy.callMask[levelInterpreted] | e.policy.callMask[levelProfiled]
	}
	e.makeDue(r, due)
	return nil
}

func setEntry(m *class.Method, entry layout.Addr, level int) {
	b := m.Block()
	atomic.StoreUintptr((*uintptr)(&b.Entry), uintptr(entry))
	b.Level = uint8(level)
}

func (e *Engine) interpret(m *class.Method) {
	setEntry(m, e.vm.Mem.Stub(layout.StubInterpret), levelInterpreted)
}

// retire makes code not entrant, and reports whether it was still installed.
func (e *Engine) retire(code *codecache.Code, reason string) bool {
	if code == nil || code.Advance(codecache.NotEntrant) != codecache.Installed {
		return false
	}
	r := e.methods[code.Method]
	if r.code == code {
		r.code, r.asleep = nil, false
		e.interpret(r.method)
	}
	r.loops = slices.DeleteFunc(r.loops, func(c *codecache.Code) bool { return c == code })
	e.space.retired(code)
	if events := e.vm.Events; events.Wants(event.KindMadeNotEntrant) {
		events.Emit(event.MadeNotEntrant{Compilation: e.describe(code), Reason: reason})
	}
	return true
}
