# needs: groovy
# Groovy compiles and runs a script: closures, traits, metaclasses, builders, JSON.
$VM -cp "/usr/share/groovy/lib/*" groovy.ui.GroovyMain "$here/library.groovy"
