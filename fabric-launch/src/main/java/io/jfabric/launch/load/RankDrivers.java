package io.jfabric.launch.load;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Enumeration;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Stand-ins for {@link DriverManager}, which looks for JDBC drivers once in a JVM, and so would
 * find only the first rank's. Each rank {@linkplain StandIns#isDefinedByEachRank defines this
 * class}.
 */
public final class RankDrivers {
  static {
    try {
      // A driver registers itself when its class is initialised.
      ServiceLoader.load(Driver.class, RankDrivers.class.getClassLoader()).forEach(_ -> {});
    } catch (ServiceConfigurationError _) {
      // DriverManager stops at a broken driver too, and says nothing.
    }
  }

  private RankDrivers() {}

  public static Connection getConnection(String url) throws SQLException {
    return DriverManager.getConnection(url);
  }

  public static Connection getConnection(String url, Properties info) throws SQLException {
    return DriverManager.getConnection(url, info);
  }

  public static Connection getConnection(String url, String user, String password)
      throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  public static Driver getDriver(String url) throws SQLException {
    return DriverManager.getDriver(url);
  }

  public static Enumeration<Driver> getDrivers() {
    return DriverManager.getDrivers();
  }

  public static Stream<Driver> drivers() {
    return DriverManager.drivers();
  }
}
