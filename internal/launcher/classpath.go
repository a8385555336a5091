package launcher

import (
	"archive/zip"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// expandWildcards replaces each entry dir/* of a class path by the jars in dir, if it has any.
func expandWildcards(classPath string) string {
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

// checkJar refuses a file that -jar cannot run, before any time goes into starting a VM.
func checkJar(path string) error {
	jar, err := zip.OpenReader(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op == "open" {
		return refuse("Unable to access jarfile %s", path)
	}
	if err == nil {
		defer jar.Close()
		if slices.ContainsFunc(jar.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, "META-INF/MANIFEST.MF") }) {
			return nil
		}
	}
	return refuse("Invalid or corrupt jarfile %s", path)
}
