// Package flags turns the VM's options, spelled as HotSpot spells them, into a plain struct.
//
// The struct is the one table of -XX options: a field with a `default` tag is a flag of the same
// name, and parsing, range checks, suggestions and -XX:+PrintFlagsFinal all read the tags.
// HotSpot's other flags are accepted and have no effect; noeffect.txt lists them.
//
// An Options does not change once its VM runs, so any goroutine may read it.
package flags

// Mode says which execution engines run bytecode.
type Mode uint8

// The modes of -Xmixed, -Xint and -Xcomp.
const (
	Mixed Mode = iota
	Interpreted
	Compiled
)

// String returns the words that -version and java.vm.info use.
func (m Mode) String() string {
	return [...]string{"mixed mode", "interpreted mode", "compiled mode"}[m]
}

// HugeMethod is the most bytecode that is compiled unless -XX:-DontCompileHugeMethods is given.
const HugeMethod = 8000

// Options holds every setting of one VM. Sizes are in bytes.
//
// Tags: `default` is the value as a user would write it, `range` bounds a number,
// and `flag` gives the option's name where it differs from the field's.
type Options struct {
	// Memory.
	MaxHeap                     uint64  `default:"0" flag:"MaxHeapSize"`     // never 0 after Parse
	InitialHeap                 uint64  `default:"0" flag:"InitialHeapSize"` // 0 lets the collector choose
	NewSize                     uint64  `default:"0"`                        // 0 lets the collector choose
	MaxRAM                      uint64  `default:"128g"`
	MaxRAMPercentage            float64 `default:"25" range:"0 100"`
	MinRAMPercentage            float64 `default:"50" range:"0 100"`
	UseContainerSupport         bool    `default:"true"`
	MaxDirectMemorySize         uint64  `default:"0"` // 0 means as much as MaxHeap
	ClassUnloading              bool    `default:"true"`
	MaxMetaspaceSize            uint64  `default:"0"`                          // 0 means no limit
	ParallelGCThreads           int     `default:"0" range:"0 2147483647"`     // positive after Parse
	ConcGCThreads               int     `default:"0" range:"0 2147483647"`     // positive after Parse
	IdleGCInterval              int     `default:"15000" range:"0 2147483647"` // in milliseconds; 0 means never
	SoftRefLRUPolicyMSPerMB     int     `default:"1000" range:"0 2147483647"`
	DisableExplicitGC           bool    `default:"false"`
	ExplicitGCInvokesConcurrent bool    `default:"false"`
	CheckJNICalls               bool    `default:"false"`
	ExitOnOutOfMemoryError      bool    `default:"false"`

	// Padding around what is @Contended, which with RestrictContended counts only in the JDK.
	EnableContended       bool `default:"true"`
	RestrictContended     bool `default:"true"`
	ContendedPaddingWidth int  `default:"128" range:"0 8192"` // a multiple of 8; read ContendedPadding

	// Threads and exceptions.
	ThreadStackSize                    int  `default:"1024" range:"0 1048576"` // in KiB; read StackSize
	ActiveProcessorCount               int  `default:"-1"`                     // positive after Parse
	ReduceSignalUsage                  bool `default:"false"`
	MaxJavaStackTraceDepth             int  `default:"1024" range:"0 1073741823"` // 0 means no limit
	ShowCodeDetailsInExceptionMessages bool `default:"true"`
	ShowHiddenFrames                   bool `default:"false"`
	OmitStackTraceInFastThrow          bool `default:"true"`

	// UseSharedSpaces starts from the boot snapshot. -Xshare:off turns it off.
	UseSharedSpaces bool `default:"true"`
	// AOTCache names the file that keeps verified classes, profiles and compiled code from run to run.
	AOTCache string `default:""`
	AOTMode  string `default:""` // only off has an effect

	// Verification of the JDK's own classes, and of all others.
	BytecodeVerificationLocal  bool `default:"false"`
	BytecodeVerificationRemote bool `default:"true"`

	// Tiering. Thresholds are as given: the policy applies CompileThresholdScaling.
	TieredCompilation             bool    `default:"true"`
	TieredStopAtLevel             int     `default:"4" range:"0 4"`
	BackgroundCompilation         bool    `default:"true"`
	UseOnStackReplacement         bool    `default:"true"`
	DontCompileHugeMethods        bool    `default:"true"`
	CICompilerCount               int     `default:"0" range:"0 2147483647"` // 0 lets the policy choose
	CompileThreshold              int     `default:"10000" range:"0 1073741823"`
	CompileThresholdScaling       float64 `default:"1" range:"0 1e308"`
	OnStackReplacePercentage      int     `default:"140" range:"0 2147483647"`
	InterpreterProfilePercentage  int     `default:"33" range:"0 100"`
	Tier0InvokeNotifyFreqLog      int     `default:"5" range:"0 30"`
	Tier0BackedgeNotifyFreqLog    int     `default:"9" range:"0 30"`
	Tier0ProfilingStartPercentage int     `default:"200" range:"0 2147483647"`
	Tier2InvokeNotifyFreqLog      int     `default:"11" range:"0 30"`
	Tier2BackedgeNotifyFreqLog    int     `default:"14" range:"0 30"`
	Tier3InvokeNotifyFreqLog      int     `default:"10" range:"0 30"`
	Tier3BackedgeNotifyFreqLog    int     `default:"13" range:"0 30"`
	Tier3InvocationThreshold      int     `default:"32" range:"0 2147483647"`
	Tier3MinInvocationThreshold   int     `default:"16" range:"0 2147483647"`
	Tier3CompileThreshold         int     `default:"512" range:"0 2147483647"`
	Tier3BackEdgeThreshold        int     `default:"2048" range:"0 2147483647"`
	Tier3LoadFeedback             int     `default:"20" range:"0 2147483647"`
	Tier3DelayOn                  int     `default:"20" range:"0 2147483647"`
	Tier3DelayOff                 int     `default:"8" range:"0 2147483647"`
	Tier4InvocationThreshold      int     `default:"5000" range:"0 2147483647"`
	Tier4MinInvocationThreshold   int     `default:"600" range:"0 2147483647"`
	Tier4CompileThreshold         int     `default:"15000" range:"0 2147483647"`
	Tier4BackEdgeThreshold        int     `default:"100000" range:"0 2147483647"`
	Tier4LoadFeedback             int     `default:"3" range:"0 2147483647"`
	TieredCompileTaskTimeout      int     `default:"50" range:"0 2147483647"` // in milliseconds

	// Inlining.
	Inline                          bool `default:"true"`
	MaxInlineSize                   int  `default:"35" range:"0 2147483647"`
	FreqInlineSize                  int  `default:"325" range:"0 2147483647"`
	MaxTrivialSize                  int  `default:"6" range:"0 2147483647"`
	MaxInlineLevel                  int  `default:"15" range:"0 2147483647"`
	MaxRecursiveInlineLevel         int  `default:"1" range:"0 2147483647"`
	InlineSmallCode                 int  `default:"2500" range:"0 2147483647"`
	TypeProfileMajorReceiverPercent int  `default:"90" range:"0 100"`
	C1MaxInlineSize                 int  `default:"35" range:"0 2147483647"`
	C1MaxTrivialSize                int  `default:"6" range:"0 2147483647"`
	C1MaxInlineLevel                int  `default:"9" range:"0 2147483647"`

	// Limits on speculation.
	PerBytecodeTrapLimit           int `default:"4" range:"0 2147483647"`
	PerMethodTrapLimit             int `default:"100" range:"0 2147483647"`
	PerBytecodeRecompilationCutoff int `default:"25" range:"-1 2147483647"`
	PerMethodRecompilationCutoff   int `default:"400" range:"-1 2147483647"`

	// Code generation.
	ReservedCodeCacheSize uint64   `default:"240m"`
	UseCodeCacheFlushing  bool     `default:"true"`
	UseAVX                int      `default:"3" range:"0 3"` // an upper bound: the CPU may have less
	DisablePasses         []string `default:""`              // tier 2 passes to skip, by name

	// Stress modes and self-checks.
	ScavengeALot                bool `default:"false"`
	FullGCALot                  bool `default:"false"`
	DeoptimizeALot              bool `default:"false"`
	StressCompilers             bool `default:"false"`
	StressSeed                  int  `default:"0" range:"0 4294967295"` // chosen at random unless it is given
	VerifyIR                    bool `default:"false"`
	AbortVMOnCompilationFailure bool `default:"false"`

	// Logs.
	PrintCompilation        bool `default:"false"`
	PrintAssembly           bool `default:"false"`
	PrintInlining           bool `default:"false"`
	PrintIR                 bool `default:"false"` // of the methods that a print command names
	PrintCodeCache          bool `default:"false"`
	PrintFlagsFinal         bool `default:"false"`
	PrintVMOptions          bool `default:"false"`
	PrintWarnings           bool `default:"true"` // about the options
	DisplayVMOutputToStderr bool `default:"false"`
	CITime                  bool `default:"false"`

	// Files for tools. In a name, %p stands for the process id and %t for the start time.
	LogCompilation    bool     `default:"false"`
	LogFile           string   `default:"hotspot_pid%p.log"`
	ErrorFile         string   `default:""` // for the report of a crash
	DumpPerfMapAtExit bool     `default:"false"`
	EventLog          string   `default:""`
	EventKinds        []string `default:""`
	CPUProfile        string   `default:""`
	SamplesPerSecond  int      `default:"100" range:"1 10000"`

	// The rest has no -XX flag of its own.

	Mode          Mode
	StackSize     uint64 // of a Java thread
	EnablePreview bool
	Finalization  bool
	Assertions    Assertions
	Agents        []Agent

	// Properties are the system properties in the order given, each key once. The class path is
	// among them, and so are the module options, under the names that the JDK reads.
	Properties []Property
	// BootClassPath holds the entries of -Xbootclasspath/a.
	BootClassPath []string

	Commands CompileCommands
	Logs     []LogOutput

	// ProcessorsVary says that ActiveProcessorCount was not given, and is only what the machine had at the start.
	ProcessorsVary bool

	// Warnings are what to tell the user about the options.
	Warnings []string

	arguments []string
	given     map[string]bool
}

// An Agent is a jar named by -javaagent.
type Agent struct {
	Jar        string
	Options    string
	HasOptions bool // false passes null to premain
}

// ContendedPadding returns the bytes that keep @Contended fields apart from others.
func (o *Options) ContendedPadding() int {
	if !o.EnableContended {
		return 0
	}
	return o.ContendedPaddingWidth
}

// IsSet reports whether the user gave the -XX flag of that name, or its -X form.
func (o *Options) IsSet(name string) bool { return o.given[name] }
