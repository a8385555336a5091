package flags

import (
	"cmp"
	"os"
	"strings"
)

// ExpandWildcards replaces each entry dir/* of a class path by the jars in dir, if it has any.
func ExpandWildcards(classPath string) string { return ExpandWildcardsBy(ListFolder, classPath) }

// ListFolder returns the names in a folder on disk, which is empty or ends in a slash.
func ListFolder(dir string) (names []string) {
	files, _ := os.ReadDir(dir + ".")
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

// ExpandWildcardsBy is ExpandWildcards with another ListFolder.
func ExpandWildcardsBy(list func(dir string) []string, classPath string) string {
	entries := strings.Split(classPath, ":")
	for i, entry := range entries {
		if dir, ok := strings.CutSuffix(entry, "*"); ok && (dir == "" || strings.HasSuffix(dir, "/")) {
			entries[i] = cmp.Or(jarsIn(dir, list(dir)), entry)
		}
	}
	return strings.Join(entries, ":")
}

func jarsIn(dir string, names []string) string {
	var jars []string
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, dir+name)
		}
	}
	return strings.Join(jars, ":")
}
