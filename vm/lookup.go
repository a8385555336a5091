//go:build linux

package vm

import (
	"context"
	"fmt"
	"strings"
	"unsafe"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/layout"
)

// A site is the methods that a name may mean in a class that is initialised. It is one worker's.
type site struct {
	class     *javaClass
	name      string
	overloads []*overload
	memo      memo
}

// onlyOverload returns nil unless there is a site, and its name means one method.
func (s *site) onlyOverload() *overload {
	if s == nil || len(s.overloads) != 1 {
		return nil
	}
	return s.overloads[0]
}

// A siteKey has a class or its name. With no method, it asks only for the class.
type siteKey struct {
	class             *javaClass
	className, method string
}

// maxRemembered bounds each of a worker's own tables, which need no lock.
const maxRemembered = 1024

func remember[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil || len(*table) == maxRemembered {
		*table = map[K]V{}
	}
	(*table)[key] = value
}

// recentSites is a cache before a worker's table of sites. Names are mostly constants, so it hashes their addresses.
type recentSites [64]struct {
	key  siteKey
	site *site
}

func (key siteKey) recentIndex() uint64 {
	addresses := addressOf(key.method) ^ addressOf(key.className)<<7 ^ uintptr(unsafe.Pointer(key.class))
	return uint64(addresses) * goldenRatio >> 58
}

// siteOf returns errThrown if it throws. Objects may move.
func (w *worker) siteOf(key siteKey) (*site, error) {
	recent := &w.recentSites[key.recentIndex()]
	if recent.site != nil && recent.key == key {
		return recent.site, nil
	}
	if s := w.sites[key]; s != nil {
		recent.key, recent.site = key, s
		return s, nil
	}
	return w.findSite(key)
}

func (w *worker) findSite(key siteKey) (*site, error) {
	s := &site{class: key.class, name: key.method}
	w.runTask(func() {
		if s.class == nil {
			s.class = w.findClass(key.className)
		}
		if s.class != nil && (key.class != nil || w.Initialize(s.class)) && s.name != "" {
			s.overloads = w.overloads(s.class, s.name)
		}
	})
	switch c := s.class; {
	case w.Failed():
		return nil, errThrown
	case strings.HasPrefix(s.name, constructorName) && (c.IsAbstract() || c.File == nil):
		return nil, fmt.Errorf("vm: %v has no instances of its own", c)
	case c.IsInitialized(): // and not just being initialised, by this very thread
		remember(&w.sites, key, s)
	}
	return s, nil
}

// callOnClass is call for a body that works on a class, which it initialises first.
func (m *VM) callOnClass(ctx context.Context, name string, body func(*worker, *javaClass) error) error {
	return m.call(ctx, func(w *worker) error {
		s, err := w.siteOf(siteKey{className: name})
		if err != nil {
			return err
		}
		return body(w, s.class)
	})
}

// loadClass is findClass, which may take long.
func (w *worker) loadClass(name string) *javaClass {
	var c *javaClass
	w.runTask(func() { c = w.findClass(name) })
	return c
}

// findClass returns the class of a name as Java source has it, or with $ for nesting. It returns nil if it throws.
func (w *worker) findClass(name string) *javaClass {
	if n := len(name) - len("[]"); n > 0 && name[n:] == "[]" {
		if element := w.findClass(name[:n]); element == nil {
			return nil
		} else if element.Kind != layout.Void && classfile.Dimensions(element.Name) < classfile.MaxDimensions {
			return element.ArrayClass()
		}
	}
	for _, k := range []layout.Kind("ZBCSIJFD") {
		if c := w.VM.Classes.Primitive(k); c.Name == name {
			return c
		}
	}
	return w.findNested(classfile.FromUTF8(name))
}

// findNested takes ever more of the last dots of a name for dollar signs, until it finds a class.
func (w *worker) findNested(name string) *javaClass {
	c, err := w.VM.Classes.LoaderOf(w.SystemLoader()).TryLoad(w.Thread, classfile.InternalName(name))
	w.Fail(err)
	if c == nil && err == nil {
		w.Throw(binding.ClassNotFoundException, name)
	}
	last := strings.LastIndexByte(name, '.')
	if last < 0 || !w.IsInstance(w.Block.Exception, binding.ClassNotFoundException) {
		return c
	}
	missing := w.Handle(w.Catch())
	c = w.findNested(name[:last] + "$" + name[last+1:])
	if w.IsInstance(w.Block.Exception, binding.ClassNotFoundException) {
		w.Catch()
		w.ThrowObject(missing.Ref())
	}
	return c
}

// StandIn implements rt.Caller, with an empty class on the class path.
func (w *worker) StandIn() *class.Class {
	if c := w.vm.standIn.Load(); c != nil {
		return c
	}
	const name = "Go"
	c := w.defineClass(w.VM.Classes.LoaderOf(w.SystemLoader()), name, classgen.New(name, classfile.Java7))
	w.vm.standIn.CompareAndSwap(nil, c)
	return c
}

// defineClass makes a hidden class that lasts as long as the VM. It returns nil if it throws.
func (w *worker) defineClass(loader *class.Loader, name string, file *classgen.Class) *javaClass {
	c, err := loader.Define(w.Thread, class.Definition{Name: name, Bytes: file.Bytes(), Source: "Go", Hidden: true})
	w.Fail(err)
	if err != nil {
		return nil
	}
	w.VM.Heap.Cells.New(c.Mirror())
	if !w.Initialize(c) {
		return nil
	}
	return c
}

// nameOf returns the name of a class in memory of Go's own, as the VM's names last only until Close.
func (w *worker) nameOf(c *javaClass) string {
	name, known := w.names[c]
	if known {
		return name
	}
	if c.IsArray() {
		name = w.nameOf(c.Element) + "[]"
	} else {
		name = clone(c.String())
	}
	remember(&w.names, c, name)
	return name
}

// clone returns a name from a class file as Go text of its own.
func clone(name string) string { return string([]byte(classfile.ToUTF8(name))) }
