package tiering

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// A trapHandler deoptimizes frames, and learns from the speculations that fail.
//
// An uncommon trap is recorded in the profile of the method that it belongs to, which may be an inlined one, so
// the next compilation does not speculate there. The code is retired at once, or after a few traps if they may be
// rare. A null check that fails once, say, costs one deoptimization; the third time, the code goes.
type trapHandler struct {
	vm        *rt.VM
	methods   *methodTable
	installer *installer
	archive   Archive
}

// A trapSite is a speculation at one instruction.
type trapSite struct {
	method *class.Method
	bci    int
	reason jit.Reason
}

// A trapHistory tells whether the recompilation of a method converges.
type trapHistory struct {
	sites      []trapSite // where traps have retired its code
	recompiles int        // how often they have
	repeats    int        // how often at a site that had done so before
}

func (h *trapHistory) add(at trapSite) {
	h.recompiles++
	if slices.Contains(h.sites, at) {
		h.repeats++
	} else {
		h.sites = append(h.sites, at)
	}
}

func (h *trapHistory) isPastCutoff(o *flags.Options) bool {
	exceeds := func(count, cutoff int) bool { return cutoff >= 0 && count > cutoff }
	return exceeds(h.recompiles, o.PerMethodRecompilationCutoff) || exceeds(h.repeats, o.PerBytecodeRecompilationCutoff)
}

// deoptimize rebuilds t's newest frame, which has trapped or was marked. It reaches no safepoint.
func (h *trapHandler) deoptimize(t *rt.Thread) {
	if t.Block.Exit == layout.ExitDeoptimized {
		deopt.Unmark(t.Thread)
	}
	frame := newestFrame(h.vm, t.Thread)
	site := frame.Site().Decode()
	if t.Block.Exit == layout.ExitTrap {
		h.trapped(frame, site)
	}
	deopt.Rebuild(t.Thread, frame, site, t)
}

// trapped records a failed speculation, and carries out the trap's action.
func (h *trapHandler) trapped(frame stack.Physical, site *jit.Site) {
	h.vm.Counters.Traps.Add(1)
	if events := h.vm.Events; events.Wants(event.KindDeoptimization) {
		events.Emit(describeTrap(frame, site))
	}
	if h.archive.IgnoresTrap(frame.Code) {
		return
	}
	innermost := site.Scopes[len(site.Scopes)-1]
	at := trapSite{innermost.Method, innermost.BCI, site.Trap.Reason}
	history := h.methods.profiles.Trap(at.method, at.bci, at.reason)
	o := h.vm.Options
	if retiresCode(site.Trap, history, o.PerBytecodeTrapLimit, o.PerMethodTrapLimit) {
		h.retire(frame.Code, at, site.Trap.Action)
	}
}

// retiresCode reports whether a trap makes its code not entrant.
func retiresCode(trap jit.Trap, history profile.History, siteLimit, methodLimit int) bool {
	if trap.Action == jit.Keep {
		return false
	}
	if trap.Action != jit.MaybeRecompile || isHoisted(trap.Reason) {
		return true
	}
	traps := history.Traps
	if history.Threw {
		traps++ // the exception that the interpreter went on to throw cost as much
	}
	return history.Trapped && traps >= siteLimit || traps >= methodLimit
}

// isHoisted reports whether the reason is that of a check which was moved in front of a loop.
func isHoisted(reason jit.Reason) bool {
	return reason == jit.Predicate || reason == jit.ProfilePredicate
}

// retire retires code that has trapped, and keeps tier 2 from a method whose recompilation does not converge.
func (h *trapHandler) retire(code *codecache.Code, at trapSite, action jit.Action) {
	h.methods.mu.Lock()
	defer h.methods.mu.Unlock()
	wasInstalled := h.installer.retireLocked(code, "uncommon trap")
	if !wasInstalled {
		return
	}
	if action == jit.Reinterpret {
		h.methods.profiles.Start(code.Method).Restart(code.Method)
	}
	r := h.methods.records[code.Method]
	r.traps.add(at)
	if r.traps.isPastCutoff(h.vm.Options) {
		u := unitOf(code.OSR)
		r.notCompilable[u][tierOf(code.Level)] = true
		reportNotCompilable(h.vm.Events, r, u, code.Level, "give up compiling")
	}
}
