//go:build linux

package vm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/rt"
)

// Run runs the main method of a class, waits until only daemon threads are left, and returns the status that the
// java command would: 0, or 1 if main threw, or that of System.exit. Uncaught exceptions are printed to Stderr.
//
// The VM goes on working afterwards, unless the program has exited. It is an error if the class cannot be loaded or has
// no main method. If the context ends first, Run stops the main thread and returns the context's error.
func (m *VM) Run(ctx context.Context, mainClass string, args ...string) (int, error) {
	return m.run(ctx, jdk.ClassMode, mainClass, args)
}

// RunJar is Run for the main class of a jar, which must be on the class path.
// If the jar names none that can run, the JDK says why on Stderr and exits with status 1.
func (m *VM) RunJar(ctx context.Context, jar string, args ...string) (int, error) {
	return m.run(ctx, jdk.JarMode, jar, args)
}

// RunModule is RunJar for "module" or "module/class". The module must be one that the VM started with.
func (m *VM) RunModule(ctx context.Context, module string, args ...string) (int, error) {
	return m.run(ctx, jdk.ModuleMode, module, args)
}

func (m *VM) run(ctx context.Context, mode jdk.Mode, what string, args []string) (int, error) {
	status, done := 1, make(chan error, 1)
	var refusal error
	go func() {
		err := m.onMainThread(func(t *rt.Thread) {
			status, refusal = m.newWorker(t).runMain(ctx, mode, what, args)
		})
		if err == nil {
			m.rt.AwaitNonDaemons()
		}
		done <- m.explain(err)
	}()
	err := cmp.Or(m.await(ctx, done), ctx.Err())
	select {
	case <-m.rt.Halted(): // which also ends the wait for the threads
		err = m.ended()
	default:
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Status, nil
	} else if err != nil {
		return 0, err
	}
	m.rt.Host.Flush(func() bool { return ctx.Err() != nil })
	return status, refusal
}

// onMainThread has program run by a thread called "main", which is not a daemon. It need not wait for that.
func (m *VM) onMainThread(program func(*rt.Thread)) error {
	if m.hasRun.Swap(true) {
		return m.rt.RunAttached("main", false, program)
	}
	m.firstRun <- program
	return nil
}

// runMain runs a main method on its own thread, so that the context can abort it. What it throws is left pending.
func (w *worker) runMain(ctx context.Context, mode jdk.Mode, what string, args []string) (status int, err error) {
	uncaught := w.Handle(0)
	err = w.callHere(ctx, func() error {
		if mode == jdk.ClassMode {
			if err := w.checkMain(what); err != nil {
				return err
			}
		}
		jdk.RunMain(w.Thread, mode, what, args)
		if !w.Abort.IsError(w.Block.Exception) {
			uncaught.Set(w.Catch())
		}
		return nil
	})
	w.Enter()
	w.ThrowObject(uncaught.Ref())
	if w.Failed() {
		return 1, nil
	}
	return 0, err
}

// callHere is call for a goroutine that runs w already. It ends outside the Java state.
func (w *worker) callHere(ctx context.Context, body func() error) (err error) {
	scope := callScope{worker: w}
	defer scope.end(&err)
	err = scope.enter(ctx, aborting, ctx.Done())
	w.cancelled = nil // Run has returned by then
	if err == nil {
		err = body()
	}
	return scope.outcome(err)
}

// checkMain finds the common mistakes, to which the JDK's launcher would respond by ending the VM.
func (w *worker) checkMain(name string) error {
	c := w.findClass(w.GoString(properties.Argument(w.Thread, name)))
	if c == nil {
		return errThrown
	}
	if c.FindMethod("main", jdk.MainWithArguments) == nil && c.FindMethod("main", jdk.MainWithoutArguments) == nil {
		return fmt.Errorf("vm: %v has no main method", c)
	}
	return nil
}
