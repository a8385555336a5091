// Package jdkhome finds the JDK whose class library the VM runs.
package jdkhome

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Feature is the one JDK release that the VM's native methods match.
const Feature = "25"

// A Home is the folder of a JDK, or of a runtime made from one by jlink.
type Home struct {
	Dir     string // absolute
	Version string // such as "25.0.3"
}

// Find returns the JDK in dir. With an empty dir it returns the first JDK 25 among JAVA_HOME,
// the java on the PATH and the usual install folders.
func Find(dir string) (Home, error) {
	if dir == "" {
		return search(candidates)
	}
	home, err := open(dir)
	if err != nil {
		return Home{}, fmt.Errorf("cannot use %s as the Java home: %w", dir, err)
	}
	return home, nil
}

func search(dirs iter.Seq[string]) (Home, error) {
	var found strings.Builder
	for dir := range dirs {
		home, err := open(dir)
		if err == nil {
			return home, nil
		}
		line := fmt.Sprintf("\n\tfound %s, but %v", dir, err)
		if (home.Version != "" || dir == os.Getenv("JAVA_HOME")) && !strings.Contains(found.String(), line) {
			found.WriteString(line)
		}
	}
	return Home{}, fmt.Errorf("no JDK %[1]s in JAVA_HOME, on the PATH or in the usual folders%[2]s\n"+
		"\tinstall one (the package openjdk-%[1]s-jdk-headless, or https://adoptium.net), "+
		"and set JAVA_HOME if it is elsewhere",
		Feature, &found)
}

// candidates yields folders in order of preference, doing no more work than the caller needs.
func candidates(yield func(string) bool) {
	if dir := os.Getenv("JAVA_HOME"); dir != "" && !yield(dir) {
		return
	}
	if java, err := exec.LookPath("java"); err == nil {
		java, err = filepath.EvalSymlinks(java)
		if err == nil && !yield(filepath.Dir(filepath.Dir(java))) {
			return
		}
	}
	user, _ := os.UserHomeDir()
	self, _ := os.Executable()
	for _, parent := range []string{
		"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt",
		filepath.Join(user, ".sdkman/candidates/java"), filepath.Join(user, ".jdks"),
		filepath.Join(self, "../../.jdk/lib"), // where the Makefile installs one
	} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if !yield(filepath.Join(parent, entry.Name())) {
				return
			}
		}
	}
}

func open(dir string) (Home, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Home{}, err
	}
	version, err := Check(os.DirFS(dir))
	return Home{dir, version}, err
}

// Check returns the version of the JDK at the root of files, and an error if the VM cannot run on it.
func Check(files fs.FS) (version string, err error) {
	release, err := fs.ReadFile(files, "release")
	if err != nil {
		return "", fmt.Errorf("it is not a JDK (%w)", err)
	}
	version = valueIn(release, "JAVA_VERSION")
	if feature, _, _ := strings.Cut(version, "."); feature != Feature {
		return version, fmt.Errorf("its version is %q, not %s", version, Feature)
	}
	if _, err := fs.Stat(files, "lib/modules"); err != nil {
		return version, fmt.Errorf("it has no class library (%w)", err)
	}
	return version, nil
}

// LocaleModule has the data of every locale but English.
const LocaleModule = "jdk.localedata"

// LacksLocales reports whether the JDK at the root of files lists its modules, and LocaleModule is not among them.
func LacksLocales(files fs.FS) bool {
	release, _ := fs.ReadFile(files, "release") // Check tells why it cannot be read
	modules := strings.Fields(valueIn(release, "MODULES"))
	return len(modules) > 0 && !slices.Contains(modules, LocaleModule)
}

// valueIn returns what a JDK's release file says for a key, or "".
func valueIn(release []byte, key string) (value string) {
	for line := range strings.Lines(string(release)) {
		if quoted, ok := strings.CutPrefix(line, key+"="); ok {
			value = strings.Trim(quoted, "\" \r\n")
		}
	}
	return value
}
