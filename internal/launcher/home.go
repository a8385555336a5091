package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/jdkhome"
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
	if dir, err = filepath.Abs(dir); err != nil {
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
		javaHome := dir
		if name == "jlink" {
			javaHome = jdk.Dir // in a JDK without jmods it copies java.home, and refuses a changed bin/java
		}
		command := shellQuote(self) + " " + shellQuote("--java-home="+javaHome)
		if name != "java" {
			command += " --tool=" + name
		}
		if err := os.WriteFile(filepath.Join(dir, "bin", name), []byte("#!/bin/sh\nexec "+command+" \"$@\"\n"), 0o777); err != nil {
			return err
		}
	}
	return nil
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
