<!-- A catalogue by decade, with cross references. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="yes"/>
  <xsl:key name="citing" match="book" use="@cites"/>
  <xsl:key name="decade" match="book" use="floor(@year div 10)"/>

  <xsl:template match="library">
    <html><body>
      <xsl:for-each select="book[generate-id() = generate-id(key('decade', floor(@year div 10))[1])]">
        <xsl:sort select="@year" data-type="number"/>
        <xsl:variable name="books" select="key('decade', floor(@year div 10))"/>
        <h2><xsl:value-of select="concat(substring(@year, 1, 3), '0s: ', round(sum($books/price)))"/></h2>
        <xsl:apply-templates select="$books"><xsl:sort select="price" data-type="number"/></xsl:apply-templates>
      </xsl:for-each>
    </body></html>
  </xsl:template>

  <xsl:template match="book">
    <h3 id="book{@id}"><xsl:number format="I. "/><xsl:value-of select="translate(title, 'aeiou', 'AEIOU')"/></h3>
    <p><xsl:apply-templates select="about"/></p>
    <xsl:for-each select="key('citing', @id)">
      <a href="#book{@id}"><xsl:value-of select="substring-before(title, ' ')"/></a>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="em"><i><xsl:apply-templates/></i></xsl:template>
</xsl:stylesheet>
