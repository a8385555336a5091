package class

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/testing/javatest"
)

// A fakeThread counts initialisers instead of running them.
type fakeThread struct{ initialized *atomic.Int32 }

func (*fakeThread) LoadClass(l *Loader, name string) (*Class, error)            { return nil, nil }
func (*fakeThread) SetConstantFields(*Class)                                    {}
func (*fakeThread) InitializationFailed(_ *Class, err error) (now, cause error) { return err, nil }
func (*fakeThread) Linking(*Class)                                              {}
func (*fakeThread) Await(wait func())                                           { wait() }

func (f *fakeThread) RunInitializer(c *Class) error {
	if c.Name == "java/util/ArrayList" {
		f.initialized.Add(1)
	}
	return c.Initialize(f)
}

func newRegistry(t testing.TB) (*Registry, func(string) *Class) {
	h, err := heap.New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	r := NewRegistry(h, javatest.Image(t), flags.Default(), nil)
	if err := r.Bootstrap(); err != nil {
		t.Fatal(err)
	}
	return r, func(name string) *Class {
		c, err := r.Boot.Load(&fakeThread{}, name)
		if err != nil {
			t.Error(err)
		}
		return c
	}
}

func TestMethodBlocksAreConsecutive(t *testing.T) {
	if size := unsafe.Sizeof(layout.Method{}); size != layout.BlockAlign {
		t.Errorf("a method block takes %d bytes", size)
	}
}

func TestSubtypes(t *testing.T) {
	_, load := newRegistry(t)
	for pair, want := range map[string]bool{
		"java/util/ArrayList java/util/AbstractCollection": true, "java/util/ArrayList java/lang/Iterable": true,
		"java/util/List java/lang/Object": true, "java/util/List java/util/ArrayList": false,
		"[I java/lang/Cloneable": true, "[I [Ljava/lang/Object;": false, "[[I [Ljava/lang/Object;": true, "[I [J": false,
		"[[I [Ljava/io/Serializable;": true, "[Ljava/util/List; [Ljava/lang/Object;": true,
		"[[Ljava/util/List; [[Ljava/util/Collection;": true, "[Ljava/lang/Object; [Ljava/lang/String;": false,
		"[[[[[[[[[Ljava/lang/Integer; [[[[[[[[[Ljava/lang/Number;": true, "[[Ljava/lang/String; [Ljava/lang/String;": false,
	} {
		sub, super, _ := strings.Cut(pair, " ")
		if got := load(sub).IsSubtypeOf(load(super)); got != want {
			t.Errorf("%s is a subtype of %s: got %v", sub, super, got)
		}
	}
}

func TestEveryBaseClassIsLaidOutSoundly(t *testing.T) {
	r, load := newRegistry(t)
	for module, name := range r.image.Classes() {
		if module != baseName {
			continue
		}
		c := load(name)
		last := len(c.Methods) - 1
		if r.Mirrored(c.Mirror()) != c || last >= 0 && r.MethodAt(c.Methods[last].Offset) != &c.Methods[last] {
			t.Fatalf("%s is not found from its mirror or its method", c)
		}
		used := make([]bool, c.Block.Size)
		for f := range c.InstanceFields {
			for at := f.Offset; at < f.Offset+f.Kind.Size(); at++ {
				if used[at] || f.Offset%f.Kind.Size() != 0 || at < layout.HeaderSize {
					t.Fatalf("%s is misplaced at %d", f, f.Offset)
				}
				used[at] = true
			}
		}
	}
}

func TestSelect(t *testing.T) {
	_, load := newRegistry(t)
	for _, test := range [][5]string{
		{"java/util/ArrayList", "java/lang/Object", "toString", "()Ljava/lang/String;", "java/util/AbstractCollection"},
		{"java/util/ArrayList", "java/util/List", "size", "()I", "java/util/ArrayList"},
		{"java/util/Stack", "java/util/SequencedCollection", "getFirst", "()Ljava/lang/Object;", "java/util/List"},
		{"[I", "java/lang/Object", "hashCode", "()I", "java/lang/Object"},
	} {
		m, err := load(test[0]).Select(load(test[1]).Method(test[2], test[3]))
		if err != nil || m.Class.Name != test[4] {
			t.Errorf("%v: got %v, %v", test, m, err)
		}
	}
}

func TestLookupTableGrows(t *testing.T) {
	r, _ := newRegistry(t)
	key := func(i int) layout.Offset { return layout.Offset(i * i * layout.BlockAlign) }
	for i := 1; i <= 200; i++ {
		r.String.Remember(key(i), layout.Offset(100+i))
	}
	for i := 1; i <= 300; i++ {
		if got := r.mem.Lookup(r.String.Offset, key(i)); i <= 200 && got != layout.Offset(100+i) || i > 200 && got != 0 {
			t.Fatalf("key %d gives %d", i, got)
		}
	}
}

func TestRacingThreadsInitializeOnce(t *testing.T) {
	_, load := newRegistry(t)
	var count atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			c := load("java/util/ArrayList")
			if err := c.Initialize(&fakeThread{&count}); err != nil || !c.IsInitialized() {
				t.Errorf("state %d: %v", c.State(), err)
			}
		})
	}
	group.Wait()
	if count.Load() != 1 {
		t.Errorf("the initialiser ran %d times", count.Load())
	}
}
