<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>schedmetrics</groupId>
    <artifactId>schedmetrics-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>schedmetrics-prometheus</artifactId>
  <description>A collector that shows a schedmetrics registry through Prometheus's client_java 1.x</description>

  <dependencies>
    <dependency>
      <groupId>schedmetrics</groupId>
      <artifactId>schedmetrics</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The host has a version of its own. -->
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-model</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- tests/test_jar.py tests the packaged jar, with Micrometer and with several versions of the client. -->
          <skipTests>true</skipTests>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>schedmetrics.prometheus</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
