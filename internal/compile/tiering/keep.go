package tiering

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// This file adds to the AOT cache what a run has compiled.
//
// Level 4 code is kept as it is. Level 3 code is not, since the cache has the profile that it was there
// to fill: once the VM has halted, its method is compiled again at level 2. So, at level 4, are the methods
// that were on their way there.
const promotedShare = 0.1 // of the level 4 thresholds

// A draft is a compilation that is to be done for the cache.
type draft struct {
	method     *class.Method
	osr, level int
	// unresolved is what tier 1 could not resolve when the method first got warm. The code leaves the same
	// unresolved, and so is valid from that point of the next run on.
	unresolved []reference
}

// A reference is the bci of an instruction or, complemented, the index of a Class constant.
type reference struct {
	method *class.Method
	at     int
}

// resolves reports whether the view may try a reference.
func (v *view) resolves(ref reference) bool { return !slices.Contains(v.withheld, ref) }

// lacks notes a reference that the view could not resolve.
func (v *view) lacks(ref reference) {
	if v.e.cache != nil && v.level < levelOptimized {
		v.unresolved = append(v.unresolved, ref)
	}
}

// recorderFor returns the view through which level 4 code can be kept, or nil.
func (e *Engine) recorderFor(m *class.Method, v *view) *aotcache.Recorder {
	if e.cache == nil || v.level != levelOptimized {
		return nil
	}
	return e.cache.NewRecorder(m, v)
}

// keep notes code that has been compiled and installed, and its record if it has one. The caller holds the engine's lock.
func (e *Engine) keep(code *codecache.Code, recorded *aotcache.Code, v *view) {
	k := e.methods[code.Method].kept
	switch {
	case k == nil:
	case recorded != nil:
		e.gained.Add(effortOf(code))
		recorded.Provisional = v.starved
		k.put(recorded)
		k.inUse = append(slices.DeleteFunc(k.inUse, isGone), &keptCode{Code: recorded, installed: code})
	case code.Level != levelOptimized && !k.hasQuick(code.OSR):
		e.gained.Add(effortOf(code))
		k.drafts = append(k.drafts, draft{code.Method, code.OSR, quickLevel(code.Level == levelSimple), v.unresolved})
	}
}

// effortOf measures the work of compiling code.
func effortOf(code *codecache.Code) int64 {
	const optimizing = 8 // times as long for each byte as tier 1
	if isOptimized(code) {
		return optimizing * int64(code.Size)
	}
	return int64(code.Size)
}

func isGone(code *keptCode) bool {
	return code.Level == levelOptimized && code.installed.State() != codecache.Installed
}

func quickLevel(isFinal bool) int {
	if isFinal {
		return levelSimple
	}
	return levelCounted
}

// wasPassedOver reports whether a method has stayed in the interpreter only because the compilers were busy.
func (e *Engine) wasPassedOver(r *record) bool {
	s := e.standingOf(r, wholeMethod)
	return r.level() == levelInterpreted && !r.excluded && !r.kept.hasQuick(jit.NoOSR) && e.policy.uses(quickTier, s) && e.policy.next(s, load{}) != levelInterpreted
}

// neverLinked lists the instructions of an interpreted method that may need a class and have not run.
func (e *Engine) neverLinked(m *class.Method) (list []reference) {
	for code, bci := m.Code().Bytes, 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		if (in.Op.IsInvoke() || in.Op == bytecode.New || in.Op == bytecode.Getstatic) && *e.vm.Mem.At(m.Word(bci, layout.LinkWord)).Uint32() == 0 {
			list = append(list, reference{m, bci})
		}
		bci = in.Next
	}
	return list
}

// hasQuick reports whether this run has had tier 1 code for an entry that can serve the next.
func (k *keptMethod) hasQuick(osr int) bool {
	return slices.ContainsFunc(k.drafts, func(d draft) bool { return d.osr == osr }) ||
		slices.ContainsFunc(k.inUse, func(code *keptCode) bool { return code.OSR == osr && code.Level != levelOptimized })
}

// put adds code to what is kept. Level 4 code that has lost a bet stays beside its successors: a program
// changes phase in every run, and they may need classes that come only then.
func (k *keptMethod) put(code *aotcache.Code) {
	const mostVersions = 3
	versions := 1
	for i, old := range slices.Backward(k.Codes) {
		if old.OSR != code.OSR || tierOf(old.Level) != tierOf(code.Level) {
			continue
		}
		if code.Level != levelOptimized || old.Provisional || versions == mostVersions {
			k.Codes = slices.Delete(k.Codes, i, i+1)
		} else {
			versions++
		}
	}
	k.Codes = append(k.Codes, code)
}

// discard takes tier 1 code that has lost a bet out of the cache. The caller holds the engine's lock.
func (e *Engine) discard(code *codecache.Code) {
	if kept := e.keptAs(code); kept != nil && !isOptimized(code) {
		k := e.methods[code.Method].kept
		k.inUse = slices.DeleteFunc(k.inUse, func(other *keptCode) bool { return other == kept })
		k.Codes = slices.DeleteFunc(k.Codes, func(other *aotcache.Code) bool { return other == kept.Code })
	}
}

// SaveCache writes the AOT cache, if there is one and the run has enough to add. The VM has halted.
func (e *Engine) SaveCache() error {
	if e.cache == nil {
		return nil
	}
	// Every run makes a little code that the cache lacks, which is no reason to write.
	const leastShare, leastPromoted, longestPromotion = 16, 16, 2 * time.Second
	if e.cache.Generation() > 0 && !e.cache.HasNewClasses() && e.gained.Load()*leastShare <= e.reused.Load() {
		return nil
	}
	compiling := time.Duration(e.vm.Counters.CompileTime.Load())
	return e.cache.Save(e.worked(), int(e.vm.Code.Usage().Size/4), func() {
		quick, promoted := e.plan()
		e.compileDrafts(quick, time.Time{})
		// What a small program keeps must not hang on how busy the machine is.
		certain := min(len(promoted), leastPromoted)
		e.compileDrafts(promoted[:certain], time.Time{})
		e.compileDrafts(promoted[certain:], time.Now().Add(min(compiling, longestPromotion)))
		e.exportProfiles()
	})
}

// plan returns the drafts for tier 1, and those for tier 2 with the busiest first.
func (e *Engine) plan() (quick, promoted []draft) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var warm []*record
	for m, r := range e.methods {
		if r.kept == nil || !r.kept.reported {
			continue
		}
		quick = append(quick, r.kept.drafts...)
		if e.wasPassedOver(r) {
			quick = append(quick, draft{m, jit.NoOSR, quickLevel(r.trivial), e.neverLinked(m)})
		}
		if e.policy.uses(optimizingTier, e.standingOf(r, wholeMethod)) && !r.trivial && (r.code == nil || !isOptimized(r.code)) &&
			e.policy.tier2.times(promotedShare*r.scaling).passed(r.counts(), false) {
			e.recall(m)
			if e.profiles.Freeze(m, &e.rules).Mature() {
				warm = append(warm, r)
			}
		}
	}
	activity := func(r *record) uint64 { return uint64(r.counts().Calls) + uint64(r.counts().Loops) }
	slices.SortFunc(warm, func(a, b *record) int { return cmp.Compare(activity(b), activity(a)) })
	for _, r := range warm {
		promoted = append(promoted, draft{method: r.method, osr: jit.NoOSR, level: levelOptimized})
	}
	return quick, promoted
}

// compileDrafts works on every processor, until the deadline if there is one. The VM's world has halted and
// nothing moves any more, so the compilers' threads are those of an empty one.
func (e *Engine) compileDrafts(drafts []draft, deadline time.Time) {
	world, err := thread.NewWorld(e.vm.Mem)
	if err != nil {
		return
	}
	defer world.Close()
	const mostWorkers, draftsEach = 16, 8
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(e.vm.Options.Parallelism(), mostWorkers, (len(drafts)+draftsEach-1)/draftsEach) {
		workers.Go(func() {
			base, err := world.NewThread(0)
			if err != nil {
				return
			}
			t, compiler := &rt.Thread{Thread: base, VM: e.vm}, newCompiler(tierOf(drafts[0].level))
			for i := next.Add(1) - 1; int(i) < len(drafts) && (deadline.IsZero() || time.Now().Before(deadline)); i = next.Add(1) - 1 {
				if e.compileDraft(t, compiler, drafts[i]) != nil {
					compiler = newCompiler(tierOf(drafts[i].level))
				}
			}
			base.Enter()
			base.Exit()
		})
	}
	workers.Wait()
}

func (e *Engine) compileDraft(t *rt.Thread, compiler jit.Compiler, d draft) error {
	v := newView(e, t, d.level)
	v.withheld = d.unresolved
	recorder := e.cache.NewRecorder(d.method, v)
	if recorder == nil {
		return nil
	}
	task := &jit.Task{Method: d.method, Level: d.level, OSR: d.osr, Target: e.target, Options: e.vm.Options, View: recorder}
	result, err := runCompiler(compiler, task)
	if code, _ := recorder.Finish(task, result); code != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		code.Provisional = d.level != levelSimple
		e.methods[d.method].kept.put(code)
	}
	return err
}

func (e *Engine) exportProfiles() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for m, r := range e.methods {
		if r.kept != nil && e.profiles.Of(m) != nil {
			e.recall(m)
			r.kept.Profile = e.profiles.Export(m, e.cache.IsStable)
		}
	}
}
