// Package vm runs Java programs inside a Go process.
package vm

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/event"
	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdkhome"
	"github.com/moka/moka/internal/jimage"
	"github.com/moka/moka/internal/rt"
	"github.com/moka/moka/internal/thread"
	"github.com/moka/moka/internal/tiering"
	"github.com/moka/moka/interp"
)

// Config says how to make a VM.
type Config struct {
	JavaHome       string
	Options        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// VM is a Java virtual machine.
type VM struct {
	rt   *rt.VM
	main *rt.Thread
}

// New makes a VM.
func New(_ context.Context, config Config) (*VM, error) {
	options, err := flags.Parse(config.Options)
	if err != nil {
		return nil, err
	}
	home, err := jdkhome.Find(config.JavaHome)
	if err != nil {
		return nil, err
	}
	parts := rt.Config{JavaHome: home.Dir, Version: home.Version, Options: options, Events: event.NewStream(), Interpret: interp.Call, Diagnostics: config.Stderr}
	if _, err := event.StartLogs(parts.Events, options, config.Stdout, config.Stderr); err != nil {
		return nil, err
	}
	if parts.Image, err = jimage.Open(filepath.Join(home.Dir, "lib", "modules")); err != nil {
		return nil, err
	}
	if parts.Host, err = host.New(host.Config{Stdin: config.Stdin, Stdout: config.Stdout, Stderr: config.Stderr, Env: os.Environ()}); err != nil {
		return nil, err
	}
	if parts.Heap, err = heap.New(options.MaxHeap); err != nil {
		return nil, err
	}
	if parts.Code, err = codecache.New(parts.Heap.Mem, options.ReservedCodeCacheSize); err != nil {
		return nil, err
	}
	if err := tiering.InstallStubs(parts.Heap.Mem, parts.Code, options); err != nil {
		return nil, err
	}
	m := &VM{}
	if m.rt, err = rt.New(parts); err != nil {
		return nil, err
	}
	m.rt.Compiler, m.rt.Libraries = tiering.New(m.rt), jdk.Libraries(m.rt)
	m.main, err = m.rt.NewThread(0)
	return m, err
}

// Run runs the main method of a class, waits for the program to end, and returns its exit status.
func (m *VM) Run(_ context.Context, mainClass string, args ...string) (int, error) {
	return m.Launch(jdk.ClassMode, mainClass, args)
}

// Launch is Run for any of the launcher's modes.
func (m *VM) Launch(mode jdk.Mode, what string, args []string) (status int, err error) {
	t := m.main
	halted := t.Run(func() {
		if err = jdk.Boot(t); err != nil {
			return
		}
		group := t.Handle(*t.Field(*t.Field(t.Block.Object, "holder").Ref(), "group").Ref())
		if jdk.RunMain(t, mode, what, args); t.Failed() {
			status = 1
		}
		t.Detach()
		t.Blocking(m.rt.AwaitNonDaemons)
		jdk.Shutdown(t, group.Ref())
	})
	if errors.Is(halted, thread.ErrHalted) {
		<-m.rt.Halted()
		return m.rt.ExitStatus(), nil
	}
	m.rt.Host.Flush()
	return status, err
}
