# The JDK HTTP server and HttpClient talk over loopback, both on virtual threads.
build -d classes "$here/Store.java"
$VM -cp classes Store
