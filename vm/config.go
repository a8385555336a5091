//go:build linux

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

	"github.com/moka/moka/internal/runtime/flags"
)

// Config says how to make a VM. The zero Config is a VM with only the JDK's classes, no input and no output.
type Config struct {
	// ClassPath lists folders and jars. An entry "dir/*" means the jars in dir.
	ClassPath []string
	// FS, if not nil, is where the entries of ClassPath lie. Java sees them, read-only, in /proc/moka/files.
	FS fs.FS

	// JavaHome is the folder of a JDK 25. If it is empty, the VM takes the first JDK 25
	// among JAVA_HOME, the java on the PATH and the usual install folders.
	JavaHome string
	// JDK, if not nil, takes the place of JavaHome: its root holds a runtime made by "moka runtime".
	// Java sees it, read-only, in /proc/moka/jdk.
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
	// making one. New otherwise makes it on a background goroutine, and waits for that only if an earlier run
	// has ended before it was done.
	OnMissingSnapshot func()
}

func (c *Config) environment() []string {
	if c.Env == nil {
		return os.Environ()
	}
	return c.Env
}

// options parses the options that the Config stands for.
func (c *Config) options(l *library) (*flags.Options, error) {
	root := ""
	if c.FS != nil {
		root = classPathDir
	}
	entries := make([]string, len(c.ClassPath))
	for i, entry := range c.ClassPath {
		path, err := filepath.Abs(filepath.Join(root, entry))
		if err != nil {
			return nil, err
		}
		if strings.Contains(path, ":") {
			return nil, fmt.Errorf("the class path entry %s has a colon: give each entry as an element of its own", path)
		}
		if _, err := os.Stat(strings.TrimSuffix(path, "*")); err != nil && c.FS == nil {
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
		options.SetProperty("java.class.path", flags.ExpandWildcardsBy(l.listFolder, strings.Join(entries, ":")))
	}
	return options, nil
}

// resolve finds the JDK and parses the options.
func (c *Config) resolve() (*library, *flags.Options, error) {
	l, err := openLibrary(c)
	if err != nil {
		return nil, nil, err
	}
	options, err := c.options(l)
	if err != nil {
		return nil, nil, err
	}
	options.DefaultLibraryPath(c.environment())
	return l, options, nil
}
