# needs: unzip
# javac compiles the jdk.dynalink module from src.zip and a modern program, reports errors, and the program runs.
unzip -q "$JAVA_HOME/lib/src.zip" 'jdk.dynalink/*' -x '*/module-info.java'
find jdk.dynalink -name '*.java' | sort > sources
javac="-m jdk.compiler/com.sun.tools.javac.Main"
$VM $javac -g -nowarn --patch-module jdk.dynalink=jdk.dynalink -d dynalink @sources
digest dynalink
cp "$here/Algebra.java" "$here/Broken.java" .
$VM $javac --release 21 -d algebra Algebra.java
digest algebra
$VM -cp algebra Algebra
$VM $javac -XDrawDiagnostics -d broken Broken.java 2>&1 || echo "javac exit $?"
