package explain

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/tools/program"
)

// sources finds the source files of methods.
type sources struct {
	own, jdk []fs.FS
	archives []*zip.ReadCloser
	files    map[string][]string
}

type sourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// findSources looks where the user says, then beside the classes, then in the usual folders.
func findSources(given []string, p *program.Program, javaHome string) *sources {
	roots := slices.Clone(given)
	if strings.HasSuffix(p.Target, ".java") {
		roots = append(roots, filepath.Dir(p.Target))
	}
	for _, entry := range append(filepath.SplitList(flags.ExpandWildcards(p.ClassPath)), p.Target) {
		if base, isJar := strings.CutSuffix(entry, ".jar"); isJar {
			entry = base + "-sources.jar"
		}
		roots = append(roots, entry)
	}
	s := &sources{files: map[string][]string{}}
	for _, root := range append(roots, ".", "src", "src/main/java", "src/test/java") {
		if files := s.open(root); files != nil {
			s.own = append(s.own, files)
		}
	}
	s.jdk = slices.Clone(s.own)
	if library := s.open(filepath.Join(javaHome, "lib", "src.zip")); library != nil {
		modules, _ := fs.ReadDir(library, ".")
		for _, module := range modules {
			if files, err := fs.Sub(library, module.Name()); err == nil {
				s.jdk = append(s.jdk, files)
			}
		}
	}
	return s
}

// open returns the files of a folder or an archive, or nil.
func (s *sources) open(root string) fs.FS {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		return os.DirFS(root)
	}
	archive, err := zip.OpenReader(root)
	if err != nil {
		return nil
	}
	s.archives = append(s.archives, archive)
	return archive
}

func (s *sources) close() {
	for _, archive := range s.archives {
		archive.Close()
	}
}

// lines returns the lines of a method's source file, or nil.
func (s *sources) lines(m *method) []string {
	name := m.SourcePath()
	lines, known := s.files[name]
	if known || strings.Contains(m.File, "/") { // a class file can name any path it likes
		return lines
	}
	roots, names := s.own, []string{name, m.File} // a small program need not have its package's folders
	if m.JDK {
		roots, names = s.jdk, names[:1]
	}
	if text, found := readFirst(roots, names); found {
		lines = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF")), "\n")
	}
	s.files[name] = lines
	return lines
}

func readFirst(roots []fs.FS, names []string) (text string, found bool) {
	for _, name := range names {
		for _, root := range roots {
			if data, err := fs.ReadFile(root, name); err == nil {
				return string(data), true
			}
		}
	}
	return "", false
}

// of returns the lines that a method's bytecode comes from, and a few around each.
func (s *sources) of(m *method) (shown []sourceLine) {
	const before, after, bridged = 2, 1, 8
	var used []int
	for _, in := range m.profile.Instructions {
		if in.Line > 0 {
			used = append(used, in.Line)
		}
	}
	if used == nil {
		return nil
	}
	slices.Sort(used)
	lines, next := s.lines(m), 1
	for _, line := range used {
		if shown == nil || line-next > bridged {
			next = max(next, line-before)
		}
		for ; next <= min(line+after, len(lines)); next++ {
			shown = append(shown, sourceLine{next, lines[next-1]})
		}
	}
	return shown
}
