package aotcode

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

// A method with saved code reports at its first call. The code may need classes that are not ready by then, so the
// method is made to report again after 1, 2, 4 and more calls. Meanwhile the policy is kept from compiling what
// is about to come, but only for so long.
//
// Checking code means leaving the Java state, so no lock can be held for it. A thread claims the method instead,
// tries its code, and releases it. Other threads that report meanwhile run on in the code that they have.
const (
	longestRetry  = 256 // calls between two attempts
	loopsPerCall  = 16  // the back edges that weigh as much as a call, while the policy waits
	maxMismatches = 24  // attempts at code whose classes are ready, but whose constants or dependencies differ
	// Saved code runs from the first call on, which takes paths that no profile has seen.
	// So many traps are not held against it.
	freeTraps = 32
)

// Supply implements tiering.Archive. It installs the best saved code for the entry that is valid by now.
func (s *Session) Supply(t *rt.Thread, m *class.Method, osr int) (handled bool) {
	state, candidates, busy := s.claim(m, osr)
	if len(candidates) == 0 {
		return busy
	}
	installed := false
	for _, code := range candidates {
		if s.improves(m, code) && s.try(t, m, state, code) {
			installed = true
		}
	}
	willRetry := s.release(m, state, osr)
	return installed || willRetry && s.canWait(m)
}

// claim returns the pending code that would improve an entry. If there is any, the caller must release the
// method. If another thread has claimed it, there is none, and busy says whether there would have been.
func (s *Session) claim(m *class.Method, osr int) (state *method, candidates []*savedCode, busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state = s.methodLocked(m)
	if state == nil {
		return nil, nil, false
	}
	state.hasReported = true
	candidates = s.candidatesLocked(m, state, osr)
	if state.beingSupplied {
		return state, nil, len(candidates) > 0
	}
	state.beingSupplied = len(candidates) > 0
	return state, candidates, false
}

// release ends a claim. If there is still better code for the whole method, it has the method report again soon.
func (s *Session) release(m *class.Method, state *method, osr int) (willRetry bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state.beingSupplied = false
	if osr != jit.NoOSR || len(s.candidatesLocked(m, state, osr)) == 0 {
		return false
	}
	s.engine.ReportWithin(m, state.retryCalls)
	state.retryCalls = min(2*state.retryCalls, longestRetry)
	return true
}

func (s *Session) candidatesLocked(m *class.Method, state *method, osr int) (list []*savedCode) {
	for _, code := range state.pending {
		if code.OSR == osr && s.improves(m, code) {
			list = append(list, code)
		}
	}
	return list
}

// improves reports whether code is better than what its entry has.
func (s *Session) improves(m *class.Method, code *savedCode) bool {
	return tiering.Outranks(code.Level, s.engine.InstalledLevel(m, code.OSR))
}

// canWait reports whether m has run so little that waiting for its saved code is cheaper than compiling it.
func (s *Session) canWait(m *class.Method) bool {
	level, counts := s.engine.Progress(m)
	patience := uint32(longestRetry)
	if level != tiering.LevelInterpreted {
		patience = s.engine.CallMask(tiering.LevelCounted)
	}
	return counts.Calls < patience && counts.Loops < loopsPerCall*patience
}

// try installs pending code if it is valid, and reports whether it has. The code stays pending only if
// a later attempt may succeed. The thread is in the Java state, and has claimed the method.
func (s *Session) try(t *rt.Thread, m *class.Method, state *method, code *savedCode) bool {
	if code.Provisional && s.expired.Load() {
		s.abandon(state, code)
		return false
	}
	view := s.engine.OpenView(t, m, code.Level)
	var record *codecache.Code
	result := jit.Code{Bytes: code.Bytes}
	t.Blocking(func() { record, result.Constants = s.validate(view, m, code) })
	if record == nil {
		view.Close()
		if code.mismatches >= maxMismatches {
			s.abandon(state, code)
		}
		return false
	}
	if err := s.engine.InstallSaved(view, record, &result); err != nil {
		s.abandon(state, code)
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	state.pending = without(state.pending, code)
	s.reusedWork += workOf(record)
	s.noteInstalledLocked(state, code, record)
	return true
}

// validate asks the view what the code's compiler asked. If the answers are the same, it fills the code's cells
// and returns them with its record. Otherwise the record is nil. The thread is outside the Java state.
func (s *Session) validate(view *tiering.View, m *class.Method, code *savedCode) (*codecache.Code, []jit.Constant) {
	if !code.FactsHold(s.vm.Mem, view) {
		return nil, nil
	}
	var record *codecache.Code
	bindings, same := code.Replay(view)
	if same {
		record = code.Restore(m, s.text, view)
	}
	if record == nil {
		code.mismatches++
		return nil, nil
	}
	record.Cached = true
	return record, bind(view, bindings)
}

// bind fills the cells from which saved code loads its constants, and returns them.
func bind(view *tiering.View, bindings []aotcache.Binding) []jit.Constant {
	cells := make([]jit.Constant, len(bindings))
	for i, b := range bindings {
		view.Adopt(b.Cell, b.From)
		cells[i] = b.Cell
	}
	return cells
}

// abandon gives up pending code for this run. It stays in the cache.
func (s *Session) abandon(state *method, code *savedCode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state.pending = without(state.pending, code)
}
