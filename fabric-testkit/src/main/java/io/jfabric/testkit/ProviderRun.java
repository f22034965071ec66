package io.jfabric.testkit;

import io.jfabric.tools.watch.Words;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** One test on one provider. It skips JUnit's own calls of the methods, which the ranks make. */
final class ProviderRun
    implements TestTemplateInvocationContext, InvocationInterceptor, ParameterResolver {
  private static final String SIMULATOR = "gni-sim";

  private final RankTest test;
  private final String provider;
  private final TestPlanner planner;

  ProviderRun(RankTest test, String provider) {
    this.test = test;
    this.provider = provider;
    this.planner = new TestPlanner(List.of(test.share()));
  }

  @Override
  public String getDisplayName(int invocationIndex) {
    return Words.count(test.ranks(), "rank") + " on " + provider;
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return Argument.isRanksOwn(parameter.getParameter().getType());
  }

  /** Each rank puts in its own. */
  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    T instance = invocation.proceed();
    planner.noteArguments(call);
    planner.noteConstructed(instance);
    return instance;
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    skip(invocation, call);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    skip(invocation, call);
    try (RunFolders folders = planner.folders()) {
      TestPlan plan = planner.plan(context);
      if (provider.equals(SIMULATOR)) {
        new SimulatedRanks(test, plan, context).run(folders);
      } else {
        LaunchedRanks.run(test, provider, plan, context.getRequiredTestClass());
      }
    }
  }

  private void skip(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call) {
    invocation.skip();
    planner.noteArguments(call);
  }
}
