package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// runtimeCommand carries out "moka runtime [--java-home JDK] [--add-modules LIST] DIR". It has jlink
// trim the class library to java.base and those modules, and then keeps only what the VM reads.
func runtimeCommand(args []string) (status int, err error) {
	var p parser
	if err := p.read(args); err != nil {
		return 0, err
	}
	isOther := func(option string) bool { return !strings.HasPrefix(option, "--add-modules=") }
	if p.mode != classMode || len(p.args) > 0 || slices.ContainsFunc(p.options, isOther) {
		return 0, refuse("runtime requires the name of one new folder, after any --add-modules")
	}
	jlink := slices.Concat([]string{"--tool=jlink", "--add-modules=java.base"}, p.options,
		[]string{"--no-header-files", "--no-man-pages", "--compress=zip-6", "--output", p.target})
	if p.javaHome != "" {
		jlink = slices.Insert(jlink, 0, "--java-home="+p.javaHome)
	}
	status, err = execute(jlink)
	if status != 0 || err != nil {
		return status, err
	}
	return 0, stripNativeCode(p.target)
}

// stripNativeCode removes HotSpot and the JDK's C libraries from a runtime, and the links that go:embed refuses.
// Those lead from one module's legal notices to another's.
func stripNativeCode(dir string) error {
	var err error
	for _, name := range []string{"bin", "lib/server", "lib/jexec", "lib/jspawnhelper", "lib/jvm.cfg", "lib/classlist"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return errors.Join(err, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Type() == fs.ModeSymlink || strings.HasSuffix(path, ".so")) {
			return os.Remove(path)
		}
		return err
	}))
}
