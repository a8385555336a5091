//go:build linux

package vm_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

// plainRuntime returns a folder as "moka runtime" wrote them before they had a snapshot, which users still hold.
func plainRuntime(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "runtime")
	jlink := exec.Command(filepath.Join(javatest.Home(t), "bin", "jlink"), "--add-modules=java.base",
		"--no-header-files", "--no-man-pages", "--compress=zip-6", "--output", dir)
	if out, err := jlink.CombinedOutput(); err != nil {
		t.Fatalf("jlink: %v\n%s", err, out)
	}
	native := must[[]string](t)(fs.Glob(os.DirFS(dir), "lib/*.so"))
	native = append(native, "bin", "lib/server", "lib/jexec", "lib/jspawnhelper", "lib/jvm.cfg", "lib/classlist")
	for _, name := range native {
		os.RemoveAll(filepath.Join(dir, name))
	}
	return dir
}

// startOn returns a VM on the runtime in dir and the classes beside it, and whether it has started from a snapshot.
func startOn(t *testing.T, dir string, config vm.Config) (m *vm.VM, hasSnapshot bool) {
	hasSnapshot = true
	config.JDK, config.FS, config.ClassPath = os.DirFS(dir), os.DirFS(dir+".classes"), []string{"."}
	config.OnMissingSnapshot = func() { hasSnapshot = false }
	m = must[*vm.VM](t)(vm.New(t.Context(), config))
	t.Cleanup(func() { m.Close() })
	return m, hasSnapshot
}

func checkWorksWhole(t *testing.T, dir string, wantSnapshot bool) {
	m, hasSnapshot := startOn(t, dir, vm.Config{})
	if hasSnapshot != wantSnapshot {
		t.Errorf("starts from a snapshot: %v", hasSnapshot)
	}
	ctx := t.Context()
	if got := must[any](t)(m.CallStatic(ctx, "Library", "use")); got != "09:00 pkcs12 2147483647 true true" {
		t.Errorf("got %q", got)
	}
	want := map[string]int64{}
	fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			want[name] = must[fs.FileInfo](t)(entry.Info()).Size()
		}
		return nil
	})
	got := must[map[string]int64](t)(vm.CallStatic[map[string]int64](ctx, m, "Library", "sizes"))
	if !maps.Equal(got, want) {
		t.Errorf("Java sees %v, want %v", got, want)
	}
	_, err := m.CallStatic(ctx, "Library", "overwrite")
	wantError(t, err, "Read-only file system")
	_, err = m.CallStatic(ctx, "Library", "readFolder")
	wantError(t, err, "Is a directory")
}

// describeMachine returns all that a VM says of its machine, and the static fields that hold the same.
func describeMachine(t *testing.T, dir string, config vm.Config) string {
	var out strings.Builder
	config.Stdout, config.Stderr = &out, &out
	m, hasSnapshot := startOn(t, dir, config)
	if !hasSnapshot {
		t.Error("the snapshot does not serve")
	}
	lines := []any{must[any](t)(m.CallStatic(t.Context(), "Library", "machine"))}
	lines = append(lines, must[any](t)(m.GetStatic(t.Context(), "java.util.concurrent.ConcurrentHashMap", "NCPU")))
	lines = append(lines, must[any](t)(m.GetStatic(t.Context(), "java.util.concurrent.atomic.Striped64", "NCPU")))
	for _, name := range strings.Fields(`USER_NAME USER_HOME OS_VERSION NATIVE_ENCODING SUN_JNU_ENCODING JAVA_LIBRARY_PATH
		USER_LANGUAGE USER_LANGUAGE_DISPLAY USER_LANGUAGE_FORMAT USER_COUNTRY USER_COUNTRY_DISPLAY USER_COUNTRY_FORMAT`) {
		lines = append(lines, must[any](t)(m.GetStatic(t.Context(), "jdk.internal.util.StaticProperty", name)))
	}
	return fmt.Sprintln(append(lines, out.String())...)
}

// germanLocale returns the environment of a locale whose messages are not those of its formats.
func germanLocale(t *testing.T) []string {
	dir := t.TempDir()
	characters, err := os.ReadFile("/usr/lib/locale/C.utf8/LC_CTYPE")
	if err != nil {
		t.Log("no locale is installed to copy:", err)
		return []string{}
	}
	for _, name := range []string{"de_DE.UTF-8", "sr_RS.UTF-8@latin"} {
		os.Mkdir(filepath.Join(dir, name), 0o777)
		os.WriteFile(filepath.Join(dir, name, "LC_CTYPE"), characters, 0o666)
	}
	return []string{"LOCPATH=" + dir, "LANG=de_DE.UTF-8", "LC_MESSAGES=sr_RS.UTF-8@latin"}
}

func TestRuntimes(t *testing.T) {
	if testing.Short() {
		t.Skip("it links a runtime")
	}
	dir := plainRuntime(t)
	if err := os.Symlink(javatest.Compile(t, "testdata"), dir+".classes"); err != nil {
		t.Fatal(err)
	}
	t.Run("a plain one works whole", func(t *testing.T) { checkWorksWhole(t, dir, false) })
	t.Run("a plain one warns that it has no locales", func(t *testing.T) {
		for option, warns := range map[string]bool{"-XX:+PrintWarnings": true, "-XX:-PrintWarnings": false} {
			var stderr strings.Builder
			startOn(t, dir, vm.Config{Stderr: &stderr, Options: []string{option}})
			if strings.Contains(stderr.String(), "has no locale data") != warns {
				t.Errorf("with %s it prints %q", option, &stderr)
			}
		}
	})
	if err := vm.BundleSnapshot(dir); err != nil {
		t.Fatal(err)
	}
	t.Run("one with a snapshot works whole", func(t *testing.T) { checkWorksWhole(t, dir, true) })

	t.Run("the snapshot fits other machines", func(t *testing.T) {
		for _, env := range [][]string{{}, {"LANG=C.UTF-8", "LD_LIBRARY_PATH=/opt/lib"}, germanLocale(t)} {
			config := vm.Config{Env: env, Options: []string{"-XX:ActiveProcessorCount=7"}}
			got := describeMachine(t, dir, config)
			config.Options = append(config.Options, "-Xshare:off")
			if want := describeMachine(t, dir, config); got != want {
				t.Errorf("with %v:\n%s\nwant:\n%s", env, got, want)
			}
		}
	})

	wantBoot := func(t *testing.T, config vm.Config) {
		m, hasSnapshot := startOn(t, dir, config)
		if hasSnapshot {
			t.Error("the snapshot was used")
		}
		must[any](t)(m.CallStatic(t.Context(), "Values", "add", 1, 2))
	}
	change := func(t *testing.T, name string, edit func(data []byte) []byte) {
		path := filepath.Join(dir, "lib", name)
		old := must[[]byte](t)(os.ReadFile(path))
		t.Cleanup(func() { os.WriteFile(path, old, 0o666) })
		if err := os.WriteFile(path, edit(bytes.Clone(old)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Run("other options", func(t *testing.T) { wantBoot(t, vm.Config{Options: []string{"-Duser.language=fr"}}) })
	for _, name := range []string{"moka.snapshot", "moka.digests", "modules", "tzdb.dat"} {
		t.Run("a changed "+name, func(t *testing.T) {
			change(t, name, func(data []byte) []byte {
				data[len(data)-2]++
				return data
			})
			wantBoot(t, vm.Config{})
		})
	}
	t.Run("another source", func(t *testing.T) {
		var before, after string
		change(t, "moka.snapshot", func(data []byte) []byte {
			const sourceInKey = 30
			before = fmt.Sprintf("%x", memfs.Contents{Data: data}.Digest())
			data[sourceInKey]++
			after = fmt.Sprintf("%x", memfs.Contents{Data: data}.Digest())
			return data
		})
		change(t, "moka.digests", func(data []byte) []byte { return bytes.Replace(data, []byte(before), []byte(after), 1) })
		wantBoot(t, vm.Config{})
	})
}
