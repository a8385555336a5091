package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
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
	scratch := filepath.Join(s.folder.Dir, "scratch")
	leftover := filepath.Join(scratch, "leftover")
	if err := errors.Join(os.MkdirAll(scratch, 0o700), os.WriteFile(leftover, nil, 0o600)); err != nil {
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
	if _, err := ours.Open(); !errors.Is(err, errOtherKey) {
		t.Errorf("opening gives %v", err)
	}
}

func TestARefusalIsRemembered(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	s := slotIn(t, "key")
	if err := s.Fill(func(_ string, save func(*State) error) error { return save(nil) }); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Open(); !errors.Is(err, ErrRefused) {
		t.Errorf("opening gives %v", err)
	}
}
