package tiering

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// A trapSite is a bet at one instruction.
type trapSite struct {
	method *class.Method
	bci    int
	reason jit.Reason
}

// Deoptimize replaces the compiled frame at t's anchor by interpreter frames, and leaves the anchor at the newest.
func (e *Engine) Deoptimize(t *thread.Thread) {
	if t.Block.Exit == layout.ExitDeoptimized {
		deopt.Unmark(t)
	}
	frame := e.newestFrame(t)
	site := frame.Site().Decode()
	if t.Block.Exit == layout.ExitTrap {
		e.trapped(frame, site)
	}
	deopt.Rebuild(t, frame, site, owner(t))
}

// trapped counts a lost bet, so that the next compilation does not make it, and carries out the trap's action.
func (e *Engine) trapped(frame stack.Physical, site *jit.Site) {
	code, trap, inner := frame.Code, site.Trap, site.Scopes[len(site.Scopes)-1]
	e.vm.Counters.Traps.Add(1)
	if events := e.vm.Events; events.Wants(event.KindDeoptimization) {
		events.Emit(e.describeTrap(frame, site))
	}
	if e.pardon(code) {
		return
	}
	history := e.profiles.Trap(inner.Method, inner.BCI, trap.Reason)
	if !endsCode(trap, history, e.vm.Options.PerBytecodeTrapLimit, e.vm.Options.PerMethodTrapLimit) {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.retire(code, "uncommon trap") {
		return
	}
	if trap.Action == jit.Reinterpret {
		e.profiles.Start(code.Method).Restart(code.Method)
	}
	e.countRecompile(code, trapSite{inner.Method, inner.BCI, trap.Reason})
}

// endsCode reports whether a trap makes its code not entrant.
func endsCode(trap jit.Trap, h profile.History, siteLimit, methodLimit int) bool {
	switch {
	case trap.Action == jit.Keep:
		return false
	case trap.Action != jit.MaybeRecompile || trap.Reason == jit.Predicate || trap.Reason == jit.ProfilePredicate:
		return true
	}
	if h.Threw {
		h.Traps++ // the exception that the interpreter went on to throw cost as much
	}
	return h.Trapped && h.Traps >= siteLimit || h.Traps >= methodLimit
}

// countRecompile bars tier 2 from a method whose recompilation does not converge.
func (e *Engine) countRecompile(code *codecache.Code, at trapSite) {
	r, o := e.methods[code.Method], e.vm.Options
	r.recompiles++
	if slices.Contains(r.lostAt, at) {
		r.relapses++
	} else {
		r.lostAt = append(r.lostAt, at)
	}
	past := func(count int32, cutoff int) bool { return cutoff >= 0 && int(count) > cutoff }
	if past(r.recompiles, o.PerMethodRecompilationCutoff) || past(r.relapses, o.PerBytecodeRecompilationCutoff) {
		e.bar(r, unitOf(code.OSR), code.Level, "give up compiling")
	}
}
