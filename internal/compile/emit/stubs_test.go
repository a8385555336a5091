package emit

import (
	"slices"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
)

// A stub without a row would only make programs slower, and no other test would notice.
func TestLibraryStubsMatchTheBindings(t *testing.T) {
	var generated []binding.Method
	for _, s := range libraryStubs {
		generated = append(generated, s.symbol)
	}
	bound := binding.Methods(binding.Stub)
	for member, symbol := range bound {
		if !slices.Contains(generated, symbol) {
			t.Errorf("%v has the role stub, but no generator", member)
		}
	}
	if len(generated) != len(bound) {
		t.Errorf("%d stubs are generated for %d rows", len(generated), len(bound))
	}
}

// BenchmarkNewStubs measures what a VM spends on its stubs when it starts.
func BenchmarkNewStubs(b *testing.B) {
	for b.Loop() {
		b.SetBytes(int64(len(must(NewStubs(jit.HostTarget(2))).Code)))
	}
}
