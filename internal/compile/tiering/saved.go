package tiering

import (
	"fmt"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A snapshot holds level 2 code for the methods of the JDK that its template has run most. That code makes no bet, so it is valid
// in every run and needs no record: to the engine it is only a quicker interpreter, which reports a little later.
const (
	leastSavedCalls = 2
	leastSavedLoops = 64
	// It reports sooner than other level 2 code, since it keeps the method from getting a profile.
	savedCallMask = 1<<8 - 1
	savedLoopMask = 1<<12 - 1
)

// level returns that of the method's code, which may be a snapshot's.
func (r *record) level() int {
	if r.code != nil {
		return r.code.Level
	}
	return int(r.method.Block().Level)
}

// timelessView answers only what holds in every run from a snapshot.
type timelessView struct {
	*view
	isPerRun func(*class.Field) bool
}

func (v timelessView) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	if receiver.IsArray() || receiver.IsLeaf() {
		return v.view.UniqueTarget(receiver, m)
	}
	return nil
}

func (v timelessView) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	if object != 0 || v.isPerRun(f) {
		return 0, false
	}
	return v.view.FieldValue(0, f)
}

func (timelessView) ReportMasks() (invocations, backEdges uint32) {
	return savedCallMask, savedLoopMask
}

// Save compiles what a template has run most, and adds the code to its snapshot. No Java code may run afterwards.
// isPerRun tells the static fields that each run sets afresh.
func (e *Engine) Save(t *rt.Thread, s *snapshot.Text, isPerRun func(*class.Field) bool) error {
	var hot []*class.Method
	for c := range e.vm.Classes.Classes {
		for i := range c.Methods {
			m := &c.Methods[i]
			if b := m.Block(); c.Loader.IsPrivileged() && m.Name != "<clinit>" && (b.Invocations >= leastSavedCalls || b.BackEdges >= leastSavedLoops) {
				hot = append(hot, m)
			}
		}
	}
	compiler := newCompiler(quickTier)
	for _, m := range hot {
		if err := e.compileTimeless(t, compiler, m, isPerRun); err != nil {
			return fmt.Errorf("compile %v: %w", m, err)
		}
	}
	s.String(fmt.Sprint(e.target))
	e.vm.Code.Save(s)
	return nil
}

func (e *Engine) compileTimeless(t *rt.Thread, compiler jit.Compiler, m *class.Method, isPerRun func(*class.Field) bool) (err error) {
	if m.Code() == nil || len(m.Code().Bytes) > flags.HugeMethod {
		return nil
	}
	level := levelCounted
	if isTrivial(m) {
		level = levelSimple
	}
	v := newView(e, t, level)
	var result *jit.Code
	t.Blocking(func() {
		result, err = runCompiler(compiler, &jit.Task{Method: m, Level: level, OSR: jit.NoOSR, Target: e.target, Options: e.vm.Options, View: timelessView{v, isPerRun}})
	})
	if err != nil {
		return err
	}
	if len(v.classBets)+len(v.siteBets) > 0 {
		return setback("it makes a bet")
	}
	v.releaseAllBut(result.Constants)
	code := &codecache.Code{Method: m, Level: level, FrameSize: result.FrameSize, Maps: result.Maps.Clone()}
	err = e.vm.Code.Add(code, result.Bytes)
	if err == nil {
		setEntry(m, code.Start, level)
	}
	return err
}

// RestoreCode fills an empty cache with a snapshot's stubs and code, if the run can use them, and reports whether it has.
func RestoreCode(c *rt.Config, classes func() *class.Registry) (bool, error) {
	o, p := c.Options, newPolicy(c.Options)
	usual := p.tiered && p.highest == levelOptimized && !p.eager && o.Commands.Empty() && !o.DeoptimizeALot && !o.StressCompilers
	if c.Snapshot == nil || !usual || c.Events.Wants(event.KindSamples|event.KindCode|event.KindProfile) {
		return false, nil
	}
	in := c.Snapshot.Text
	if in.String() != fmt.Sprint(jit.HostTarget(o.UseAVX)) {
		return false, nil
	}
	return c.Code.Restore(c.Snapshot, in, savedBlocks(classes))
}

// savedBlocks is the jit.Blocks of a snapshot.
type savedBlocks func() *class.Registry

func (b savedBlocks) Class(block layout.Offset) *class.Class   { return b().ClassAt(block) }
func (b savedBlocks) Method(block layout.Offset) *class.Method { return b().MethodAt(block) }
