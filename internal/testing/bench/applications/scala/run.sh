# needs: scala
# scalac 2.11 compiles a program, which then runs.
cp "$here/Queens.scala" .
mkdir classes
lib=$jars/scala-library.jar
$VM -cp $lib:$jars/scala-compiler.jar:$jars/scala-reflect.jar scala.tools.nsc.Main -nobootcp -classpath $lib -d classes Queens.scala
digest classes
$VM -cp $lib:classes Queens
