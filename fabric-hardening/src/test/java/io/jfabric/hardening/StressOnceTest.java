package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.transports.ring.RingStress;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;

/** Runs each of jcstress's races once, so that a change which breaks one shows at once. */
class StressOnceTest {
  static Stream<Class<?>> races() {
    return Stream.of(
            RingStress.class,
            CounterStress.class,
            WaitStress.class,
            ShmSleepStress.class,
            TcpSleepStress.class)
        .flatMap(outer -> Stream.concat(Stream.of(outer), Stream.of(outer.getClasses())))
        .filter(type -> type.isAnnotationPresent(JCStressTest.class));
  }

  @ParameterizedTest
  @MethodSource("races")
  void endsInAnAcceptableOutcome(Class<?> race) throws Exception {
    Object state = race.getConstructor().newInstance();
    Object result =
        Stream.concat(methods(race, Actor.class), methods(race, Arbiter.class))
            .flatMap(method -> Stream.of(method.getParameterTypes()))
            .findFirst()
            .orElseThrow()
            .getConstructor()
            .newInstance();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Class<? extends Annotation> role : List.of(Actor.class, Arbiter.class)) {
        List<Callable<Object>> calls =
            methods(race, role).map(method -> call(method, state, result)).toList();
        for (Future<Object> call : threads.invokeAll(calls)) {
          call.get();
        }
      }
    }
    assertThat(race.getAnnotationsByType(Outcome.class))
        .as(result.toString())
        .anyMatch(
            outcome ->
                outcome.expect() != Expect.FORBIDDEN
                    && Arrays.stream(outcome.id()).anyMatch(result.toString()::matches));
  }

  private static Stream<Method> methods(Class<?> race, Class<? extends Annotation> role) {
    return Stream.of(race.getMethods()).filter(method -> method.isAnnotationPresent(role));
  }

  private static Callable<Object> call(Method method, Object state, Object result) {
    return () ->
        method.getParameterCount() == 0 ? method.invoke(state) : method.invoke(state, result);
  }
}
