package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/moka/moka/internal/javatest"
)

var emulated = flag.String("emulated", "", "the command that runs a build for another architecture, for TestEmulated")

// TestEmulated runs a subset of TestPrograms on a build for another architecture; with -all-modes, all of core and jit.
func TestEmulated(t *testing.T) {
	if *emulated == "" {
		t.Skip("make test-arm64 runs this")
	}
	// An emulator is slow to reserve address space, so the heap is small. A program's own -Xmx comes later, and wins.
	vm := filepath.Join(t.TempDir(), "moka")
	if err := os.WriteFile(vm, []byte("#!/bin/sh\nexec "+*emulated+" -Xmx128m \"$@\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	dump := exec.Command(vm, "-Xshare:dump")
	dump.Env = append(dump.Environ(), "XDG_CACHE_HOME="+javatest.Cache())
	if out, err := dump.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", dump, err, out)
	}
	t.Run("intrinsics", func(t *testing.T) { testIntrinsics(t, vm, "-XX:+TieredCompilation") })
	// Between them these reach every level, the transition, the stubs, vectors, deoptimization and the collector.
	subset := map[string][]string{
		"EscapeAndDeopt": {"batch", "deopt"}, "ExceptionFlow": {"batch", "cached"}, "Intrinsics": {"batch"},
		"ManyArguments": nil, "StackOverflowRecovery": nil, "TextRoutines": nil, "VectorLoops": nil,
		"MemoryModel": nil, "Unmounting": nil,
	}
	for _, folder := range []string{"core", "jit", "platform"} {
		dir := filepath.Join("testdata/programs", folder)
		classes := javatest.Compile(t, dir)
		for _, source := range javatest.Sources(t, dir) {
			p := readProgram(t, source, classes)
			if modes, chosen := subset[p.name]; chosen || *allModes {
				t.Run(folder+"/"+p.name, func(t *testing.T) {
					t.Parallel()
					p.test(t, vm, modes)
				})
			}
		}
	}
}
