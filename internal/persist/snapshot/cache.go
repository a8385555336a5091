package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

const (
	maxFiles  = 8
	extension = ".snapshot"
)

// Slot is the place of one key's snapshot.
type Slot struct{ dir, key string }

// NewSlot returns the slot of a key in the user's cache folder.
func NewSlot(key string) (Slot, error) {
	dir, err := os.UserCacheDir()
	return Slot{filepath.Join(dir, "moka"), key}, err
}

// Path returns the name of the snapshot's file.
func (s Slot) Path() string {
	hash := fnv.New64a()
	hash.Write([]byte(s.key))
	return filepath.Join(s.dir, fmt.Sprintf("%016x%s", hash.Sum64(), extension))
}

// CheckPrivate returns an error unless only this user can have written an open file or folder.
func CheckPrivate(fd int, path string) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || int(stat.Uid) != os.Geteuid() || stat.Mode&0o022 != 0 {
		return fmt.Errorf("another user can write %s", path)
	}
	return nil
}

// openPrivate opens a file or a folder that only this user can have written.
func openPrivate(path string) (*os.File, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	if err := CheckPrivate(fd, path); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	// A descriptor that blocks stays out of Go's poller, which would take time to start.
	if err := unix.SetNonblock(fd, false); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), path), nil
}

// Open returns the slot's snapshot.
func (s Slot) Open() (*File, error) {
	dir, err := openPrivate(s.dir)
	if err != nil {
		return nil, err
	}
	dir.Close()
	file, err := openPrivate(s.Path())
	if err != nil {
		return nil, err
	}
	f, err := load(file, s.key)
	if err != nil {
		file.Close()
	}
	return f, err
}

// ErrBusy says that another process or goroutine is making a snapshot.
var ErrBusy = errors.New("another snapshot is being made")

// lock makes the folder, and returns it locked against other writers. With wait, it waits for them.
func (s Slot) lock(wait bool) (*os.File, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	dir, err := openPrivate(s.dir)
	if err != nil {
		return nil, err
	}
	how := unix.LOCK_EX | unix.LOCK_NB
	if wait {
		how = unix.LOCK_EX
	}
	err = unix.Access(s.dir, unix.W_OK)
	if err == nil {
		err = unix.Flock(int(dir.Fd()), how)
	}
	if err == unix.EWOULDBLOCK {
		err = ErrBusy
	}
	if err != nil {
		dir.Close()
		return nil, fmt.Errorf("%s: %w", s.dir, err)
	}
	return dir, nil
}

// CanFill reports whether Fill is worth trying now.
func (s Slot) CanFill() bool {
	dir, err := s.lock(false)
	if err != nil {
		return false
	}
	defer dir.Close()
	const roomNeeded = 64 << 20 // a snapshot must not be what fills a disk
	var disk unix.Statfs_t
	return unix.Fstatfs(int(dir.Fd()), &disk) == nil && disk.Bavail*uint64(disk.Bsize) > roomNeeded
}

// Fill gives the slot a snapshot, unless it has one. build calls save with the state, or with nil if
// the key cannot have one, and may use the scratch folder meanwhile.
func (s Slot) Fill(build func(scratch string, save func(*State) error) error) error {
	dir, err := s.lock(true)
	if err != nil {
		return err
	}
	defer dir.Close()
	if f, err := s.Open(); err == nil {
		return f.Close()
	}
	// Writers take turns, so what a killed one left under this name can simply go.
	scratch := filepath.Join(s.dir, "scratch")
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return build(scratch, func(state *State) error {
		draft := filepath.Join(scratch, "draft")
		if err := writeDurably(draft, encode(s.key, state)); err != nil {
			return err
		}
		s.evict()
		return os.Rename(draft, s.Path())
	})
}

// writeDurably writes a file through to the disk, since a seal would not notice what a loss of power had undone.
func writeDurably(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// evict makes room for one more file, at the cost of those that were last read longest ago.
func (s Slot) evict() {
	type entry struct {
		path string
		read int64
	}
	var entries []entry
	names, _ := os.ReadDir(s.dir)
	for _, name := range names {
		var stat unix.Stat_t
		if path := filepath.Join(s.dir, name.Name()); filepath.Ext(path) == extension && unix.Stat(path, &stat) == nil {
			entries = append(entries, entry{path, stat.Atim.Nano()})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(b.read, a.read) })
	for _, e := range entries[min(len(entries), maxFiles-1):] {
		os.Remove(sealPath(e.path))
		os.Remove(e.path)
	}
}
