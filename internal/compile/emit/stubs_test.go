package emit

import (
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/testing/javatest"
)

// A row that names no method would only make programs slower, and no other test would notice.
func TestEveryLibraryStubNamesAMethod(t *testing.T) {
	image := javatest.Image(t)
	for _, s := range libraryStubs {
		file := must(classfile.Parse(must(image.Class("java.base", s.class))))
		if file.Method(s.name, s.descriptor) == nil {
			t.Errorf("the JDK has no %s.%s%s", s.class, s.name, s.descriptor)
		}
	}
}

// BenchmarkNewStubs measures what a VM spends on its stubs when it starts.
func BenchmarkNewStubs(b *testing.B) {
	for b.Loop() {
		b.SetBytes(int64(len(must(NewStubs(jit.HostTarget(2))).Code)))
	}
}
