package store

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/moka/moka/internal/platform/filesys"
)

// A Folder holds files of one format by key, and never more than MaxFiles of them. A stale file is never
// read, only displaced. Two keys may lead to one name, so a file's contents must hold its key.
//
// Writers take turns by a lock on the folder itself.
type Folder struct {
	Dir       string
	Extension string // of its files; others in Dir are left alone
	Format    Format
	MaxFiles  int
}

// UserDir returns moka's folder in the user's cache folder.
func UserDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "moka"), err
}

// Path returns the name of a key's file.
func (f Folder) Path(key string) string {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return filepath.Join(f.Dir, fmt.Sprintf("%016x%s", hash.Sum64(), f.Extension))
}

// Open returns a key's file.
func (f Folder) Open(key string) (*File, error) {
	dir, err := f.openDir()
	if err != nil {
		return nil, err
	}
	dir.Close()
	return f.Format.Open(f.Path(key))
}

// openDir fails if another user could put files, or seals, in the folder.
func (f Folder) openDir() (*os.File, error) {
	dir, err := filesys.OpenForReading(f.Dir)
	if err != nil {
		return nil, err
	}
	if s, err := filesys.Stat(dir); err != nil || !s.IsPrivate() {
		dir.Close()
		return nil, notPrivate(f.Dir)
	}
	return dir, nil
}

// CanWrite reports whether writing is worth trying now: nobody else is, and the disk has room to spare.
func (f Folder) CanWrite() bool {
	const roomNeeded = 64 << 20 // a cache must not be what fills a disk
	w, err := f.TryLock()
	if err != nil {
		return false
	}
	defer w.Unlock()
	return freeBytes(w.dir) > roomNeeded
}

// A FolderWriter is a Folder that is locked against other writers.
type FolderWriter struct {
	folder Folder
	dir    *os.File
}

// Lock makes the folder if there is none, and waits until no other writer has it.
func (f Folder) Lock() (*FolderWriter, error) { return f.lock(true) }

// TryLock is Lock, but fails with ErrBusy where that would wait.
func (f Folder) TryLock() (*FolderWriter, error) { return f.lock(false) }

func (f Folder) lock(wait bool) (*FolderWriter, error) {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return nil, err
	}
	dir, err := f.openDir()
	if err != nil {
		return nil, err
	}
	err = filesys.At(f.Dir).CheckWritable()
	if err == nil {
		err = lock(dir, wait)
	}
	if err != nil {
		dir.Close()
		return nil, fmt.Errorf("%s: %w", f.Dir, err)
	}
	return &FolderWriter{f, dir}, nil
}

// Unlock lets the next writer in.
func (w *FolderWriter) Unlock() { w.dir.Close() }

// Publish gives a key its file, in place of whatever had that name.
func (w *FolderWriter) Publish(key string, contents ...[]byte) error {
	// All keys share one name for the draft, so killed writers cannot fill the folder with theirs.
	path := filepath.Join(w.folder.Dir, "draft")
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	target := w.folder.Path(key)
	makeRoom := func() error {
		w.evictFor(target)
		return nil
	}
	draft, err := w.folder.Format.openDraft(path, target, makeRoom)
	if err != nil {
		return err
	}
	return draft.Publish(contents...)
}

// evictFor makes room for a file, at the cost of the others that were last read longest ago.
func (w *FolderWriter) evictFor(target string) {
	type entry struct {
		path string
		read time.Time
	}
	var others []entry
	names, _ := os.ReadDir(w.folder.Dir)
	for _, name := range names {
		path := filepath.Join(w.folder.Dir, name.Name())
		if filepath.Ext(path) != w.folder.Extension || path == target {
			continue
		}
		if s, err := filesys.At(path).Status(0); err == nil {
			others = append(others, entry{path, s.Accessed})
		}
	}
	slices.SortFunc(others, func(a, b entry) int { return b.read.Compare(a.read) })
	staying := min(len(others), w.folder.MaxFiles-1)
	for _, e := range others[staying:] {
		os.Remove(sealPath(e.path))
		os.Remove(e.path)
	}
}
