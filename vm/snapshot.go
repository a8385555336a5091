//go:build linux

package vm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A recipe is all that a boot snapshot is made from. Runs with equal recipes share one.
type recipe struct {
	library  *library
	boot     bootOptions
	env      []string // only what platform stands for has any effect
	platform []properties.Property
	portable bool // the snapshot is for other machines
}

// bootOptions are the options that booting depends on.
type bootOptions struct {
	properties                     []flags.Property
	assertions                     flags.Assertions
	processors, padding            int
	preview, finalization, signals bool
	verifyLocal, verifyRemote      bool
}

func newRecipe(l *library, o *flags.Options, h *host.Host, env []string) *recipe {
	isPerRun := func(p flags.Property) bool { return !jdk.IsBootProperty(p.Key) }
	boot := bootOptions{
		properties:   slices.DeleteFunc(slices.Clone(o.Properties), isPerRun),
		assertions:   o.Assertions,
		processors:   o.ActiveProcessorCount,
		padding:      o.ContendedPadding(),
		preview:      o.EnablePreview,
		finalization: o.Finalization,
		signals:      !o.ReduceSignalUsage,
		verifyLocal:  o.BytecodeVerificationLocal,
		verifyRemote: o.BytecodeVerificationRemote,
	}
	return &recipe{library: l, boot: boot, env: env, platform: properties.New(h).Properties()}
}

// recipeFor returns the recipe that New would have for a Config.
func recipeFor(c *Config) (*recipe, error) {
	l, options, err := c.resolve()
	if err != nil {
		return nil, err
	}
	options.UseSharedSpaces = true
	if !jdk.CanResume(options) {
		return nil, fmt.Errorf("vm: %w", snapshot.ErrRefused)
	}
	h, err := host.New(host.Config{Env: c.environment()})
	if err != nil {
		return nil, err
	}
	defer h.Close()
	return newRecipe(l, options, h, c.environment()), nil
}

// slot returns where the recipe's snapshot is kept. Its key also names this very program and JDK.
func (r *recipe) slot() (snapshot.Slot, error) {
	identity, err := r.library.identity()
	if err != nil {
		return snapshot.Slot{}, err
	}
	key := fmt.Sprintf("%s %d %q %#v %#v", identity, os.Getpagesize(), r.library.Dir, r.platform, r.boot)
	return snapshot.NewSlot(key)
}

// openSnapshot returns the snapshot to start from, or nil. If there could be one and is none, it has one made.
func openSnapshot(ctx context.Context, c *Config, parts *rt.Config, l *library) *snapshot.File {
	if !jdk.CanResume(parts.Options) || parts.Events.Wants(event.KindClassLoad) {
		return nil
	}
	r := newRecipe(l, parts.Options, parts.Host, c.environment())
	if l.isInMemory() {
		if f, err := r.openBundle(); err == nil {
			return f
		}
	}
	slot, err := r.slot()
	if err != nil {
		return nil
	}
	f, err := slot.Open()
	if err == nil {
		return f
	}
	if errors.Is(err, snapshot.ErrRefused) || !slot.CanFill() {
		return nil
	}
	// A failure to build it costs only speed, and BuildSnapshot tells its cause.
	switch {
	case startsCache(c, parts.Options):
		return r.buildAndOpen(ctx, slot)
	case c.OnMissingSnapshot != nil:
		c.OnMissingSnapshot()
	case errors.Is(err, snapshot.ErrUnfinished): // the program is too short for the background, so it waits this once
		return r.buildAndOpen(ctx, slot)
	default:
		slot.Begin()
		go r.build(slot)
	}
	return nil
}

// buildAndOpen returns nil if building fails, or if the context ends first.
func (r *recipe) buildAndOpen(ctx context.Context, slot snapshot.Slot) *snapshot.File {
	built := make(chan error, 1)
	go func() { built <- r.build(slot) }()
	select {
	case <-built:
		f, _ := slot.Open()
		return f
	case <-ctx.Done():
		return nil
	}
}

// BuildSnapshot makes the boot snapshot that New would use for config, unless there is one, and returns its path.
// New has that done in the background; call BuildSnapshot where the first start must be quick too, as in a
// container image. A Config.JDK needs that only if its own snapshot does not fit: see BundleSnapshot.
func BuildSnapshot(config Config) (path string, err error) {
	r, err := recipeFor(&config)
	if err != nil {
		return "", err
	}
	slot, err := r.slot()
	if err == nil {
		err = r.build(slot)
	}
	return slot.Path(), err
}

// reserve makes the VM's memory: from a snapshot if there is one, at the addresses that it had.
func (m *VM) reserve(parts *rt.Config) (err error) {
	var base layout.Memory
	if parts.Snapshot != nil {
		base = parts.Snapshot.Base
	} else if m.template {
		base = templateBase()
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
