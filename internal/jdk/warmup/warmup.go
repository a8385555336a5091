// Package warmup holds the program that runs before the boot snapshot is taken.
package warmup

import (
	"archive/zip"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Main is the program's main class. It takes the path of its own jar.
const Main = "WarmUp"

// JarName is the name of that jar in its folder.
const JarName = "warmup.jar"

// The classes are committed so that building moka needs no JDK. A test checks them against the source.
//
//go:generate sh -c "rm -rf classes && \"$JAVA_HOME/bin/javac\" -g:none -d classes WarmUp.java"
//go:embed classes
var classes embed.FS

// Write puts the program in a folder, in both forms that programs come in: as a jar, and its main class as a file too.
func Write(dir string) error {
	main, _ := classes.ReadFile("classes/" + Main + ".class")
	if err := os.WriteFile(filepath.Join(dir, Main+".class"), main, 0o600); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, JarName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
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
