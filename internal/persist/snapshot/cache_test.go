package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func slotIn(t *testing.T, key string) Slot {
	t.Helper()
	s, err := NewSlot(key)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// fill saves a state that holds only the slot's key, and counts that in builds.
func fill(s Slot, builds *atomic.Int32) error {
	return s.Fill(func(_ string, save func(*State) error) error {
		builds.Add(1)
		var state State
		state.String(s.key)
		return save(&state)
	})
}

func holdsItsKey(s Slot) error {
	f, err := s.Open()
	if err != nil {
		return err
	}
	defer f.Close()
	if got := f.String(); got != s.key {
		return fmt.Errorf("the snapshot of %q holds %q", s.key, got)
	}
	return nil
}

func TestManyFirstRunsBuildOnce(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	s := slotIn(t, "key")
	var builds atomic.Int32
	var runs sync.WaitGroup
	for range 16 {
		runs.Go(func() {
			if err := errors.Join(fill(s, &builds), holdsItsKey(s)); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if builds.Load() != 1 {
		t.Errorf("it was built %d times", builds.Load())
	}
}

func TestWhatAKilledWriterLeftIsCleared(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	s := slotIn(t, "key")
	scratch := filepath.Join(s.dir, "scratch")
	if err := errors.Join(os.MkdirAll(scratch, 0o700), os.WriteFile(filepath.Join(scratch, "draft"), []byte("half"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Open(); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("opening gives %v", err)
	}
	if err := errors.Join(fill(s, new(atomic.Int32)), holdsItsKey(s)); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(scratch); err == nil {
		t.Error("the scratch folder is still there")
	}
}

func TestAnotherKeysFileIsRefused(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	ours, theirs := slotIn(t, "ours"), slotIn(t, "theirs")
	if err := errors.Join(fill(theirs, new(atomic.Int32)), os.Rename(theirs.Path(), ours.Path())); err != nil {
		t.Fatal(err)
	}
	if _, err := ours.Open(); !errors.Is(err, errDamaged) {
		t.Errorf("opening gives %v", err)
	}
}

func TestTheFolderIsBounded(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var s Slot
	for i := range 2 * maxFiles {
		s = slotIn(t, fmt.Sprint("key ", i))
		if err := errors.Join(fill(s, new(atomic.Int32)), os.Symlink("stale", sealPath(s.Path())), holdsItsKey(s)); err != nil {
			t.Fatal(err)
		}
	}
	if entries, _ := os.ReadDir(s.dir); len(entries) != 2*maxFiles {
		t.Errorf("there are %d files and seals, want %d of each", len(entries), maxFiles)
	}
}

func TestIdentityFollowsContents(t *testing.T) {
	home, when := t.TempDir(), time.Unix(1e9, 0)
	identityWith := func(image string, written time.Time) string {
		path := filepath.Join(home, "lib", "modules")
		err := errors.Join(os.RemoveAll(filepath.Dir(path)), os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(image), 0o600), os.Chtimes(path, written, written))
		identity, identityErr := Identity(home)
		err = errors.Join(err, identityErr)
		if err != nil {
			t.Fatal(err)
		}
		return identity
	}
	first := identityWith("one", when)
	if identityWith("one", when) != first {
		t.Error("a copy has another identity")
	}
	if others := []string{identityWith("two", when), identityWith("one more", when), identityWith("one", when.Add(1))}; slices.Contains(others, first) {
		t.Errorf("one of %q is %q", others, first)
	}
	if program, _ := os.ReadFile("/proc/self/exe"); !hasBuildID(program[:4096]) || hasBuildID(program[4096:8192]) {
		t.Error("the build ID is not where it is looked for")
	}
}
