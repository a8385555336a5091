package codecache

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

func newCache(t *testing.T, size int) *Cache {
	region, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(layout.Memory(layout.AddrOf(&region[0])-layout.CodeStart), uint64(size))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(c.Close(), unix.Munmap(region)); err != nil {
			t.Error(err)
		}
	})
	return c
}

func TestAddLookupFree(t *testing.T) { addLookupFree(t, newCache(t, 128<<10)) }

func TestAnonymousPages(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("under qemu, /proc/self/mem is the emulator's and cannot be relied on")
	}
	c := newCache(t, 128<<10)
	if err := c.MakeAnonymous(); err != nil {
		t.Fatal(err)
	}
	addLookupFree(t, c)
}

func addLookupFree(t *testing.T, c *Cache) {
	stubs, err := c.AddStubs(make([]byte, 100))
	if err != nil || c.Lookup(stubs+1) != nil || c.Lookup(0) != nil || c.Lookup(c.Usage().High+1) != nil {
		t.Fatalf("stubs and outside addresses must have no record (%v)", err)
	}
	text := func(id int) []byte { return bytes.Repeat([]byte{byte(id)}, 1+id*32%700) }
	var codes []*Code
	for id := 0; ; id++ {
		code := &Code{ID: id}
		if err := c.Add(code, text(id)); errors.Is(err, ErrFull) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		codes = append(codes, code)
	}
	full := c.Usage()
	for _, code := range codes {
		if code.ID%50 != 0 {
			if err := c.Free(code); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, code := range codes {
		want := code
		if code.State() == Freed {
			want = nil
		} else if !bytes.Equal(code.Bytes(), text(code.ID)) {
			t.Errorf("code %d has changed", code.ID)
		}
		if c.Lookup(code.Start+1) != want || c.Lookup(code.Start+layout.Addr(code.Size)) != want {
			t.Errorf("the look-up of code %d is wrong", code.ID)
		}
	}
	now := c.Usage()
	countsRight := full.Methods == len(codes) && now.Methods == (len(codes)+49)/50
	if !countsRight || now.MaxUsed != full.Used || now.Used > full.Used/10 {
		t.Errorf("usage went from %+v to %+v", full, now)
	}
	big := &Code{}
	if err := c.Add(big, make([]byte, 10<<10)); err != nil || c.Lookup(big.Start+5000) != big {
		t.Errorf("freed neighbours must make room for larger code (%v)", err)
	}
}

func TestNeverWritable(t *testing.T) {
	c := newCache(t, 64<<10)
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%x-%x r-xs", c.Usage().Low, c.Usage().High)
	if !strings.Contains(string(maps), want) || strings.Count(string(maps), "moka-code") != 1 {
		t.Errorf("want one mapping, for reading and executing:\n%s", maps)
	}
}

func TestStatesOnlyAdvance(t *testing.T) {
	var code Code
	if code.Advance(Invalidated) != Installed || code.Advance(NotEntrant) != Invalidated || code.State() != Invalidated {
		t.Errorf("the state is %d", code.State())
	}
}
