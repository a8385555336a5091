// Package warmup holds the program that runs before the boot snapshot is taken.
package warmup

import (
	"archive/zip"
	"embed"
	"errors"
	"io/fs"
	"os"
)

// Main is the program's main class. It takes the path of its own jar.
const Main = "WarmUp"

// The classes are committed so that building moka needs no JDK. A test checks them against the source.
//
//go:generate sh -c "rm -rf classes && \"$JAVA_HOME/bin/javac\" -g:none -d classes WarmUp.java"
//go:embed classes
var classes embed.FS

// WriteJar writes the program as a jar, which is how most programs come.
func WriteJar(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	jar := zip.NewWriter(file)
	manifest, err := jar.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = manifest.Write([]byte("Manifest-Version: 1.0\r\n\r\n"))
	}
	root, _ := fs.Sub(classes, "classes")
	return errors.Join(err, jar.AddFS(root), jar.Close(), file.Close())
}
