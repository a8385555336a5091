//go:build linux

package vm

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/persist/store"
	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/runtime/flags"
)

// Where Java finds Config.JDK and Config.FS. The names are the same in every run, as a snapshot needs.
const (
	jdkDir       = memfs.Root + "/jdk"
	classPathDir = memfs.Root + "/files"
)

// A library is a VM's JDK, and those of its files that are on no disk.
type library struct {
	jdkhome.Home
	files *memfs.Tree // nil if there are none
}

func openLibrary(c *Config) (l *library, err error) {
	l = new(library)
	if c.FS != nil || c.JDK != nil {
		l.files = memfs.New()
	}
	if c.FS != nil {
		for _, entry := range c.ClassPath {
			if err := l.files.Add(classPathDir, c.FS, filepath.Clean(strings.TrimSuffix(entry, "*"))); err != nil {
				return nil, fmt.Errorf("class path: %w", err)
			}
		}
	}
	if c.JDK == nil {
		l.Home, err = jdkhome.Find(c.JavaHome)
		return l, err
	}
	l.Dir = jdkDir
	l.Version, err = jdkhome.Check(c.JDK)
	if err == nil {
		err = l.files.Add(jdkDir, c.JDK, ".")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use Config.JDK: %w", err)
	}
	return l, nil
}

func (l *library) isInMemory() bool { return l.files.Covers(l.Dir) }

func (l *library) imagePath() string { return filepath.Join(l.Dir, "lib", "modules") }

func (l *library) openImage() (*jimage.Image, error) {
	if !l.isInMemory() {
		return jimage.Open(l.imagePath())
	}
	image, err := l.files.Find(l.imagePath())
	if err != nil {
		return nil, err
	}
	return jimage.New(image.Data)
}

// identity names this very program and JDK, for the key of what is saved on this machine.
func (l *library) identity() (string, error) {
	program, err := store.ProgramIdentity()
	if err != nil {
		return "", err
	}
	if !l.isInMemory() {
		jdk, err := store.LibraryIdentity(l.Dir)
		return program + jdk, err
	}
	image, err := l.files.Find(l.imagePath())
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s%x\n", program, image.Identity()), nil
}

func (l *library) listFolder(dir string) []string {
	if !l.files.Covers(dir) {
		return flags.ListFolder(dir)
	}
	folder, err := l.files.Find(dir)
	if err != nil {
		return nil
	}
	return folder.Names
}
