//go:build linux

package vm

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/aotcache"
	"github.com/moka/moka/internal/persist/aotcode"
	"github.com/moka/moka/internal/persist/store"
	"github.com/moka/moka/internal/runtime/flags"
)

func wantsCache(o *flags.Options) bool { return o.AOTCache != "" && o.AOTMode != "off" }

// openCache gives a VM that has run no Java code its AOT cache, if it asks for one.
// A fault of the file only costs it the cache.
func (m *VM) openCache(c *Config) error {
	// Saved code has neither the polls that sampling needs nor the origins that the explorer shows.
	if !wantsCache(m.rt.Options) || m.rt.Events.Wants(event.KindSamples|event.KindCode) {
		return nil
	}
	cache, err := m.readCache(cachePath(m.rt.Options.AOTCache, c.Dir))
	if err != nil {
		m.warn("the AOT cache is not used", err)
		return nil
	}
	m.aot, err = aotcode.Start(m.rt, m.engine.Services(), cache)
	if err != nil {
		return err
	}
	m.rt.Classes.Archive = cache
	m.engine.UseArchive(m.aot)
	return nil
}

// readCache opens the cache under a key that names this very program, JDK and processor, the options,
// and the classes that are loaded so far.
func (m *VM) readCache(path string) (*aotcache.Cache, error) {
	files, err := m.library.identity()
	if err != nil {
		return nil, err
	}
	o := m.rt.Options
	target, codeCacheSize := jit.HostTarget(o.UseAVX), m.rt.Code.Usage().Size
	key := fmt.Sprintf("%s %v %d %s%x\n", files, target, codeCacheSize, o.Fingerprint(), m.rt.Classes.Layout())
	return aotcache.Open(aotcache.Config{Path: path, Key: key, Heap: m.rt.Heap, Image: m.rt.Image})
}

// startsCache reports whether the run is the first with its AOT cache. It then waits for a boot snapshot, since later
// runs will have one and could not use a cache made without. They do not wait, as each may need another snapshot.
func startsCache(c *Config, o *flags.Options) bool {
	return wantsCache(o) && store.IsVacant(cachePath(o.AOTCache, c.Dir))
}

// cachePath returns the file that a name leads to, so that writing the cache leaves a link to it in place.
func cachePath(name, dir string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
		if absolute, err := filepath.Abs(name); err == nil { // the process may move before the VM closes
			name = absolute
		}
	}
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}

// saveCache follows the halt. A cache that is in place but cannot be improved, as on a read-only disk, is no news.
func (m *VM) saveCache() {
	if m.aot == nil {
		return
	}
	err := m.aot.Save()
	if err != nil && m.aot.StartedEmpty() {
		m.warn("cannot write the AOT cache", err)
	}
}

func (m *VM) warn(what string, cause error) {
	fmt.Fprintf(m.rt.Diagnostics, "moka warning: %s: %v\n", what, cause)
}
