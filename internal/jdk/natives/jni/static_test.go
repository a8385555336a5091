package jni_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

// TestStaticProgramSaysWhatToImport needs the tests of this package not to import vm/native.
func TestStaticProgramSaysWhatToImport(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", javatest.Cache())
	config := vm.Config{ClassPath: []string{javatest.Compile(t, "testdata")}, OnMissingSnapshot: func() {}}
	m, err := vm.New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	library := filepath.Join(t.TempDir(), "libany.so")
	if err := os.WriteFile(library, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for method, thrown := range map[string]string{"load": "UnsatisfiedLinkError", "lookUpIn": "IllegalArgumentException"} {
		_, err := m.CallStatic(t.Context(), "WithoutC", method, library)
		const advice = `imports "github.com/moka/moka/vm/native"`
		if err == nil || !strings.Contains(err.Error(), thrown) || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s gave %v", method, err)
		}
	}
	if found, err := vm.CallStatic[bool](t.Context(), m, "WithoutC", "findsByDefault", "strlen"); found || err != nil {
		t.Errorf("the default lookup gave %v, %v", found, err)
	}
}
