package vm

import (
	"cmp"
	"context"
	"errors"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/rt"
)

// Run runs the main method of a class, waits until only daemon threads are left, and returns the status that the
// java command would: 0, or 1 if main threw, or that of System.exit. Uncaught exceptions are printed to Stderr.
//
// The VM goes on working afterwards, unless the program has exited. A main class that cannot be run counts as an
// exit with status 1. If the context ends first, Run stops the main thread and returns the context's error.
func (m *VM) Run(ctx context.Context, mainClass string, args ...string) (int, error) {
	return m.run(ctx, jdk.ClassMode, mainClass, args)
}

// RunJar is Run for the main class of a jar, which must be on the class path.
func (m *VM) RunJar(ctx context.Context, jar string, args ...string) (int, error) {
	return m.run(ctx, jdk.JarMode, jar, args)
}

// RunModule is Run for "module" or "module/class". The module must be one that the VM started with.
func (m *VM) RunModule(ctx context.Context, module string, args ...string) (int, error) {
	return m.run(ctx, jdk.ModuleMode, module, args)
}

func (m *VM) run(ctx context.Context, mode jdk.Mode, what string, args []string) (int, error) {
	status, done := 1, make(chan error, 1)
	go func() {
		err := m.onMainThread(func(t *rt.Thread) {
			_ = m.workerOf(t).guard(ctx, false, func() error { // await reports the end of the context
				if jdk.RunMain(t, mode, what, args); !t.Failed() {
					status = 0
				}
				return nil
			})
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
	m.rt.Host.Flush()
	return status, nil
}

// onMainThread has program run by a thread called "main", which is not a daemon. It need not wait for that.
func (m *VM) onMainThread(program func(*rt.Thread)) error {
	if m.hasRun.Swap(true) {
		return m.rt.RunAttached("main", false, program)
	}
	m.firstRun <- program
	return nil
}
