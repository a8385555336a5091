package jdk

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Mode says what the launcher was given to run. The values are those of sun.launcher.LauncherHelper.
type Mode int32

// The modes.
const (
	ClassMode Mode = 1 + iota
	JarMode
	ModuleMode
)

// The descriptors that a main method may have.
const (
	MainWithArguments    = "([L" + binding.String + ";)V"
	MainWithoutArguments = "()V"
)

// loadMain loads the main class. If there is none with a main method, the JDK says why and exits.
func loadMain(t *rt.Thread, mode Mode, what string) *class.Class {
	const onStderr = 1
	name := properties.Argument(t, what)
	if t.Failed() {
		return nil
	}
	mirror := t.CallStatic(binding.LauncherHelperCheckAndLoadMain,
		onStderr, layout.IntValue(int32(mode)), layout.RefValue(name)).Ref()
	if t.Failed() {
		return nil
	}
	return t.VM.Classes.Mirrored(mirror)
}

// RunMain loads the main class and runs its main method. What that throws is left pending.
func RunMain(t *rt.Thread, mode Mode, what string, args []string) {
	t.Lock(t.BootClass(binding.LauncherHelper).Mirror()) // it leaves part of its answer in static fields
	c := loadMain(t, mode, what)
	isStatic := t.Static(binding.LauncherHelperIsStaticMain).Load(layout.Boolean).Bool()
	takesArgs := !t.Static(binding.LauncherHelperNoArgMain).Load(layout.Boolean).Bool()
	t.UnlockTop()
	if c == nil || !t.Initialize(c) {
		return
	}
	arguments := t.Handle(properties.Arguments(t, args))
	var values []layout.Value
	if !isStatic && !t.Failed() {
		values = append(values, layout.RefValue(t.Construct(c.Method("<init>", "()V"))))
	}
	descriptor := MainWithoutArguments
	if takesArgs {
		descriptor = MainWithArguments
		values = append(values, layout.RefValue(arguments.Ref()))
	}
	if !t.Failed() {
		callMain(t, c, descriptor, values)
	}
}

func callMain(t *rt.Thread, c *class.Class, descriptor string, args []layout.Value) {
	switch main, err := c.LookupMethod("main", descriptor); {
	case err != nil:
		t.Fail(err)
	case main.IsStatic():
		t.Call(main, args...)
	default:
		t.CallVirtual(main, args...)
	}
}

// Shutdown runs the shutdown hooks.
func Shutdown(t *rt.Thread) { t.CallStatic(binding.ShutdownShutdown) }
