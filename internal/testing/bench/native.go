package main

import (
	"path/filepath"
	"strings"
)

// native times calls of C: of a library of our own, and of Debian's SQLite and zstd and the RocksDB of a given jar.
func (b *bench) native(rocksJar string) error {
	include := filepath.Join(b.home, "include")
	_, err := execute("gcc", "-O2", "-shared", "-fPIC", "-I"+include, "-I"+filepath.Join(include, "linux"),
		"-o", filepath.Join(b.scratch, "libcalls.so"), filepath.Join(b.folder("native"), "calls.c"))
	if err != nil {
		return err
	}
	list := func(paths ...string) string { return strings.Join(paths, string(filepath.ListSeparator)) }
	b.classPath = list(b.scratch, "/usr/share/java/sqlite-jdbc.jar", "/usr/share/java/zstd-jni.jar", rocksJar)
	debian, _ := filepath.Glob("/usr/lib/*-linux-gnu") // the pattern is well formed
	libraries := b.scratch
	for _, folder := range debian {
		libraries = list(libraries, folder, filepath.Join(folder, "jni"))
	}
	for side := range b.vms {
		b.vms[side] = append(b.vms[side], "--enable-native-access=ALL-UNNAMED", "-Djava.library.path="+libraries)
	}
	return b.tableOf("native", []string{"Peak, ms", "Memory, MB"}, b.warm)
}
