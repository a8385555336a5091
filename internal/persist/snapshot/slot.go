package snapshot

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/moka/moka/internal/persist/store"
)

// Slot is the place of one key's snapshot, in the user's cache folder.
type Slot struct {
	folder store.Folder
	key    string
}

// NewSlot returns the slot of a key.
func NewSlot(key string) (Slot, error) {
	const maxFiles = 8
	dir, err := store.UserDir()
	format := store.Format{Magic: "moka snapshot\n\x00\x00", Sealed: true}
	return Slot{store.Folder{Dir: dir, Extension: ".snapshot", Format: format, MaxFiles: maxFiles}, key}, err
}

// Path returns the name of the snapshot's file.
func (s Slot) Path() string { return s.folder.Path(s.key) }

// Open returns the slot's snapshot.
func (s Slot) Open() (*File, error) {
	file, err := s.folder.Open(s.key)
	if err != nil {
		return nil, err
	}
	f, err := load(file, s.key)
	if err != nil {
		file.Close()
	}
	return f, err
}

// CanFill reports whether Fill is worth trying now.
func (s Slot) CanFill() bool { return s.folder.CanWrite() }

// Begin leaves word that a run is about to Fill the slot, for the next one to find if this one ends too soon.
func (s Slot) Begin() {
	w, err := s.folder.TryLock()
	if err != nil {
		return
	}
	defer w.Unlock()
	if f, err := s.Open(); err == nil {
		f.Close()
	} else if !errors.Is(err, ErrRefused) {
		_ = w.Publish(s.key, encodeAs(begun, s.key, nil)) // without it, the next run only begins again
	}
}

// forgetBeginning keeps the next run from waiting for a snapshot that has failed for another reason than time.
func (s Slot) forgetBeginning() {
	if f, err := s.Open(); err == nil {
		f.Close()
	} else if errors.Is(err, ErrUnfinished) {
		os.Remove(s.Path())
	}
}

// Fill gives the slot a snapshot, unless it has one by the time that other writers are done. build calls save
// with the state, or with nil if the key cannot have one, and may use the scratch folder meanwhile.
func (s Slot) Fill(build func(scratch string, save func(*State) error) error) error {
	w, err := s.folder.Lock()
	if err != nil {
		return err
	}
	defer w.Unlock()
	if f, err := s.Open(); err == nil {
		return f.Close()
	}
	defer s.forgetBeginning()
	// Writers take turns, so what a killed one left under this name can simply go.
	scratch := filepath.Join(s.folder.Dir, "scratch")
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return build(scratch, func(state *State) error { return w.Publish(s.key, encode(s.key, state)) })
}
