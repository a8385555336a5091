<orders>
  <order item="tea" cents="300"/>
  <order item="jam" cents="200"/>
  <order item="tea" cents="450"/>
</orders>
