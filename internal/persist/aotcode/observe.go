package aotcode

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/persist/aotcache"
)

// An observer follows one compilation of the run. Level 4 code is recorded as it is compiled. For tier 1 code
// there is only a note, and a task is deferred to the end of the run.
type observer struct {
	session  *Session
	task     *jit.Task
	view     *observedView
	recorder *aotcache.Recorder // nil unless the code can be saved as it is
	recorded *aotcache.Code
}

// Observe implements tiering.Archive.
func (s *Session) Observe(task *jit.Task, view *tiering.View) tiering.Observer {
	o := &observer{session: s, task: task, view: &observedView{View: view, session: s}}
	task.View = o.view
	if task.Level != tiering.LevelOptimized {
		o.view.notesUnresolved = true
		return o
	}
	o.recorder = s.cache.NewRecorder(task.Method, o.view)
	if o.recorder != nil {
		task.View = o.recorder
	}
	return o
}

func (o *observer) Compiled(result *jit.Code) {
	if o.recorder == nil {
		return
	}
	// The compiler was given the cache's cells, which must be filled even if the code cannot be saved.
	var bindings []aotcache.Binding
	o.recorded, bindings = o.recorder.Finish(o.task.Level, o.task.OSR, result)
	bind(o.view.View, bindings)
}

func (o *observer) Installed(record *codecache.Code) {
	s := o.session
	s.mu.Lock()
	defer s.mu.Unlock()
	switch state := s.methodLocked(record.Method); {
	case state == nil:
	case o.recorded != nil:
		s.newWork += workOf(record)
		o.recorded.Provisional = o.view.lackedProfile
		state.add(o.recorded)
		state.installed = slices.DeleteFunc(state.installed, isRetiredTier2)
		s.noteInstalledLocked(state, &savedCode{Code: o.recorded}, record)
	case record.Level != tiering.LevelOptimized && !state.hasTier1Code(record.OSR):
		s.newWork += workOf(record)
		task := deferredTask{record.Method, tiering.LevelCounted, record.OSR, o.view.unresolved}
		if record.Level == tiering.LevelSimple {
			task.level = tiering.LevelSimple
		}
		state.deferred = append(state.deferred, task)
	}
}

func isRetiredTier2(code *savedCode) bool {
	return code.Level == tiering.LevelOptimized && code.record.State() != codecache.Installed
}

// hasTier1Code reports whether the next run will have tier 1 code for an entry, from what this one has used so far.
func (state *method) hasTier1Code(osr int) bool {
	isDeferred := func(task deferredTask) bool { return task.osr == osr }
	isSaved := func(code *savedCode) bool { return code.OSR == osr && code.Level != tiering.LevelOptimized }
	return slices.ContainsFunc(state.deferred, isDeferred) || slices.ContainsFunc(state.installed, isSaved)
}

// add puts code in the method's entry, in place of the older code for that entry and tier. But level 4 code that
// is not provisional stays beside its successors. A program goes through the same phases in every run, and
// they may need classes that come only in a later one.
func (state *method) add(code *aotcache.Code) {
	const maxVersions = 3
	isTier2 := code.Level == tiering.LevelOptimized
	codes := state.entry.Codes
	versions := 1
	for i := len(codes) - 1; i >= 0; i-- {
		old := codes[i]
		sameTier := (old.Level == tiering.LevelOptimized) == isTier2
		if old.OSR != code.OSR || !sameTier {
			continue
		}
		if isTier2 && !old.Provisional && versions < maxVersions {
			versions++
		} else {
			codes = slices.Delete(codes, i, i+1)
		}
	}
	state.entry.Codes = append(codes, code)
}
