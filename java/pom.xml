<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>schedmetrics</groupId>
  <artifactId>schedmetrics-parent</artifactId>
  <version>1.0.0</version>
  <packaging>pom</packaging>
  <description>Metrics for cluster schedulers</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>

  <modules>
    <module>binding</module>
    <module>hadoop</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.0</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all,-options</arg>
              <arg>-Xdoclint:all/protected,-missing</arg>
              <arg>-Werror</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.3</version>
          <configuration>
            <!-- The JVM only warns of most misuses of JNI; `make test` looks for the warnings. -->
            <argLine>-Xcheck:jni -XX:+DisplayVMOutputToStderr -XX:+UseSerialGC -Xmx256m</argLine>
            <failIfNoTests>true</failIfNoTests>
            <systemPropertyVariables>
              <project.version>${project.version}</project.version>
            </systemPropertyVariables>
            <forkedProcessTimeoutInSeconds>1800</forkedProcessTimeoutInSeconds>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <version>3.6.0</version>
          <configuration>
            <configLocation>checkstyle.xml</configLocation>
            <sourceDirectories>
              <directory>${project.basedir}</directory>
              <directory>${project.basedir}/../examples</directory>
              <directory>${project.basedir}/../tests/java</directory>
              <directory>${project.basedir}/../bench/java</directory>
            </sourceDirectories>
            <excludes>**/target/**</excludes>
            <consoleOutput>true</consoleOutput>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
