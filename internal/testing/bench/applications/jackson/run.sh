# needs: libjackson2-databind-java
# Jackson writes and reads back records, beans and polymorphic types through a gzip file.
cp=$jars/jackson-core.jar:$jars/jackson-databind.jar:$jars/jackson-annotations.jar
build -cp $cp -d classes "$here/Orders.java"
$VM -cp $cp:classes Orders
