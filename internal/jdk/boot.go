// Package jdk starts and ends the JDK's class library, and gathers its native methods from the packages below.
package jdk

import (
	"errors"
	"fmt"
	"os"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// ErrBootLayer says that the module system could not start, and that the JDK has printed why.
var ErrBootLayer = errors.New("the boot layer could not be initialised")

// Boot makes t the main thread and brings the class library up to where it can load an application.
func Boot(t *rt.Thread) error {
	if t.VM.Snapshot != nil {
		return resume(t)
	}
	t.FindKnown()
	for _, step := range []func(*rt.Thread){makeMainThread, startCore} {
		step(t)
		if t.Failed() {
			return bootError(t)
		}
	}
	const onStderr, withStackTrace = 0, 0
	if status := t.CallStatic(binding.SystemInitPhase2, onStderr, withStackTrace); status.Int() != 0 {
		return ErrBootLayer
	}
	// The VM reads the trace of a failed initialiser even at the end of a stack, where these would fail for good.
	if !t.Failed() && initialize(t, binding.StackTraceElement, binding.HashedModules) {
		t.CallStatic(binding.SystemInitPhase3)
	}
	if !t.Failed() {
		t.Mutator.MakeRoomForClass() // the library's own classes may already be past -XX:MaxMetaspaceSize
	}
	if t.Failed() {
		return bootError(t)
	}
	return t.VM.Agents.Start(t)
}

func bootError(t *rt.Thread) error {
	return fmt.Errorf("the class library could not start: %s", t.Traces.DescribeAll(t.Catch()))
}

func initialize(t *rt.Thread, names ...string) bool {
	for _, name := range names {
		if !t.Initialize(t.BootClass(name)) {
			return false
		}
	}
	return true
}

func makeMainThread(t *rt.Thread) {
	if !initialize(t, binding.String, binding.System, binding.Class, binding.ThreadGroup, binding.Thread) {
		return
	}
	root := t.New(binding.NewSystemThreadGroup)
	main := t.New(binding.NewThreadGroup, layout.RefValue(root), layout.RefValue(t.NewString("main")))
	t.VM.MainGroup = t.VM.Heap.Cells.New(main)
	t.Attach("main", false)
}

func startCore(t *rt.Thread) {
	if !initialize(t, binding.Module, binding.UnsafeConstants) {
		return
	}
	// Its initialiser has stored zeros, so that no compiler of Java source folds them.
	*t.Static(binding.UnsafeConstantsAddressSize0).Int32() = 8
	*t.Static(binding.UnsafeConstantsPageSize).Int32() = int32(os.Getpagesize())
	*t.Static(binding.UnsafeConstantsUnalignedAccess).Uint8() = 1
	if !initialize(t, binding.ReflectMethod, binding.Finalizer) {
		return
	}
	t.CallStatic(binding.SystemInitPhase1)
	if !t.Failed() {
		t.PrepareErrors()
		initialize(t, binding.Handles) // until then, reflection refuses to read fields
	}
}
