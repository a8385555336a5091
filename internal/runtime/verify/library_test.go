package verify

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/testing/javatest"
)

var (
	allModules = flag.Bool("all-modules", false, "verify every module of the JDK, not only java.base")
	jars       = flag.String("jars", "", "verify the classes in the jars that match this pattern")
)

// A world loads classes from the JDK, and then from a jar if it has one.
type world struct {
	image  *jimage.Image
	jar    fs.FS
	loaded map[string]*loaded
}

func newWorld(t testing.TB) *world {
	return &world{image: javatest.Image(t), loaded: map[string]*loaded{}}
}

type loaded struct {
	*world
	file  *classfile.File
	super Class
}

func (c *loaded) Name() string          { return c.file.Name() }
func (c *loaded) File() *classfile.File { return c.file }
func (c *loaded) Super() Class          { return c.super }

func (c *loaded) SamePackage(other Class) bool {
	return classfile.PackageOf(c.file.Name()) == classfile.PackageOf(other.File().Name())
}

func (w *world) read(name string) []byte {
	data, _ := w.image.Class(w.image.ModuleOf(classfile.PackageOf(name)), name)
	if data == nil && w.jar != nil {
		data, _ = fs.ReadFile(w.jar, name+".class")
	}
	return data
}

func (w *world) Resolve(name string) (Class, error) {
	if w.loaded[name] == nil {
		data := w.read(name)
		if data == nil {
			return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
		}
		c, err := w.define(data)
		if err != nil {
			return nil, err
		}
		w.loaded[name] = c
	}
	return w.loaded[name], nil
}

func (w *world) define(data []byte) (*loaded, error) {
	f, err := classfile.ParseChecked(data, classfile.Options{Preview: true})
	if err != nil {
		return nil, err
	}
	c := &loaded{world: w, file: f}
	if f.Super != 0 {
		c.super, err = w.Resolve(f.SuperName())
	}
	return c, err
}

func (w *world) verifyNamed(name string) error {
	c, err := w.Resolve(name)
	if err == nil {
		err = Verify(c)
	}
	if err != nil {
		return err
	}
	// A method of a real compiler's whose locks were not seen to pair would never be compiled.
	for _, m := range c.File().Methods {
		if code := m.Code(); code != nil && !bytecode.LocksPair(bytecode.Method{Code: code, Pool: c.File().Pool}) {
			return fmt.Errorf("the locks of %s do not pair", m.Name())
		}
	}
	return nil
}

func (w *world) verifyBytes(data []byte) error {
	c, err := w.define(data)
	if err != nil {
		return err
	}
	return Verify(c)
}

func TestAcceptsTheJDK(t *testing.T) {
	w := newWorld(t)
	for module, name := range w.image.Classes() {
		if module != "java.base" && !*allModules {
			continue
		}
		// The holders are generated, and call the package's private linker methods with erased types.
		if err := w.verifyNamed(name); err != nil && !strings.HasSuffix(name, "$Holder") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAcceptsJars(t *testing.T) {
	paths, _ := filepath.Glob(*jars)
	if len(paths) == 0 {
		t.Skip("no jars match -jars")
	}
	w := newWorld(t)
	for _, path := range paths {
		jar, err := zip.OpenReader(path)
		if err != nil {
			t.Log(err)
			continue
		}
		w.jar, w.loaded = jar, map[string]*loaded{}
		for _, entry := range jar.File {
			if name, ok := strings.CutSuffix(entry.Name, ".class"); ok && !strings.HasSuffix(name, "module-info") {
				if err := w.verifyNamed(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("%s: %s: %v", path, name, err)
				}
			}
		}
		jar.Close()
	}
}

// Inference must accept whatever compilers write, so library classes without call sites serve to test it.
func TestInferenceAcceptsCollections(t *testing.T) {
	w, count := newWorld(t), 0
	for _, name := range w.image.Classes() {
		if !strings.HasPrefix(name, "java/util/") {
			continue
		}
		c, _ := w.Resolve(name)
		if f := c.File(); len(f.BootstrapMethods()) == 0 {
			v := newVerifier(c)
			v.inferring = true
			if err := v.methods((*verifier).infer); err != nil {
				t.Error(err)
			}
			count++
		}
	}
	if count < 500 {
		t.Errorf("only %d classes were tried", count)
	}
}

func TestDamagedClassesGetAnError(t *testing.T) {
	w, random, refused := newWorld(t), rand.New(rand.NewPCG(1, 2)), 0
	names := []string{
		"java/util/ArrayDeque", "java/util/Optional", "java/util/concurrent/FutureTask", "java/util/StringTokenizer",
	}
	const rounds = 4000
	for i := range rounds {
		data := slices.Clone(w.read(names[i%len(names)]))
		if i%3 == 0 {
			data[7] = classfile.Java6
		}
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.IntN(256) >> random.IntN(8))
		}
		err := w.verifyBytes(data)
		if _, ok := errors.AsType[*classfile.Error](err); ok {
			refused++
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("round %d: %v", i, err)
		}
	}
	if refused < rounds/2 {
		t.Errorf("only %d of %d damaged classes were refused", refused, rounds)
	}
}

func BenchmarkVerify(b *testing.B) {
	c, _ := newWorld(b).Resolve("java/util/concurrent/ConcurrentHashMap")
	for b.Loop() {
		Verify(c)
	}
}
