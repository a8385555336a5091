package launcher

import (
	"slices"
	"strings"

	"github.com/moka/moka/internal/runtime/flags"
)

// A tool is one of the JDK's commands that is written in Java.
type tool struct {
	name, main string
	allModules bool // it runs or compiles against user code, which may need any module
}

// The tools that attach to HotSpot or need a display are left out.
var tools = [...]tool{
	{"jar", "jdk.jartool/sun.tools.jar.Main", false},
	{"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main", false},
	{"javac", "jdk.compiler/com.sun.tools.javac.Main", true},
	{"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", true},
	{"javap", "jdk.jdeps/com.sun.tools.javap.Main", false},
	{"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", false},
	{"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", false},
	{"jimage", "jdk.jlink/jdk.tools.jimage.Main", false},
	{"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", true},
	{"jmod", "jdk.jlink/jdk.tools.jmod.Main", false},
	{"jnativescan", "jdk.jdeps/com.sun.tools.jnativescan.Main", false},
	{"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", false},
	{"jwebserver", "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer", false},
	{"keytool", "java.base/sun.security.tools.keytool.Main", false},
	{"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", false},
	{"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", false},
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
	return p.read(slices.Concat(options, []string{"--module", tools[i].main}, toolArgs))
}

func isClassPathOption(option string) bool {
	return option == "-cp" || option == "-classpath" || option == "--class-path"
}
