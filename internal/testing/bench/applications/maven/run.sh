# needs: maven
# Maven, offline, builds a two-module reactor with a small plugin that compiles in process and writes jars.
m2=/usr/share/maven
cp -R "$here/project" project
chmod -R u+w project
repo=repo/demo/pack-plugin/1
mkdir -p $repo plugin/META-INF/maven
build -cp "$m2/lib/*" -d plugin "$here/plugin/Pack.java"
cp "$here/plugin/plugin.xml" plugin/META-INF/maven/
cp "$here/plugin/pom.xml" $repo/pack-plugin-1.pom
"$JAVA_HOME/bin/jar" cf $repo/pack-plugin-1.jar -C plugin .
# Maven 3.8 puts plexus-utils 1.1 on every plugin's class path.
utils=repo/org/codehaus/plexus/plexus-utils/1.1
mkdir -p $utils
cp $m2/lib/plexus-utils.jar $utils/plexus-utils-1.1.jar
$VM -cp $m2/boot/plexus-classworlds-2.x.jar -Dclassworlds.conf=$m2/bin/m2.conf -Dmaven.home=$m2 \
    -Dmaven.multiModuleProjectDirectory="$work/project" -Duser.home="$work" -Djava.io.tmpdir="$work" \
    org.codehaus.plexus.classworlds.launcher.Launcher -o -B -Dmaven.repo.local="$work/repo" -f project/pom.xml package > log ||
    { cat log; exit 1; }
grep -e Building -e packed -e BUILD log
digest project/app/target/classes
$VM -cp project/app/target/app-1.jar:project/core/target/core-1.jar app.Main
