# needs: jython
# Jython compiles and runs a Python 2.7 script that imports parts of its standard library.
$VM -cp $jars/jython.jar -Djava.io.tmpdir="$work" -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true \
    org.python.util.jython -S -B "$here/stock.py"
