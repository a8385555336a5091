# needs: libh2-java
# H2 fills a file database (indexes, transactions); a second process reopens and queries it.
sql() { $VM -cp $jars/h2.jar org.h2.tools.RunScript -url "jdbc:h2:$work/shop" -user sa -script "$here/$1" -showResults > log; grep -e "^-->" log; }
sql load.sql
echo reopened
sql query.sql
