package launcher

import (
	"cmp"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/tools/bind"
)

const bindUsage = `Usage: moka bind [options] <class>...

Writes a typed Go package that calls Java classes through package vm. A class is named as one of:

  org.jsoup.Jsoup                  the class, with all its public members
  org.jsoup.Jsoup::parse,clean     only those members; new means the constructors
  java.sql.Date=SQLDate            the class, under another Go name
  org.jsoup.nodes.*                every public class of the package

  -cp, --class-path <path>         folders and jars, separated by ':'; dir/* means the jars in dir
  -o <file>                        where to write (the standard output)
  --package <name>                 the Go package (that of go generate, or the file's folder)
  --nullable <class>::<members>    give those members pointers, so that nil can stand for null
  --long-names                     name every method with its parameters' types, as overloads are
  --java-home <folder>             the JDK to read
`

// bindCommand carries out "moka bind".
func bindCommand(args []string) error {
	request, output, err := readBindRequest(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, err := os.Stdout.WriteString(bindUsage)
		return err
	case err != nil:
		return refuse("%v; see moka bind --help", err)
	}
	source, err := bind.Generate(request)
	if err != nil {
		return err
	}
	if output != "" {
		return bind.WriteFile(output, source)
	}
	_, err = os.Stdout.Write(source)
	return err
}

func readBindRequest(args []string) (request bind.Request, output string, err error) {
	var classPath string
	options := flag.NewFlagSet("bind", flag.ContinueOnError)
	options.SetOutput(io.Discard)
	for _, name := range []string{"cp", "classpath", "class-path"} {
		options.StringVar(&classPath, name, "", "")
	}
	options.StringVar(&output, "o", "", "")
	options.StringVar(&request.Package, "package", "", "")
	options.StringVar(&request.JavaHome, "java-home", "", "")
	options.BoolVar(&request.LongNames, "long-names", false, "")
	options.Func("nullable", "", func(members string) error {
		request.Nullable = append(request.Nullable, members)
		return nil
	})
	for len(args) > 0 { // options may follow classes
		if err := options.Parse(args); err != nil {
			return request, "", err
		}
		args = options.Args()
		if len(args) > 0 {
			request.Classes, args = append(request.Classes, args[0]), args[1:]
		}
	}
	if len(request.Classes) == 0 {
		return request, "", errors.New("bind requires a class")
	}
	if classPath != "" {
		request.ClassPath = strings.Split(classPath, ":")
	}
	if request.Package == "" {
		request.Package, err = packageFor(output)
	}
	return request, output, err
}

// packageFor returns the package that runs go generate if a file is to lie there, and else the name of its folder.
func packageFor(file string) (string, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if filepath.Dir(file) == "." {
		return cmp.Or(os.Getenv("GOPACKAGE"), filepath.Base(dir)), err
	}
	return filepath.Base(dir), err
}
