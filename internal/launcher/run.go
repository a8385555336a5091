package launcher

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/moka/moka/vm"
)

// run starts a VM and carries out the command. The VM is not closed: the end of the process frees it sooner.
func (c *command) run() (status int, err error) {
	ctx := context.Background()
	m, err := vm.New(ctx, vm.Config{
		JavaHome: c.javaHome, Options: c.options, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, HandleSignals: true,
	})
	if err == nil {
		status, err = c.runOn(ctx, m)
		if ending := m.Shutdown(ctx); err == nil {
			err = ending
		}
	}
	if exit, ok := errors.AsType[*vm.ExitError](err); ok {
		return exit.Status, nil
	}
	return status, err
}

func (c *command) runOn(ctx context.Context, m *vm.VM) (int, error) {
	switch c.mode {
	case classMode:
		return m.Run(ctx, c.target, c.args...)
	case jarMode:
		return m.RunJar(ctx, c.target, c.args...)
	case moduleMode:
		return m.RunModule(ctx, c.target, c.args...)
	}
	io.WriteString(os.Stderr, usage)
	return 1, nil
}
