package vm

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/runtime/flags"
)

// Config says how to make a VM. The zero Config is a VM with only the JDK's classes, no input and no output.
type Config struct {
	// ClassPath lists folders and jars. An entry "dir/*" means the jars in dir.
	ClassPath []string
	// FS, if not nil, is where the entries of ClassPath lie.
	FS fs.FS

	// JavaHome is the folder of a JDK 25. If it is empty, the VM takes the first JDK 25
	// among JAVA_HOME, the java on the PATH and the usual install folders.
	JavaHome string
	// JDK, if not nil, takes the place of JavaHome: its root holds a runtime made by "moka runtime".
	JDK fs.FS

	// MaxHeap is the largest size of the Java heap, in bytes. Zero means a quarter of the machine's memory.
	MaxHeap int64
	// Properties are Java system properties.
	Properties map[string]string
	// Options are options of the java command, such as "-Xss4m" or "--add-opens=java.base/java.lang=ALL-UNNAMED".
	// They override the fields above.
	Options []string

	// The standard streams. A nil Stdin is empty, and nil outputs discard.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Env is the environment, as "KEY=value". Nil means the process's.
	Env []string
	// Dir is the working directory. Empty means the process's.
	Dir string

	// OnEvent, if not nil, hears of compilations, deoptimizations and collections, one at a time. The VM may be
	// standing still meanwhile, so it must be quick. Neither it nor the streams may call the VM.
	OnEvent func(Event)

	// HandleSignals gives the process's signals to Java, as the java command does: SIGINT, SIGTERM and SIGHUP
	// run the shutdown hooks and end the VM, and SIGQUIT prints a thread dump.
	HandleSignals bool

	// OnMissingSnapshot, if not nil, is called when there is no boot snapshot for this Config, in place of
	// making one on a background goroutine. A short-lived program can start a process that calls BuildSnapshot.
	OnMissingSnapshot func()
}

func (c *Config) environment() []string {
	if c.Env == nil {
		return os.Environ()
	}
	return c.Env
}

// options parses the options that the Config stands for, given the folder that its class path is relative to.
func (c *Config) options(root string) (*flags.Options, error) {
	entries := make([]string, len(c.ClassPath))
	for i, entry := range c.ClassPath {
		path, err := filepath.Abs(filepath.Join(root, entry))
		if err != nil {
			return nil, err
		}
		if strings.Contains(path, ":") {
			return nil, fmt.Errorf("the class path entry %s has a colon: give each entry as an element of its own", path)
		}
		if _, err := os.Stat(strings.TrimSuffix(path, "*")); err != nil {
			return nil, fmt.Errorf("class path: %w", err)
		}
		entries[i] = path
	}
	var args []string
	if !c.HandleSignals {
		args = append(args, "-XX:-OmitStackTraceInFastThrow") // an Exception has its stack, however often it is thrown
	}
	if c.MaxHeap != 0 {
		args = append(args, fmt.Sprint("-Xmx", c.MaxHeap))
	}
	for _, key := range slices.Sorted(maps.Keys(c.Properties)) {
		args = append(args, "-D"+key+"="+c.Properties[key])
	}
	options, err := flags.Parse(append(args, c.Options...))
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		entries = []string{os.DevNull} // to the JDK, an empty class path means the working directory
	}
	if _, given := options.Property("java.class.path"); !given {
		options.SetProperty("java.class.path", flags.ExpandWildcards(strings.Join(entries, ":")))
	}
	return options, nil
}

// resolve finds the JDK and parses the options. The JDK's own code opens jars and its home by name,
// so what comes from an fs.FS is first copied to a folder that lasts as long as the VM.
func (m *VM) resolve(c *Config) (home jdkhome.Home, options *flags.Options, err error) {
	root, dir := "", c.JavaHome
	if c.FS != nil {
		root, err = m.unpack(c.FS, c.ClassPath...)
		if err != nil {
			return home, nil, fmt.Errorf("class path: %w", err)
		}
	}
	options, err = c.options(root)
	if err != nil {
		return home, nil, err
	}
	options.DefaultLibraryPath(c.environment())
	if c.JDK != nil {
		if _, err := jdkhome.Check(c.JDK); err != nil {
			return home, nil, fmt.Errorf("cannot use Config.JDK: %w", err)
		}
		dir, err = m.unpack(c.JDK, ".")
		if err != nil {
			return home, nil, err
		}
	}
	home, err = jdkhome.Find(dir)
	return home, options, err
}

// unpack copies some files and folders of files to a new temporary folder.
func (m *VM) unpack(files fs.FS, names ...string) (string, error) {
	root, err := os.MkdirTemp("", "moka-")
	if err != nil {
		return "", err
	}
	m.onClose(func() error { return os.RemoveAll(root) })
	for _, name := range names {
		top := filepath.Clean(strings.TrimSuffix(name, "*"))
		err := fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return copyFile(filepath.Join(root, name), files, name)
		})
		if err != nil {
			return "", err
		}
	}
	return root, nil
}

func copyFile(path string, files fs.FS, name string) error {
	source, err := files.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err := io.Copy(target, source); err != nil {
		target.Close()
		return err
	}
	return target.Close()
}
