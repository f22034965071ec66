package io.jfabric.testkit;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Skips JUnit's own calls of the class-level methods that only a rank can make. */
final class RankLifecycleExtension implements ParameterResolver, InvocationInterceptor {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return context.getTestMethod().isEmpty()
        && parameter.getDeclaringExecutable() instanceof Method
        && Argument.isRanksOwn(parameter.getParameter().getType());
  }

  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    proceedUnlessForRanks(invocation, call.getExecutable());
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    proceedUnlessForRanks(invocation, call.getExecutable());
  }

  private static void proceedUnlessForRanks(Invocation<Void> invocation, Method method)
      throws Throwable {
    if (Stream.of(method.getParameterTypes()).anyMatch(Argument::isRanksOwn)) {
      invocation.skip();
    } else {
      invocation.proceed();
    }
  }
}
