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
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>java-9</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>9</release>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/main/java9</compileSourceRoot>
              </compileSourceRoots>
              <multiReleaseOutput>true</multiReleaseOutput>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A JVM looks for later versions of a class only in a jar, so here they are put first. -->
          <classesDirectory>${project.build.outputDirectory}/META-INF/versions/9</classesDirectory>
          <additionalClasspathElements>
            <element>${project.build.outputDirectory}</element>
          </additionalClasspathElements>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>schedmetrics</Automatic-Module-Name>
              <Multi-Release>true</Multi-Release>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
