package io.jfabric.launch.load;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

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

  public static Clock tickMillis(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofMillis(1));
  }

  public static Clock tickSeconds(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofSeconds(1));
  }

  public static Clock tickMinutes(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofMinutes(1));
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

  public static GregorianCalendar made(GregorianCalendar calendar) {
    return setToNow(calendar);
  }

  private static <C extends Calendar> C setToNow(C calendar) {
    calendar.setTimeInMillis(currentTimeMillis());
    return calendar;
  }

  public static GregorianCalendar newCalendar() {
    return setToNow(new GregorianCalendar());
  }

  public static GregorianCalendar newCalendar(TimeZone zone) {
    return setToNow(new GregorianCalendar(zone));
  }

  public static GregorianCalendar newCalendar(Locale locale) {
    return setToNow(new GregorianCalendar(locale));
  }

  public static GregorianCalendar newCalendar(TimeZone zone, Locale locale) {
    return setToNow(new GregorianCalendar(zone, locale));
  }

  public static Calendar getInstance() {
    return setToNow(Calendar.getInstance());
  }

  public static Calendar getInstance(TimeZone zone) {
    return setToNow(Calendar.getInstance(zone));
  }

  public static Calendar getInstance(Locale locale) {
    return setToNow(Calendar.getInstance(locale));
  }

  public static Calendar getInstance(TimeZone zone, Locale locale) {
    return setToNow(Calendar.getInstance(zone, locale));
  }

  public static MonthDay nowMonthDay() {
    return MonthDay.now(systemDefaultZone());
  }

  public static MonthDay nowMonthDay(ZoneId zone) {
    return MonthDay.now(system(zone));
  }

  public static Year nowYear() {
    return Year.now(systemDefaultZone());
  }

  public static Year nowYear(ZoneId zone) {
    return Year.now(system(zone));
  }

  public static YearMonth nowYearMonth() {
    return YearMonth.now(systemDefaultZone());
  }

  public static YearMonth nowYearMonth(ZoneId zone) {
    return YearMonth.now(system(zone));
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
