package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/testing/browsertest"
	"github.com/moka/moka/internal/testing/javatest"
)

var screenshots = flag.String("screenshots", "", "a folder in which to leave pictures of the tools' pages")

// A workshop is a folder in which the tools run on the classes of testdata/tools.
type workshop struct {
	*testing.T
	dir, classes string
	pid          int // of the last run
}

func newWorkshop(t *testing.T) *workshop {
	t.Parallel()
	return &workshop{T: t, dir: t.TempDir(), classes: javatest.Compile(t, "testdata/tools")}
}

// run runs moka, requires an exit status, and returns all that it printed.
func (w *workshop) run(status int, args ...string) string {
	w.Helper()
	cmd := exec.Command("moka", args...)
	cmd.Dir = w.dir
	cmd.Env = append(
		os.Environ(),
		"JAVA_HOME="+javatest.Home(w),
		"XDG_CACHE_HOME="+javatest.Cache(),
		"CLASSPATH="+w.classes,
		"LC_ALL=C.UTF-8",
	)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		w.Fatalf("moka %q: %v, want status %d\n%s", args, err, status, out)
	}
	w.pid = cmd.Process.Pid
	return string(out)
}

func (w *workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workshop) read(name string) string {
	w.Helper()
	data, err := os.ReadFile(w.path(name))
	w.check(err)
	return string(data)
}

func (w *workshop) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workshop) match(text string, patterns ...string) {
	w.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			w.Errorf("no %s in:\n%.6000s", pattern, text)
		}
	}
}

// hostile is a legal name for a method, though not in Java.
const hostile = `'"&amp, =1`

// rename replaces a name in a class file, which it takes from the compiled classes and puts in front of them.
func (w *workshop) rename(class string, pairs ...string) {
	data, err := os.ReadFile(filepath.Join(w.classes, class+".class"))
	w.check(err)
	constant := func(s string) []byte { return append([]byte{1, 0, byte(len(s))}, s...) }
	for i := 0; i < len(pairs); i += 2 {
		data = bytes.Replace(data, constant(pairs[i]), constant(pairs[i+1]), 1)
	}
	w.check(os.WriteFile(w.path(class+".class"), data, 0o666))
	w.classes = w.dir + ":" + w.classes
}

func (w *workshop) wellFormed(name string) {
	w.Helper()
	for d := xml.NewDecoder(strings.NewReader(w.read(name))); ; {
		if _, err := d.Token(); err == io.EOF {
			return
		} else if err != nil {
			w.Fatalf("%s: %v", name, err)
		}
	}
}

// look checks that the page follows the colour scheme and is no wider than the window.
func (w *workshop) look(p *browsertest.Page, name string) {
	w.Helper()
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(22, 24, 29)"} {
		p.Prefer(scheme)
		if got := p.Eval("getComputedStyle(document.body).backgroundColor"); got != paper {
			w.Errorf("%s: the %s background is %s", name, scheme, got)
		}
		if *screenshots != "" {
			w.check(os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), p.Screenshot(), 0o666))
		}
	}
	if p.Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
		w.Errorf("%s is wider than the window", name)
	}
}

func TestLogsForTools(t *testing.T) {
	w := newWorkshop(t)
	w.rename("Shapes", "small", hostile)
	out := w.run(7, "-Xbatch", "-XX:+CITime", "-XX:+LogCompilation", "-XX:LogFile=log.xml", "-XX:+DumpPerfMapAtExit",
		"-XX:EventLog=events", "-XX:CPUProfile=cpu", "-XX:SamplesPerSecond=500", "Shapes")
	w.match(out, `^Level 4 +[1-9]\d* +\d+ +0 `, `^Total +[1-9]`)

	w.wellFormed("log.xml")
	w.match(
		w.read("log.xml"),
		`^<nmethod compile_id='\d+' level='4' compiler='c2' .* method='Shapes work \(I\)I' bytes='\d+' stamp='[\d.]+'/>$`,
		`^<method id='\d+' holder='\d+' name='&apos;&quot;&amp;amp, =1' return='(\d+)' arguments='\d+' bytes='\d+'/>\n`+
			`<call .*\n<inline_success `,
		`^<uncommon_trap reason='unstable_if' .*\n<jvms bci='\d+' method='Shapes work \(I\)I'`,
		`^<inline_fail reason='virtual call'/>$`,
	)

	perfMap := fmt.Sprintf("/tmp/perf-%d.map", w.pid)
	defer os.Remove(perfMap)
	symbols, err := os.ReadFile(perfMap)
	w.check(err)
	w.match(string(symbols), `^[0-9a-f]+ [0-9a-f]+ Shapes::work \[level 4\]$`)

	var traps string
	w.check(event.ReadFile(w.path("events"), func(_ time.Duration, e event.Event) {
		if d, ok := e.(event.Deoptimization); ok {
			traps += fmt.Sprintln(d.Reason, d.Check)
		}
	}))
	w.match(traps, `^unstable_if Shapes::work \(Shapes.java:14\)$`)

	cpu, err := profile.ParseData([]byte(w.read("cpu")))
	w.check(err)
	var stacks string
	for _, sample := range cpu.Sample {
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stacks += fmt.Sprintf("%s %s:%d, ", line.Function.Name, line.Function.Filename, line.Line)
			}
			stacks += "| "
		}
		stacks += fmt.Sprintln(sample.Label["level"])
	}
	w.match(
		stacks,
		`^Shapes.spin \[level 4\] Shapes.java:(19|20), Shapes.outer \[level 4\] Shapes.java:23, .*Shapes.main .*\[4\]$`,
	)

	w.match(
		w.run(1, "-XX:EventLog=events", "-XX:EventKinds=gc", "Shapes"),
		`no event is called gc; choose from default,all,compile_started`,
	)
	w.match(w.run(1, "-XX:CPUProfile=no/such", "Shapes"), `-XX:CPUProfile: open no/such: no such file`)
	w.match(
		w.run(1, "-XX:EventLog=/dev/full", "Nowhere"),
		`\Amoka warning: write /dev/full: no space left on device\nError: Could not find`,
	)
}

func TestWarmupMarksEvents(t *testing.T) {
	w := newWorkshop(t)
	// With -Xbatch the iterations of the events are fixed. How fast each was is the machine's business.
	w.match(w.run(0, "warmup", "--forks=1", "--iterations=200", "-Xbatch", "Bench::climbs"),
		`^ +\d+ +level 3: Bench::sumTo$`, `^ +\d+ +level 4: Bench::sumTo`, `^ +events +3.*4`)
	w.match(
		w.run(0, "warmup", "--forks=1", "-Xbatch", "Bench::rare"),
		`^ +900 +deoptimization: \w+ in Bench::rare \(Bench.java:23\)`,
	)
	w.match(
		w.run(0, "warmup", "--forks=2", "-Xbatch", "Bench"),
		`shape +warm-up, in 2 forks`,
		`steady time +10.0 µs \(99% interval`,
		`steady after +50 iterations and 4.50 ms`,
		`^ +50 +10.0 µs, 8.99× faster$`,
		`^ +900 +deoptimization: \w+ in Bench::rare \(Bench.java:23\)`,
	)
	for _, method := range []string{"Bench::flag", "Bench::ratio", "Bench::text", "java.lang.System::nanoTime"} {
		w.match(w.run(0, "warmup", "--forks=1", "--iterations=8", method), `shape +.*, in 1 fork$`)
	}
}

func TestWarmupFailures(t *testing.T) {
	w := newWorkshop(t)
	for args, message := range map[string]string{
		"Bench::takes": `^Error: Bench has no static method takes without parameters; ` +
			`it has climbs, exits, `,
		"Nowhere::run":                    `^Error: there is no class Nowhere on the class path$`,
		"Bench::exits":                    `ended the VM before its last iteration`,
		"-XX:+Bogus Bench::rare":          `^Unrecognized VM option 'Bogus'`,
		"--vs -Xbogus Bench::rare":        `^Unrecognized option: -Xbogus`,
		"--vs-java /no/java Bench::rare":  `^Error: --vs-java needs the path of a java command`,
		"--iterations 1 Bench::rare":      `^Error: --iterations requires a number from 4 to 20000$`,
		"--html no/page.html Bench::rare": `^Error: cannot write no/page.html: no such file`,
		"Bench::rare --forks 2":           `^Error: a method takes no arguments: put --forks before Bench::rare$`,
		"--timings took{ms} Bench":        `the program printed 0 timings`,
		"":                                `^Error: warmup requires something to run`,
	} {
		w.match(w.run(1, append([]string{"warmup"}, strings.Fields(args)...)...), message)
	}
	for _, c := range []struct {
		method  string
		status  int
		message string
	}{
		{"throwsLater", 1,
			`^Error: Bench::throwsLater threw in iteration 0:\njava.lang.IllegalStateException: out of coffee\n` +
				`\tat Bench.throwsLater`},
		{"interruptsLater", 130, `^Error: interrupted in fork 2 of 3 on moka`},
	} {
		w.match(w.run(c.status, "warmup", "--forks=3", "--iterations=10", "--json=partial.json", "Bench::"+c.method),
			c.message, `the results are of the 1 fork that had finished$`, `shape +.*, in 1 fork$`)
		w.match(w.read("partial.json"), `"stopped":"[^"]*fork 2 of 3`, `"times":\[(\d+,){9}\d+\]`)
		w.check(os.Remove(w.path("first")))
	}
}

func TestWarmupFiles(t *testing.T) {
	w := newWorkshop(t)
	const file = `</script><img src=x onerror=alert(1)>`
	w.rename("Bench", "rare", hostile, "Bench.java", file)
	out := w.run(0, "warmup", "--forks=2", "-Xbatch",
		"--vs", "-XX:TieredStopAtLevel=1", "--vs-java", javatest.Tool(t, "java"),
		"--json=r.json", "--csv=r.csv", "--bench=r.txt", "--svg=r.svg", "--html=r.html", "Bench")
	w.match(out, `^○ moka -XX:TieredStopAtLevel=1$`, `^× java `, `against moka +no difference`)
	w.match(w.read("r.txt"), `^BenchmarkBench/vm=moka\t950\t1000\d.\d ns/op$`, `^BenchmarkBench/vm=java_\S+\t950\t`)
	w.wellFormed("r.svg")
	trap := regexp.QuoteMeta("Bench::" + hostile + " (" + file + ":23)")

	var report struct {
		Configurations []struct {
			Class string
			Forks []struct{ Times []float64 }
		}
	}
	w.check(json.Unmarshal([]byte(w.read("r.json")), &report))
	if c := report.Configurations; len(c) != 3 || c[2].Class != "warm-up" || c[2].Forks[1].Times[999] != 10_011 {
		t.Errorf("the JSON has %.300v", c)
	}
	rows, err := csv.NewReader(strings.NewReader(w.read("r.csv"))).ReadAll()
	w.check(err)
	w.match(strings.Join(rows[1+900], "|"), `^moka\|1\|900\|10003\|false\|.*`+trap)

	p := browsertest.Open(t, w.path("r.html"))
	w.look(p, "warmup")
	w.match(p.Text("td.bad"), trap)
	w.match(p.Text("svg title"), trap)
	p.Click("a", "java ")
	w.match(p.Text(":target"), `^● java `)
	w.match(p.Eval("document.querySelectorAll('script, img').length"), `^0$`)
}

// follow clicks a link of the explain page, and waits for the view that it leads to.
func follow(p *browsertest.Page, selector, text string) {
	p.Click(selector, text)
	p.Await("document.querySelector('main').dataset.shows === location.hash")
}

func openExplanation(w *workshop) *browsertest.Page {
	p := browsertest.Open(w.T, w.path("explain.html"))
	p.Await("document.querySelector('#hot')")
	return p
}

func TestExplain(t *testing.T) {
	w := newWorkshop(t)
	w.rename("Shapes", "small", hostile)
	sources, err := filepath.Abs("testdata/tools")
	w.check(err)
	const exclude = "-XX:CompileCommand=exclude,Shapes::excluded"
	w.match(w.run(7, "explain", "--source-path", sources, "-Xbatch", exclude, "Shapes"), `^done$`, `wrote explain.html`)
	p := openExplanation(w)
	w.look(p, "overview")
	w.match(p.Text("#hot"), `Shapes::spin\(long\)\s+4\s`)
	w.match(p.Text("#stuck"), `Shapes::excluded\s+0\s+barred: excluded by CompileCommand`)
	w.match(p.Text("#calls"), `IntUnaryOperator::applyAsInt\s+Shapes::apply Shapes.java:7\s+virtual call`)
	w.match(
		p.Text("#megamorphic"),
		`Shapes::apply Shapes.java:7\s+IntUnaryOperator.applyAsInt on Shapes\$\$Lambda/0x\w+ 2\d%, .* others (49|50)%`,
	)

	follow(p, "#traps a", "Shapes::work")
	w.look(p, "method")
	w.match(
		p.Text("#source .chosen"),
		`14\s*if \(i == 20_000\) return -1; // </script><img src=x onerror=console.error\(1\)>\ndeoptimized: unstable_if`,
	)
	w.match(p.Text("#bytecode .chosen"), `if_icmpne \d+\ntaken [\d,]+, not taken \d\n`)
	w.match(p.Text("#bytecode"), `ldc "</script><!--"`)
	w.match(p.Text("#history"),
		`(?s)compiled at level 3.*compiled at level 4.*`+
			`deoptimized: unstable_if at Shapes::work Shapes.java:14.*compiled at level 4`)
	w.match(
		p.Text("#inlining"),
		`Shapes::`+regexp.QuoteMeta(hostile)+`\s+\d+\s+15\s+inline`,
		`Shapes::excluded\s+4\s+15\s+not inlined: excluded`,
	)

	follow(p, ".tabs a", "level 4")
	w.match(p.Text("#bets"), `Shapes.java:14\s+the branch goes only the way it has gone unstable_if\s+lost 1 time`)
	p.Click("#source [data-line]", "20_000")
	w.match(p.Text("#machine .chosen"), `cmp .*0x4e20|#0x4e20`, `trap: unstable_if`)
	p.Click("#graphs summary", "building")
	p.Await("document.querySelector('#graphs pre')")
	w.match(p.Text("#graphs pre"), `Guard`)

	follow(p, "#inlining a", "Shapes::apply")
	w.match(p.Text("#bytecode"), `invokeinterface IntUnaryOperator.applyAsInt\nShapes\$\$Lambda.* others \d`)
	follow(p, "nav a", "All methods")
	p.Eval(`(search => {
		search.value = 'shapes spin';
		search.dispatchEvent(new Event('input'));
	})(document.querySelector('input'))`)
	w.match(p.Text("td a"), `\AShapes::spin\z`)
	w.match(p.Eval("document.querySelectorAll('img').length"), `^0$`)
}

func TestExplainOutlivesAnInterruptedProgram(t *testing.T) {
	w := newWorkshop(t)
	w.check(os.WriteFile(w.path("first"), nil, 0o666))
	w.match(w.run(130, "explain", "-Xint", "Bench", "interrupt"), `wrote explain.html`)
	w.match(w.read("explain.html"), `"status":130,"ended":true`)
}

func TestExplainJavac(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs javac")
	}
	w := newWorkshop(t)
	source, err := filepath.Abs("testdata/tools/Shapes.java")
	w.check(err)
	w.run(0, "explain", "-Xbatch", "--focus", "java.lang.String::hashCode", "--tool", "javac", "-d", w.dir, source)
	p := openExplanation(w)
	w.look(p, "javac")
	w.match(p.Text("main p"), `It had \d,\d\d\d compilations`)
	// Every link of the overview must lead somewhere.
	w.match(p.Eval(`(async () => {
		const broken = [];
		const links = [...document.querySelectorAll('section a')];
		for (const [hash, name] of links.map(a => [a.hash, a.title.split('(')[0] || a.textContent])) {
			location.hash = hash;
			while (document.querySelector('main').dataset.shows !== hash) await new Promise(next => setTimeout(next));
			if (!document.querySelector('h1').textContent.includes(name)) broken.push(name);
		}
		return 'broken: ' + broken;
	})()`), `^broken: $`)
	w.look(p, "javac-method")
}
