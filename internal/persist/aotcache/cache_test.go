package aotcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

func open(t *testing.T, path, key string) *Cache {
	t.Helper()
	h, err := heap.New(8 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	c, err := Open(Config{Path: path, Key: key, Heap: h})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func save(t *testing.T, c *Cache, maxText int) {
	t.Helper()
	if err := c.Save(0, maxText, func() {}); err != nil {
		t.Fatal(err)
	}
}

func TestAFileStartsAfreshWhenItIsOldOrAnothers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.aot")
	for write := range maxGenerations + 2 {
		c := open(t, path, "key")
		if got, want := c.Generation(), write%maxGenerations; got != want {
			t.Fatalf("generation %d after %d writes, want %d", got, write, want)
		}
		save(t, c, 0)
	}
	if got := open(t, path, "another").Generation(); got != 0 {
		t.Errorf("another key has generation %d", got)
	}
}

func codeOf(level, size int) *Code {
	return &Code{Saved: codecache.Saved{Level: level, Size: size}, Bytes: make([]byte, size)}
}

func TestSizeIsBounded(t *testing.T) {
	path, m := filepath.Join(t.TempDir(), "app.aot"), &class.Method{Offset: layout.MetaStart}
	c := open(t, path, "key")
	c.Method(m).Codes = []*Code{codeOf(2, 600), codeOf(4, 500)}
	save(t, c, 1000)
	c = open(t, path, "key")
	if codes := c.Method(m).Codes; len(codes) != 1 || codes[0].Level != 4 || len(codes[0].Bytes) != 500 {
		t.Errorf("kept %+v, want only the level 4 code", codes)
	}
}

func TestOneWriterAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.aot")
	first, second := open(t, path, "first"), open(t, path, "second")
	err := first.Save(0, 0, func() {
		if err := second.Save(0, 0, func() { t.Error("the second writer went on") }); err != nil {
			t.Error(err)
		}
	})
	if err != nil || open(t, path, "first").Generation() != 1 {
		t.Errorf("the first writer's file is missing: %v", err)
	}
}

// What a compiler reads beside its view is not recorded, so it must follow from a class's identity.
func TestCompilersReadNoChangingStateBesideTheView(t *testing.T) {
	changing := regexp.MustCompile(strings.Join([]string{
		`\.(IsInitialized|ArrayClass|StaticAddr|Mirror|Words|IsDead)\(\)`,
		`\.(Subclasses|NestHost|PoolSlot|Module|AddrOf)\b`,
		`\.Resolve(Class|Holder|Field|Method|Special)\(`,
		`\.Block\.(Array|State|Lookup\w+|Pool|ID|Loader|MoreRefs)\b`,
		`\.Block\(\)\.(Entry|Words|Profile|Level|Invocations|BackEdges|Signature|Native)\b`,
	}, "|"))
	files := 0
	for _, dir := range []string{"../../../tier1", "../../../tier2", "../../compile/emit"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			isTest := strings.HasSuffix(path, "_test.go") || strings.Contains(path, "ssatest")
			if err != nil || !strings.HasSuffix(path, ".go") || isTest {
				return err
			}
			text, err := os.ReadFile(path)
			files++
			if changing.Match(text) {
				t.Errorf("%s uses %s: ask jit.View", path, changing.Find(text))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if files == 0 {
		t.Error("found no compiler")
	}
}
