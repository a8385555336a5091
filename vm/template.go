//go:build linux

package vm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/warmup"
	"github.com/moka/moka/internal/persist/bootcode"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// This file makes a boot snapshot, by saving a template: a VM that has booted and run the warm-up program.

// build gives the slot a snapshot, unless it has one.
func (r *recipe) build(slot snapshot.Slot) error {
	return slot.Fill(func(scratch string, save func(*snapshot.State) error) error {
		if err := warmup.Write(scratch); err != nil {
			return err
		}
		return r.saveTemplate(scratch, save)
	})
}

// saveTemplate runs a template with the warm-up program that lies in scratch. It saves the result, or else
// the fact that the recipe cannot have a snapshot.
func (r *recipe) saveTemplate(scratch string, save func(*snapshot.State) error) error {
	var output byteCounter
	template := newVM(context.Background())
	template.template = true
	defer template.Close()
	config := &Config{Stdout: &output, Stderr: &output, Env: r.env, Dir: scratch}
	options := r.boot.templateOptions()
	if r.portable { // it is to tell nothing of the machine that made it
		for _, key := range [...]string{"user.name", "user.home", "os.version"} {
			options.SetProperty(key, "?")
		}
	}
	if err := template.assembleFrom(context.Background(), config, r.library, options); err != nil {
		return err
	}
	t, err := template.rt.NewThread(0)
	if err != nil {
		return err
	}
	var state snapshot.State
	halted := t.Run(func() { err = r.runTemplate(template, t, scratch, &output, &state) })
	if cause := errors.Join(err, halted); cause != nil {
		return errors.Join(fmt.Errorf("vm: %w: %w", snapshot.ErrRefused, cause), save(nil))
	}
	return save(&state)
}

// runTemplate boots the template on its thread, warms it up, and fills the state.
func (r *recipe) runTemplate(m *VM, t *rt.Thread, scratch string, output *byteCounter, state *snapshot.State) error {
	library := jdk.NewTemplate(t.VM, r.portable)
	if err := jdk.Boot(t); err != nil {
		return err
	}
	if *output > 0 { // a run from the snapshot would not print it
		return errors.New("booting prints a message")
	}
	t.VM.ForgetCounts() // what only booting runs needs no code
	if err := library.WarmUp(t, scratch); err != nil {
		return err
	}
	isPerRun := jdk.IsPerRun
	if r.portable {
		isPerRun = jdk.IsPerMachine
	}
	if err := bootcode.Save(t, m.engine.Services(), &state.Text, isPerRun); err != nil {
		return err
	}
	return library.Save(t, state)
}

// templateOptions returns the defaults, but for what booting depends on and what a template needs.
func (b bootOptions) templateOptions() *flags.Options {
	o := flags.Default()
	o.Mode = flags.Interpreted
	o.UseSharedSpaces = false
	o.MaxHeap = 256 << 20
	o.ProcessorsVary = false
	o.ClassUnloading = false // what a snapshot holds is permanent

	o.Properties = slices.Clone(b.properties)
	o.SetProperty("java.class.path", os.DevNull)
	o.Assertions = b.assertions
	o.ActiveProcessorCount = b.processors
	o.ContendedPaddingWidth = b.padding
	o.EnablePreview = b.preview
	o.Finalization = b.finalization
	o.ReduceSignalUsage = !b.signals
	o.BytecodeVerificationLocal = b.verifyLocal
	o.BytecodeVerificationRemote = b.verifyRemote
	return o
}

// templateBase returns an address for a template's memory. It is far from where the kernel and Go
// place things, so that later runs find it free.
func templateBase() layout.Memory {
	const lowest, choices, step = 1 << 45, 1 << 22, 1 << 22
	return lowest + step*rand.N[layout.Memory](choices)
}

type byteCounter int

func (n *byteCounter) Write(p []byte) (int, error) {
	*n += byteCounter(len(p))
	return len(p), nil
}
