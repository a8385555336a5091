package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/moka/moka/internal/platform/filesys"
)

func testFormat() Format { return Format{Magic: "moka test file\n\x00", MaxSize: 1 << 20} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func publish(format Format, path string, contents ...[]byte) error {
	draft, err := format.NewDraft(path)
	if err != nil {
		return err
	}
	return draft.Publish(contents...)
}

// read returns the contents of a file, once both ways of checking it have agreed.
func read(t *testing.T, format Format, path string) (string, error) {
	t.Helper()
	f, err := format.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	contents, err := f.ReadAll(func(size int) []byte { return make([]byte, size) })
	if verdict := f.Verify(); verdict != err {
		t.Errorf("ReadAll gives %v, and Verify %v", err, verdict)
	}
	return string(contents), err
}

func TestEveryDamageIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, publish(testFormat(), path, []byte("two "), []byte("pieces")))
	if got, err := read(t, testFormat(), path); got != "two pieces" {
		t.Fatalf("read %q, %v", got, err)
	}
	good, err := os.ReadFile(path)
	must(t, err)
	for i := range good {
		must(t, os.WriteFile(path, good[:i], 0o600))
		if _, err := read(t, testFormat(), path); err != ErrDamaged {
			t.Errorf("cut off at %d: %v", i, err)
		}
		flipped := slices.Clone(good)
		flipped[i] ^= 1
		must(t, os.WriteFile(path, flipped, 0o600))
		if _, err := read(t, testFormat(), path); err == nil {
			t.Errorf("byte %d can change unnoticed", i)
		}
	}
}

func TestAFileThatIsTooLargeLeavesTheOldOne(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	old := strings.Repeat("longer than one buffer ", 10_000)
	must(t, publish(testFormat(), path, []byte(old)))
	err := publish(testFormat(), path, make([]byte, 1<<20))
	if err == nil || !strings.Contains(err.Error(), "larger than 1 MB") {
		t.Errorf("got %v, want a refusal", err)
	}
	if got, err := read(t, testFormat(), path); got != old {
		t.Errorf("the old file is lost: %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOtherFilesAreNeitherReadNorReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("notes"), 0o600))
	_, readErr := read(t, testFormat(), path)
	for _, err := range []error{readErr, publish(testFormat(), path, []byte("new"))} {
		if err == nil || !strings.Contains(err.Error(), "is not a moka cache") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != "notes" {
		t.Errorf("the file now holds %q", got)
	}
}

func TestOneDraftAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	first, err := testFormat().NewDraft(path)
	must(t, err)
	if _, err := testFormat().NewDraft(path); !errors.Is(err, ErrBusy) {
		t.Errorf("a second draft gives %v", err)
	}
	// This writer has opened the draft, and gets the lock only once that has become the file itself.
	late, err := filesys.OpenForWriting(first.file.Name())
	must(t, err)
	defer late.Close()
	must(t, first.Publish([]byte("first")))
	if err := lockDraft(late); !errors.Is(err, ErrBusy) {
		t.Errorf("locking a published draft gives %v", err)
	}
	must(t, publish(testFormat(), path, []byte("second")))
}

func TestASealHoldsOnlyForItsFile(t *testing.T) {
	format := testFormat()
	format.Sealed = true
	path := filepath.Join(t.TempDir(), "file")
	must(t, publish(format, path, []byte("contents")))
	f, err := format.Open(path)
	must(t, err)
	defer f.Close()
	f.seal()
	f.checksum++
	if err := f.Verify(); err != nil {
		t.Errorf("a sealed file was read again: %v", err)
	}
	f.status.Changed = f.status.Changed.Add(1)
	if err := f.Verify(); err != ErrDamaged {
		t.Errorf("a file that has changed since its seal gives %v", err)
	}
}

func TestAFolderIsBounded(t *testing.T) {
	folder := Folder{Dir: filepath.Join(t.TempDir(), "moka"), Extension: ".test", Format: testFormat(), MaxFiles: 3}
	w, err := folder.Lock()
	must(t, err)
	defer w.Unlock()
	if folder.CanWrite() {
		t.Error("a second writer is let in")
	}
	must(t, os.WriteFile(filepath.Join(folder.Dir, "draft"), []byte("what a killed writer left"), 0o600))
	// Each key is last read later than the one before. Writing d again must displace nothing.
	for i, key := range []string{"a", "b", "c", "d", "d"} {
		must(t, w.Publish(key, []byte(key)))
		must(t, os.Chtimes(folder.Path(key), time.Unix(int64(1+i), 0), time.Time{}))
		os.Symlink("stale", sealPath(folder.Path(key)))
	}
	for _, key := range []string{"b", "c", "d"} {
		if got, err := read(t, folder.Format, folder.Path(key)); got != key {
			t.Errorf("the file of %s holds %q: %v", key, got, err)
		}
	}
	if entries, _ := os.ReadDir(folder.Dir); len(entries) != 2*folder.MaxFiles {
		t.Errorf("the folder holds %v, want three files and their seals", entries)
	}
	must(t, os.Chmod(folder.Dir, 0o770))
	if _, err := folder.Open("d"); err == nil || !strings.Contains(err.Error(), "another user can write") {
		t.Errorf("a shared folder gives %v", err)
	}
}

func TestIdentityFollowsContents(t *testing.T) {
	home, when := t.TempDir(), time.Unix(1e9, 0)
	identityWith := func(image string, written time.Time) string {
		path := filepath.Join(home, "lib", "modules")
		must(t, os.RemoveAll(filepath.Dir(path)))
		must(t, os.Mkdir(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(image), 0o600))
		must(t, os.Chtimes(path, written, written))
		identity, err := LibraryIdentity(home)
		must(t, err)
		return identity
	}
	first := identityWith("one", when)
	if identityWith("one", when) != first {
		t.Error("a copy has another identity")
	}
	others := []string{identityWith("two", when), identityWith("one more", when), identityWith("one", when.Add(1))}
	if slices.Contains(others, first) {
		t.Errorf("one of %q is %q", others, first)
	}
	if program, _ := os.ReadFile(programPath); !hasBuildID(program[:4096]) || hasBuildID(program[4096:8192]) {
		t.Error("the build ID is not where it is looked for")
	}
}
