# needs: junit4
# JUnit 4 runs rules, parameters and timeouts; two tests fail on purpose, with line numbers.
cp=$jars/junit4.jar:$jars/hamcrest.jar
build -cp $cp -d classes "$here/CacheTest.java"
$VM -Djava.io.tmpdir="$work" -cp $cp:classes org.junit.runner.JUnitCore CacheTest > log || echo "exit $?"
awk '/^Time:/ || (/^\tat / && !/CacheTest/) || /^\t\.\.\./ { next } { print }' log
