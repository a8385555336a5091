package class

import (
	"archive/zip"
	"io/fs"
	"os"

	"github.com/moka/moka/classfile"
)

// A bootEntry is a folder or jar that the boot loader searches after the run-time image.
type bootEntry struct {
	path  string
	files fs.FS
	close func() error
}

// AppendBootPath adds a folder or a jar to the boot loader's search.
func (r *Registry) AppendBootPath(path string) error {
	entry := bootEntry{path: path}
	if root, err := os.OpenRoot(path); err == nil {
		entry.files, entry.close = root.FS(), root.Close
	} else if jar, err := zip.OpenReader(path); err == nil {
		entry.files, entry.close = jar, jar.Close
	} else {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.appended = append(r.appended, entry)
	return nil
}

// loadBootClass returns neither a class nor an error if the boot loader has no such class.
func (r *Registry) loadBootClass(ctx Context, name string) (*Class, error) {
	r.mu.Lock()
	module, appended := r.Boot.moduleFor(classfile.PackageOf(name)), r.appended
	r.mu.Unlock()
	d := Definition{Name: name}
	if module.Name != "" {
		var err error
		if d.Bytes, err = r.image.Class(module.Name, name); err != nil {
			return nil, Errorf(NoClassDefFoundError, "%s (%v)", name, err)
		}
		appended = nil
	}
	for i := 0; i < len(appended) && d.Bytes == nil; i++ {
		if data, err := fs.ReadFile(appended[i].files, classfile.ToUTF8(name)+".class"); err == nil {
			d.Bytes, d.Source = data, appended[i].path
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

// BootPackages returns the packages in which the boot loader has defined a class, and where each comes from.
func (r *Registry) BootPackages() map[string]string {
	locations := map[string]string{}
	for c := range r.Classes {
		if c.File != nil && c.Loader.IsBoot() && c.Package() != "" && !c.IsHidden() {
			locations[c.Package()] = c.Source()
		}
	}
	return locations
}
