package tiering

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/emit"
	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier1"
	"github.com/moka/moka/tier2"
)

// hostTarget returns the processor that the VM runs on, as far as the options let code use it.
func hostTarget(o *flags.Options) jit.Target {
	if runtime.GOARCH == "arm64" {
		return jit.Target{Arch: jit.ARM64, LSE: cpu.ARM64.HasATOMICS}
	}
	x := &cpu.X86
	levels := [...]bool{x.HasAVX, x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2,
		x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL, false}
	return jit.Target{Arch: jit.AMD64, AVX: min(slices.Index(levels[:], false), o.UseAVX)}
}

// InstallStubs generates the code that all tiers share. It comes before the first class is loaded.
func InstallStubs(mem layout.Memory, cache *codecache.Cache, o *flags.Options) error {
	stubs, err := emit.NewStubs(hostTarget(o))
	if err != nil {
		return err
	}
	at, err := cache.AddStubs(stubs.Code)
	if err != nil {
		return fmt.Errorf("install the stubs: %w", err)
	}
	stubs.Publish(mem.Globals(), at)
	return nil
}

// enterThroughStubs lets virtual calls of c's native methods reach their stubs, as direct calls do.
func enterThroughStubs(c *class.Class, mem layout.Memory) {
	for i := range c.Methods {
		if stub, ok := emit.StubFor(&c.Methods[i]); ok {
			setEntry(&c.Methods[i], mem.Stub(stub), levelInterpreted)
		}
	}
}

func newCompiler(t tier) jit.Compiler {
	if t == quickTier {
		return new(tier1.Compiler)
	}
	return new(tier2.Compiler)
}
