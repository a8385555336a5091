package flags

import (
	"cmp"
	"os"
	"strings"
)

// ExpandWildcards replaces each entry dir/* of a class path by the jars in dir, if it has any.
func ExpandWildcards(classPath string) string {
	entries := strings.Split(classPath, ":")
	for i, entry := range entries {
		if dir, ok := strings.CutSuffix(entry, "*"); ok && (dir == "" || strings.HasSuffix(dir, "/")) {
			entries[i] = cmp.Or(jarsIn(dir), entry)
		}
	}
	return strings.Join(entries, ":")
}

func jarsIn(dir string) string {
	files, _ := os.ReadDir(dir + ".")
	var jars []string
	for _, file := range files {
		name := file.Name()
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, dir+name)
		}
	}
	return strings.Join(jars, ":")
}
