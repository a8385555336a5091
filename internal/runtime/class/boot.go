package class

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/moka/moka/classfile"
)

// A bootEntry is a folder or jar that the boot loader searches besides the run-time image.
type bootEntry struct {
	module string // the one that it patches; empty for the boot class path
	path   string
	files  fs.FS
	close  func() error
}

// AppendBootPath adds a folder or a jar to the boot loader's search.
func (r *Registry) AppendBootPath(path string) error { return r.addBootEntry("", path) }

// openBootEntries adds those of -Xbootclasspath/a and --patch-module. Like a class path, they may name what is not
// there.
func (r *Registry) openBootEntries() {
	for _, path := range r.options.BootClassPath {
		r.AppendBootPath(path)
	}
	for _, p := range r.options.Properties {
		module, paths, ok := strings.Cut(p.Value, "=")
		if ok && strings.HasPrefix(p.Key, "jdk.module.patch.") {
			for _, path := range filepath.SplitList(paths) {
				r.addBootEntry(module, path)
			}
		}
	}
}

func (r *Registry) addBootEntry(module, path string) error {
	entry := bootEntry{module: module, path: path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		entry.files = os.DirFS(path)
		entry.close = func() error { return nil }
	} else {
		jar, err := zip.OpenReader(path)
		if err != nil {
			return err
		}
		entry.files, entry.close = jar, jar.Close
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bootEntries = append(r.bootEntries, entry)
	return nil
}

// loadBootClass returns neither a class nor an error if the boot loader has no such class.
func (r *Registry) loadBootClass(ctx Context, name string) (*Class, error) {
	r.mu.Lock()
	module, entries := r.Boot.moduleFor(classfile.PackageOf(name)), r.bootEntries
	r.mu.Unlock()
	d := Definition{Name: name}
	for _, e := range entries {
		if e.module == module.Name && d.Bytes == nil {
			if data, err := fs.ReadFile(e.files, classfile.ToUTF8(name)+".class"); err == nil {
				d.Bytes, d.Source = data, e.path
			}
		}
	}
	if d.Bytes == nil && module.Name != "" {
		var err error
		d.Bytes, err = r.image.Class(module.Name, name)
		if err != nil {
			return nil, Errorf(NoClassDefFoundError, "%s (%v)", name, err)
		}
	}
	if d.Bytes == nil {
		return nil, nil
	}
	c, err := r.Boot.Define(ctx, d)
	if err != nil {
		if winner := r.Boot.Find(name); winner != nil {
			return winner, nil // of a race to define it
		}
	}
	return c, err
}

// BootPackages returns the named packages in which the boot loader has defined a class, and where each comes from.
func (r *Registry) BootPackages() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	ids, locations := maps.Clone(r.Boot.classes), map[string]string{}
	if saved := r.Boot.saved; saved != nil {
		for id := range saved.classes.All {
			ids[r.savedName(id)] = id
		}
	}
	for name, id := range ids {
		pkg := classfile.PackageOf(name)
		if pkg == "" || locations[pkg] != "" {
			continue
		}
		if module := r.Boot.moduleFor(pkg); module.Name == "" {
			locations[pkg] = r.byID(id).source
		} else if r.image.ModuleOf(pkg) == module.Name { // the module of a proxy class comes from nowhere
			locations[pkg] = "jrt:/" + module.Name
		}
	}
	return locations
}
