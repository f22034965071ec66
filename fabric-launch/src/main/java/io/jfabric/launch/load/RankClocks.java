package io.jfabric.launch.load;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;

/** What simulated classes call in place of the JDK's clocks. */
public final class RankClocks {
  private RankClocks() {}

  public static long nanoTime() {
    return RankCalls.system().nanoTime();
  }

  public static long currentTimeMillis() {
    return systemUTC().millis();
  }

  public static Clock systemUTC() {
    return RankCalls.system().clock();
  }

  public static Clock systemDefaultZone() {
    return system(ZoneId.systemDefault());
  }

  public static Clock system(ZoneId zone) {
    return systemUTC().withZone(zone);
  }

  public static InstantSource system() {
    return systemUTC();
  }

  public static Instant nowInstant() {
    return systemUTC().instant();
  }

  @SuppressWarnings("JavaUtilDate") // It stands in for that constructor.
  public static Date newDate() {
    return new Date(currentTimeMillis());
  }

  public static LocalDate nowLocalDate() {
    return LocalDate.now(systemDefaultZone());
  }

  public static LocalDate nowLocalDate(ZoneId zone) {
    return LocalDate.now(system(zone));
  }

  public static LocalTime nowLocalTime() {
    return LocalTime.now(systemDefaultZone());
  }

  public static LocalTime nowLocalTime(ZoneId zone) {
    return LocalTime.now(system(zone));
  }

  public static LocalDateTime nowLocalDateTime() {
    return LocalDateTime.now(systemDefaultZone());
  }

  public static LocalDateTime nowLocalDateTime(ZoneId zone) {
    return LocalDateTime.now(system(zone));
  }

  public static OffsetTime nowOffsetTime() {
    return OffsetTime.now(systemDefaultZone());
  }

  public static OffsetTime nowOffsetTime(ZoneId zone) {
    return OffsetTime.now(system(zone));
  }

  public static OffsetDateTime nowOffsetDateTime() {
    return OffsetDateTime.now(systemDefaultZone());
  }

  public static OffsetDateTime nowOffsetDateTime(ZoneId zone) {
    return OffsetDateTime.now(system(zone));
  }

  public static ZonedDateTime nowZonedDateTime() {
    return ZonedDateTime.now(systemDefaultZone());
  }

  public static ZonedDateTime nowZonedDateTime(ZoneId zone) {
    return ZonedDateTime.now(system(zone));
  }
}
