<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
  <xsl:output indent="yes"/>
  <xsl:template match="/orders">
    <totals>
      <xsl:for-each-group select="order" group-by="@item">
        <total item="{current-grouping-key()}">{sum(current-group()/@cents)}</total>
      </xsl:for-each-group>
    </totals>
  </xsl:template>
</xsl:stylesheet>
