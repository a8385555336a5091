// Package bootcode compiles the machine code of a boot snapshot, and maps it into later runs.
//
// A snapshot holds level 2 code for the methods of the JDK that its template has run most. The code has no
// dependency, and folds no field that a run sets afresh. So, unlike that of an AOT cache, it is valid in every
// run without a check, and needs no record: to the tiering policy it is only a quicker interpreter.
//
// String.hashCode, say, is compiled once, when the snapshot is made. A later run calls that code from its first
// moment, and replaces it as usual if the method gets hot.
package bootcode

import (
	"fmt"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	// A method gets code if the template has run it this much.
	leastCalls = 2
	leastLoops = 64
	// The code reports sooner than other level 2 code, since it keeps the method from getting a profile.
	callMask = 1<<8 - 1
	loopMask = 1<<12 - 1
)

// Save compiles what a template has run most, and adds the code to its snapshot. No Java code may run afterwards.
// isPerRun tells the static fields that each run sets afresh.
func Save(t *rt.Thread, engine *tiering.Services, text *snapshot.Text, isPerRun func(*class.Field) bool) error {
	compiler := engine.NewPrecompiler()
	for _, m := range methodsWorthSaving(t.VM.Classes) {
		level := tiering.UnprofiledLevel(m)
		view := engine.OpenView(t, m, level)
		var result *jit.Code
		var err error
		t.Blocking(func() { result, err = compiler.Compile(m, level, jit.NoOSR, invariantView{view, isPerRun}) })
		if err == nil {
			err = engine.InstallPermanent(view, result)
		}
		if err != nil {
			return fmt.Errorf("compile %v: %w", m, err)
		}
	}
	text.String(describeTarget(t.VM.Options))
	t.VM.Code.Save(text)
	return nil
}

func methodsWorthSaving(classes *class.Registry) (list []*class.Method) {
	for c := range classes.Classes {
		for i := range c.Methods {
			if m := &c.Methods[i]; isWorthSaving(m) {
				list = append(list, m)
			}
		}
	}
	return list
}

func isWorthSaving(m *class.Method) bool {
	if !m.Class.Loader.IsPrivileged() || m.Name == "<clinit>" {
		return false
	}
	counts := profile.CountsOf(m)
	if counts.Calls < leastCalls && counts.Loops < leastLoops {
		return false
	}
	return m.Code() != nil && len(m.Code().Bytes) <= flags.HugeMethod
}

func describeTarget(o *flags.Options) string { return fmt.Sprint(jit.HostTarget(o.UseAVX)) }

// An invariantView answers only what holds in every run from a snapshot.
type invariantView struct {
	jit.View
	isPerRun func(*class.Field) bool
}

func (v invariantView) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	if receiver.IsArray() || receiver.IsLeaf() {
		return v.View.UniqueTarget(receiver, m)
	}
	return nil
}

func (v invariantView) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	if object != 0 || v.isPerRun(f) {
		return 0, false
	}
	return v.View.FieldValue(0, f)
}

func (invariantView) ReportMasks() (invocations, backEdges uint32) { return callMask, loopMask }

// Restore fills an empty code cache with a snapshot's stubs and code, if the run can use them, and reports
// whether it has. The classes are not asked for until the code runs.
func Restore(c *rt.Config, classes func() *class.Registry) (bool, error) {
	if c.Snapshot == nil || !canUseCode(c.Options, c.Events) {
		return false, nil
	}
	in := c.Snapshot.Text
	savedTarget := in.String()
	if savedTarget != describeTarget(c.Options) {
		return false, nil
	}
	return c.Code.Restore(c.Snapshot, in, lateBlocks(classes))
}

// canUseCode reports false if the run must decide on, or see, all the code that it runs.
func canUseCode(o *flags.Options, events *event.Stream) bool {
	isSteered := !o.Commands.Empty() || o.DeoptimizeALot || o.StressCompilers
	isWatched := events.Wants(event.KindSamples | event.KindCode | event.KindProfile)
	return tiering.UsesAllTiers(o) && !isSteered && !isWatched
}

// lateBlocks is the jit.Blocks of a registry that is made after the code cache.
type lateBlocks func() *class.Registry

func (b lateBlocks) Class(block layout.Offset) *class.Class   { return b().ClassAt(block) }
func (b lateBlocks) Method(block layout.Offset) *class.Method { return b().MethodAt(block) }
