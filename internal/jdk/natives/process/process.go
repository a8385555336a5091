// Package process holds the native methods behind Process, ProcessHandle and System.getenv.
package process

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// Natives holds what one VM has learnt of the system's processes.
type Natives struct {
	readBoot sync.Once
	bootTime int64 // read once, as the clock may be set and start times identify processes
}

// Find returns the native method, or nil.
func (n *Natives) Find(method binding.Method) oscall.Func {
	switch method {
	case binding.ProcessEnvironmentEnviron:
		return environment
	case binding.ProcessForkAndExec:
		return spawn
	case binding.ProcessHandleWaitForProcessExit:
		return wait
	case binding.ProcessHandleGetCurrentPid:
		return func(c oscall.Call) (layout.Value, error) { return oscall.Long(os.Getpid()), nil }
	case binding.ProcessHandleIsAlive:
		return func(c oscall.Call) (layout.Value, error) {
			_, started := n.identify(c.Long(0), anyStart)
			return oscall.Long(started), nil
		}
	case binding.ProcessHandleParent:
		return func(c oscall.Call) (layout.Value, error) {
			if c.Long(0) == int64(os.Getpid()) {
				return oscall.Long(os.Getppid()), nil
			}
			if s, started := n.identify(c.Long(0), c.Long(1)); started != absent {
				return oscall.Long(s.parent), nil
			}
			return oscall.Long(absent), nil
		}
	case binding.ProcessHandleDestroy:
		return n.destroy
	case binding.ProcessHandleGetProcessPids:
		return n.list
	case binding.ProcessInfoFill:
		return n.describe
	}
	return nil
}

// environment returns names and values in turn.
func environment(c oscall.Call) (layout.Value, error) {
	var parts []layout.Value
	for _, entry := range c.Host().Environ() {
		if name, value, valid := strings.Cut(entry, "="); valid {
			parts = append(parts, c.NewBytes(name), c.NewBytes(value))
		}
	}
	return c.NewArray("[B", parts), nil
}

func spawn(c oscall.Call) (layout.Value, error) {
	const program, arguments, environment, directory, streams, mergeErrors = 3, 4, 6, 8, 9, 10
	command := host.Command{
		Args:        append(nulTerminated(c.Bytes(program)), nulTerminated(c.Bytes(arguments))...),
		MergeErrors: c.Bool(mergeErrors),
	}
	if c.Ref(environment) != 0 {
		command.Env = nulTerminated(c.Bytes(environment))
	}
	if c.Ref(directory) != 0 {
		command.Dir = oscall.UpToNUL(c.Bytes(directory))
	}
	for i, fd := range c.Ints(streams) {
		command.Streams[i] = host.FD(fd)
	}
	var pid int
	var pipes [3]host.FD
	err := c.Block(func() (err error) {
		pid, pipes, err = c.Host().Spawn(command)
		return err
	})
	if err != nil {
		step := "Exec failed"
		if err == errno.EAGAIN || err == errno.ENOMEM {
			step = "posix_spawn failed"
		}
		message := fmt.Sprintf("%s, error: %d (%s) ", step, errno.Of(err), errno.Describe(err))
		return 0, oscall.Exception{Class: binding.IOException, Message: message}
	}
	for i, fd := range pipes {
		c.Ints(streams)[i] = int32(fd)
	}
	return oscall.Int(pid), nil
}

func wait(c oscall.Call) (layout.Value, error) {
	const failed, notAChild = -1, -2
	var status int
	err := c.Block(func() (err error) {
		status, err = c.Host().Wait(c.Thread, int(c.Long(0)), c.Bool(1))
		return err
	})
	switch err {
	case nil:
		return oscall.Int(status), nil
	case errno.ECHILD:
		return oscall.Int(notAChild), nil
	}
	return oscall.Int(failed), nil
}
