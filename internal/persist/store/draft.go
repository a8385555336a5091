package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moka/moka/internal/platform/filesys"
)

// A Draft is the file that is to take another's place. Its writer holds its lock until Publish.
type Draft struct {
	file   *os.File
	format Format
	target string
	// beforeRename has the last word, once the draft is complete.
	beforeRename func() error
}

// NewDraft starts a new version of the file at path, or fails with ErrBusy. It comes before the work
// of making the contents, which is then not done in vain.
func (f Format) NewDraft(path string) (*Draft, error) {
	// Something else may get the name while the program runs.
	checkTarget := func() error { return f.checkReplaceable(path) }
	return f.openDraft(path+".moka-draft", path, checkTarget)
}

func (f Format) checkReplaceable(path string) error {
	old, err := f.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		old.Close()
	}
	return err
}

// IsVacant reports whether there is no file at path yet, or an empty one, and whether one can be put there.
func IsVacant(path string) bool {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return filesys.At(filepath.Dir(path)).CheckWritable() == nil
	}
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

func (f Format) openDraft(path, target string, beforeRename func() error) (*Draft, error) {
	file, err := filesys.OpenForWriting(path)
	if err != nil {
		return nil, err
	}
	err = lockDraft(file)
	if err == nil {
		_, err = f.inspect(file)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &Draft{file: file, format: f, target: target, beforeRename: beforeRename}, nil
}

func lockDraft(file *os.File) error {
	if err := lock(file, false); err != nil {
		return fmt.Errorf("lock %s: %w", file.Name(), err)
	}
	// The last writer may have published this very file since it was opened.
	opened, err := file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Lstat(file.Name())
	if err != nil || !os.SameFile(opened, named) {
		return ErrBusy
	}
	return nil
}

// Publish fills the draft with contents that come in pieces, and renames it to its target. If that
// fails, it removes the draft.
func (d *Draft) Publish(contents ...[]byte) error {
	defer d.file.Close()
	err := d.fill(contents)
	if err == nil {
		err = d.beforeRename()
	}
	if err == nil {
		err = os.Rename(d.file.Name(), d.target)
	}
	if err != nil {
		os.Remove(d.file.Name())
	}
	return err
}

func (d *Draft) fill(contents [][]byte) error {
	size := HeaderSize
	for _, piece := range contents {
		size += len(piece)
	}
	if !d.format.allowsSize(size) {
		return fmt.Errorf("%s would be larger than %d MB", d.target, d.format.MaxSize>>20)
	}
	if err := d.file.Truncate(0); err != nil {
		return err
	}
	pieces := append([][]byte{d.format.header(contents)}, contents...)
	for _, piece := range pieces {
		if _, err := d.file.Write(piece); err != nil {
			return err
		}
	}
	// A checksum shows what a loss of power has undone, but a seal would hide it.
	if d.format.Sealed {
		return d.file.Sync()
	}
	return nil
}
