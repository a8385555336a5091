package tiering

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// This file uses what earlier runs have kept in the AOT cache.
//
// A method with kept code reports at its first call. Its code may need classes that are not there yet, so it
// reports again after 1, 2, 4 and more calls, and meanwhile the policy is kept from compiling what is about to come.
const (
	longestRetry = 256 // calls between two attempts
	mostMisses   = 24  // attempts at ripe code whose constants or bets differ
	// Kept code runs from the first call on, which takes paths that no profile has seen. That many traps are not held against it.
	pardons = 32
)

// A keptMethod is what one run makes of a method's entry in the cache. The engine's lock guards it.
type keptMethod struct {
	*aotcache.Method
	waiting  []*keptCode // from the file, the best and newest first
	inUse    []*keptCode // installed in this run, whether they come from the file or will go there
	drafts   []draft
	retry    uint32 // calls until the next attempt
	reviving bool   // a thread is making an attempt
	reported bool   // it has run on its own, and not only inlined
	recalled bool   // the kept profile has been added to this run's
}

type keptCode struct {
	*aotcache.Code
	installed       *codecache.Code
	misses, pardons int
}

// UseCache makes the engine take code and profiles from a cache, and add to it. No Java code has run.
func (e *Engine) UseCache(cache *aotcache.Cache) (err error) {
	e.cache, e.startTime = cache, host.ProcessorTime()
	e.hasOutgrown.Store(len(cache.Text()) == 0)
	if text := cache.Text(); len(text) > 0 {
		e.awaitOutgrowing()
		e.keptText, err = e.vm.Code.Preload(text)
	}
	return err
}

// openKept returns nil if nothing can be kept of m.
func (e *Engine) openKept(m *class.Method) *keptMethod {
	if e.cache == nil {
		return nil
	}
	entry := e.cache.Method(m)
	if entry == nil {
		return nil
	}
	k := &keptMethod{Method: entry, retry: 1}
	for _, code := range slices.Backward(entry.Codes) {
		k.waiting = append(k.waiting, &keptCode{Code: code, pardons: pardons})
	}
	slices.SortStableFunc(k.waiting, func(a, b *keptCode) int { return b.Level - a.Level })
	return k
}

// wants reports whether waiting code is for an entry, and better than what that has.
func (r *record) wants(code *keptCode, osr int) bool {
	now := r.codeAt(osr)
	return code.OSR == osr && (now == nil || outranks(code.Level, now.Level))
}

func (r *record) awaitsKept(osr int) bool {
	return slices.ContainsFunc(r.kept.waiting, func(code *keptCode) bool { return r.wants(code, osr) })
}

// revive installs the best kept code for an entry that is valid by now, and reports whether the policy should
// leave the entry alone this time. The caller holds the engine's lock, which revive lets go of meanwhile.
func (e *Engine) revive(t *rt.Thread, r *record, osr int) (settled bool) {
	k := r.kept
	if k == nil {
		return false
	}
	k.reported = true
	if !r.awaitsKept(osr) {
		return false
	} else if k.reviving {
		return true
	}
	k.reviving = true
	for i := 0; i < len(k.waiting); i++ { // only this loop changes the list
		if code := k.waiting[i]; r.wants(code, osr) {
			e.mu.Unlock()
			spent := e.attempt(t, r, code)
			e.mu.Lock()
			if spent {
				k.waiting, i = slices.Delete(k.waiting, i, i+1), i-1
			}
			settled = settled || code.installed != nil
		}
	}
	k.reviving = false
	if osr != jit.NoOSR || !r.awaitsKept(osr) {
		return settled
	}
	mask, patience := e.vm.Mem.Globals().InvocationMask, uint32(longestRetry)
	if level := r.level(); level != levelInterpreted {
		mask, patience = e.policy.callMask[min(level, levelProfiled)], e.policy.callMask[levelCounted]
	}
	if gap := min(k.retry, longestRetry) - 1; gap < mask {
		e.makeDue(r, profile.Counts{Calls: mask &^ gap})
	}
	k.retry = min(2*k.retry, longestRetry)
	counts := r.counts()
	return settled || counts.Calls < patience && counts.Loops < 16*patience
}

// attempt installs kept code if it is valid, and reports whether it is of no further use in this run.
func (e *Engine) attempt(t *rt.Thread, r *record, kept *keptCode) (spent bool) {
	if kept.Provisional && e.hasOutgrown.Load() {
		return true
	}
	v := newView(e, t, kept.Level)
	v.uses(r.method.Class)
	var result jit.Code
	var cells []aotcache.Binding
	var valid bool
	t.Blocking(func() {
		if kept.Ripe(v.mem, v) {
			result.Maps, cells, valid = kept.Replay(v)
			kept.misses++
		}
	})
	if !valid {
		v.releaseAllBut(nil)
		return kept.misses >= mostMisses
	}
	code := &codecache.Code{ID: int(e.lastID.Add(1)), Method: r.method, Level: kept.Level, OSR: kept.OSR, FrameSize: kept.FrameSize,
		Maps: result.Maps, Start: e.keptText + layout.Addr(kept.Position), Cached: true}
	result.Bytes, result.Constants = kept.Bytes, v.bind(cells)
	events := e.vm.Events
	if events.Wants(event.KindCompileStarted) {
		events.Emit(event.CompileStarted{Compilation: e.describe(code)})
	}
	err := e.tryInstall(t, r, code, &result, v)
	v.releaseAllBut(code.Constants)
	if err != nil {
		events.Emit(event.CompileSkipped{Compilation: e.describe(code), Reason: err.Error()})
		return true
	}
	if events.Wants(event.KindInstalled) {
		events.Emit(event.Installed{Compilation: e.describe(code), Start: uintptr(code.Start), CodeBytes: code.Size})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reused.Add(effortOf(code))
	kept.installed, r.kept.inUse = code, append(r.kept.inUse, kept)
	return true
}

// bind fills the cache's cells, makes them the view's own, and returns them. The thread is in the Java state.
func (v *view) bind(list []aotcache.Binding) []jit.Constant {
	first := len(v.owned)
	for _, b := range list {
		*v.mem.Cell(b.Cell) = v.object(b.From)
		v.owned = append(v.owned, b.Cell)
	}
	return v.owned[first:]
}

// Class implements jit.Blocks.
func (v *view) Class(block layout.Offset) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	if c := v.e.vm.Classes.LiveClassAt(block); c != nil && c.Mirror() != 0 {
		return v.uses(c)
	}
	return nil
}

// Method implements jit.Blocks.
func (v *view) Method(block layout.Offset) *class.Method {
	if holder := v.mem.Method(block).Class; holder != 0 {
		if c := v.Class(holder); c != nil {
			return c.MethodAt(block)
		}
	}
	return nil
}

// keptAs returns the cache's side of installed code, or nil. The caller holds the engine's lock.
func (e *Engine) keptAs(code *codecache.Code) *keptCode {
	if k := e.methods[code.Method].kept; k != nil {
		if i := slices.IndexFunc(k.inUse, func(kept *keptCode) bool { return kept.installed == code }); i >= 0 {
			return k.inUse[i]
		}
	}
	return nil
}

// pardon reports whether a trap is one of the few that kept code may take unpunished.
func (e *Engine) pardon(code *codecache.Code) bool {
	if !code.Cached {
		return false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	kept := e.keptAs(code)
	if kept == nil || kept.pardons == 0 {
		return false
	}
	kept.pardons--
	return true
}

// recall adds the kept profile of m, if there is one, to this run's. Callees that have run kept code have
// no other. The caller holds the engine's lock, and is in the Java state.
func (e *Engine) recall(m *class.Method) {
	k := e.recordOf(m).kept
	if k == nil || k.recalled || len(k.Profile) == 0 {
		return
	}
	k.recalled = true
	if m.Block().Level == levelCounted {
		e.profiles.Start(m).Rejuvenate(m)
	}
	e.profiles.Import(m, k.Profile, func(block layout.Offset) bool { return e.vm.Classes.LiveClassAt(block) != nil })
}
