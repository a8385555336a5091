package launcher

import (
	"archive/zip"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// checkJar refuses a file that -jar cannot run, before any time goes into starting a VM.
func checkJar(path string) error {
	jar, err := zip.OpenReader(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op == "open" {
		return refuse("Unable to access jarfile %s", path)
	}
	if err == nil {
		defer jar.Close()
		isManifest := func(f *zip.File) bool { return strings.EqualFold(f.Name, "META-INF/MANIFEST.MF") }
		if slices.ContainsFunc(jar.File, isManifest) {
			return nil
		}
	}
	return refuse("Invalid or corrupt jarfile %s", path)
}
