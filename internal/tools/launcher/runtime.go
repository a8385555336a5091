package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/jdk/natives/jni"
	"github.com/moka/moka/vm"
)

// runtimeCommand carries out "moka runtime [--java-home JDK] [--add-modules LIST] [--c-libraries keep] DIR". It has
// jlink trim the class library to java.base, the locales and those modules, keeps only what the VM reads and the legal
// notices, and adds a boot snapshot.
func runtimeCommand(args []string) (status int, err error) {
	var keepsLibraries bool
	setLibraries := func(choice string) bool {
		keepsLibraries = choice == "keep"
		return keepsLibraries || choice == "drop"
	}
	p := parser{settings: []setting{{"--c-libraries", "keep or drop", setLibraries}}}
	if err := p.read(args); err != nil {
		return 0, err
	}
	isOther := func(option string) bool { return !strings.HasPrefix(option, "--add-modules=") }
	if p.mode != classMode || len(p.args) > 0 || slices.ContainsFunc(p.options, isOther) {
		return 0, refuse("runtime requires the name of one new folder, after any --add-modules and --c-libraries")
	}
	// The JDK formats a locale that it lacks as English, and says nothing. So none may be left out.
	jlink := slices.Concat([]string{"--tool=jlink", "--add-modules=java.base," + jdkhome.LocaleModule}, p.options,
		[]string{"--no-header-files", "--no-man-pages", "--compress=zip-6", "--output", p.target})
	if p.javaHome != "" {
		jlink = slices.Insert(jlink, 0, "--java-home="+p.javaHome)
	}
	status, err = execute(jlink)
	if status != 0 || err != nil {
		return status, err
	}
	if err := makeEmbeddable(p.target, keepsLibraries); err != nil {
		return 0, err
	}
	return 0, vm.BundleSnapshot(p.target)
}

// makeEmbeddable removes HotSpot and the JDK's C libraries from a runtime, and replaces the links, which go:embed
// refuses. Those lead from one module's legal notices to another's. It may keep the libraries that the VM can load.
func makeEmbeddable(dir string, keepsLibraries bool) error {
	var err error
	for _, name := range []string{"bin", "lib/server", "lib/jexec", "lib/jspawnhelper", "lib/jvm.cfg", "lib/classlist"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return errors.Join(err, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasSuffix(path, ".so") && (!keepsLibraries || jni.IsReplaced(entry.Name())):
			return os.Remove(path)
		case entry.Type() == fs.ModeSymlink:
			return replaceByCopy(path)
		}
		return nil
	}))
}

func replaceByCopy(link string) error {
	contents, err := os.ReadFile(link)
	if err != nil {
		return err
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	return os.WriteFile(link, contents, 0o644)
}
