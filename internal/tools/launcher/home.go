package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/jdk/jdkhome"
)

// homeCommand carries out "moka home [--java-home JDK] DIR".
func homeCommand(args []string) error {
	var p parser
	if err := p.read(args); err != nil {
		return err
	}
	if p.mode != classMode || len(p.options)+len(p.args) > 0 {
		return refuse("home requires the name of one new folder")
	}
	jdk, err := jdkhome.Find(p.javaHome)
	if err != nil {
		return err
	}
	return makeHome(p.target, jdk)
}

// makeHome makes dir a JAVA_HOME whose commands run on this executable. All else in it links to the
// JDK. Its VMs take dir as java.home, so the child VMs that they start are moka too.
func makeHome(dir string, jdk jdkhome.Home) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	if existing, _ := os.ReadDir(dir); len(existing) > 0 {
		return fmt.Errorf("%s is not empty: remove it, or name a new folder", dir)
	}
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o777); err != nil {
		return err
	}
	if err := linkJDK(dir, jdk); err != nil {
		return err
	}
	for _, name := range append(toolNames(), "java") {
		if _, err := os.Stat(filepath.Join(jdk.Dir, "bin", name)); err != nil && name != "java" {
			continue // a trimmed runtime lacks the tool's module
		}
		if err := os.WriteFile(filepath.Join(dir, "bin", name), []byte(homeScript(self)), 0o777); err != nil {
			return err
		}
	}
	return nil
}

// scriptOption starts the command line that a script in a home's bin folder makes. The script's path follows.
const scriptOption = "--home-script"

// homeScript returns a script that runs an executable with scriptOption. The kernel does that itself, since a shell
// would add to the environment and drop variables with names like a.b. But a #! line is short and has no quoting.
func homeScript(executable string) string {
	const longestLine = 127
	line := "#!" + executable + " " + scriptOption
	if len(line) > longestLine || strings.ContainsAny(executable, " \t\n") {
		return "#!/bin/sh\nexec " + shellQuote(executable) + " " + scriptOption + ` "$0" "$@"` + "\n"
	}
	return line + "\n"
}

// scriptOptions returns the options that a script in a home's bin folder stands for.
func scriptOptions(script string) ([]string, error) {
	path, err := realPath(script)
	if err != nil {
		return nil, err
	}
	home, name := filepath.Dir(filepath.Dir(path)), filepath.Base(path)
	if name == "jlink" { // in a JDK without jmods it copies java.home, and refuses a changed bin/java
		release, err := realPath(filepath.Join(home, "release"))
		if err != nil {
			return nil, err
		}
		home = filepath.Dir(release)
	}
	if name == "java" {
		return []string{"--java-home=" + home}, nil
	}
	return []string{"--java-home=" + home, "--tool=" + name}, nil
}

// realPath returns an absolute path without symbolic links.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func linkJDK(dir string, jdk jdkhome.Home) error {
	entries, err := os.ReadDir(jdk.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != "bin" {
			if err := os.Symlink(filepath.Join(jdk.Dir, name), filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
