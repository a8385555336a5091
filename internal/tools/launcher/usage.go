package launcher

const usage = `Usage: moka [options] <main class> [args...]
       moka [options] -jar <jar file> [args...]
       moka [options] -m <module>[/<main class>] [args...]
       moka [options] <source file>.java [args...]
       moka [options] --tool <javac|javap|jar|jshell|...> [args...]
       moka warmup --help       plot and classify how a method warms up
       moka explain --help      write a page about what the compilers did to a program
       moka bind --help         write a typed Go package for Java classes
       moka home <folder>       make a JAVA_HOME whose commands run on moka
       moka runtime [--add-modules <modules>] [--c-libraries keep] <folder>
                                make a small class library to embed in a Go program

moka is a Java virtual machine. It takes the options of the java command:

  -cp, --class-path <path>      folders and jars, separated by ':'; dir/* means the jars in dir
  -p, --module-path <path>      folders of modules
  --add-modules, --add-opens, --add-exports, --add-reads, --patch-module, --limit-modules
                                change the module graph
  -D<name>=<value>              set a system property
  -ea, -da[:<package>...|:<class>]
                                switch assertions on or off; -esa and -dsa for the JDK's
  -Xmx<size>, -Xms<size>        the largest and the first size of the heap, as in -Xmx512m
  -Xss<size>                    the size of a thread's stack
  -javaagent:<jar>[=<options>]  load a Java agent
  --enable-preview              allow classes that use preview features
  --source <version>            the language version of a source file
  @<file>                       read more options from a file
  --java-home <folder>          the JDK 25 whose class library to use; by default the first
                                in JAVA_HOME, on the PATH or in the usual folders
  --list-modules, --describe-module <module>, --dry-run, -XshowSettings, --version, --help

To watch and steer the compilers:

  -XX:+PrintCompilation         log each compilation and each deoptimization
  -XX:+PrintInlining            log the decision at each call site
  -XX:+PrintAssembly            print the machine code
  -XX:CPUProfile=<file>         write a profile for go tool pprof
  -Xlog:gc, -Xlog:class+load, -Xlog:deoptimization=debug
  -Xint, -Xcomp                 interpret only; compile each method before its first call
  -Xbatch                       wait for each compilation, so that the log is repeatable
  -XX:TieredStopAtLevel=<0-4>   the highest level to use
  -XX:CompileCommand=<exclude|compileonly|inline|dontinline>,<Class::method>
  -XX:+PrintFlagsFinal          list the -XX flags and their values
`
