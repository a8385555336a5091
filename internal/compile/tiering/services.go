package tiering

import (
	"errors"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Services is what those who save and restore code may ask of the engine. Any goroutine may use it.
type Services struct {
	vm        *rt.VM
	target    jit.Target
	methods   *methodTable
	views     *viewSource
	installer *installer
}

// OpenView returns a view for code of m at a level. The thread is in the Java state, unless the VM has halted.
// Installing the code closes the view; if that is not tried, the caller does.
func (s *Services) OpenView(t *rt.Thread, m *class.Method, level int) *View {
	return s.views.open(t, m, level)
}

// InstallSaved installs code from an earlier run as if it had just been compiled with the view, and closes that.
// The result gives its bytes and its constants. The view's thread is in the Java state.
func (s *Services) InstallSaved(v *View, code *codecache.Code, result *jit.Code) error {
	code.ID = s.installer.newID()
	log := newCompileLog(s.vm.Events, code, false)
	log.started()
	err := s.installer.install(v, code, result)
	v.close(code.Constants)
	if err != nil {
		log.skipped(err.Error(), 0)
		return err
	}
	log.installed(code, 0, 0)
	return nil
}

// InstallPermanent sends the calls of the view's method to code that has no record and is in no log, and closes
// the view. The policy takes such code for a quicker interpreter. Nothing can invalidate it, so it must have no
// dependency. The view's thread is in the Java state.
func (s *Services) InstallPermanent(v *View, result *jit.Code) error {
	v.close(result.Constants)
	if !v.assumed.isEmpty() {
		return errors.New("it has a dependency")
	}
	code := &codecache.Code{
		Method: v.method, Level: v.level, OSR: jit.NoOSR, FrameSize: result.FrameSize, Maps: result.Maps.Clone(),
	}
	if err := s.vm.Code.Add(code, result.Bytes); err != nil {
		return err
	}
	setEntry(code.Method, code.Start, code.Level)
	return nil
}

// Evict retires code if it is still installed, and makes its method earn new code as if it had never run.
func (s *Services) Evict(code *codecache.Code, reason string) {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	s.installer.evictLocked(code, reason)
}

// IsCompilable reports whether the options and m's bytecode let the compilers have it.
func (s *Services) IsCompilable(m *class.Method) bool { return s.methods.record(m).compilable }

// InstalledLevel returns the level of the code that has been installed for an entry of m, or LevelInterpreted.
func (s *Services) InstalledLevel(m *class.Method, osr int) int {
	if code := s.methods.installedCode(m, osr); code != nil {
		return code.Level
	}
	return LevelInterpreted
}

// Progress returns the level at which m's calls run, and how much it has run.
func (s *Services) Progress(m *class.Method) (level int, counts profile.Counts) {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	r := s.methods.recordLocked(m)
	return r.level(), r.counts()
}

// CallMask returns one less than the calls between two reports of code at a level.
func (s *Services) CallMask(level int) uint32 {
	if level == LevelInterpreted {
		return s.vm.Mem.Globals().InvocationMask // which is larger at start-up
	}
	return s.methods.policy.callMask[min(level, LevelProfiled)]
}

// ReportWithin makes m report again within so many calls, a power of two.
func (s *Services) ReportWithin(m *class.Method, calls uint32) {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	r := s.methods.recordLocked(m)
	usual, wanted := s.CallMask(r.level()), calls-1
	if wanted < usual {
		s.methods.makeDueLocked(r, profile.Counts{Calls: usual &^ wanted})
	}
}

// WasPassedOver reports whether m has stayed in the interpreter only because the compilers were busy.
func (s *Services) WasPassedOver(m *class.Method) bool {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	r, p := s.methods.recordLocked(m), &s.methods.policy
	c := s.methods.candidateLocked(r, wholeMethod)
	if r.level() != LevelInterpreted || r.excluded || !p.uses(quickTier, c) {
		return false
	}
	return p.next(c, load{}) != LevelInterpreted
}

// ApproachesTier2 reports whether m has no level 4 code, but has come that share of the way to it.
func (s *Services) ApproachesTier2(m *class.Method, share float64) bool {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	r, p := s.methods.recordLocked(m), &s.methods.policy
	c := s.methods.candidateLocked(r, wholeMethod)
	if r.level() == LevelOptimized || r.trivial || !p.uses(optimizingTier, c) {
		return false
	}
	return p.tier2.times(share*c.scaling).passed(c.all, false)
}

// HasProfile reports whether the profiling of m has begun.
func (s *Services) HasProfile(m *class.Method) bool { return s.methods.profiles.Of(m) != nil }

// HasMatureProfile reports whether tier 2 would speculate on m's profile.
func (s *Services) HasMatureProfile(m *class.Method) bool {
	p := s.methods.profiles.Of(m)
	return p != nil && s.methods.policy.isMature(p.Age(m))
}

// ExportProfile is profile.Store.Export.
func (s *Services) ExportProfile(m *class.Method, isStable func(layout.Offset) bool) []uint32 {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	return s.methods.profiles.Export(m, isStable)
}

// ImportProfile adds an exported profile to m's. The caller is in the Java state, unless the VM has halted.
func (s *Services) ImportProfile(m *class.Method, exported []uint32) {
	s.methods.mu.Lock()
	defer s.methods.mu.Unlock()
	profiles := &s.methods.profiles
	if m.Block().Level == LevelCounted {
		profiles.Start(m).ResetAge(m) // its code has counted without filling the profile
	}
	isLoaded := func(block layout.Offset) bool { return s.vm.Classes.LiveClassAt(block) != nil }
	profiles.Import(m, exported, isLoaded)
}

// A Precompiler compiles for a file, past the policy, the queue and the logs. One goroutine uses it.
type Precompiler struct {
	target    jit.Target
	options   *flags.Options
	compilers [numTiers]jit.Compiler
}

// NewPrecompiler returns a Precompiler for the VM's processor and options.
func (s *Services) NewPrecompiler() *Precompiler {
	return &Precompiler{target: s.target, options: s.vm.Options}
}

// Compile returns code that is valid until the next call. The view's thread is outside the Java state.
func (p *Precompiler) Compile(m *class.Method, level, osr int, view jit.View) (*jit.Code, error) {
	t := tierOf(level)
	if p.compilers[t] == nil {
		p.compilers[t] = newCompiler(t)
	}
	task := &jit.Task{Method: m, Level: level, OSR: osr, Target: p.target, Options: p.options, View: view}
	result, err := runCompiler(p.compilers[t], task)
	if err != nil {
		p.compilers[t] = nil // it may have stopped halfway
	}
	return result, err
}
