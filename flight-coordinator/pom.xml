<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>skein</groupId>
    <artifactId>skein-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skein-flight-coordinator</artifactId>
  <description>Client protocols, sessions, transactions and dispatch</description>

  <dependencies>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-storage</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-federation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-tiering</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>skein</groupId>
      <artifactId>skein-flight-segment</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>flight-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-compression</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>flight-sql-jdbc-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
