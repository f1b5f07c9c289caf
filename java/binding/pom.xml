<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>schedmetrics</groupId>
    <artifactId>schedmetrics-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>schedmetrics</artifactId>
  <description>The Java binding of schedmetrics, with the native library</description>

  <properties>
    <!-- make fills both folders. -->
    <native.folder>${project.basedir}/../../build/java/native</native.folder>
    <generated.folder>${project.basedir}/../../build/java/generated</generated.folder>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${native.folder}</directory>
        <targetPath>schedmetrics/native</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${generated.folder}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
