# needs: libclojure-java
# Clojure compiles and runs a script: persistent collections, protocols, macros, STM, futures, agents.
$VM -cp $jars/clojure.jar clojure.main "$here/ledger.clj"
