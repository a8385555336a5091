package tiering

import (
	"fmt"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// InstallStubs generates the code that all tiers share. It comes before the first class is loaded.
func InstallStubs(mem layout.Memory, cache *codecache.Cache, o *flags.Options) error {
	stubs, err := emit.NewStubs(jit.HostTarget(o.UseAVX))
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
			setEntry(&c.Methods[i], mem.Stub(stub), LevelInterpreted)
		}
	}
}
