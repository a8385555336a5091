//go:build linux

package vm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/moka/moka"
	"github.com/moka/moka/internal/jdk"
	"github.com/moka/moka/internal/jdk/warmup"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/runtime/flags"
)

// This file serves the snapshot that travels in a runtime, to other programs and other machines.

// BundleSnapshot puts a boot snapshot in a folder that "moka runtime" has written, as that command does itself.
// It serves every program that has the folder as its Config.JDK, and is built from the same source of moka,
// by the same Go and for the same architecture. Any other program starts as if it were not there.
func BundleSnapshot(dir string) error {
	r, err := recipeFor(&Config{JDK: os.DirFS(dir), Env: jdk.PortableEnvironment()})
	if err != nil {
		return err
	}
	r.portable = true
	key, err := r.bundleKey()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "moka-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := warmup.Write(scratch); err != nil {
		return err
	}
	return r.saveTemplate(scratch, func(state *snapshot.State) error {
		if state == nil {
			return nil // saveTemplate has the cause
		}
		return snapshot.WriteBundle(dir, key, state)
	})
}

// openBundle returns the snapshot in the recipe's runtime, or why that cannot serve it.
func (r *recipe) openBundle() (*snapshot.File, error) {
	key, err := r.bundleKey()
	if err != nil {
		return nil, err
	}
	return snapshot.OpenBundle(r.library.files, r.library.Dir, key)
}

// bundleKey leaves out what a run from a portable snapshot replaces.
func (r *recipe) bundleKey() (string, error) {
	source, err := sourceIdentity()
	if err != nil {
		return "", err
	}
	boot := r.boot
	boot.processors = 0
	isLibraryPath := func(p flags.Property) bool { return p.Key == jdk.LibraryPath }
	boot.properties = append([]flags.Property{}, slices.DeleteFunc(slices.Clone(boot.properties), isLibraryPath)...)
	platform := slices.DeleteFunc(slices.Clone(r.platform), jdk.IsReplaceable)
	return fmt.Sprintf("%x %s %d %s %#v %#v",
		source, runtime.Version(), os.Getpagesize(), r.library.Version, platform, boot), nil
}

// sourceIdentity returns a hash of the source that this VM was built from.
func sourceIdentity() ([]byte, error) {
	sum := sha256.New()
	known := memfs.Embedded(moka.Source, func(name string, hash memfs.Digest) {
		if !strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(name, "/") {
			io.WriteString(sum, name)
			sum.Write(hash[:])
		}
	})
	if !known {
		return nil, errors.New("vm: a program built by " + runtime.Version() + " cannot identify its source")
	}
	return sum.Sum(nil), nil
}
