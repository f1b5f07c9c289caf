<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>schedmetrics</groupId>
    <artifactId>schedmetrics-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>schedmetrics</artifactId>
  <description>The Java binding of schedmetrics, with the native library</description>

  <build>
    <resources>
      <resource>
        <!-- `make jars` puts the library there. -->
        <directory>../../build/java/native</directory>
        <targetPath>schedmetrics/native</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>schedmetrics</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
