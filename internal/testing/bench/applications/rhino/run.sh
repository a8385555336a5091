# needs: librhino-java
# Rhino runs one script twice: in its own interpreter, then compiled to JVM classes.
for level in -1 9; do
    echo "opt $level"
    $VM -cp $jars/js.jar org.mozilla.javascript.tools.shell.Main -version 200 -opt $level "$here/routes.js"
done
