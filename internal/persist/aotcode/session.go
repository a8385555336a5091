// Package aotcode connects an AOT cache to the compilers for one run. Package aotcache knows the file, and whether
// a piece of saved code is valid. This one decides when to install such code, and what to save.
//
//	supply.go       installs saved code when its method reports
//	provisional.go  evicts what was good enough only for a short run
//	observe.go      notes what the run compiles
//	save.go         compiles the rest and writes the file, once the VM has halted
//
// Say that a first run takes parse to level 4, and main to level 3. The level 4 code is saved as it is. Level 3
// code is not, since the cache keeps the profile that it was there to fill: main is compiled again at level 2.
// In the next run both report at their first call, and get that code as soon as its classes are ready.
//
// The invariants:
//   - Session.mu guards every method and its entry in the cache. It comes before the locks of the engine and
//     of the cache, and is never held while its holder enters or leaves the Java state.
//   - One thread at a time tries a method's saved code, and holds no lock while it checks that code.
//   - A piece of saved code is installed at most once in a run, since its cells are freed with it.
package aotcode

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Session is the tiering.Archive of one run with an AOT cache.
type Session struct {
	vm     *rt.VM
	engine *tiering.Services
	cache  *aotcache.Cache

	text      layout.Addr   // where the file's machine code lies in the code cache
	startTime time.Duration // the process's processor time when the session began
	expired   atomic.Bool   // provisional code is no longer wanted

	mu      sync.Mutex
	methods map[*class.Method]*method // nil for one of which nothing can be saved
	// The compiler work that the cache has spared this run, and that it could spare the next besides.
	reusedWork, newWork int64
}

// A method is what this run makes of a method's entry in the cache.
type method struct {
	entry *aotcache.Method

	pending   []*savedCode // from the file and not installed yet, the best and newest first
	installed []*savedCode // in this run, whether it comes from the file or will go there
	deferred  []deferredTask

	retryCalls      uint32 // until the pending code is tried again
	beingSupplied   bool   // a thread is trying the pending code
	hasReported     bool   // it has run on its own, and not only inlined
	profileImported bool
}

// savedCode is a piece of the cache's code, and its fate in this run.
type savedCode struct {
	*aotcache.Code
	record     *codecache.Code // once it is installed
	mismatches int             // only the thread that supplies its method touches this
	freeTraps  int
}

// Start puts the machine code of a cache in the VM's code cache, and returns the session. No Java code has run.
func Start(vm *rt.VM, engine *tiering.Services, cache *aotcache.Cache) (*Session, error) {
	s := &Session{
		vm:        vm,
		engine:    engine,
		cache:     cache,
		startTime: clock.ProcessTime(),
		methods:   map[*class.Method]*method{},
	}
	if len(cache.Text()) == 0 {
		s.expired.Store(true) // with no saved level 2 code, every profile fills as usual
		return s, nil
	}
	var err error
	s.text, err = vm.Code.Preload(cache.Text())
	if err != nil {
		return nil, err
	}
	s.expireWhenDue()
	return s, nil
}

// methodLocked returns the state of m, or nil if nothing of it can be saved.
func (s *Session) methodLocked(m *class.Method) *method {
	state, known := s.methods[m]
	if known {
		return state
	}
	if s.engine.IsCompilable(m) {
		state = newMethod(s.cache.Method(m))
	}
	s.methods[m] = state
	return state
}

func newMethod(entry *aotcache.Method) *method {
	if entry == nil {
		return nil
	}
	state := &method{entry: entry, retryCalls: 1}
	for _, code := range slices.Backward(entry.Codes) {
		state.pending = append(state.pending, &savedCode{Code: code, freeTraps: freeTraps})
	}
	slices.SortStableFunc(state.pending, func(a, b *savedCode) int { return b.Level - a.Level })
	return state
}

// findLocked returns the cache's side of installed code, or nils.
func (s *Session) findLocked(record *codecache.Code) (*method, *savedCode) {
	state := s.methods[record.Method]
	if state == nil {
		return nil, nil
	}
	for _, code := range state.installed {
		if code.record == record {
			return state, code
		}
	}
	return nil, nil
}

// importProfileLocked adds the saved profile of m, if there is one, to this run's. A callee that has only run
// saved code has no other. The caller is in the Java state, unless the VM has halted.
func (s *Session) importProfileLocked(m *class.Method) {
	state := s.methodLocked(m)
	if state == nil || state.profileImported || len(state.entry.Profile) == 0 {
		return
	}
	state.profileImported = true
	s.engine.ImportProfile(m, state.entry.Profile)
}

// IgnoresTrap implements tiering.Archive.
func (s *Session) IgnoresTrap(record *codecache.Code) bool {
	if !record.Cached {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, code := s.findLocked(record)
	if code == nil || code.freeTraps == 0 {
		return false
	}
	code.freeTraps--
	return true
}

// Invalidated takes tier 1 code out of the cache, so that its successor takes its place. Level 4 code stays.
func (s *Session) Invalidated(record *codecache.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state, code := s.findLocked(record)
	if code == nil || record.Level == tiering.LevelOptimized {
		return
	}
	state.installed = without(state.installed, code)
	state.entry.Codes = without(state.entry.Codes, code.Code)
}

// Unloading implements tiering.Archive. What the cache already has of the dead classes stays.
func (s *Session) Unloading() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.methods, func(m *class.Method, _ *method) bool { return m.Class.IsDead() })
}

func without[T comparable](list []T, unwanted T) []T {
	return slices.DeleteFunc(list, func(element T) bool { return element == unwanted })
}

// workOf measures the work of compiling code.
func workOf(code *codecache.Code) int64 {
	const tier2Cost = 8 // times as long for each byte as tier 1
	if code.Level == tiering.LevelOptimized {
		return tier2Cost * int64(code.Size)
	}
	return int64(code.Size)
}
