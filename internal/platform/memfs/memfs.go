// Package memfs holds read-only files that a VM sees by name, but that are on no disk.
//
// A Tree is filled before its VM starts, and never changes afterwards. The files of an embed.FS stay where the linker
// put them. Any others are read at once, so their fs.FS may go away.
package memfs

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Root is the folder that holds all of a Tree. The kernel has nothing there and lets nobody make anything,
// so a call that would change a file fails without the Tree's help.
const Root = "/proc/moka"

// A Tree maps absolute names to files. A nil Tree has none, and covers no name.
type Tree struct {
	Made  time.Time
	files map[string]*File
}

// A File is a regular file or a folder.
type File struct {
	Name   string // absolute
	Number uint64 // unique in its tree
	IsDir  bool
	Names  []string // in a folder, sorted
	Contents
}

// New returns a tree with nothing in its Root.
func New() *Tree {
	return &Tree{Made: time.Now(), files: map[string]*File{Root: {Name: Root, Number: 1, IsDir: true}}}
}

// Add puts a file or a whole folder of files at the same name below dir, which is in Root.
func (t *Tree) Add(dir string, files fs.FS, name string) error {
	return fs.WalkDir(files, name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		f := t.make(path.Join(dir, name))
		f.IsDir = entry.IsDir()
		if !f.IsDir {
			f.Contents, err = Read(files, name)
		}
		return err
	})
}

// make returns a file, which starts as a folder.
func (t *Tree) make(name string) *File {
	if f := t.files[name]; f != nil {
		return f
	}
	parent, base := t.make(path.Dir(name)), path.Base(name)
	position, _ := slices.BinarySearch(parent.Names, base)
	parent.Names = slices.Insert(parent.Names, position, base)
	f := &File{Name: name, Number: uint64(len(t.files) + 1), IsDir: true}
	t.files[name] = f
	return f
}

// Covers reports whether it is for the tree to say what a name leads to.
func (t *Tree) Covers(name string) bool {
	rest, found := strings.CutPrefix(name, Root)
	return t != nil && found && (rest == "" || rest[0] == '/')
}

// Find returns the file of a name that the tree covers, or fails as the kernel would.
func (t *Tree) Find(name string) (*File, error) {
	f := t.files[Root]
	for part := range strings.SplitSeq(name[len(Root):], "/") {
		if !f.IsDir {
			return nil, unix.ENOTDIR
		}
		f = t.files[path.Join(f.Name, part)]
		if f == nil {
			return nil, unix.ENOENT
		}
	}
	return f, nil
}
