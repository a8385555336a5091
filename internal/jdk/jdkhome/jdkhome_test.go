package jdkhome

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func fakeJDK(t *testing.T, version string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "jdk é "+version)
	for name, text := range map[string]string{
		"release": "OS_NAME=\"Linux\"\r\nJAVA_VERSION=\"" + version + "\"\r\n", "lib/modules": "", "bin/java": "",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestJavaHomeComesFirst(t *testing.T) {
	want := Home{fakeJDK(t, "25"), "25"}
	t.Setenv("JAVA_HOME", want.Dir)
	t.Setenv("PATH", filepath.Join(fakeJDK(t, "25.0.1"), "bin"))
	if got, err := Find(""); got != want || err != nil {
		t.Errorf("Find = %v, %v; want %v", got, err, want)
	}
}

func TestOlderJavaHomeGivesWayToLinkOnPath(t *testing.T) {
	want, bin := Home{fakeJDK(t, "25.0.1"), "25.0.1"}, t.TempDir()
	if err := os.Symlink(filepath.Join(want.Dir, "bin/java"), filepath.Join(bin, "java")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JAVA_HOME", fakeJDK(t, "17.0.2"))
	t.Setenv("PATH", bin)
	if got, err := Find(""); got != want || err != nil {
		t.Errorf("Find = %v, %v; want %v", got, err, want)
	}
}

func TestNamedHomeIsNeverReplaced(t *testing.T) {
	t.Setenv("JAVA_HOME", fakeJDK(t, "25"))
	homes := map[string]string{fakeJDK(t, "250"): `its version is "250", not 25`, t.TempDir(): "it is not a JDK"}
	for dir, want := range homes {
		if _, err := Find(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q) = %v, want an error with %q", dir, err, want)
		}
	}
}

func TestFailureSaysWhatWasFound(t *testing.T) {
	old, empty := fakeJDK(t, "21.0.4"), t.TempDir()
	_, err := search(slices.Values([]string{old, empty, old}))
	if err == nil {
		t.Fatal("found a JDK 25")
	}
	text := err.Error()
	if strings.Count(text, old) != 1 || strings.Contains(text, empty) || !strings.Contains(text, "install one") {
		t.Errorf("unhelpful error:\n%v", err)
	}
}
