package launcher

import (
	"archive/zip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("lib", 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func jarWith(t *testing.T, entry string) string {
	var jar strings.Builder
	w := zip.NewWriter(&jar)
	if _, err := w.Create(entry); err != nil || w.Close() != nil {
		t.Fatal("cannot write a jar")
	}
	return jar.String()
}

// outline parses a command line, and returns the VM's options, the target and its arguments.
func outline(line string, env map[string]string) string {
	c, err := parse(strings.Fields(line), func(key string) string { return env[key] }, io.Discard)
	if err != nil {
		return "Error: " + err.Error()
	}
	options := slices.DeleteFunc(c.options, func(o string) bool {
		return strings.HasPrefix(o, "-Dsun.java.") || o == "-Djava.class.path=" || o == "-Djava.class.path=."
	})
	return strings.Join(slices.Concat(options, []string{"|", c.query + c.target}, c.args), " ")
}

func TestCommandLines(t *testing.T) {
	inFolderWith(t, map[string]string{
		"app.jar": "#!/bin/sh\n" + jarWith(t, "META-INF/MANIFEST.MF"), "bare.jar": jarWith(t, "A.class"),
		"lib/b.jar": "", "lib/a.JAR": "", "lib/c.zip": "", "Hi.java": "", "args": "-Da=1 Main x", "path": "p",
	})
	for line, want := range map[string]string{
		"-Xint Main -cp @args":                  "-Xint | Main -cp @args",
		"-cp x --class-path=lib/*:none/*: Main": "-Djava.class.path=lib/a.JAR:lib/b.jar:none/*: | Main",
		"-cp x -jar -Xint app.jar a":            "-Xint -Djava.class.path=app.jar | app.jar a",
		"-p mods --add-opens a/b=c -m a/b.C x":  "--module-path=mods --add-opens=a/b=c -Djdk.module.main=a | a/b.C x",
		"Hi.java x": "--add-modules=ALL-DEFAULT -Djdk.module.main=jdk.compiler | " +
			sourceLauncher.String() + " Hi.java x",
		"Gone.java":              "| Gone.java",
		"@args y":                "-Da=1 | Main x y",
		"-cp @path @@Main":       "-Djava.class.path=p | @Main",
		"--disable-@files @args": "| @args",
		"-version -foo":          "| -version",
		"--list-modules -p x":    "--module-path=x | --list-modules",
		"--tool javap -J-Xint -cp lib/* A": "-Xint -Djdk.module.main=jdk.jdeps | " +
			"jdk.jdeps/com.sun.tools.javap.Main -cp lib/a.JAR:lib/b.jar A",
		"-jar bare.jar":            "Error: Invalid or corrupt jarfile bare.jar",
		"-jar lib":                 "Error: Invalid or corrupt jarfile lib",
		"-p -Xint Main":            "Error: -p requires module path specification",
		"--module=":                "Error: --module requires module name",
		"--source 25 -jar app.jar": "Error: option -jar is not allowed with --source",
	} {
		if got := outline(line, nil); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestLauncherVariable(t *testing.T) {
	for text, want := range map[string]string{
		"-cp 'a b' -Xint": "-Xint -Xcomp -Djava.class.path=a b | Main",
		"Other":           "Error: Cannot specify main class in environment variable JDK_JAVA_OPTIONS",
		"-jar a.jar":      "Error: Option -jar is not allowed in environment variable JDK_JAVA_OPTIONS",
		"-version":        "Error: Option -version is not allowed in environment variable JDK_JAVA_OPTIONS",
		"-Da='b":          "Error: Unmatched quote in environment variable JDK_JAVA_OPTIONS",
	} {
		if got := outline("-Xcomp Main", map[string]string{"JDK_JAVA_OPTIONS": text, "CLASSPATH": "c"}); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSplitArgFile(t *testing.T) {
	for text, want := range map[string][]string{
		"\uFEFFa\r\n\r\n  b\tc # d\r\né": {"a", "b", "c", "é"},
		`-Dx="a b"'c"' ""`:               {`-Dx=a bc"`, ""},
		`c:\dir "c:\\dir\t#"`:            {`c:\dir`, "c:\\dir\t#"},
		"\"a:\\\r\n    b\" \"open\nnext": {"a:b", "open", "next"},
	} {
		if diff := cmp.Diff(want, splitArgFile(text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestHomeScript(t *testing.T) {
	for executable, want := range map[string]string{
		"/opt/moka":    "#!/opt/moka --home-script\n",
		"/my bin/moka": "#!/bin/sh\nexec '/my bin/moka' --home-script \"$0\" \"$@\"\n",
	} {
		if got := homeScript(executable); got != want {
			t.Errorf("%s: got %q, want %q", executable, got, want)
		}
	}
}
