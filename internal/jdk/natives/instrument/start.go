package instrument

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Start implements rt.Agents.
func (as *Agents) Start(t *rt.Thread) error {
	for _, option := range t.VM.Options.Agents {
		attributes := readManifest(t, option.Jar, "Premain-Class")
		if t.Catch() != 0 || attributes == nil {
			return fmt.Errorf("-javaagent:%s: the file is missing, or is not a jar with a manifest", option.Jar)
		}
		if attributes.class == "" {
			return fmt.Errorf("-javaagent:%s: the manifest has no Premain-Class", option.Jar)
		}
		appendToClassPath(t, option.Jar)
		if !t.Failed() {
			var options *string
			if option.HasOptions {
				options = &option.Options
			}
			as.start(t, option.Jar, attributes, binding.InstrumentationPremain, options)
		}
		if t.Failed() {
			printFailure(t)
			return fmt.Errorf("-javaagent:%s: the agent failed to start", option.Jar)
		}
	}
	return nil
}

// startLauncherAgent starts the agent that the manifest of an executable jar names.
func (as *Agents) startLauncherAgent(t *rt.Thread, jar string) {
	if attributes := readManifest(t, jar, "Launcher-Agent-Class"); attributes != nil {
		as.start(t, jar, attributes, binding.InstrumentationAgentmain, new(string))
	}
	if t.Failed() {
		printFailure(t) // the launcher does not say why
		t.Throw(binding.InternalError, "agent load/agentmain failed")
	}
}

// printFailure catches the exception in flight and prints it.
func printFailure(t *rt.Thread) {
	t.CallMethod(binding.ThrowablePrintStackTrace, layout.RefValue(t.Catch()))
}

func (as *Agents) start(t *rt.Thread, jar string, attributes *manifest, method binding.Method, options *string) {
	for _, path := range strings.Fields(attributes.bootClassPath) {
		if decoded, err := url.PathUnescape(path); err == nil {
			path = decoded
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(t.VM.Host.Path(jar)), path)
		}
		_ = t.VM.Classes.AppendBootPath(path) // agents list several names that their own jar may have
	}
	a := &agent{jar: jar, instrumentation: t.VM.Heap.Cells.New(0), mayRetransform: attributes.mayRetransform}
	as.mu.Lock()
	index := len(as.list)
	as.list = append(as.list, a)
	as.mu.Unlock()

	const canRedefine, canPrefixNatives, warn = 0, 0, 0
	object := t.New(binding.NewInstrumentation, layout.Value(index), canRedefine, canPrefixNatives, warn)
	if t.Failed() {
		return
	}
	*t.Mem.Cell(a.instrumentation) = object
	var text layout.Ref
	if options != nil {
		text = t.NewString(*options)
	}
	t.CallMethod(method,
		layout.RefValue(object), layout.RefValue(t.NewString(attributes.class)), layout.RefValue(text))
}

// manifest is what an agent's jar says of it.
type manifest struct {
	class, bootClassPath string
	mayRetransform       bool
}

// readManifest has the JDK read a jar's manifest. It returns nil if there is none, or if that throws.
func readManifest(t *rt.Thread, path, classAttribute string) *manifest {
	jar := t.Handle(t.New(binding.NewJarFile, layout.RefValue(t.NewString(path))))
	if t.Failed() {
		return nil
	}
	contents := t.Handle(t.CallMethod(binding.JarFileGetManifest, layout.RefValue(jar.Ref())).Ref())
	if !t.Failed() {
		t.CallMethod(binding.ZipFileClose, layout.RefValue(jar.Ref()))
	}
	if t.Failed() || contents.Ref() == 0 {
		return nil
	}
	value := func(name string) string {
		if t.Failed() {
			return ""
		}
		return strings.TrimSpace(t.GoString(t.CallMethod(binding.AttributesGetValue,
			layout.RefValue(*t.Field(contents.Ref(), binding.ManifestAttr).Ref()), layout.RefValue(t.NewString(name))).Ref()))
	}
	m := &manifest{
		class:          value(classAttribute),
		bootClassPath:  value("Boot-Class-Path"),
		mayRetransform: strings.EqualFold(value("Can-Retransform-Classes"), "true"),
	}
	if t.Failed() {
		return nil
	}
	return m
}
