# needs: ecj unzip
# The Eclipse compiler builds an option parser taken from src.zip, and a program that uses it runs.
unzip -q "$JAVA_HOME/lib/src.zip" 'jdk.internal.opt/jdk/internal/joptsimple/*'
mv jdk.internal.opt/jdk/internal/joptsimple joptsimple
find joptsimple -name '*.java' | xargs sed -i 's/jdk\.internal\.joptsimple/joptsimple/g'
cp "$here/Options.java" .
$VM -cp $jars/eclipse-jdt-core.jar org.eclipse.jdt.internal.compiler.batch.Main -17 -g -nowarn -proc:none \
    -d classes $(find joptsimple -name '*.java' | sort) Options.java
digest classes
$VM -cp classes Options -v --jobs 12 --tag=red,green in.txt out.txt
