package io.jfabric.mpj;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Starts a program as MPJ Express's launcher does: {@code Starter CLASS [ARG...]}. Its {@code main}
 * gets the rank, the number of ranks and a device's name before its own arguments.
 */
public final class Starter {
  private Starter() {}

  public static void main(String[] args) throws Throwable {
    if (args.length == 0) {
      throw new IllegalArgumentException(
          "name the program's main class, as in: " + Starter.class.getName() + " App");
    }
    Job job = Job.current();
    String[] arguments =
        Stream.concat(
                Stream.of("" + job.rank(), "" + job.size(), "smpdev"), Arrays.stream(args).skip(1))
            .toArray(String[]::new);
    Method main =
        Class.forName(args[0], true, Thread.currentThread().getContextClassLoader())
            .getMethod("main", String[].class);
    main.setAccessible(true);
    try {
      main.invoke(null, (Object) arguments);
    } catch (InvocationTargetException e) {
      // The program may have replaced the handler that would abort the job.
      job.afterLastThread(null);
      throw requireNonNull(e.getCause());
    }
  }
}
