// Package program describes a Java program that a tool runs in processes of its own.
package program

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
)

// A Program is a command line of java's, in parts.
type Program struct {
	Moka      string // this executable
	JavaHome  string // empty unless the user chose one
	Options   []string
	ClassPath string
	Launch    []string // what selects the kind of target, such as -jar
	Target    string
	Args      []string
}

// OnMoka returns a command that runs the program on moka, with more options after its own.
func (p *Program) OnMoka(ctx context.Context, options ...string) *exec.Cmd {
	var home []string
	if p.JavaHome != "" {
		home = []string{"--java-home=" + p.JavaHome}
	}
	return exec.CommandContext(ctx, p.Moka, slices.Concat(home, p.words(options))...)
}

// OnJava returns a command that runs the program on another JVM, which is to pass over options that only moka has.
func (p *Program) OnJava(ctx context.Context, java string) *exec.Cmd {
	return exec.CommandContext(ctx, java, append([]string{"-XX:+IgnoreUnrecognizedVMOptions"}, p.words(nil)...)...)
}

func (p *Program) words(options []string) []string {
	if p.ClassPath != "" {
		options = append(slices.Clip(options), "-cp", p.ClassPath)
	}
	return slices.Concat(p.Options, options, p.Launch, []string{p.Target}, p.Args)
}

func (p *Program) String() string { return strings.Join(p.words(nil), " ") }

// Classes returns the class path as the VM takes it.
func (p *Program) Classes() string { return cmp.Or(p.ClassPath, ".") }

// CheckOutput says whether a result can be written to path, so that a long run is not wasted.
func CheckOutput(path string) error {
	err := filesys.At(path).CheckWritable()
	if err == errno.ENOENT {
		err = filesys.At(filepath.Dir(path)).CheckWritable()
	} else if info, _ := os.Stat(path); info != nil && info.IsDir() {
		err = errno.EISDIR
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
