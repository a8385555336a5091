package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/vm"
)

// run starts a VM and carries out the command. The VM is not closed: the end of the process frees it sooner.
func (c *command) run() (status int, err error) {
	ctx := context.Background()
	missing := false
	defer func() {
		if missing {
			c.dumpInBackground()
		}
	}()
	m, err := vm.New(ctx, vm.Config{
		JavaHome: c.javaHome, Options: c.options, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, HandleSignals: true,
		OnMissingSnapshot: func() { missing = true },
	})
	if err == nil {
		status, err = c.runOn(ctx, m)
		if ending := m.Shutdown(ctx); err == nil {
			err = ending
		}
	}
	if exit, ok := errors.AsType[*vm.ExitError](err); ok {
		return exit.Status, nil
	}
	return status, err
}

// callHelper calls a static method of the JDK's LauncherHelper.
func callHelper(ctx context.Context, m *vm.VM, method string, args ...any) (any, error) {
	return m.CallStatic(ctx, classfile.BinaryName(binding.LauncherHelper), method, args...)
}

func (c *command) runOn(ctx context.Context, m *vm.VM) (status int, err error) {
	if err := c.showPreamble(ctx, m); err != nil {
		return 0, err
	}
	switch {
	case c.query != "":
		return 0, c.answer(ctx, m)
	case c.mode == noTarget:
		io.WriteString(os.Stderr, usage)
		return 1, nil
	case c.dryRun:
		return 0, c.checkMain(ctx, m)
	case c.mode == jarMode:
		return m.RunJar(ctx, c.target, c.args...)
	case c.mode == moduleMode:
		return m.RunModule(ctx, c.target, c.args...)
	}
	status, err = m.Run(ctx, c.target, c.args...)
	if err != nil {
		err = cmp.Or(c.checkMain(ctx, m), err)
	}
	return status, err
}

// checkMain has the JDK load the main class. If that cannot run, the JDK says why, in the user's language, and exits.
func (c *command) checkMain(ctx context.Context, m *vm.VM) error {
	name, err := callHelper(ctx, m, binding.LauncherHelperMakePlatformStringName, true, []byte(c.target))
	if err == nil {
		_, err = callHelper(ctx, m, binding.LauncherHelperCheckAndLoadMainName, true, c.mode, name)
	}
	return err
}

// showPreamble prints what is asked for besides the run itself.
func (c *command) showPreamble(ctx context.Context, m *vm.VM) (err error) {
	if c.showSettings != "" {
		_, err = callHelper(ctx, m, binding.LauncherHelperShowSettingsName, true, c.showSettings, 0, 0, 0)
	}
	if c.showVersion != "" && !isFinal(c.query) && err == nil {
		err = printVersion(ctx, m, c.showVersion)
	}
	return err
}

func (c *command) answer(ctx context.Context, m *vm.VM) (err error) {
	switch c.query {
	case "--list-modules":
		_, err = callHelper(ctx, m, binding.LauncherHelperListModulesName)
	case "--describe-module":
		_, err = callHelper(ctx, m, binding.LauncherHelperDescribeModuleName, c.queryValue)
	case "-fullversion", "--full-version":
		err = printFullVersion(ctx, m, c.query)
	case "--validate-modules": // starting the VM has done that
	default:
		err = printVersion(ctx, m, c.query)
	}
	return err
}

// printVersion prints to stdout for an option with two dashes, and to stderr for the older ones.
func printVersion(ctx context.Context, m *vm.VM, option string) error {
	onStderr := !strings.HasPrefix(option, "--")
	_, err := m.CallStatic(ctx, classfile.BinaryName(binding.VersionProps), binding.VersionPropsPrintName, onStderr)
	return err
}

func printFullVersion(ctx context.Context, m *vm.VM, option string) error {
	properties := classfile.BinaryName(binding.VersionProps)
	name, nameErr := m.GetStatic(ctx, properties, binding.VersionPropsLauncherName)
	version, err := m.GetStatic(ctx, properties, binding.VersionPropsRuntimeVersionName)
	err = cmp.Or(nameErr, err)
	switch {
	case err != nil:
	case option == "-fullversion":
		fmt.Fprintf(os.Stderr, "%s full version %q\n", name, version)
	default:
		fmt.Println(name, version)
	}
	return err
}
