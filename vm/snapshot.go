package vm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/jdk/natives/platform"
	"github.com/moka/moka/internal/jdk/warmup"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/bootcode"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A recipe is all that a boot snapshot is made from. Runs with equal recipes share one.
type recipe struct {
	home     jdkhome.Home
	boot     bootOptions
	env      []string // only what platform stands for has any effect
	platform []platform.Property
}

// bootOptions are the options that booting depends on.
type bootOptions struct {
	properties                     []flags.Property
	assertions                     flags.Assertions
	processors                     int
	preview, finalization, signals bool
	verifyLocal, verifyRemote      bool
}

func newRecipe(home jdkhome.Home, o *flags.Options, h *host.Host, env []string) *recipe {
	properties := slices.DeleteFunc(slices.Clone(o.Properties), func(p flags.Property) bool { return !jdk.IsBootProperty(p.Key) })
	boot := bootOptions{
		properties, o.Assertions, o.ActiveProcessorCount, o.EnablePreview, o.Finalization, !o.ReduceSignalUsage,
		o.BytecodeVerificationLocal, o.BytecodeVerificationRemote,
	}
	return &recipe{home, boot, env, platform.New(h).Properties()}
}

// options returns the options of the template VM, which are the defaults but for the recipe's.
func (b bootOptions) options() *flags.Options {
	o := flags.Default()
	o.Mode, o.UseSharedSpaces, o.MaxHeap = flags.Interpreted, false, 256<<20
	o.Properties, o.Assertions, o.ActiveProcessorCount = slices.Clone(b.properties), b.assertions, b.processors
	o.ProcessorsVary = false
	o.EnablePreview, o.Finalization, o.ReduceSignalUsage = b.preview, b.finalization, !b.signals
	o.BytecodeVerificationLocal, o.BytecodeVerificationRemote = b.verifyLocal, b.verifyRemote
	o.ClassUnloading = false // what a snapshot holds is permanent
	o.SetProperty("java.class.path", os.DevNull)
	return o
}

// slot returns where the recipe's snapshot is kept. Its key also names this very program and JDK.
func (r *recipe) slot() (snapshot.Slot, error) {
	identity, err := snapshot.Identity(r.home.Dir)
	if err != nil {
		return snapshot.Slot{}, err
	}
	key := fmt.Sprintf("%s %d %q %#v %#v", identity, os.Getpagesize(), r.home.Dir, r.platform, r.boot)
	return snapshot.NewSlot(key)
}

// openSnapshot returns the snapshot to start from, or nil. If there could be one and is none, it has one made.
func openSnapshot(c *Config, parts *rt.Config, home jdkhome.Home) *snapshot.File {
	if !jdk.CanResume(parts.Options) || c.JDK != nil || parts.Events.Wants(event.KindClassLoad) {
		return nil
	}
	r := newRecipe(home, parts.Options, parts.Host, c.environment())
	slot, err := r.slot()
	if err != nil {
		return nil
	}
	f, err := slot.Open()
	switch {
	case err == nil || errors.Is(err, snapshot.ErrRefused) || !slot.CanFill():
	case startsCache(c, parts.Options):
		if r.build(slot) == nil {
			f, _ = slot.Open()
		}
	case c.OnMissingSnapshot != nil:
		c.OnMissingSnapshot()
	default:
		go r.build(slot) // a failure costs only speed, and BuildSnapshot tells its cause
	}
	return f
}

// BuildSnapshot makes the boot snapshot that New would use for config, unless there is one, and returns its path.
// New has that done in the background; call BuildSnapshot where the first start must be quick too, as in a container image.
func BuildSnapshot(config Config) (path string, err error) {
	m := newVM(context.Background())
	defer m.Close()
	home, options, err := m.resolve(&config)
	if err != nil {
		return "", err
	}
	options.UseSharedSpaces = true
	if !jdk.CanResume(options) || config.JDK != nil {
		return "", fmt.Errorf("vm: %w", snapshot.ErrRefused)
	}
	h, err := host.New(host.Config{Env: config.environment()})
	if err != nil {
		return "", err
	}
	defer h.Close()
	r := newRecipe(home, options, h, config.environment())
	slot, err := r.slot()
	if err == nil {
		err = r.build(slot)
	}
	return slot.Path(), err
}

// build gives the slot a snapshot, unless it has one.
func (r *recipe) build(slot snapshot.Slot) error {
	return slot.Fill(func(scratch string, save func(*snapshot.State) error) error {
		if err := warmup.Write(scratch); err != nil {
			return err
		}
		return r.saveTemplate(scratch, save)
	})
}

// saveTemplate boots a template VM, runs the warm-up program that lies in scratch, and saves the result.
func (r *recipe) saveTemplate(scratch string, save func(*snapshot.State) error) error {
	var output byteCounter
	template := newVM(context.Background())
	template.template = true
	defer template.Close()
	config := &Config{Stdout: &output, Stderr: &output, Env: r.env, Dir: scratch}
	if err := template.assembleFrom(config, r.home, r.boot.options()); err != nil {
		return err
	}
	t, err := template.rt.NewThread(0)
	if err != nil {
		return err
	}
	var state snapshot.State
	halted := t.Run(func() {
		library := jdk.NewTemplate(t.VM)
		err = jdk.Boot(t)
		if err == nil && output > 0 {
			err = errors.New("booting prints a message")
		}
		if err == nil {
			t.VM.ForgetCounts() // what only booting runs needs no code
			err = library.WarmUp(t, scratch)
		}
		if err == nil {
			err = bootcode.Save(t, template.engine.Services(), &state.Text, jdk.IsPerRun)
		}
		if err == nil {
			err = library.Save(t, &state)
		}
	})
	err = errors.Join(err, halted)
	if err != nil {
		return errors.Join(fmt.Errorf("vm: %w: %w", snapshot.ErrRefused, err), save(nil))
	}
	return save(&state)
}

type byteCounter int

func (n *byteCounter) Write(p []byte) (int, error) {
	*n += byteCounter(len(p))
	return len(p), nil
}

// reserve makes the VM's memory: from a snapshot if there is one, at the addresses that it had.
func (m *VM) reserve(parts *rt.Config) (err error) {
	var base layout.Memory
	if parts.Snapshot != nil {
		base = parts.Snapshot.Base
	} else if m.template {
		// Far from where the kernel and Go place things, so that later runs find these addresses free.
		const lowest, choices = 1 << 45, 1 << 22
		base = lowest + rand.N[layout.Memory](choices)<<22
	}
	parts.Heap, err = heap.NewAt(base, parts.Options.MaxHeap)
	if err != nil {
		return err
	}
	m.onClose(parts.Heap.Close)
	if parts.Snapshot != nil {
		return parts.Heap.Restore(parts.Snapshot)
	}
	return nil
}
