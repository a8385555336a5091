package launcher

import (
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/flags"
)

// A mainClass is the entry point of a program in the JDK.
type mainClass struct{ module, class string }

// String returns it as --module takes it.
func (m mainClass) String() string { return m.module + "/" + classfile.BinaryName(m.class) }

// A tool is one of the JDK's commands that is written in Java.
type tool struct {
	name       string
	main       mainClass
	allModules bool // it runs or compiles against user code, which may need any module
}

// The tools that attach to HotSpot or need a display are left out.
var tools = [...]tool{
	{"jar", mainClass{"jdk.jartool", binding.JarMain}, false},
	{"jarsigner", mainClass{"jdk.jartool", binding.JarsignerMain}, false},
	{"javac", mainClass{"jdk.compiler", binding.JavacMain}, true},
	{"javadoc", mainClass{"jdk.javadoc", binding.JavadocMain}, true},
	{"javap", mainClass{"jdk.jdeps", binding.JavapMain}, false},
	{"jdeprscan", mainClass{"jdk.jdeps", binding.JdeprscanMain}, false},
	{"jdeps", mainClass{"jdk.jdeps", binding.JdepsMain}, false},
	{"jimage", mainClass{"jdk.jlink", binding.JimageMain}, false},
	{"jlink", mainClass{"jdk.jlink", binding.JlinkMain}, true},
	{"jmod", mainClass{"jdk.jlink", binding.JmodMain}, false},
	{"jnativescan", mainClass{"jdk.jdeps", binding.JnativescanMain}, false},
	{"jshell", mainClass{"jdk.jshell", binding.JshellMain}, false},
	{"jwebserver", mainClass{"jdk.httpserver", binding.JwebserverMain}, false},
	{"keytool", mainClass{"java.base", binding.KeytoolMain}, false},
	{"rmiregistry", mainClass{"java.rmi", binding.RmiregistryMain}, false},
	{"serialver", mainClass{"jdk.compiler", binding.SerialverMain}, false},
}

func toolNames() []string {
	var names []string
	for _, t := range tools {
		names = append(names, t.name)
	}
	return names
}

// tool makes the command run a JDK tool. As with the tool's own launcher,
// an argument -Jx gives x to the VM, and wildcards in a class path are expanded.
func (p *parser) tool(name string, args []string) error {
	i := slices.Index(toolNames(), name)
	if i < 0 {
		return refuse("no tool is called %s; choose one of %s", name, strings.Join(toolNames(), ", "))
	}
	var options, toolArgs []string
	for j, arg := range args {
		if option, ok := strings.CutPrefix(arg, "-J"); ok {
			options = append(options, option)
			continue
		}
		if path, ok := strings.CutPrefix(arg, "--class-path="); ok {
			arg = "--class-path=" + flags.ExpandWildcards(path)
		} else if j > 0 && isClassPathOption(args[j-1]) {
			arg = flags.ExpandWildcards(arg)
		}
		toolArgs = append(toolArgs, arg)
	}
	if p.classPath != "" {
		p.define("env.class.path", flags.ExpandWildcards(p.classPath))
	}
	p.classPath = ""
	if tools[i].allModules {
		p.options = append(p.options, "--add-modules=ALL-DEFAULT")
	}
	return p.read(slices.Concat(options, []string{"--module", tools[i].main.String()}, toolArgs))
}

func isClassPathOption(option string) bool {
	return option == "-cp" || option == "-classpath" || option == "--class-path"
}
