package tiering

import (
	"math"
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/compile/shuffle"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// A unit is what a compilation is of.
type unit int

const (
	wholeMethod unit = iota
	oneLoop
	units
)

func unitOf(osr int) unit {
	if osr == jit.NoOSR {
		return wholeMethod
	}
	return oneLoop
}

// A record is what the engine knows of a method whose counters have reported. The engine's lock guards it.
type record struct {
	method  *class.Method
	code    *codecache.Code   // what calls go to, unless it is asleep
	loops   []*codecache.Code // at most one for each loop header
	pending [units][tiers]*task
	kept    *keptMethod // nil if the AOT cache cannot have it
	scaling float64
	origin  profile.Counts // the reading of its counters that stands for none
	// recompiles counts the code lost to traps, and relapses that lost where code had been lost before.
	recompiles, relapses int32
	// stragglers counts the reports from loops in older frames since its code was installed.
	stragglers int32
	lostAt     []trapSite
	barred     [units][tiers]bool
	trivial    bool
	excluded   bool // by a compile command, which is reported when the method first gets hot
	asleep     bool // its code is installed, but calls go to the interpreter to show that it is in use
}

func (e *Engine) recordOf(m *class.Method) *record {
	if r := e.methods[m]; r != nil {
		return r
	}
	o, code := e.vm.Options, m.Code()
	directives := o.Commands.For(m.Class.Name, m.Name, m.Descriptor)
	r := &record{method: m, scaling: directives.ThresholdScaling, excluded: directives.Exclude}
	e.methods[m] = r
	if o.StressCompilers {
		r.scaling *= shuffle.ThresholdScaling(o.StressSeed, m)
	}
	mostBytes := math.MaxUint16 // which only a method with inlined subroutines can exceed
	if o.DontCompileHugeMethods {
		mostBytes = flags.HugeMethod
	}
	if code == nil || directives.NotSelected || r.scaling == 0 || len(code.Bytes) > mostBytes ||
		!m.LocksPair() || m.CatchesInaccessible() {
		r.barAll(wholeMethod)
		r.barAll(oneLoop)
		return r
	}
	if !o.UseOnStackReplacement || code.MaxLocals > layout.SpillSlots {
		r.barAll(oneLoop)
	}
	r.trivial, r.kept = isTrivial(m), e.openKept(m)
	return r
}

func (r *record) barAll(u unit) { r.barred[u] = [tiers]bool{true, true} }

// counts returns how much the method has run.
func (r *record) counts() profile.Counts { return profile.CountsOf(r.method).Since(r.origin) }

// makeDue makes the next count of each counter report under its mask.
func (e *Engine) makeDue(r *record, masks profile.Counts) {
	r.origin = r.origin.Plus(e.profiles.MakeDue(r.method, masks))
}

// forget makes a method as cold as one that has never run. What its profile has learnt stays.
func (e *Engine) forget(r *record) {
	r.origin = profile.CountsOf(r.method)
	if p := e.profiles.Of(r.method); p != nil {
		p.Restart(r.method)
	}
}

// codeAt returns the installed code for an entry, or nil.
func (r *record) codeAt(osr int) *codecache.Code {
	if osr == jit.NoOSR {
		return r.code
	}
	if i := slices.IndexFunc(r.loops, func(c *codecache.Code) bool { return c.OSR == osr }); i >= 0 {
		return r.loops[i]
	}
	return nil
}

// returnsToBetterCode reports whether a loop will probably end soon, and its method then be called again at that level.
func (r *record) returnsToBetterCode(level int) bool {
	const longCall, fewReports = 10_000, 4 // in back edges, and from frames that have outlived the old code
	if counts := r.counts(); counts.Loops/max(1, counts.Calls) >= longCall {
		return false
	}
	if r.code != nil && !outranks(level, r.code.Level) {
		r.stragglers++
		return r.stragglers <= fewReports
	}
	return r.pending[wholeMethod][tierOf(level)] != nil
}

// canEnterAt reports whether a frame at that loop header has only its locals to hand over.
func (r *record) canEnterAt(bci int) bool {
	maps, err := r.method.RefMaps()
	if err != nil {
		return false
	}
	at, _ := maps.At(bci)
	return len(at.Stack) == 0
}

// isTrivial reports whether m only returns a field of its receiver, a constant or nothing.
func isTrivial(m *class.Method) bool {
	code := m.Code().Bytes
	const longest = 5
	if len(code) > longest || m.IsSynchronized() {
		return false
	}
	in := bytecode.Decode(code, 0)
	if in.Op == bytecode.Aload && in.Operand == 0 && !m.IsStatic() {
		in = bytecode.Decode(code, in.Next)
		if in.Op != bytecode.Getfield {
			return in.Op.IsReturn()
		}
	} else if in.Op == bytecode.Nop || in.Op > bytecode.Ldc2W {
		return in.Op.IsReturn()
	}
	return bytecode.Decode(code, in.Next).Op.IsReturn()
}

func (e *Engine) describe(code *codecache.Code) event.Compilation {
	return event.Compilation{ID: code.ID, Level: code.Level, Method: jit.Describe(code.Method), OSR: code.OSR != jit.NoOSR, BCI: code.OSR, Cached: code.Cached}
}

// bar keeps a tier from compiling a unit of the method again.
func (e *Engine) bar(r *record, u unit, level int, reason string) {
	r.barred[u][tierOf(level)] = true
	if events := e.vm.Events; events.Wants(event.KindNotCompilable) {
		events.Emit(event.NotCompilable{Method: jit.Describe(r.method), Level: level, OSR: u == oneLoop, Excluded: r.excluded, Reason: reason})
	}
}
