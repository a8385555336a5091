package filesys

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/moka/moka/internal/platform/errno"
)

func TestAZeroTimeIsLeftAlone(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "file"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	path, epoch, later := At(file.Name()), time.Unix(0, 0), time.Unix(1_000_000, 0)
	if err := path.SetTimes(Times{Accessed: epoch}, 0); err != nil {
		t.Fatal(err)
	}
	if err := Descriptor(file.Fd()).SetTimes(Times{Modified: later}); err != nil {
		t.Fatal(err)
	}
	for _, read := range []func(int) (Status, error){path.Status, path.FullStatus} {
		if s, err := read(0); !s.Accessed.Equal(epoch) || !s.Modified.Equal(later) {
			t.Errorf("accessed %v and modified %v: %v", s.Accessed, s.Modified, err)
		}
	}
}

func TestErrorsAreBare(t *testing.T) {
	dir := At(t.TempDir())
	if err := dir.Remove(0); err != errno.EISDIR {
		t.Errorf("unlinking a directory gives %v", err)
	}
	if err := dir.Remove(OnlyDirectory); err != nil {
		t.Fatal(err)
	}
	if _, err := dir.FullStatus(0); err != errno.ENOENT {
		t.Errorf("a missing file gives %v", err)
	}
}
