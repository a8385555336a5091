package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
)

var emulated = flag.String("emulated", "", "the command that runs a build for another architecture, for TestEmulated")

var emulatedCC = flag.String("emulated-cc", "aarch64-linux-gnu-gcc", "the C compiler for that architecture")

var amd64Emulator = flag.String("amd64-emulator", "", "qemu for amd64, for TestOtherProcessors")

// emulatedVM returns a script that runs a command. An emulator is slow to reserve address space, so the heap
// is small. A program's own -Xmx comes later, and wins.
func emulatedVM(t *testing.T, command string) string {
	script := filepath.Join(t.TempDir(), "moka")
	if err := os.WriteFile(script, []byte("#!/bin/sh\nexec "+command+" -Xmx128m \"$@\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	return script
}

// TestOtherProcessors runs the replaced methods, which use every optional instruction of scalar code and the stubs,
// on processors that lack some. The snapshot is the one that was made on this processor.
func TestOtherProcessors(t *testing.T) {
	if *amd64Emulator == "" {
		t.Skip("make test-processors runs this")
	}
	moka, err := exec.LookPath("moka")
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"qemu64", "Nehalem", "max,-abm"} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			testIntrinsics(t, emulatedVM(t, *amd64Emulator+" -cpu "+model+" "+moka), "-XX:+TieredCompilation")
		})
	}
}

// TestEmulated runs a subset of TestPrograms on a build for another architecture; with -all-modes, all of core and jit.
func TestEmulated(t *testing.T) {
	if *emulated == "" {
		t.Skip("make test-arm64 runs this")
	}
	vm := emulatedVM(t, *emulated)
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
		"LongCalls": nil, "MemoryModel": nil, "PartlyThawed": nil, "TrapAfterUnmount": nil, "Unmounting": nil,
		"JniFunctions": {"checked"}, "JniLinking": nil, "JniThreads": nil, "JniFrames": nil, "ForeignCalls": nil,
		"CoreLibraries": nil,
	}
	for _, folder := range []string{"core", "jit", "platform", "moving", "native"} {
		for _, p := range readFolder(t, folder, *emulatedCC) {
			if modes, chosen := subset[p.name]; chosen || *allModes {
				t.Run(folder+"/"+p.name, func(t *testing.T) {
					t.Parallel()
					p.test(t, vm, modes)
				})
			}
		}
	}
}
