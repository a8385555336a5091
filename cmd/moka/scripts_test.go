package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/moka/moka/internal/testing/javatest"
)

// TestMain puts this binary on the PATH as moka, so that the tests run the real command.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"moka": main, "confined-moka": confinedMain})
}

// TestScripts runs the command as a user would. In a script, $JAVA_HOME is JDK 25 and $CLASSES holds
// the classes of testdata/scripts/*.java. $NATIVE_CLASSES holds those of testdata/programs/native, and $LIBRARIES is a
// path to the libraries of both folders.
func TestScripts(t *testing.T) {
	home, classes := javatest.Home(t), javatest.Compile(t, "testdata/scripts")
	const native = "testdata/programs/native"
	nativeClasses := javatest.Compile(t, native)
	libraries := []string{javatest.CompileC(t, "testdata/scripts", "gcc"), javatest.CompileC(t, native, "gcc")}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("JAVA_HOME", home)
			env.Setenv("CLASSES", classes)
			env.Setenv("NATIVE_CLASSES", nativeClasses)
			env.Setenv("LIBRARIES", strings.Join(libraries, ":"))
			env.Setenv("LC_ALL", "C.UTF-8")
			env.Setenv("XDG_CACHE_HOME", javatest.Cache())
			return nil
		},
		Condition: func(name string) (bool, error) {
			if path, found := strings.CutPrefix(name, "exists:"); found {
				_, err := os.Stat(path)
				return err == nil, nil
			}
			if name != "root" {
				return false, fmt.Errorf("unknown condition %s", name)
			}
			return os.Getuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "patch": patchFile},
	})
}

// expectStatus is "status N command args...": it runs the command and requires that exit status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	err, status := ts.Exec(args[1], args[2:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// patchFile is "patch file offset [byte...]": it overwrites bytes, or with none cuts the file off there.
func patchFile(ts *testscript.TestScript, _ bool, args []string) {
	numbers := make([]int, len(args)-1)
	for i, arg := range args[1:] {
		n, err := strconv.Atoi(arg)
		ts.Check(err)
		numbers[i] = n
	}
	data, offset := []byte(ts.ReadFile(args[0])), numbers[0]
	if len(numbers) == 1 {
		data = data[:offset]
	}
	for i, b := range numbers[1:] {
		data[offset+i] = byte(b)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}
